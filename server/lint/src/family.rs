//! All that a family of checks can offer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_syntax::Span;

use crate::completer::Completer;
use crate::fix::Fix;
use crate::graph::Graph;
use crate::ide::{Hover, InlayHint};
use crate::names::{Occurrence, PathUse, Renaming};
use crate::report::Report;
use crate::{Check, Diagnose, Diagnostic, Unit};

/// How a family reads a file that is its own, which decides the `syntax/` checks that the file gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Yaml,
    /// The family itself reports what is wrong with front matter, since each host reads it differently.
    Markdown,
    /// The family itself reports on its syntax, since hosts differ in what they take.
    Json,
    /// The family itself reports on its syntax, and its parser has a limit of its own on nesting.
    Toml,
    /// Source code, whose syntax the family itself reports on.
    Other,
}

pub trait Family: Sync {
    fn name(&self) -> &'static str;

    fn checks(&self) -> Vec<&'static Check>;

    /// Whether a file is this family's own. It must read no file that its name rules out.
    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format>;

    /// Whether a file's name makes it this family's alone, so that it need not wait for another to look for its own.
    fn reserves(&self, _snapshot: &Snapshot, _path: &Path) -> bool {
        false
    }

    /// Whether it has findings in `.kleene.yaml`.
    fn checks_settings(&self) -> bool {
        false
    }

    /// Computes the facts that an index of the whole root takes from a file.
    fn prepare(&self, _snapshot: &Snapshot, _path: &Path) {}

    /// The units that can have findings in a file.
    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>>;

    fn hover(&self, _snapshot: &Snapshot, _path: &Path, _offset: usize) -> Option<Hover> {
        None
    }

    /// Whether its hovers in a file speak of the whole root, which a quick snapshot may not have read.
    fn hover_needs_full_effort(&self, _snapshot: &Snapshot, _path: &Path) -> bool {
        false
    }

    fn inlay_hints(&self, _snapshot: &Snapshot, _path: &Path) -> Vec<InlayHint> {
        Vec::new()
    }

    /// Edits on offer at a place, whether or not it has a finding. `findings` are those that the range touches.
    fn assists(&self, _snapshot: &Snapshot, _path: &Path, _range: Span, _findings: &[Diagnostic]) -> Vec<Fix> {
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

    /// Whether its checks judge the links of a file, which then lead only where those checks look.
    fn checks_links(&self, _snapshot: &Snapshot, _path: &Path) -> bool {
        false
    }

    /// The other paths in a file that its checks judge, broken ones too. Navigation and rename go by these answers.
    fn paths(&self, _snapshot: &Snapshot, _path: &Path) -> Vec<PathUse> {
        Vec::new()
    }

    /// Refuses a new name that is invalid or taken, with the reason.
    fn vet_rename(&self, _snapshot: &Snapshot, _renaming: &mut Renaming<'_>) -> Result<(), String> {
        Ok(())
    }

    fn complete(&self, _completer: &mut Completer<'_>) {}

    fn has_report(&self) -> bool {
        false
    }

    /// What a report or graph for `file` would be about, such as the mapping itself.
    fn subject(&self, _snapshot: &Snapshot, _file: &Path) -> Option<PathBuf> {
        None
    }

    fn report(&self, _snapshot: &Snapshot, _subject: &Path, _diagnose: Diagnose) -> Result<Report, String> {
        Err(format!("the {} family has no report", self.name()))
    }

    fn graph(&self, _snapshot: &Snapshot, _subject: &Path) -> Result<Graph, String> {
        Err(format!("the {} family has no graph", self.name()))
    }
}
