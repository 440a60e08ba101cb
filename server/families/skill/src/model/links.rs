//! Telling without a parse that a text has no link into the workspace.

use memchr::memchr_iter;

use super::content::Content;

/// True in any doubt.
pub(crate) fn may_link_locally(content: &Content<'_>) -> bool {
    let text = content.text.as_str();
    memchr_iter(b']', text.as_bytes()).any(|at| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let destination = after.strip_prefix('(').or_else(|| after.strip_prefix(':').filter(|_| may_define(before)));
        destination.is_some_and(|it| !["http://", "https://"].iter().any(|scheme| it.trim_start().starts_with(scheme)))
    })
}

/// Whether a text may end in the label of a definition. That starts its line, perhaps in a list, a quotation or a footnote.
fn may_define(text: &str) -> bool {
    let Some(bracket) = text.rfind(['[', ']']) else { return false };
    let is_telling = |c: &char| c.is_alphabetic() || matches!(c, '\n' | '\r' | ']' | '\\');
    !text[..bracket].chars().rev().find(is_telling).is_some_and(char::is_alphabetic)
}
