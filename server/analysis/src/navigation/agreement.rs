//! For random paths among random files: checks, definitions, links, references, rename and completion agree.

use std::path::PathBuf;

use fastrand::Rng;
use kleene_lint::fix::Fix;
use kleene_project::paths::relative;
use kleene_syntax::link::encoded;

use super::{definition, document_links, references, rename};
use crate::completions;
use crate::testing::{Fixture, applied};

const SEEDS: u64 = 60;
/// Each may hold the file that is named, in its `references/`.
const FOLDERS: [&str; 7] =
    [".", "kit", "kit/skills", "kit/skills/a", "kit/skills/a/docs", "kit/skills/a/docs/deep", "kit/work"];
const SURROUNDINGS: &str = "//- .kleene.yaml\n//- kit/skills/a/SKILL.md\n---\nname: a\n---\n";
/// It links to each of those files by a path that allows one reading only.
const PROBE: &str = "probe/SKILL.md";

/// A place where a check judges a path.
struct Site {
    file: &'static str,
    /// `@@` stands for the path.
    text: &'static str,
    name: &'static str,
    /// The code of the finding for a broken path, and words of its message.
    complaint: (&'static str, &'static str),
    starts: &'static [&'static str],
    /// Spellings of `references/NAME`, besides those that every site gets.
    spellings: &'static [&'static str],
    /// Where a check reads the file: a text that satisfies it, and one that does not.
    contents: Option<[&'static str; 2]>,
    /// Whether completion lists all that can be named here, and not only a part of it.
    offers_all: bool,
}

const RELATIVE: &[&str] = &["", "", "./", "../", "../../", "kit/"];
const BACKSLASH: &[&str] = &["references\\NAME"];

const SKILL_LINK: Site = Site {
    file: "kit/skills/a/docs/deep/page.md",
    text: "Read [it](@@#part).\n",
    name: "café.md",
    complaint: ("skill/broken_link", ""),
    starts: &["", "", "./", "../", "../../../", "{baseDir}/", "${CLAUDE_SKILL_DIR}/", "${CLAUDE_PLUGIN_ROOT}/"],
    spellings: &["references/caf%C3%A9.md", "references/NAME:12", "references/NAME?raw=1", "references\\NAME"],
    contents: Some(["# Part\n", "# Other\n"]),
    offers_all: true,
};
const SKILL_MENTION: Site = Site {
    text: "Run `cat @@` first.\n",
    complaint: ("skill/missing_file", ""),
    starts: &["", "", "./", "{baseDir}/", "$CLAUDE_PLUGIN_ROOT/"],
    spellings: &["references/NAME:12", "references/NAME#part"],
    contents: None,
    offers_all: false,
    ..SKILL_LINK
};
const STATE_LINK: Site = Site {
    file: "kit/work/S-001-a.md",
    text: "# State: S-001 — A\nSee [it](@@).\n",
    complaint: ("states/broken_link", "Correct the link, or remove it"),
    starts: &["", "./", "../", "../../", "/", "/kit/", "kit/"],
    contents: None,
    ..SKILL_LINK
};
const STATE_SOURCE: Site = Site {
    text: "# State: S-001 — A\n**Intent status:** DEFINED\n**Source:** `@@`\n",
    name: "fees.md",
    complaint: ("states/missing_source", "Cite the place where the intent is now"),
    starts: RELATIVE,
    spellings: BACKSLASH,
    ..STATE_LINK
};
const STATE_CODE: Site = Site {
    text: "# State: S-001 — A\n## What the code does\nWhen `late`.\nFile: `@@:1`\n",
    name: "fees.py",
    complaint: ("states/stale_reference", "Cite the file that has its branch"),
    contents: Some(["if late: x\n", "x = 1\n"]),
    ..STATE_SOURCE
};
const DESIGN_REF: Site = Site {
    file: "kit/work/scenarios.yaml",
    text: "features_ref: @@\nscenarios: [{ id: S1, feature_ref: F1 }]\n",
    name: "features.yaml",
    complaint: ("design/missing_artifact", "There is no"),
    contents: Some(["features: [{ id: F1, name: A }]\n", "features: [{ id: F2, name: A }]\n"]),
    ..STATE_SOURCE
};
const RESEARCH_PACK: Site = Site {
    file: "kit/work/plan.md",
    text: "# Implementation Plan\n\nResearchPack: `@@`\n",
    complaint: ("quality/api_mismatch", "is not found"),
    starts: &["", "../", "kit/", "/home/gone/", "/home/gone/kit/"],
    offers_all: false,
    ..STATE_SOURCE
};
const PLUGIN_PATH: Site = Site {
    file: "kit/.claude-plugin/plugin.json",
    text: "{\"name\": \"kit\", \"outputStyles\": [\"@@\"]}\n",
    complaint: ("component/manifest", "so Claude Code cannot load it"),
    starts: &["./", "./work/", "./skills/"],
    spellings: &[],
    ..RESEARCH_PACK
};
const HOOK_PROGRAM: Site = Site {
    file: "kit/hooks/hooks.json",
    text: "{\"hooks\": {\"Stop\": [{\"command\": \"cat @@ -n\"}]}}\n//- kit/.claude-plugin/plugin.json\n",
    starts: &["${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/work/"],
    ..PLUGIN_PATH
};

