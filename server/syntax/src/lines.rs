//! A text with its lines, and the conversion between offsets and positions.

use std::ops::{Deref, Index};
use std::sync::{Arc, OnceLock};

use crate::Span;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnUnit {
    Utf8,
    Utf16,
    Char,
}

impl ColumnUnit {
    /// What one byte of UTF-8 adds to a column.
    fn weight(self, byte: u8) -> usize {
        match (self, byte) {
            (ColumnUnit::Utf8, _) => 1,
            (_, 0x80..=0xBF) => 0,
            (ColumnUnit::Utf16, 0xF0..) => 2,
            _ => 1,
        }
    }

    fn count(self, bytes: &[u8]) -> usize {
        bytes.iter().map(|&byte| self.weight(byte)).sum()
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Bytes between two running totals of columns. They keep a very long line cheap to convert.
const BLOCK: usize = 256;

/// An immutable text that is cheap to clone. Lines end at LF, CRLF or CR.
#[derive(Clone, Debug, Default)]
pub struct Text(Arc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    text: String,
    line_starts: OnceLock<Vec<u32>>,
    /// Per unit, the columns before each block.
    totals: [OnceLock<Vec<u32>>; 3],
}

impl Text {
    pub fn new(text: impl Into<String>) -> Text {
        Text(Arc::new(Inner { text: text.into(), ..Inner::default() }))
    }

    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// The offset after each line end.
    fn line_ends(&self) -> impl Iterator<Item = usize> {
        let bytes = self.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        ends.filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n')).map(|at| at + 1)
    }

    fn line_starts(&self) -> &[u32] {
        self.0.line_starts.get_or_init(|| std::iter::once(0).chain(self.line_ends().map(|at| at as u32)).collect())
    }

    /// Each line with its line end. For a reader of the first few, it spares the index of them all.
    pub(crate) fn whole_lines_from_start(&self) -> impl Iterator<Item = Span> {
        let ends = self.line_ends().chain([self.len()]);
        ends.scan(0, |start, end| Some(Span::new(std::mem::replace(start, end), end)))
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The start of a line, or the end of the text past the last one.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line).map_or(self.len(), |&start| start as usize)
    }

    /// A line without its line end.
    pub fn line(&self, line: usize) -> Span {
        let start = self.line_start(line);
        Span::at(start, self.as_str()[start..self.line_start(line + 1)].trim_end_matches(['\n', '\r']).len())
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Span {
        self.line(self.line_of(offset))
    }

    /// The lines that `span` lies on, with the last one's line end.
    pub fn whole_lines(&self, span: Span) -> Span {
        Span::new(self.line_at(span.start()).start(), self.line_start(self.line_of(span.end()) + 1))
    }

    /// The text between the start of its line and `offset`.
    pub fn before_on_line(&self, offset: usize) -> &str {
        &self.as_str()[self.line_start(self.line_of(offset))..offset]
    }

    /// The blanks that start the line which holds `offset`.
    pub fn indent_at(&self, offset: usize) -> &str {
        let line = &self[self.line_at(offset)];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// `span` without the white space at its ends.
    pub fn trim(&self, span: Span) -> Span {
        let trimmed = self[span].trim_start();
        Span::at(span.end() - trimmed.len(), trimmed.trim_end().len())
    }

    /// The line end that new lines should have: that of the first line.
    pub fn newline(&self) -> &'static str {
        match self.whole_lines_from_start().next().map_or(&[][..], |line| self[line].as_bytes()) {
            [.., b'\r', b'\n'] => "\r\n",
            [.., b'\r'] => "\r",
            _ => "\n",
        }
    }

    fn totals(&self, unit: ColumnUnit) -> &[u32] {
        self.0.totals[unit as usize].get_or_init(|| {
            let sums = self.as_bytes().chunks(BLOCK).scan(0, |total, block| {
                *total += unit.count(block) as u32;
                Some(*total)
            });
            std::iter::once(0).chain(sums).collect()
        })
    }

    fn columns_before(&self, offset: usize, unit: ColumnUnit) -> usize {
        let block = offset / BLOCK;
        self.totals(unit)[block] as usize + unit.count(&self.as_bytes()[block * BLOCK..offset])
    }

    pub fn position(&self, offset: usize, unit: ColumnUnit) -> Position {
        let offset = offset.min(self.len());
        let line = self.line_of(offset);
        let start = self.line_start(line);
        let column = if offset - start <= BLOCK {
            unit.count(&self.as_bytes()[start..offset])
        } else {
            self.columns_before(offset, unit) - self.columns_before(start, unit)
        };
        Position { line, column }
    }

    /// The offset of a position. One past the end of its line or of the text is clamped, and one
    /// inside a character moves to that character's start.
    pub fn offset(&self, position: Position, unit: ColumnUnit) -> usize {
        let line = self.line(position.line);
        let (mut offset, mut left) = (line.start(), position.column.min(line.len()));
        if left > BLOCK {
            let target = self.columns_before(offset, unit) + left;
            let block = self.totals(unit).partition_point(|&total| total as usize <= target) - 1;
            offset = (block * BLOCK).clamp(line.start(), line.end());
            left = target - self.columns_before(offset, unit);
        }
        for &byte in &self.as_bytes()[offset..line.end()] {
            let Some(rest) = left.checked_sub(unit.weight(byte)) else { break };
            (offset, left) = (offset + 1, rest);
        }
        self.floor_char_boundary(offset)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Index<Span> for Text {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.as_str()[span]
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.as_str() == other.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lf_crlf_and_cr_end_a_line() {
        let text = Text::new("a\r\nb\rc\u{2028}\u{c}d\n");
        let lines: Vec<_> = (0..text.line_count()).map(|line| &text[text.line(line)]).collect();
        assert_eq!(lines, ["a", "b", "c\u{2028}\u{c}d", ""]);
        assert_eq!(text.newline(), "\r\n");
    }

    #[test]
    fn positions_round_trip_on_a_long_line_in_every_unit() {
        let text = Text::new(format!("é\n{}\nz", "a❤\u{fe0f}😀é".repeat(200)));
        for (offset, _) in text.char_indices() {
            let before = text.before_on_line(offset);
            for (unit, column) in [
                (ColumnUnit::Utf8, before.len()),
                (ColumnUnit::Utf16, before.encode_utf16().count()),
                (ColumnUnit::Char, before.chars().count()),
            ] {
                let position = text.position(offset, unit);
                assert_eq!(position.column, column);
                assert_eq!(text.offset(position, unit), offset);
            }
        }
    }

    #[test]
    fn positions_past_the_end_are_clamped() {
        let text = Text::new("a😀\r\nb");
        let offset = |line, column| text.offset(Position { line, column }, ColumnUnit::Utf16);
        assert_eq!([offset(0, 99), offset(0, 2), offset(7, 0), offset(1, usize::MAX)], [5, 1, 8, 8]);
    }
}
