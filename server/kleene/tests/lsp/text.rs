//! Positions as a client counts them, written apart from the server's code.

use std::ops::Range;

use serde_json::{Value, json};

pub(crate) const ENCODINGS: [&str; 3] = ["utf-8", "utf-16", "utf-32"];

pub(crate) fn position(text: &str, offset: usize, encoding: &str) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    let character = match encoding {
        "utf-8" => line.len(),
        "utf-16" => line.encode_utf16().count(),
        _ => line.chars().count(),
    };
    json!({"line": before.matches('\n').count(), "character": character})
}

pub(crate) fn range(text: &str, span: Range<usize>, encoding: &str) -> Value {
    json!({"start": position(text, span.start, encoding), "end": position(text, span.end, encoding)})
}

/// The offsets that a position can name.
pub(crate) fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    let splits_crlf = |at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
    (0..=text.len()).filter(move |&at| text.is_char_boundary(at) && !splits_crlf(at))
}

/// It clamps nothing: the server must send exact positions.
pub(crate) fn span(text: &str, range: &Value, encoding: &str) -> Range<usize> {
    let offset = |wanted: &Value| {
        let all: Vec<usize> = boundaries(text).collect();
        let order = |position: &Value| (position["line"].as_u64(), position["character"].as_u64());
        all[all
            .binary_search_by_key(&order(wanted), |&at| order(&position(text, at, encoding)))
            .expect("the position is in the text")]
    };
    offset(&range["start"])..offset(&range["end"])
}

pub(crate) fn find(text: &str, needle: &str) -> Range<usize> {
    let start = text.find(needle).unwrap_or_else(|| panic!("no {needle:?} in {text:?}"));
    start..start + needle.len()
}
