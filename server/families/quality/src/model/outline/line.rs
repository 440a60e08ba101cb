//! A line as it reads, without the placeholders that earn nothing.

use kleene_syntax::labelled::{self, Fence, Label, LineKind};
use kleene_syntax::{Span, Text, markdown, pattern};

use super::is_numbered;
use crate::model::placeholders::{is_put_off, without_placeholders};
use crate::model::shapes::{code_spans, joints};

pub(crate) struct Line {
    pub(crate) span: Span,
    pub(crate) kind: LineKind,
    /// Without list marker, bold and placeholders.
    pub(crate) text: String,
    /// Where its label ends in `text`. A heading is all label.
    pub(super) label_len: usize,
    pub(crate) fence: Option<Fence>,
    /// Without its list marker.
    pub(super) content: Span,
    pub(super) cells: Vec<Span>,
    /// Whether it goes on with the paragraph or item of the line above.
    pub(super) goes_on: bool,
    /// The innermost part that holds it.
    pub(super) part: usize,
}

impl Line {
    pub(super) fn read(text: &Text, written: &labelled::Line, above: Option<&Line>) -> Line {
        let (span, kind) = (written.span, written.kind);
        if let Some(fence) = &written.fence {
            let indent = text.indent_at(span.start()).strip_prefix(text.indent_at(fence.start)).unwrap_or_default();
            let code = format!("{indent}{}", without_placeholders(&text[span], true));
            return Line { text: code, fence: Some(fence.clone()), ..Line::new(span, kind, "", "") };
        }
        let content = &text[written.content];
        let above = above.filter(|above| text.line_of(above.span.start()) + 1 == text.line_of(span.start()));
        let follows_text = above.is_some_and(|above| matches!(above.kind, LineKind::Prose | LineKind::Item));
        let label_len = match (kind, written.label) {
            (LineKind::Heading(_) | LineKind::TableHead, _) => written.content.len(),
            (_, Some(label)) => label.key.end() - written.content.start(),
            (LineKind::Prose, None) if is_in_capitals(content) || (is_bare(content) && !follows_text) => content.len(),
            (_, None) => 0,
        };
        let (label, value) = text[written.content].split_at(label_len);
        // As an item this is a thing to do. As a paragraph it is a note to write the section.
        let is_note = kind == LineKind::Prose && is_put_off(label) && !label.contains(char::is_lowercase);
        let is_wrapped = follows_text
            && (label.is_empty() || (label.starts_with(char::is_lowercase) && label.contains(' ')))
            && !above.is_some_and(|above| is_an_entry(content, &above.text));
        Line {
            content: written.content,
            cells: written.cells.clone(),
            goes_on: kind == LineKind::Prose && is_wrapped,
            ..Line::new(span, kind, label, if is_note { "" } else { value })
        }
    }

    /// A label in the middle of a line, with its value.
    pub(super) fn piece(text: &Text, label: &Label) -> Line {
        Line::new(text.trim(label.key.cover(label.value)), LineKind::Prose, &text[label.key], &text[label.value])
    }

    fn new(span: Span, kind: LineKind, label: &str, value: &str) -> Line {
        let label = plain(label);
        let kept = without_placeholders(&label, false);
        // A label keeps its place in the outline, even if only "Step 1:" is left of it.
        let label = if kept.is_empty() { label.split('[').next().unwrap_or_default() } else { &kept };
        let text = format!("{label}{}", without_placeholders(&plain(value), false));
        let label_len = label.len();
        Line { span, kind, text, label_len, fence: None, content: span, cells: Vec::new(), goes_on: false, part: 0 }
    }

    pub(super) fn label(&self) -> &str {
        &self.text[..self.label_len]
    }

    /// What it says after its label.
    pub(crate) fn value(&self) -> &str {
        &self.text[self.label_len..]
    }

    pub(crate) fn is_heading(&self) -> bool {
        matches!(self.kind, LineKind::Heading(_))
    }

    pub(crate) fn is_code(&self) -> bool {
        self.kind == LineKind::Code
    }

    /// That of its fence. It is empty for code that names none.
    pub(crate) fn language(&self) -> Option<&str> {
        self.fence.as_ref().map(|fence| &*fence.language)
    }

    /// One that runs on to the next line counts too.
    pub(crate) fn code_spans(&self) -> impl Iterator<Item = &str> {
        code_spans(&self.text)
    }
}

/// Plain text has its headings in capitals.
fn is_in_capitals(line: &str) -> bool {
    pattern!(r"^(?-i:[A-Z][A-Z &/-]{3,40})(\d+( [(\[].*)?)?$").is_match(line)
}

/// Notes have theirs in a word or two without any mark.
fn is_bare(line: &str) -> bool {
    line.split(' ').count() < 3 && line.chars().all(|c| c.is_alphabetic() || c == ' ')
}

/// Whether a line is an entry of a list without bullets: it has a number in brackets, or an arrow as the line above has.
fn is_an_entry(line: &str, above: &str) -> bool {
    let has_an_arrow = |text: &str| joints(text).any(|joint| joint.start() > 0 && joint.as_str().ends_with(['>', '→']));
    (line.starts_with(['[', '(']) && is_numbered(line)) || (has_an_arrow(line) && has_an_arrow(above))
}

/// Without bold. In a code span, two stars are code.
pub(crate) fn plain(written: &str) -> String {
    pattern!(r"(`[^`]*`)|\*\*").replace_all(written, "$1").replace('\u{a0}', " ")
}

/// Whether a fence in a language holds commands.
pub(crate) fn is_shell(language: &str) -> bool {
    markdown::is_shell(language) || language.eq_ignore_ascii_case("sql")
}

pub(crate) fn is_comment(code: &str) -> bool {
    ["//", "# ", "/*", "* ", "-- "].iter().any(|marker| code.trim_start().starts_with(marker))
}