struct Case<'a> {
    site: &'a Site,
    written: String,
    candidates: Vec<PathBuf>,
}

impl Case<'_> {
    fn random<'a>(site: &'a Site, rng: &mut Rng) -> Case<'a> {
        let usual = ["references/NAME", "references/NAME", "references/gone/../NAME", "references/SHOUT"];
        let spelling = rng.choice([&usual[..], site.spellings].concat()).unwrap();
        let spelling =
            spelling.replace("NAME", site.name).replace("SHOUT", &(site.name[..1].to_uppercase() + &site.name[1..]));
        let folders = FOLDERS.iter().filter(|_| rng.u8(..5) < 2);
        let candidates = folders.map(|it| Fixture::path(&format!("{it}/references/{}", site.name))).collect();
        Case { site, written: format!("{}{spelling}", rng.choice(site.starts).unwrap()), candidates }
    }

    /// `content` gives the text of each candidate, or leaves it out.
    fn files(&self, content: impl Fn(&PathBuf) -> Option<&'static str>) -> String {
        let mut files =
            format!("{SURROUNDINGS}//- {}\n{}", self.site.file, self.site.text.replace("@@", &self.written));
        let mut probe = format!("//- {PROBE}\n");
        for candidate in &self.candidates {
            let name = relative(candidate, &Fixture::root());
            files.extend(content(candidate).map(|text| format!("//- {name}\n{text}")));
            probe += &format!("[a](../{})\n", encoded(&name));
        }
        files + &probe
    }

    fn sound_text(&self) -> &'static str {
        self.site.contents.map_or("Text.\n", |[sound, _]| sound)
    }

    fn offset(&self) -> usize {
        self.site.text.find("@@").unwrap() + 1
    }

    fn opened(&self, fixture: &Fixture) -> Option<PathBuf> {
        let mut places = definition(&fixture.snapshot(), &Fixture::path(self.site.file), self.offset());
        assert!(places.len() <= 1, "{self} leads to several places");
        places.pop().map(|(_, place)| place.path)
    }

    fn findings(&self, fixture: &Fixture) -> Vec<(&'static str, String)> {
        fixture.diagnostics(self.site.file).iter().map(|it| (it.code(), it.message().to_owned())).collect()
    }

    fn is_called_broken(&self, fixture: &Fixture) -> bool {
        let (code, words) = self.site.complaint;
        self.findings(fixture).iter().any(|(own, message)| *own == code && message.contains(words))
    }

    /// Spoiling every other file changes nothing, and spoiling this one does.
    fn assert_check_takes(&self, fixture: &Fixture, opened: &PathBuf) {
        let (sound, spoilt) = (Some(self.sound_text()), self.site.contents.map(|[_, spoilt]| spoilt));
        let with = |files: String| self.findings(&Fixture::new(&files));
        let findings = self.findings(fixture);
        assert_eq!(with(self.files(|it| if it == opened { sound } else { spoilt })), findings, "{self}");
        assert_ne!(with(self.files(|_| spoilt)), findings, "{self}");
    }

    fn assert_references_and_rename_agree(&self, fixture: &Fixture, opened: Option<&PathBuf>) {
        let (snapshot, probe, file) = (fixture.snapshot(), Fixture::path(PROBE), Fixture::path(self.site.file));
        let links = document_links(&snapshot, &probe);
        assert_eq!(links.len(), self.candidates.len());
        for (span, candidate) in links.iter().map(|(span, place)| (span, &place.path)) {
            let is_it = Some(candidate) == opened;
            let is_listed = references(&snapshot, &probe, span.start(), false).iter().any(|it| it.path == file);
            assert_eq!(is_listed, is_it, "{self}: the references to {candidate:?}");
            if !self.site.name.ends_with(".md") {
                continue;
            }
            let changes = rename(&snapshot, &probe, span.start(), "other.md").unwrap();
            let after = Fixture::new(&applied(fixture, &Fix { changes, ..Fix::new("") }));
            if is_it {
                assert_eq!(self.opened(&after), Some(candidate.with_file_name("other.md")), "{self}");
            } else {
                let text = after.snapshot().text(&file).unwrap();
                assert!(text.contains(&self.written), "{self} follows {candidate:?}");
            }
        }
    }

    fn assert_completion_agrees(&self, fixture: &Fixture, opens: bool) {
        let Some(folders) = self.written.strip_suffix(self.site.name).filter(|it| it.ends_with('/')) else { return };
        let found = completions(&fixture.snapshot(), &Fixture::path(self.site.file), self.offset() - 1 + folders.len());
        let is_offered = found.iter().any(|it| it.label == self.site.name);
        assert!(is_offered == opens || (opens && !self.site.offers_all), "{self}: offered is {is_offered}");
    }
}

