//! The blocks of a Markdown tree that hold a line.

use super::{Fence, LineKind};
use crate::markdown::Document;
use crate::words::words;
use crate::{Span, Text};

/// Must be asked about the lines in their order.
pub(super) struct Layout<'a> {
    text: &'a Text,
    document: &'a Document,
    items_ahead: &'a [Span],
    open_items: Vec<Span>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(text: &'a Text, document: &'a Document) -> Layout<'a> {
        Layout { text, document, items_ahead: &document.items, open_items: Vec::new() }
    }

    /// What a line is, lists aside, and the block that makes it so.
    pub(super) fn block_at(&self, line: Span) -> (LineKind, Span) {
        if let Some(code) = holder(&self.document.code_blocks, |code| code.span, line) {
            (LineKind::Code, code.span)
        } else if let Some(heading) = holder(&self.document.headings, |heading| heading.span, line) {
            (LineKind::Heading(heading.level), heading.span)
        } else if let Some(&table) = holder(&self.document.tables, |&table| table, line) {
            let is_first = self.text.line_of(table.start()) == self.text.line_of(line.start());
            (if is_first { LineKind::TableHead } else { LineKind::Row }, table)
        } else {
            (LineKind::Prose, line)
        }
    }

    /// How many items hold a line, and whether one starts on it.
    pub(super) fn items_at(&mut self, line: Span) -> (usize, bool) {
        let (begun, ahead) =
            self.items_ahead.split_at(self.items_ahead.partition_point(|item| item.start() < line.end()));
        self.items_ahead = ahead;
        self.open_items.extend(begun.iter().map(|&item| self.text.trim(item)));
        self.open_items.retain(|item| item.end() > line.start() && item.start() < line.end());
        let line_start = self.text.line_at(line.start()).start();
        (self.open_items.len(), self.open_items.last().is_some_and(|item| item.start() >= line_start))
    }

    pub(super) fn fence(&self, block: Span) -> Fence {
        let opening = self.text.trim(Span::new(block.start(), self.text.line_at(block.start()).end()));
        let language = self.text[opening].strip_prefix(['`', '~']).and_then(|info| words(info).next());
        Fence { start: opening.start(), language: language.unwrap_or_default().to_lowercase() }
    }
}

/// The one of some blocks, which are in order and apart, that has a part of a line.
fn holder<T>(blocks: &[T], span_of: impl Fn(&T) -> Span, line: Span) -> Option<&T> {
    let begun = blocks.partition_point(|block| span_of(block).start() < line.end());
    blocks[..begun].last().filter(|block| span_of(block).end() > line.start())
}
