//! From bytes to text and back.

use crate::{Span, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// Bytes that are in no supported encoding.
#[derive(Clone, Debug, PartialEq)]
pub struct Undecodable {
    /// As much as could be read, with U+FFFD for the rest.
    pub lossy: Text,
    /// The first fault in `lossy`.
    pub span: Span,
    pub cause: String,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "UTF-8",
            Encoding::Utf8WithBom => "UTF-8 with a byte order mark",
            Encoding::Utf16Le | Encoding::Utf16Be => "UTF-16",
        }
    }

    /// What stands before the text when the file is read as UTF-8.
    pub fn mark(self) -> &'static str {
        if self == Encoding::Utf8WithBom { "\u{feff}" } else { "" }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Encoding::Utf8 | Encoding::Utf8WithBom => [self.mark(), text].concat().into_bytes(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text of a file, without its byte order mark.
pub fn decode(mut bytes: Vec<u8>) -> Result<(Text, Encoding), Undecodable> {
    let (text, encoding) = match bytes.as_slice() {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(unreadable("it is UTF-32")),
        [0xFF, 0xFE, rest @ ..] => (utf16(rest, u16::from_le_bytes)?, Encoding::Utf16Le),
        [0xFE, 0xFF, rest @ ..] => (utf16(rest, u16::from_be_bytes)?, Encoding::Utf16Be),
        [1..=0xFF, 0, 1..=0xFF, 0, ..] | [0, 1..=0xFF, 0, 1..=0xFF, ..] => {
            return Err(unreadable("it looks like UTF-16 without a byte order mark"));
        }
        [0xEF, 0xBB, 0xBF, ..] => (utf8(bytes.split_off(3))?, Encoding::Utf8WithBom),
        _ => (utf8(bytes)?, Encoding::Utf8),
    };
    Ok((without_nul(Text::new(text))?, encoding))
}

/// Refuses a NUL, at which many readers stop without a word.
pub fn without_nul(text: Text) -> Result<Text, Undecodable> {
    match memchr::memchr(0, text.as_bytes()) {
        None => Ok(text),
        Some(at) => Err(Undecodable { lossy: text, span: Span::at(at, 1), cause: "it holds a NUL byte".into() }),
    }
}

fn unreadable(cause: &str) -> Undecodable {
    Undecodable { lossy: Text::default(), span: Span::default(), cause: cause.into() }
}

fn utf8(bytes: Vec<u8>) -> Result<String, Undecodable> {
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        Undecodable {
            lossy: Text::new(String::from_utf8_lossy(error.as_bytes())),
            span: Span::at(at, char::REPLACEMENT_CHARACTER.len_utf8()),
            cause: format!(
                "byte 0x{:02X} is not UTF-8, so it is probably in a legacy encoding such as Windows-1252",
                error.as_bytes()[at]
            ),
        }
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| unreadable("it starts as UTF-16 but is cut short or damaged"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        for encoding in [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
            assert_eq!(decode(encoding.encode("a: é😀\r\n")), Ok((Text::new("a: é😀\r\n"), encoding)));
        }
    }

    #[test]
    fn other_encodings_are_refused_with_their_cause() {
        let cause = |bytes: &[u8]| decode(bytes.to_vec()).unwrap_err().cause;
        assert!(cause(b"caf\xE9").starts_with("byte 0xE9"));
        assert!(cause(b"a\0b\0").contains("without a byte order mark"));
        assert!(cause(b"\xFF\xFE\0\0a\0\0\0").contains("UTF-32"));
        assert!(cause(b"\xFF\xFEa\0b").contains("cut short"));
        assert!(cause(b"a: 1\n\0b: 2").contains("NUL"));
    }
}
