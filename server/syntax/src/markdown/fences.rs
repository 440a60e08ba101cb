//! Fences as their authors mean them.
//!
//! CommonMark ends a fence at the first bare line of as many backticks, even if a line such as
//! ` ```bash ` inside it plainly opened another. Where the lines after it balance out, the whole is one block.

use super::CodeBlock;
use crate::{Span, Text};

/// A line of backticks or tildes.
#[derive(Clone, Copy)]
struct Marker {
    character: char,
    len: usize,
    /// Whether it names a language, and so can only open a fence.
    has_info: bool,
}

impl Marker {
    fn read(line: &str) -> Option<Marker> {
        let line = line.trim_start_matches([' ', '\t', '>']);
        let character = line.chars().next().filter(|first| matches!(first, '`' | '~'))?;
        let info = line.trim_start_matches(character);
        let len = line.len() - info.len();
        (len >= 3 && !info.contains('`')).then(|| Marker { character, len, has_info: !info.trim().is_empty() })
    }

    /// Whether CommonMark could take this line for the end of a fence that `outer` opened, were it bare.
    fn rivals(self, outer: Marker) -> bool {
        self.character == outer.character && self.len >= outer.len
    }
}

/// Whether a fenced block has a line inside it that sets out to open another.
fn has_inner_opener(block: &str) -> bool {
    let Some((outer, rest)) = block.split_once('\n').and_then(|(first, rest)| Some((Marker::read(first)?, rest)))
    else {
        return false;
    };
    let body = rest.trim_end().trim_end_matches(outer.character);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let closing_indent = indent(&rest[body.rfind('\n').map_or(0, |at| at + 1)..]);
    // One that is indented well past the fence is part of the code, and so is its own closing line.
    let opens = |line: &str| {
        Marker::read(line).is_some_and(|inner| inner.has_info && inner.rivals(outer))
            && indent(line) < closing_indent + 4
    };
    body.contains(outer.character) && body.lines().any(opens)
}

pub(super) fn runs_on(source: &str, block: Span) -> bool {
    let written = &source[block];
    let closer = written.trim_end().rsplit_once('\n').and_then(|(_, last)| Marker::read(last));
    let is_closed = closer
        .zip(written.lines().next().and_then(Marker::read))
        .is_some_and(|(closer, opener)| !closer.has_info && closer.rivals(opener));
    (!is_closed && source[block.end()..].trim_start().is_empty()) || has_inner_opener(written)
}

/// The text with the markers of such inner fences blanked out, if it has any.
pub(super) fn without_nested(text: &Text, blocks: &[CodeBlock]) -> Option<Text> {
    let first = blocks.iter().find(|block| block.is_unclosed)?;
    let first_line = text.line_of(first.span.start());
    let marker_on =
        |line: usize| Marker::read(text[if line == first_line { first.span } else { text.line(line) }].lines().next()?);

    // Each open fence, with its line and how many lines were to be blanked before it.
    let mut open: Vec<(Marker, usize, usize)> = Vec::new();
    let mut inner_lines: Vec<usize> = Vec::new();
    for (line, marker) in (first_line..text.line_count()).filter_map(|line| Some((line, marker_on(line)?))) {
        match open.last() {
            Some(&(outer, ..)) if !marker.rivals(outer) => {}
            Some(&(_, opened, _)) if !marker.has_info => {
                open.pop();
                inner_lines.extend([opened, line].into_iter().filter(|_| !open.is_empty()));
            }
            _ => open.push((marker, line, inner_lines.len())),
        }
    }
    // A fence that never balances was simply left open. If a bare line is left over, the others balanced only by accident.
    inner_lines
        .truncate(open.first().map_or(usize::MAX, |&(marker, _, before)| if marker.has_info { before } else { 0 }));
    if inner_lines.is_empty() {
        return None;
    }
    let mut bytes = text.as_bytes().to_vec();
    for line in inner_lines {
        bytes[text.line(line).range()]
            .iter_mut()
            .filter(|byte| matches!(byte, b'`' | b'~'))
            .for_each(|byte| *byte = b'x');
    }
    Some(Text::new(String::from_utf8_lossy(&bytes)))
}
