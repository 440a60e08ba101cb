//! How a scalar's value relates to its source text.

use std::borrow::Cow;

use regex::{Captures, Regex};

use super::{ScalarStyle, ScalarType};
use crate::{Span, Text, pattern};

const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

/// The only characters that folding and indentation add or drop.
pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// The end of an unquoted scalar: the place where the source has spent the value's other characters.
pub(super) fn unquoted_end(source: &str, start: usize, value: &str) -> usize {
    if source[start..].starts_with(value) {
        return start + value.trim_end_matches(BLANKS).len();
    }
    let count = value.bytes().filter(|&byte| !is_blank(byte)).count();
    let mut solid = source.bytes().enumerate().skip(start).filter(|&(_, byte)| !is_blank(byte));
    let end = count.checked_sub(1).and_then(|last| solid.nth(last)).map_or(start, |(at, _)| at + 1);
    source.ceil_char_boundary(end)
}

/// The offset after the quote that closes the one at `start`.
pub(super) fn quoted_end(source: &str, start: usize) -> Option<usize> {
    let bytes = source.as_bytes();
    let quote = *bytes.get(start)?;
    let mut at = start + 1;
    loop {
        match *bytes.get(at)? {
            b'\\' if quote == b'"' => at += 2,
            b'\'' if quote == b'\'' && bytes.get(at + 1) == Some(&b'\'') => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// Joins lines as YAML joins those of a plain scalar.
pub(super) fn fold(source: &str) -> String {
    let mut folded = String::with_capacity(source.len());
    for line in source.replace("\r\n", "\n").split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t'])) {
        if line.is_empty() {
            folded.push('\n');
        } else if !folded.is_empty() && !folded.ends_with('\n') {
            folded.push(' ');
        }
        folded.push_str(line);
    }
    folded
}

/// See [`super::Node::spans_of`].
pub(super) fn locate(text: &Text, span: Span, value: &str, style: ScalarStyle, parts: &[Span]) -> Vec<Span> {
    let content = match style {
        ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => span.start() + 1,
        ScalarStyle::Block => text.line_at(span.start()).end(),
        ScalarStyle::Plain | ScalarStyle::Recovered => span.start(),
    };
    // Without folds and escapes, the value is written as it reads.
    let may_be_escaped = match style {
        ScalarStyle::SingleQuoted => value.contains('\''),
        ScalarStyle::DoubleQuoted => text[span].contains('\\'),
        _ => false,
    };
    if !may_be_escaped && text.get(content..span.end()).is_some_and(|written| written.starts_with(value)) {
        let solid = |part: &Span| {
            let rest = value.get(part.range())?.trim_start_matches(BLANKS);
            let len = rest.trim_end_matches(BLANKS).len();
            (len > 0).then(|| Span::at(content + part.end() - rest.len(), len))
        };
        if let Some(spans) = parts.iter().map(solid).collect() {
            return spans;
        }
    }
    let in_value = value.char_indices().filter(|&(_, c)| !c.is_ascii() || !is_blank(c as u8));
    let in_source = solid_characters(text, Span::new(content.min(span.end()), span.end()), style);
    let mut pairs = in_value.map(|(at, _)| at).zip(in_source).peekable();
    let mut find = |part: &Span| {
        while pairs.next_if(|&(at, _)| at < part.start()).is_some() {}
        let inside = std::iter::from_fn(|| pairs.next_if(|&(at, _)| at < part.end()));
        inside.map(|(_, written)| written).reduce(Span::cover).unwrap_or(span)
    };
    parts.iter().map(&mut find).collect()
}

/// The source of each character of a value that is not blank.
fn solid_characters(source: &str, content: Span, style: ScalarStyle) -> impl Iterator<Item = Span> {
    let mut rest = content;
    std::iter::from_fn(move || {
        loop {
            let written = &source[rest];
            let first = written.chars().next()?;
            let (len, blank) = match (style, first) {
                (ScalarStyle::DoubleQuoted, '\\') => escape(written),
                (ScalarStyle::SingleQuoted, '\'') => (2, false),
                _ => (first.len_utf8(), first.is_ascii() && is_blank(first as u8)),
            };
            let span = Span::at(rest.start(), written.ceil_char_boundary(len));
            rest = Span::new(span.end(), rest.end());
            if !blank {
                return Some(span);
            }
        }
    })
}

/// The length of the escape that starts `written`, and whether it stands for a blank.
fn escape(written: &str) -> (usize, bool) {
    let len = match written.as_bytes().get(1) {
        Some(b'x') => 4,
        Some(b'u') if is_surrogate_pair(written) => return (12, false),
        Some(b'u') => 6,
        Some(b'U') => 10,
        Some(&byte) => return (2, matches!(byte, b'n' | b't' | b'r') || is_blank(byte)),
        None => return (1, false),
    };
    (len, written.get(2..len).and_then(|hex| u8::from_str_radix(hex, 16).ok()).is_some_and(is_blank))
}

/// JSON writes a character such as an emoji as two escapes.
pub(super) fn surrogate_pairs() -> &'static Regex {
    pattern!(r"\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})")
}

fn is_surrogate_pair(written: &str) -> bool {
    written.get(..12).is_some_and(|start| surrogate_pairs().is_match(start))
}

/// The text with the character itself for each such pair of escapes.
pub fn with_surrogates_joined(source: &str) -> Cow<'_, str> {
    surrogate_pairs().replace_all(source, |pair: &Captures<'_>| {
        let units = pair.extract::<2>().1.map(|hex| u16::from_str_radix(hex, 16).unwrap_or_default());
        String::from_utf16_lossy(&units)
    })
}

pub(super) fn plain_type(text: &str) -> ScalarType {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => ScalarType::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => ScalarType::Bool,
        ".inf" | "-.inf" | "+.inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" => ScalarType::Number,
        _ if number(text).is_some() => ScalarType::Number,
        _ => ScalarType::String,
    }
}

pub(super) fn number(text: &str) -> Option<f64> {
    let radix = |prefix: &str, radix: u32| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    match radix("0x", 16).or_else(|| radix("0o", 8)) {
        Some(whole) => Some(whole as f64),
        None => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// `value` as a double-quoted scalar on one line.
pub fn double_quoted(value: &str) -> String {
    let mut quoted = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                quoted.push_str(&format!("\\u{:04x}", c as u32));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// `value` as a scalar that reads as this very text in block and flow style, in YAML 1.1 and 1.2.
pub fn quoted_if_needed(value: &str) -> Cow<'_, str> {
    let plain = value.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !value.ends_with(' ')
        && value.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | ' '))
        && !["null", "true", "false", "yes", "no", "on", "off", "y", "n"].contains(&value.to_lowercase().as_str());
    if plain { value.into() } else { double_quoted(value).into() }
}
