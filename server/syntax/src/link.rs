//! Where a Markdown link leads.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;

use crate::markdown::{Document, Link};

/// A link's destination, decoded.
pub struct Destination {
    /// Empty for the file itself.
    pub path: String,
    pub fragment: String,
}

impl Destination {
    /// `None` for a link that does not lead into the workspace.
    pub fn of(link: &Link) -> Option<Destination> {
        let (before, fragment) = link.destination.split_once('#').unwrap_or((&link.destination, ""));
        let path = without_line_number(before.split('?').next()?);
        let is_elsewhere =
            path.split('/').next().is_some_and(|first| first.contains([':', '@'])) || path.starts_with("www.");
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        (!is_elsewhere).then(|| Destination { path: decode(path), fragment: decode(fragment) })
    }
}

/// `a.py` for `a.py:12`, `a.py:12-20` or `a.py:12:5`.
pub fn without_line_number(path: &str) -> &str {
    path.split_once(':')
        .filter(|(_, line)| line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b':')))
        .map_or(path, |(path, _)| path)
}

/// A path as the destination of a link.
pub fn encoded(path: &str) -> String {
    const MARKUP: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b'(').add(b')').add(b'<').add(b'>');
    path.chars()
        .map(|c| if c.is_ascii() { utf8_percent_encode(&c.to_string(), MARKUP).to_string() } else { c.to_string() })
        .collect()
}

/// As GitHub makes them: lower case, a hyphen for each space, and no punctuation.
pub fn slug(text: &str) -> String {
    text.to_lowercase()
        .chars()
        .filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'))
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

/// The anchor of each heading. A repeated one gets a number.
pub fn anchors_of(document: &Document) -> Vec<String> {
    let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
    let mut anchor = |own: String| {
        let seen = repeats.entry(own.clone()).or_default();
        *seen += 1;
        if *seen == 1 { own } else { format!("{own}-{}", *seen - 1) }
    };
    document.headings.iter().map(|heading| anchor(slug(&heading.text))).collect()
}
