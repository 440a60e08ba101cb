//! `{env:NAME}` and `{file:path}` outside quotes, which OpenCode fills in before it parses the text.

use jsonc_parser::tokens::Token;

use super::tokens::Spanned;
use crate::{Span, pattern};

/// The values that hold one, such as `80{env:PORT}`, in order.
pub(super) fn find(source: &str) -> Vec<Span> {
    if !source.contains("{env:") && !source.contains("{file:") {
        return Vec::new();
    }
    // Strings and comments are matched only to get past them.
    let parts = pattern!(
        r#"(?s-i)"(?:\\.|[^"\\\n])*"?|//[^\n]*|/\*.*?\*/|((?:[a-zA-Z0-9.+-]*\{(?:env|file):[^}"\n]+\})+[a-zA-Z0-9.+-]*)"#
    );
    parts.captures_iter(source).filter_map(|found| Some(found.get(1)?.range().into())).collect()
}

/// With a string of the same length in place of each, so that the rest can be parsed.
pub(super) fn masked(mut source: String, values: &[Span]) -> String {
    for value in values {
        source.replace_range(value.start()..value.end(), &format!("\"{}\"", "_".repeat(value.len() - 2)));
    }
    source
}

/// Gives each mask its text back, as a value without quotes.
pub(super) fn unmask<'a>(tokens: &mut [Spanned<'a>], text: &'a str, values: &[Span]) {
    for Spanned { token, span } in tokens {
        if values.binary_search_by_key(&span.start(), |value| value.start()).is_ok() {
            *token = Token::Word(&text[*span]);
        }
    }
}
