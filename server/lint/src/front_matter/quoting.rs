//! Putting a value in quotes without changing its text or its lines.

use kleene_syntax::{Span, Text, TextEdit};

/// Quotes what is typed at `value`, all of which is to be text.
pub fn quote(text: &Text, value: Span) -> Vec<TextEdit> {
    let mut edits = vec![TextEdit::insert(value.start(), "\"")];
    edits.extend(text[value].match_indices(['"', '\\']).map(|(at, _)| TextEdit::insert(value.start() + at, "\\")));
    edits.push(TextEdit::insert(value.end(), "\""));
    // Two insertions at one offset could be applied in either order.
    edits.dedup_by(|next, first| {
        let is_same_place = next.span == first.span;
        first.text += if is_same_place { &next.text } else { "" };
        is_same_place
    });
    edits
}

/// Mends a value that is not YAML. Quotes at both its ends stay its delimiters, unless the first one closes early, as in `"a" or "b"`.
pub(super) fn requote(text: &Text, value: Span) -> Vec<TextEdit> {
    let source = &text[value];
    let Some((delimiter, inner)) =
        ['"', '\''].into_iter().find_map(|quote| Some((quote, source.strip_prefix(quote)?.strip_suffix(quote)?)))
    else {
        return quote(text, value);
    };
    let closes_early = |at: usize| {
        !inner[..at].ends_with([' ', '\\', '(', ':']) && !inner[at + 1..].starts_with(char::is_alphanumeric)
    };
    if inner.find(delimiter).is_some_and(closes_early) {
        return quote(text, value);
    }
    let mut edits = Vec::new();
    let mut characters = inner.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let escape = if delimiter == '"' { '\\' } else { '\'' };
        // What is already escaped rightly stays as it is.
        let is_escaped =
            character == escape && characters.next_if(|&(_, next)| next == delimiter || next == escape).is_some();
        edits.extend(
            (!is_escaped && (character == delimiter || character == escape))
                .then(|| TextEdit::insert(value.start() + 1 + at, escape)),
        );
    }
    edits
}

#[cfg(test)]
mod tests {
    use kleene_syntax::edit::apply;
    use kleene_syntax::yaml::Document;

    use super::*;

    #[test]
    fn the_text_is_kept() {
        for (typed, meant) in [
            (r#"Use: "a" \d"#, r#"Use: "a" \d"#),
            (r#""Probe" things"#, r#""Probe" things"#),
            (r#""a" or "b""#, r#""a" or "b""#),
            (r#""Say "hi" or \"bye\" in C:\new""#, r#"Say "hi" or "bye" in C:\new"#),
            ("'It's Jo''s'", "It's Jo's"),
            ("One.\n  Two: three", "One. Two: three"),
        ] {
            let text = Text::new(format!("a: {typed}"));
            let fixed = Document::parse(&Text::new(apply(&text, &requote(&text, Span::new(3, text.len())))));
            assert_eq!((fixed.errors(), fixed.root().get("a").unwrap().text()), (&[][..], Some(meant)));
        }
    }
}
