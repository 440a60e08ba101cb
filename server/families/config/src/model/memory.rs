//! The text of a `CLAUDE.md`.

use kleene_syntax::Span;

use super::file::ConfigFile;

impl ConfigFile<'_> {
    /// Whether it is in code or in a comment, where an `@` imports nothing and is not meant to.
    pub(crate) fn only_shows(&self, span: Span) -> bool {
        let (markdown, before) =
            (self.snapshot.markdown(self.path).unwrap_or_default(), &self.text.as_str()[..span.start()]);
        let is_in_comment = before.rfind("<!--").is_some_and(|open| !before[open..].contains("-->"));
        is_in_comment
            || markdown.code_block_at(span.start()).is_some()
            || markdown.code_spans.iter().any(|it| it.span.contains(span))
    }
}
