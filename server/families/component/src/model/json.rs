//! JSON with positions, and JSON with comments.

use kleene_syntax::yaml::Document;
use kleene_syntax::{Text, pattern};
use regex::{Captures, Regex};

/// JSON is nearly YAML, whose tree has positions. YAML has no escapes for the two halves of an emoji.
pub(crate) fn json_tree(json: &str) -> Document {
    let json = pattern!(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}").replace_all(json, r"\ufffd");
    Document::parse(&Text::new(json.replace('\t', " ")))
}

/// Blanks out comments and trailing commas, and keeps every offset.
pub(crate) fn as_plain_json(text: &str) -> String {
    let blank = |text: &str, pattern: &Regex| {
        let keep_strings = |found: &Captures<'_>| match found.get(1) {
            Some(extra) => {
                extra
                    .as_str()
                    .bytes()
                    .map(|byte| if matches!(byte, b'\n' | b'\r') { byte as char } else { ' ' })
                    .collect::<String>()
                    + &found[0][extra.len()..]
            }
            None => found[0].to_owned(),
        };
        pattern.replace_all(text, keep_strings).into_owned()
    };
    blank(
        &blank(text, pattern!(r#""(?:\\.|[^"\\])*"|(//[^\r\n]*|/\*(?s:.*?)\*/)"#)),
        pattern!(r#""(?:\\.|[^"\\])*"|(,)\s*[}\]]"#),
    )
}
