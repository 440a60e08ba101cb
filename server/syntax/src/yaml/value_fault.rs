//! What is wrong inside one value that does not parse.

use yaml_rust2::parser::{Event, Parser};

use super::{ValueFault, scalar};
use crate::{ColumnUnit, Position, Span, Text};

/// The first colon that YAML takes for the end of a key.
pub(super) fn value_colon(source: &str) -> Option<usize> {
    source
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|at| source.as_bytes().get(at + 1).is_none_or(|&next| scalar::is_blank(next)))
}

/// Where and why a value fails when it is the only one in a document.
pub(super) fn parse_alone(text: &Text, value: Span) -> Option<(usize, String)> {
    const KEY: &str = "k: ";
    let alone = Text::new([KEY, &super::tabs::spaced(&text[value], &[]), "\n"].concat());
    let mut parser = Parser::new_from_str(&alone);
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return None,
            Ok(_) => {}
            Err(error) => {
                let position = Position { line: error.marker().line().saturating_sub(1), column: error.marker().col() };
                let offset = (value.start() + alone.offset(position, ColumnUnit::Char).saturating_sub(KEY.len()))
                    .min(value.end());
                let name = text.as_str()[offset..value.end()]
                    .split([' ', ',', ']', '}', '\n', '\r'])
                    .next()
                    .unwrap_or_default();
                let anchored_above = name
                    .strip_prefix('*')
                    .is_some_and(|name| !name.is_empty() && text.as_str()[..offset].contains(&format!("&{name}")));
                return (!anchored_above).then(|| (offset, error.info().to_owned()));
            }
        }
    }
}

/// The character to blame in a value that does not parse. No fault means that a later line of it is misplaced.
pub(super) fn value_fault(text: &Text, value: Span, offset: usize, message: String) -> (Span, Option<ValueFault>) {
    let source = &text[value];
    let at = |index: usize| Span::new(value.start() + index, text.ceil_char_boundary(value.start() + index + 1));
    let other = |message: String| {
        (
            at(source.floor_char_boundary((offset - value.start()).min(source.len() - 1))),
            Some(ValueFault::Other(message)),
        )
    };
    let first = source.chars().next().unwrap_or_default();
    match first {
        '"' | '\'' => match (scalar::quoted_end(source, 0), bad_escape(source).filter(|_| first == '"')) {
            (None, _) => (at(0), Some(ValueFault::Unclosed(first))),
            (Some(end), Some(escape)) if escape < end => (at(escape), Some(ValueFault::Escape)),
            (Some(end), _) if end < source.len() => (at(end - 1), Some(ValueFault::TextAfter(first))),
            _ if let Some(pair) = scalar::surrogate_pairs().find(source) => {
                (Span::from(pair.range()).shifted(value.start()), Some(ValueFault::SurrogatePair))
            }
            _ => other(message),
        },
        '[' | '{' => flow_fault(source).map_or_else(|| other(message), |(index, fault)| (at(index), Some(fault))),
        '|' | '>' if text.line_of(offset) > text.line_of(value.start()) => (at(0), None),
        '`' | '@' | '%' | '*' | '|' | '>' | ',' | ']' | '}' => (at(0), Some(ValueFault::Indicator(first))),
        '-' | '?' if source[1..].starts_with(' ') || source.len() == 1 => (at(0), Some(ValueFault::Indicator(first))),
        _ => match value_colon(source) {
            Some(colon) => (at(colon), Some(ValueFault::Colon)),
            None if matches!(first, '!' | '&') => (at(0), Some(ValueFault::Indicator(first))),
            None => match source.find(" #") {
                Some(space) => (
                    at(space + 1),
                    Some(ValueFault::Other("this `#` starts a comment, but the value goes on below it".into())),
                ),
                None => other(message),
            },
        },
    }
}

fn bad_escape(source: &str) -> Option<usize> {
    let mut characters = source.char_indices();
    while let Some((at, _)) = characters.find(|&(_, c)| c == '\\') {
        let digits = match characters.next()?.1 {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            c if "0abtnvfre \"/\\N_LP\t\n\r".contains(c) => 0,
            _ => return Some(at),
        };
        if !characters.by_ref().take(digits).all(|(_, c)| c.is_ascii_hexdigit()) {
            return Some(at);
        }
    }
    None
}

/// Matches the brackets and quotes of a flow collection.
fn flow_fault(source: &str) -> Option<(usize, ValueFault)> {
    let bytes = source.as_bytes();
    let mut open: Vec<usize> = Vec::new();
    let (mut at, mut previous) = (0, b',');
    while let Some(&byte) = bytes.get(at) {
        let starts_item = matches!(previous, b'[' | b'{' | b',' | b':');
        match byte {
            b'#' if at > 0 && scalar::is_blank(bytes[at - 1]) => {
                at += source[at..].find(['\n', '\r']).unwrap_or(source.len() - at);
                continue;
            }
            b'"' | b'\'' if starts_item => {
                let end = scalar::quoted_end(source, at);
                let after = end.map(|end| source[end..].trim_start());
                match after.map(|after| (after, after.bytes().next())) {
                    Some((_, None | Some(b',' | b']' | b'}' | b':' | b'#'))) => at = end? - 1,
                    Some((after, Some(b'"' | b'\''))) => {
                        return Some((source.len() - after.len(), ValueFault::MissingComma));
                    }
                    _ => return Some((at, ValueFault::Unclosed(byte as char))),
                }
            }
            b'[' | b'{' => open.push(at),
            b']' | b'}' => {
                let opener = open.pop()?;
                if (bytes[opener] == b'[') != (byte == b']') {
                    return Some((opener, ValueFault::Unclosed(bytes[opener] as char)));
                }
                let after = source[at + 1..].trim_start();
                if open.is_empty() {
                    return (!after.is_empty() && !after.starts_with('#'))
                        .then_some((at, ValueFault::TextAfter(byte as char)));
                }
            }
            _ => {}
        }
        if !scalar::is_blank(byte) {
            previous = byte;
        }
        at += 1;
    }
    open.pop().map(|opener| (opener, ValueFault::Unclosed(bytes[opener] as char)))
}
