//! A line as it reads, without the placeholders that earn nothing.

use kleene_syntax::labelled::{self, Fence, Label, LineKind};
use kleene_syntax::{Span, Text, pattern};

use crate::model::words::{say_at_least, without_placeholders};

pub(crate) struct Line {
    pub(crate) span: Span,
    pub(crate) kind: LineKind,
    /// Without list marker, bold and placeholders.
    pub(crate) text: String,
    /// Where its label ends in `text`. A heading is all label.
    pub(super) label_len: usize,
    pub(crate) fence: Option<Fence>,
    pub(super) cells: Vec<String>,
    /// The innermost part that holds it.
    pub(super) part: usize,
}

impl Line {
    pub(super) fn read(text: &Text, written: &labelled::Line) -> Line {
        let (span, kind) = (written.span, written.kind);
        if let Some(fence) = &written.fence {
            let indent = text.indent_at(span.start()).strip_prefix(text.indent_at(fence.start)).unwrap_or_default();
            let code = format!("{indent}{}", without_placeholders(&text[span], true));
            return Line { text: code, fence: Some(fence.clone()), ..Line::new(span, kind, "", "") };
        }
        let label_len = match (kind, written.label) {
            (LineKind::Heading(_) | LineKind::TableHead, _) => written.content.len(),
            (_, Some(label)) => label.key.end() - written.content.start(),
            (_, None) => 0,
        };
        let (label, value) = text[written.content].split_at(label_len);
        // As an item this is a thing to do. As a paragraph it is a note to write the section.
        let is_note = kind == LineKind::Prose && pattern!(r"^\W*(?-i:TODO|TBD|FIXME)\W*$").is_match(label);
        let cell = |&cell: &Span| without_placeholders(plain(&text[cell]).trim(), false).into_owned();
        let cells = written.cells.iter().map(cell).collect();
        Line { cells, ..Line::new(span, kind, label, if is_note { "" } else { value }) }
    }

    /// A label in the middle of a line, with its value.
    pub(super) fn piece(text: &Text, label: &Label) -> Line {
        Line::new(text.trim(label.key.cover(label.value)), LineKind::Prose, &text[label.key], &text[label.value])
    }

    fn new(span: Span, kind: LineKind, label: &str, value: &str) -> Line {
        let label = plain(label);
        let kept = without_placeholders(&label, false);
        // A label keeps its place in the outline, even if only "Step 1:" is left of it.
        let label = if kept.is_empty() { label.split_once('[').unwrap_or_default().0 } else { &kept };
        let text = format!("{label}{}", without_placeholders(&plain(value), false));
        Line { span, kind, text, label_len: label.len(), fence: None, cells: Vec::new(), part: 0 }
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
        self.text.split('`').skip(1).step_by(2)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str)
    }
}

fn plain(written: &str) -> String {
    written.replace("**", "").replace('\u{a0}', " ")
}

pub(crate) fn is_comment(code: &str) -> bool {
    ["//", "# ", "/*", "* ", "-- "].iter().any(|marker| code.trim_start().starts_with(marker))
}

/// Whether a line has code, or a command in a code span.
pub(crate) fn is_command(line: &Line) -> bool {
    let is_one = |code: &str| say_at_least(1, [code]) && !is_comment(code);
    if line.is_code() {
        is_one(&line.text)
    } else {
        line.code_spans().any(|code| is_one(code) && (code.contains(' ') || code.starts_with("./")))
    }
}
