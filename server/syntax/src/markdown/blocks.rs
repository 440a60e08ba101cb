//! The block structure of a Markdown text, for checks that read its layout.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Document;
use crate::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading(usize),
    Item,
    TableHead,
    TableRow,
    Code,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
}

/// Every block other than plain prose, by where it starts. An item comes before the blocks in it.
pub fn blocks(text: &Text, start: usize) -> Vec<Block> {
    let (document, source) = Document::parse_as_meant(text, start);
    let events = Parser::new_ext(&source.as_str()[start..], Options::ENABLE_TABLES).into_offset_iter();
    let mut blocks: Vec<Block> = events
        .filter_map(|(event, range)| {
            let kind = match event {
                Event::Start(Tag::Heading { level, .. }) => BlockKind::Heading(level as usize),
                Event::Start(Tag::Item) => BlockKind::Item,
                Event::Start(Tag::TableHead) => BlockKind::TableHead,
                Event::Start(Tag::TableRow) => BlockKind::TableRow,
                Event::Start(Tag::CodeBlock(_)) => BlockKind::Code,
                _ => return None,
            };
            Some(Block { kind, span: text.trim(Span::from(range).shifted(start)) })
        })
        .chain(document.comments.iter().map(|&span| Block { kind: BlockKind::Comment, span }))
        .collect();
    blocks.sort_by_key(|block| block.span.start());
    blocks
}
