//! Where the links of a text start, and telling without a parse that it has none worth judging.

use kleene_project::resolve::PathSort;
use kleene_syntax::Span;
use kleene_syntax::link::Destination;
use kleene_syntax::markdown::Link;
use memchr::memchr_iter;

use super::content::Content;

/// True in any doubt.
pub(crate) fn may_have_broken_link(content: &Content<'_>) -> bool {
    let resolver = content.resolver(PathSort::Link);
    may_link(&content.text, |destination| resolver.resolve(&destination.path).is_broken())
}

/// True in any doubt.
pub(crate) fn may_link_to_anchor(content: &Content<'_>) -> bool {
    may_link(&content.text, |destination| !destination.fragment.is_empty())
}

/// The bracket that starts a link.
pub(crate) fn opening(content: &Content<'_>, link: &Link) -> Span {
    let before = Span::new(link.setting.block.start(), link.span.start().min(link.setting.block.end()));
    Span::empty(before.start() + content.text[before].rfind('[').unwrap_or(0))
}

fn may_link(text: &str, is_wanted: impl Fn(Destination) -> bool) -> bool {
    let is_local = |rest: &str| !["http://", "https://"].iter().any(|scheme| rest.trim_start().starts_with(scheme));
    memchr_iter(b']', text.as_bytes()).any(|at| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        match after.strip_prefix('(') {
            Some(rest) => {
                is_local(rest) && plain_destination(rest).is_none_or(|it| Destination::read(it).is_some_and(&is_wanted))
            }
            None => after.strip_prefix(':').is_some_and(|rest| may_define(before) && is_local(rest)),
        }
    })
}

/// What stands before a `)`, if it has no escape, title or other markup, and so reads as it is written.
fn plain_destination(rest: &str) -> Option<&str> {
    let end = rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '/' | '-' | '_' | '#'))?;
    rest[end..].starts_with(')').then(|| &rest[..end])
}

/// Whether a text may end in the label of a definition. That starts its line, perhaps in a list, a quotation or a footnote.
fn may_define(text: &str) -> bool {
    let Some(bracket) = text.rfind(['[', ']']) else { return false };
    let is_telling = |c: &char| c.is_alphabetic() || matches!(c, '\n' | '\r' | ']' | '\\');
    !text[..bracket].chars().rev().find(is_telling).is_some_and(char::is_alphabetic)
}
