//! What a written path holds besides the path: escapes, an anchor, a line number.

use std::borrow::Cow;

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
        Destination::read(&link.destination)
    }

    pub fn read(written: &str) -> Option<Destination> {
        let (before, fragment) = written.split_once('#').unwrap_or((written, ""));
        let path = without_place(before.split('?').next()?);
        let is_elsewhere = path.split('/').next().is_some_and(|first| first.contains([':', '@']))
            || path.starts_with("www.")
            || path.starts_with("//");
        (!is_elsewhere).then(|| Destination { path: decoded(path).into(), fragment: decoded(fragment).into() })
    }
}

/// `a.py` for `a.py:12`, `a.py:12-20`, `a.py:12:5` or `a.py#main`.
pub fn without_place(written: &str) -> &str {
    let path = written.split_once('#').map_or(written, |(path, _)| path);
    path.split_once(':')
        .filter(|(_, line)| line.starts_with(':') || line.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b':')))
        .map_or(path, |(path, _)| path)
}

/// Without percent escapes.
pub fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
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
        .filter(|&c| c.is_alphanumeric() || is_accent(c) || matches!(c, ' ' | '-' | '_'))
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

/// An accent that is stored apart from its letter, as on some Macs.
fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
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
