//! What `init` and `review` hand to the binary to write.

use std::path::Path;

use kleene_db::{Snapshot, Source};
use kleene_lint::fix::FileWrite;
use kleene_lint::report::Report;
use kleene_syntax::Text;

/// Changes to a map, which are not yet written, and what to tell the user about them.
pub struct Update {
    pub writes: Vec<FileWrite>,
    pub report: Report,
}

/// A write that keeps the file's encoding. `None` if it would change nothing.
pub(crate) fn write(snapshot: &Snapshot, path: &Path, text: String) -> Option<FileWrite> {
    let before = snapshot.source(path);
    let after =
        Some(Source { text: Text::new(text), encoding: before.as_ref().map(|it| it.encoding).unwrap_or_default() });
    (before != after).then(|| FileWrite { path: path.to_owned(), before, after, renamed_from: None })
}
