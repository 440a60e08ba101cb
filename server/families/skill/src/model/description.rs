//! How much of a description the hosts see.

use kleene_project::directives::is_directive;
use kleene_syntax::Span;
use kleene_syntax::yaml::{Entry, ScalarStyle};

use super::skill::Skill;

/// The characters that count towards Claude Code's limit.
pub(crate) fn listed_length(skill: &Skill<'_>) -> usize {
    ["description", "when_to_use"]
        .iter()
        .filter_map(|key| skill.text_of(key))
        .map(|(text, _)| text.chars().count())
        .sum()
}

/// The comment that YAML finds after an unquoted description on the same line, on the next, or in place of it.
pub(crate) fn swallowed(skill: &Skill<'_>, entry: Entry<'_>) -> Option<Span> {
    let (text, end) = (skill.text(), entry.value.span().end());
    let comments = entry.value.document().comments();
    let comment = *comments.get(comments.partition_point(|comment| comment.start() < end))?;
    let is_on_its_line = text.line_of(comment.start()) == text.line_of(end)
        && text.line_of(end) >= text.line_of(entry.key.span().start());
    // A line wrap can put `#12` first on a line.
    let is_wrapped = text.line_of(comment.start()) == text.line_of(end) + 1
        && text.indent_at(comment.start()).len() > text.indent_at(entry.key.span().start()).len()
        && text[comment][1..].starts_with(char::is_alphanumeric);
    let is_unquoted = entry.value.style() == Some(ScalarStyle::Plain) && !entry.value.is_alias();
    // A directive that follows the lost words stays a comment.
    let directive = text[comment]
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| (at == 0 || text[comment][..at].ends_with(' ')) && is_directive(&text[comment][at..]));
    Some(text.trim(Span::at(comment.start(), directive.unwrap_or(comment.len()))))
        .filter(|lost| (is_on_its_line || is_wrapped) && is_unquoted && !lost.is_empty())
}
