//! Markdown that is filled in like a form: its headings, items and rows, and the labels in them.
//!
//! This module says what is a label, an item or a row. What a label's name means is up to its caller.

mod label;
mod layout;
#[cfg(test)]
mod tests;

pub use label::{Label, LabelForm, name_of};
use layout::Layout;

use crate::markdown::Document;
use crate::{Span, Text, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// With its level.
    Heading(usize),
    /// The first line of a list item.
    Item,
    TableHead,
    Row,
    Code,
    Prose,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    pub start: usize,
    /// In lower case. Empty if the block names none.
    pub language: String,
}

#[derive(Debug)]
pub struct Line {
    pub kind: LineKind,
    /// Without the blanks and comments at its ends.
    pub span: Span,
    /// Without its bullet and check box, the hashes of a heading, or the outer bars of a row.
    pub content: Span,
    /// How many list items hold it, its own included.
    pub depth: usize,
    /// Whether a bullet or a number starts it. A list that is indented too far is code, and still has them.
    pub has_bullet: bool,
    /// The block of a line of code.
    pub fence: Option<Fence>,
    /// Those of a table's head or row.
    pub cells: Vec<Span>,
    /// The label that it starts with.
    pub label: Option<Label>,
    /// The other labels, in order. One may lie in `label`, as in `## Status: open`.
    pub inner_labels: Vec<Label>,
}

impl Line {
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.label.iter().chain(&self.inner_labels)
    }
}

pub struct LabelledText {
    /// The text with its comments blanked.
    pub visible: Text,
    /// The lines of code, and the others that have a letter or a digit.
    pub lines: Vec<Line>,
}

impl LabelledText {
    /// Reads from `start` on, where `document` was parsed from.
    pub fn read(text: &Text, document: &Document, start: usize) -> LabelledText {
        let visible = covered(text, document.comments.iter().copied(), b' ');
        // A colon or a star in a code span is no markup.
        let masked = covered(&visible, document.code_spans.iter().map(|code| code.span), b'`');
        let mut layout = Layout::new(text, document);
        let mut lines = Vec::new();
        for number in text.line_of(start)..text.line_count() {
            let span = visible.trim(text.line(number));
            if !span.is_empty() {
                lines.extend(read_line(&visible, &masked, &mut layout, span));
            }
        }
        LabelledText { visible, lines }
    }

    /// The line that has some of `span`, which lies on one line.
    pub fn line_at(&self, span: Span) -> Option<&Line> {
        let before = self.lines.partition_point(|line| line.span.end() <= span.start());
        self.lines.get(before).filter(|line| line.span.start() <= span.end())
    }
}

fn read_line(visible: &Text, masked: &Text, layout: &mut Layout<'_>, span: Span) -> Option<Line> {
    let written = &visible[span];
    let (kind, block) = layout.block_at(span);
    let (depth, starts_item) = layout.items_at(span);
    let (marker, has_bullet) = marker_of(written);
    let content = Span::new(span.start() + marker, span.end());
    let (cells, inner_labels) = (Vec::new(), Vec::new());
    let mut line = Line { kind, span, content, depth, has_bullet, fence: None, cells, label: None, inner_labels };
    match kind {
        LineKind::Code if written.starts_with("```") || written.starts_with("~~~") => return None,
        LineKind::Code => return Some(Line { content: span, fence: Some(layout.fence(block)), ..line }),
        _ if !written.contains(char::is_alphanumeric) => return None,
        // CommonMark misses an item that is indented too far, and a row in a table without a rule under its head.
        LineKind::Prose if starts_item || has_bullet => {
            (line.kind, line.depth) = (LineKind::Item, depth + usize::from(!starts_item));
        }
        LineKind::Prose if written.starts_with('|') => line.kind = LineKind::Row,
        _ => {}
    }
    match line.kind {
        LineKind::Heading(_) => {
            line.content = visible.trim(without_ends(visible, span, '#'));
            line.label = Some(label::of_heading(visible, span, block));
        }
        LineKind::TableHead | LineKind::Row => {
            line.content = without_ends(visible, span, '|');
            line.cells = cells_of(masked, line.content);
            line.label = label::of_row(masked, &line.cells).filter(|_| line.kind == LineKind::Row);
        }
        _ => line.label = label::in_bold(masked, line.content),
    }
    label::add_those_with_colons(masked, &mut line);
    Some(line)
}

/// The length of the quotation marks, bullet and check box that start a line, and whether there is a bullet.
fn marker_of(line: &str) -> (usize, bool) {
    if line.starts_with(char::is_alphabetic) {
        return (0, false);
    }
    let marker = pattern!(r"^[> ]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[[ x]\]\s+)?").find(line).map_or("", |it| it.as_str());
    (marker.len(), marker.trim_start_matches(['>', ' ']).starts_with(|first| first != '['))
}

fn without_ends(text: &Text, span: Span, mark: char) -> Span {
    let rest = text[span].trim_start_matches(mark);
    Span::at(span.end() - rest.len(), rest.trim_end_matches(mark).len())
}

fn cells_of(masked: &Text, row: Span) -> Vec<Span> {
    let written = &masked[row];
    let bars = written.match_indices('|').map(|(at, _)| at).filter(|&at| !written[..at].ends_with('\\'));
    let mut start = 0;
    let cell = |end: usize| Span::new(std::mem::replace(&mut start, end + 1), end).shifted(row.start());
    bars.chain([written.len()]).map(cell).collect()
}

/// A text of the same length and lines, with some spans overwritten.
pub fn covered(text: &str, spans: impl IntoIterator<Item = Span>, filler: u8) -> Text {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        bytes[span.range()].iter_mut().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = filler);
    }
    Text::new(String::from_utf8_lossy(&bytes))
}
