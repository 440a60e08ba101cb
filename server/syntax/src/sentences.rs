//! Where the sentences of English prose start and end.

use crate::labelled::covered;
use crate::{Span, pattern};

/// The sentences in a stretch of text. A blank line and a new item end one too, and so does each of `separators`.
pub fn sentences(text: &str, within: Span, separators: &[&str]) -> Vec<Span> {
    let written = &text[within];
    // A stop in code, or in an abbreviation such as "e.g.", ends nothing.
    let unbroken = pattern!(r"`[^`]*`|\b\pL\.\pL\.").find_iter(written).map(|it| Span::from(it.range()));
    let masked = covered(written, unbroken, b'X');
    let stops = pattern!(r#"[.!?][*_"”)]*(\s+)(?-i:[^\sa-z])"#).captures_iter(&masked).filter_map(|it| it.get(1));
    let breaks = pattern!(r"\n[ \t\r]*(\n|[-*+|] )").find_iter(&masked);
    let parted = separators.iter().flat_map(|it| masked.match_indices(it)).map(|(at, it)| Span::at(at, it.len()));
    let mut gaps: Vec<Span> = stops.chain(breaks).map(|it| Span::from(it.range())).chain(parted).collect();
    gaps.sort_unstable();

    let (mut start, mut found) = (0, Vec::new());
    for gap in gaps.into_iter().chain([Span::empty(written.len())]) {
        let piece = &written[start..gap.start().max(start)];
        if piece.contains(char::is_alphanumeric) {
            let indent = piece.len() - piece.trim_start().len();
            found.push(Span::at(within.start() + start + indent, piece.trim().len()));
        }
        start = start.max(gap.end());
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_ends_at_a_stop_a_blank_line_an_item_or_a_separator() {
        let text = "Run `a. B`, e.g. Twice\na day. Is it? So\n\nOne; two.\n- three\n- ...\n";
        let found = sentences(text, Span::new(0, text.len()), &["; "]).into_iter().map(|it| &text[it]);
        assert_eq!(
            found.collect::<Vec<_>>(),
            ["Run `a. B`, e.g. Twice\na day.", "Is it?", "So", "One", "two.", "three"]
        );
    }
}
