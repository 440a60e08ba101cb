//! Where a cursor is in JSON that is still being typed, and so may not parse.

use crate::pattern;

#[derive(Debug, PartialEq)]
pub struct Place {
    /// Those of the values around it, from the outermost.
    pub keys: Vec<String>,
    pub is_key: bool,
    pub is_in_quotes: bool,
}

impl Place {
    /// `before` is all the text up to the cursor.
    pub fn after(before: &str) -> Place {
        // For each open bracket, whether it is a map's, and the key whose value is being written.
        let mut open: Vec<(bool, Option<&str>)> = Vec::new();
        let (mut last_text, mut is_in_quotes) = ("", false);
        for token in pattern!(r#"(?s)"((?:\\.|[^"\\\n])*)("?)|//[^\n]*|/\*.*?\*/|[{}\[\]:,]"#).captures_iter(before) {
            match (&token[0], open.last_mut()) {
                (bracket @ ("{" | "["), _) => open.push((bracket == "{", None)),
                ("}" | "]", _) => _ = open.pop(),
                (":", Some((_, key))) => *key = Some(last_text),
                (",", Some((_, key))) => *key = None,
                _ => {}
            }
            last_text = token.get(1).map_or(last_text, |text| text.as_str());
            is_in_quotes = token.get(2).is_some_and(|quote| quote.is_empty() && quote.end() == before.len());
        }
        let keys = open.iter().filter_map(|(_, key)| key.map(str::to_owned)).collect();
        Place { keys, is_key: open.last() == Some(&(true, None)), is_in_quotes }
    }
}
