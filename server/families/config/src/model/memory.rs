//! The text of a `CLAUDE.md`, and of the files that it imports.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_syntax::{Span, Text};

/// Whether it is in code or in a comment, where an `@` imports nothing and is not meant to.
pub(crate) fn only_shows(snapshot: &Snapshot, path: &Path, text: &Text, span: Span) -> bool {
    let (markdown, before) = (snapshot.markdown(path).unwrap_or_default(), &text.as_str()[..span.start()]);
    let is_in_comment = before.rfind("<!--").is_some_and(|open| !before[open..].contains("-->"));
    is_in_comment || markdown.is_in_code(span)
}

/// A line without its list marker. An `@path` that fills it is surely meant as an import.
pub(crate) fn content_of(line: &str) -> &str {
    line.trim_start_matches(['-', '*', ' ']).trim_end()
}
