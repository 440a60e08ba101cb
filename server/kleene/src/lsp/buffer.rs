//! The text of an open file, under incremental edits.

use kleene_syntax::{ColumnUnit, Text};
use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent};

#[derive(Clone)]
pub(super) struct Buffer(Rope);

impl Buffer {
    pub(super) fn new(text: &str) -> Buffer {
        Buffer(Rope::from_str(text))
    }

    pub(super) fn text(&self) -> Text {
        Text::new(&self.0)
    }

    pub(super) fn apply(&mut self, change: &TextDocumentContentChangeEvent, unit: ColumnUnit) {
        let Some(range) = change.range else { return *self = Buffer::new(&change.text) };
        let [start, end] = [range.start, range.end].map(|position| self.char_index(position, unit));
        self.0.remove(start.min(end)..start.max(end));
        self.0.insert(start.min(end), &change.text);
    }

    /// A position past the end of its line or of the text is clamped, and one inside a character moves to its start.
    fn char_index(&self, position: Position, unit: ColumnUnit) -> usize {
        let Some(line) = self.0.get_line(position.line as usize) else { return self.0.len_chars() };
        let line_end = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
        let column = position.character as usize;
        let chars = match unit {
            ColumnUnit::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            ColumnUnit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            ColumnUnit::Char => column,
        };
        self.0.line_to_char(position.line as usize) + chars.min(line.len_chars() - line_end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rope_and_the_analysis_agree_on_every_position() {
        let buffer = Buffer::new("a😀é\r\n\r\u{2028}❤\u{fe0f}\u{c}b\n\nc\r");
        for unit in [ColumnUnit::Utf8, ColumnUnit::Utf16, ColumnUnit::Char] {
            for (line, column) in (0..8).flat_map(|line| (0..14).map(move |column| (line, column))) {
                let index = buffer.char_index(Position::new(line as u32, column as u32), unit);
                let offset = buffer.text().offset(kleene_syntax::Position { line, column }, unit);
                assert_eq!(buffer.0.char_to_byte(index), offset, "{line}:{column} in {unit:?}");
            }
        }
    }
}
