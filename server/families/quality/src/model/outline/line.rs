//! A line as it reads, without the placeholders that earn nothing.

use kleene_syntax::labelled::{self, Fence, Label, LineKind};
use kleene_syntax::{Span, Text, pattern};

use crate::model::placeholders::without_placeholders;
use crate::model::shapes::{NOTE, code_spans};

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
        let label_len = match (kind, written.label) {
            (LineKind::Heading(_) | LineKind::TableHead, _) => written.content.len(),
            (_, Some(label)) => label.key.end() - written.content.start(),
            (LineKind::Prose, None) if is_in_capitals(&text[written.content]) => written.content.len(),
            (_, None) => 0,
        };
        let (label, value) = text[written.content].split_at(label_len);
        // As an item this is a thing to do. As a paragraph it is a note to write the section.
        let is_note = kind == LineKind::Prose && pattern!(r"^\W*", NOTE, r"\W*$").is_match(label);
        let is_wrapped = |above: &Line| {
            matches!(above.kind, LineKind::Prose | LineKind::Item)
                && text.line_of(above.span.start()) + 1 == text.line_of(span.start())
                && (label.is_empty() || (label.starts_with(char::is_lowercase) && label.contains(' ')))
        };
        Line {
            content: written.content,
            cells: written.cells.clone(),
            goes_on: kind == LineKind::Prose && above.is_some_and(is_wrapped),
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

/// Without bold. In a code span, two stars are code.
pub(crate) fn plain(written: &str) -> String {
    pattern!(r"(`[^`]*`)|\*\*").replace_all(written, "$1").replace('\u{a0}', " ")
}

/// Whether a fence in a language holds commands.
pub(crate) fn is_shell(language: &str) -> bool {
    pattern!(r"^(\w{0,2}sh|\w*shell|console|sql)$").is_match(language)
}

pub(crate) fn is_comment(code: &str) -> bool {
    ["//", "# ", "/*", "* ", "-- "].iter().any(|marker| code.trim_start().starts_with(marker))
}
