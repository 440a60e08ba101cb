//! The one place where a family of checks plugs in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use kleene_syntax::Span;

use crate::check::Unit;
use crate::completion::Completer;
use crate::db::Snapshot;
use crate::fix::Fix;
use crate::ide::{Hover, InlayHint};
use crate::navigation::{Occurrence, Renaming};
use crate::report::{Graph, Report};
use crate::{Check, component, design, intent, quality, skill, states, syntax};

pub(crate) static FAMILIES: &[&dyn Family] = &[
    &syntax::Syntax,
    &skill::Skills,
    &intent::Intent,
    &design::Design,
    &quality::Quality,
    &component::Components,
    &states::States,
];

/// How a family reads a file that is its own, which decides the `syntax/` checks that the file gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Yaml,
    /// The family itself reports what is wrong with front matter, since each host reads it differently.
    Markdown,
    /// JSON or source code, whose syntax the family itself reports on.
    Other,
}

pub(crate) trait Family: Sync {
    fn name(&self) -> &'static str;

    fn checks(&self) -> Vec<&'static Check>;

    /// Whether a file is this family's own. It must read no file that its name rules out.
    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format>;

    /// Computes the facts that an index of the whole root takes from a file.
    fn prepare(&self, _snapshot: &Snapshot, _path: &Path) {}

    /// The units that can have findings in a file.
    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>>;

    fn hover(&self, _snapshot: &Snapshot, _path: &Path, _offset: usize) -> Option<Hover> {
        None
    }

    fn inlay_hints(&self, _snapshot: &Snapshot, _path: &Path) -> Vec<InlayHint> {
        Vec::new()
    }

    /// Edits on offer at a place, whether or not it has a finding.
    fn assists(&self, _snapshot: &Snapshot, _path: &Path, _range: Span) -> Vec<Fix> {
        Vec::new()
    }

    /// Whether a file of this family defines names other than headings.
    fn defines_names(&self, _snapshot: &Snapshot, _path: &Path) -> bool {
        false
    }

    /// This family's names in a file, which may be another family's.
    fn occurrences(&self, _snapshot: &Snapshot, _path: &Path) -> Vec<Occurrence> {
        Vec::new()
    }

    /// Refuses a new name that is invalid or taken, with the reason.
    fn vet_rename(&self, _snapshot: &Snapshot, _renaming: &mut Renaming<'_>) -> Result<(), String> {
        Ok(())
    }

    fn complete(&self, _completer: &mut Completer<'_>) {}

    /// What a report or graph for `file` would be about, such as the mapping itself.
    fn subject(&self, _snapshot: &Snapshot, _file: &Path) -> Option<PathBuf> {
        None
    }

    fn report(&self, _snapshot: &Snapshot, _subject: &Path) -> Result<Report, String> {
        Err(format!("the {} family has no report", self.name()))
    }

    fn graph(&self, _snapshot: &Snapshot, _subject: &Path) -> Result<Graph, String> {
        Err(format!("the {} family has no graph", self.name()))
    }
}

/// Every check, by family.
pub fn checks() -> impl Iterator<Item = &'static Check> {
    static ALL: LazyLock<Vec<&Check>> = LazyLock::new(|| FAMILIES.iter().flat_map(|family| family.checks()).collect());
    ALL.iter().copied()
}

pub fn family_names() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().map(|family| family.name())
}

#[cfg(test)]
mod tests {
    use kleene_syntax::{Text, markdown};

    use crate::testing::Fixture;

    #[test]
    fn every_example_in_a_manual_page_does_what_it_says() {
        // No text file shows these faults, or only a very long one does.
        let told_in_words = "syntax/encoding syntax/unreadable syntax/internal_error skill/bom skill/body_size intent/analysis_incomplete";
        for check in super::checks() {
            let manual = Text::new(check.manual());
            let has_both = manual.contains(" bad\n") && manual.contains(" good\n");
            assert!(
                has_both || told_in_words.split(' ').any(|code| code == check.code),
                "{} lacks an example",
                check.code
            );
            for block in markdown::Document::parse(&manual, 0).code_blocks {
                let (opening, rest) = manual[block.span].split_once('\n').unwrap();
                let fixture = Fixture::new(rest.trim_end().trim_end_matches('`'));
                let found: Vec<_> =
                    fixture.files().iter().flat_map(|file| fixture.snapshot().diagnostics(file).diagnostics).collect();
                assert_eq!(
                    found.iter().any(|found| found.code() == check.code),
                    opening.ends_with(" bad"),
                    "{}: {opening}",
                    check.code
                );
            }
        }
    }
}
