//! The sizes past which a file is refused instead of read.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

pub const FILE_BYTES: usize = 8 << 20;
/// A pack or a plan is read sentence by sentence, which takes many times its size in memory.
pub const SCORED_BYTES: usize = 1 << 20;
pub const NESTING: usize = 128;
pub const EXPANDED_BYTES: usize = 64 << 20;
pub const EXPANDED_NODES: usize = 2_000_000;
/// For one outermost statement of source code. A step of tree-sitter takes about 45 bytes of memory.
pub const PARSER_STEPS: usize = 8_000_000;

/// Where brackets outside double quotes first nest deeper than `limit`.
pub fn brackets_past(source: &str, limit: usize) -> Option<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    source.bytes().position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'\n' => is_quoted = false,
            b'(' | b'[' | b'{' if !is_quoted => depth += 1,
            b')' | b']' | b'}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    })
}

/// Where quotations and lists first nest too deeply.
pub fn markdown_too_deep(text: &str) -> Option<usize> {
    /// How much of a line that may be too deep is parsed to find out.
    const ENOUGH: usize = 8 * NESTING;
    const BLOCK: usize = NESTING / 4;
    let bytes = text.as_bytes();
    // Each level takes a byte of the line's start, or a tab for two.
    let is_lead = |part: &[u8]| {
        part.iter().all(|it| matches!(it, b'>' | b' ' | b'\t' | b'-' | b'+' | b'*' | b'.' | b')' | b'0'..=b'9'))
            && part.iter().any(|it| b"> \t".contains(it))
    };
    // No letter does. To test several bytes at once spares the processor a wrong guess at every space.
    let may_lead = |block: &[u8]| block[..8].iter().fold(0, |bits, byte| bits | byte) < b'@';
    // So long a start holds a whole block of half its length, which most files show in a few bytes not to have.
    let blocks = bytes.chunks_exact(BLOCK).enumerate().filter(|(_, block)| may_lead(block) && is_lead(block));
    let line_start = |at: usize| {
        let from = at.saturating_sub(BLOCK);
        memchr::memrchr2(b'\n', b'\r', &bytes[from..at]).map(|end| from + end + 1).or((at == 0).then_some(0))
    };
    let is_suspect = |&start: &usize| bytes.get(start..start + 2 * BLOCK).is_some_and(is_lead);
    let last = blocks.filter_map(|(index, _)| line_start(index * BLOCK)).filter(is_suspect).take(ENOUGH).last()?;
    let mut depth = 0;
    Parser::new(&text[..text.floor_char_boundary(last + ENOUGH)]).into_offset_iter().find_map(|(event, range)| {
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::Item) => depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => depth -= 1,
            _ => {}
        }
        (depth > NESTING).then(|| range.start + text[range].find(|c: char| !c.is_whitespace()).unwrap_or(0))
    })
}
