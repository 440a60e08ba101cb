//! Invisible characters that yaml-rust2 reads past, and at which other parsers stop.

use std::mem::discriminant;

use super::{Document, Error, ErrorKind, ScalarStyle};
use crate::Span;

pub(super) fn errors(document: &Document, part: Span) -> Vec<Error> {
    let source = &document.text()[part];
    if !source.bytes().any(|byte| !byte.is_ascii() || (byte.is_ascii_control() && !matches!(byte, b'\n' | b'\r'))) {
        return Vec::new();
    }
    let mut errors: Vec<Error> = Vec::new();
    for (at, character) in source.char_indices() {
        let found = error_at(document, Span::at(part.start() + at, character.len_utf8()), character);
        // Text in the wrong encoding has many, for one cause.
        let is_new = |error: &Error| errors.iter().all(|it| discriminant(&it.kind) != discriminant(&error.kind));
        errors.extend(found.filter(is_new));
    }
    errors
}

fn error_at(document: &Document, span: Span, character: char) -> Option<Error> {
    let text = document.text();
    let style = || document.scalars().find(|scalar| scalar.span().contains(span)).and_then(|scalar| scalar.style());
    let is_quoted = || matches!(style(), Some(ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted));
    match character {
        '\n' | '\r' => None,
        '\t' => {
            let line = text.line_at(span.start());
            let rest = text[line].trim_start();
            let is_idle = line.start() == span.start() && (rest.is_empty() || rest.starts_with('#'));
            let indent = Span::at(line.start(), line.len() - rest.len());
            (is_idle && !is_quoted()).then_some(Error { span: indent, kind: ErrorKind::IdleTab })
        }
        '\u{85}' | '\u{2028}' | '\u{2029}' => {
            let ends_its_line = text[Span::new(span.end(), text.line_at(span.start()).end())].trim().is_empty();
            (!ends_its_line && !is_quoted()).then_some(Error { span, kind: ErrorKind::UnicodeBreak })
        }
        _ => character
            .is_control()
            .then(|| Error { span, kind: ErrorKind::Control { character, is_quoted: is_quoted() } }),
    }
}