impl std::fmt::Display for Case<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` in {}, among {:?}", self.written, self.site.file, self.candidates)
    }
}

fn check_agreement(site: &Site) {
    let mut opening = 0;
    for seed in 0..SEEDS {
        let case = Case::random(site, &mut Rng::with_seed(seed));
        let fixture = Fixture::new(&case.files(|_| Some(case.sound_text())));
        let opened = case.opened(&fixture);
        assert_eq!(case.is_called_broken(&fixture), opened.is_none(), "{case}: {:#?}", case.findings(&fixture));

        let links = document_links(&fixture.snapshot(), &Fixture::path(site.file));
        let linked = links.into_iter().find(|(span, _)| span.touches(case.offset())).map(|(_, place)| place.path);
        assert_eq!(linked, opened, "{case}");
        if let Some(opened) = &opened {
            case.assert_check_takes(&fixture, opened);
            opening += 1;
        }
        case.assert_references_and_rename_agree(&fixture, opened.as_ref());
        case.assert_completion_agrees(&fixture, opened.is_some());
    }
    assert!((5..SEEDS - 5).contains(&opening), "{opening} of {SEEDS} paths open, so one outcome is hardly tried");
}

#[test]
fn a_link_in_a_skill() {
    check_agreement(&SKILL_LINK);
}

#[test]
fn a_bundled_file_of_a_skill() {
    check_agreement(&SKILL_MENTION);
}

#[test]
fn a_link_in_a_state() {
    check_agreement(&STATE_LINK);
}

#[test]
fn the_source_of_a_state() {
    check_agreement(&STATE_SOURCE);
}

#[test]
fn the_code_of_a_state() {
    check_agreement(&STATE_CODE);
}

#[test]
fn a_reference_in_a_design_set() {
    check_agreement(&DESIGN_REF);
}

#[test]
fn the_pack_of_a_plan() {
    check_agreement(&RESEARCH_PACK);
}

#[test]
fn a_path_in_a_manifest() {
    check_agreement(&PLUGIN_PATH);
}

#[test]
fn the_program_of_a_hook() {
    check_agreement(&HOOK_PROGRAM);
}
