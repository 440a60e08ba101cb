use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Database, Effort, MemoryDisk};

use super::PathSort::{DesignRef, InPlugin, Link, MappedCode, Mention, ResearchPack, StateSource};
use super::Resolution::{Found, InOtherCase, Missing, Unsure};
use super::{PathSort, Resolution, Resolver};
use crate::paths::normalize;
use crate::settings::Config;

const FILES: &str = ".kleene.yaml a.md top.md $id/a.md kit/a.md kit/mid.md kit/.claude-plugin/plugin.json \
    kit/skills/s/SKILL.md kit/skills/s/b.md kit/skills/s/docs/b.md kit/skills/s/docs/deep/page.md x/only.md";

fn path(name: &str) -> PathBuf {
    normalize(&Path::new("/workspace").join(name))
}

fn found(name: &str) -> Resolution {
    Found(path(name))
}

#[track_caller]
fn check(cases: &[(PathSort<'_>, &str, Resolution)]) {
    let disk = Arc::new(MemoryDisk::default());
    FILES.split(' ').for_each(|name| disk.write(&path(name), b""));
    let database = Database::new(disk, Config::default());
    let (snapshot, file) = (database.snapshot(Effort::Full), path("kit/skills/s/docs/deep/page.md"));
    for (sort, written, expected) in cases {
        assert_eq!(Resolver::new(&snapshot, &file, *sort).resolve(written), *expected, "{sort:?} {written}");
    }
}

#[test]
fn each_sort_has_its_bases() {
    check(&[
        (Link, "b.md", found("kit/skills/s/b.md")),
        (Link, "a.md", Missing),
        (Mention, "b.md", found("kit/skills/s/b.md")),
        (Mention, "a.md", found("kit/a.md")),
        (MappedCode, "a.md", found("a.md")),
        (MappedCode, "mid.md", found("kit/mid.md")),
        (MappedCode, "only.md", Missing),
        (StateSource, "only.md", found("x/only.md")),
        (DesignRef, "a.md", found("a.md")),
        (DesignRef, "mid.md", Missing),
        (ResearchPack, "C:\\gone\\kit\\a.md", found("kit/a.md")),
        (ResearchPack, "gone/only.md", found("x/only.md")),
        (ResearchPack, "b.md", Unsure),
        (InPlugin(&path("kit")), "./a.md", found("kit/a.md")),
        (InPlugin(&path("kit")), "top.md", Missing),
    ]);
}

#[test]
fn a_start_that_is_not_known_makes_no_path_missing() {
    check(&[
        (Link, "{baseDir}/b.md", found("kit/skills/s/b.md")),
        (Link, "{baseDir}/a.md", Missing),
        (Link, "${CLAUDE_PLUGIN_ROOT}/a.md", found("kit/a.md")),
        (Link, "${CLAUDE_PLUGIN_ROOT}/b.md", Missing),
        (Link, "/a.md", found("a.md")),
        (Link, "/mid.md", Missing),
        (Link, "$PROJECT/top.md", found("top.md")),
        (Link, "$PROJECT/gone.md", Unsure),
        (Mention, "~/top.md", Unsure),
        (MappedCode, "$id/a.md", found("$id/a.md")),
        (MappedCode, "/workspace/a.md", found("a.md")),
        (MappedCode, "/a.md", Missing),
    ]);
}

#[test]
fn case_counts_everywhere_and_a_backslash_only_where_kleene_reads() {
    check(&[
        (Link, "{baseDir}/./Docs/gone/../B.md", InOtherCase("{baseDir}/./docs/gone/../b.md".into())),
        (MappedCode, "Kit/a.md", InOtherCase("kit/a.md".into())),
        (MappedCode, "kit\\a.md", found("kit/a.md")),
        (Link, "docs\\b.md", Missing),
    ]);
}
