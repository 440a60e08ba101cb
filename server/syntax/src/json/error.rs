//! Why a text is not JSON.

use std::fmt;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, parse_to_ast};

use super::tokens::{Spanned, Tokens};
use crate::yaml::node::{NodeData, NodeKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where a reader can tell that the text is wrong.
    pub offset: usize,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    NoValue,
    Comment,
    TrailingComma,
    /// `{env:NAME}` or `{file:path}` outside quotes.
    Substitution,
    /// With the bracket that could stand there too.
    MissingComma(char),
    MissingColon,
    UnclosedString,
    ControlCharacter,
    /// Such as a no-break space.
    FalseSpace,
    /// The parser's own words.
    Other(String),
}

/// What is wrong, as a clause.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::NoValue => f.write_str("expected a value"),
            Fault::Comment => f.write_str("a comment is not allowed"),
            Fault::TrailingComma => f.write_str("trailing comma"),
            Fault::Substitution => f.write_str("a substitution outside quotes is not allowed"),
            Fault::MissingComma(closer) => write!(f, "expected `,` or `{closer}`"),
            Fault::MissingColon => f.write_str("expected `:`"),
            Fault::UnclosedString => f.write_str("a string is not closed on its line"),
            Fault::ControlCharacter => f.write_str("a tab or other control character needs an escape"),
            Fault::FalseSpace => f.write_str("a character only looks like a space"),
            Fault::Other(words) => f.write_str(words),
        }
    }
}

const LENIENT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The first that no dialect takes.
pub(super) fn first_error(source: &str, tokens: &Tokens<'_>, nodes: &[NodeData]) -> Option<Error> {
    let parsed = match parse_to_ast(source, &CollectOptions::default(), &LENIENT) {
        Ok(parsed) => parsed.value.is_none().then_some(Error { offset: source.len(), fault: Fault::NoValue }),
        Err(error) => Some(translated(&error, &tokens.list, nodes)),
    };
    tokens.overlooked.clone().into_iter().chain(parsed).min_by_key(|error| error.offset)
}

fn translated(error: &ParseError, tokens: &[Spanned<'_>], nodes: &[NodeData]) -> Error {
    let (start, end) = (error.range().start, error.range().end);
    let other = || {
        let mut words = error.kind().to_string();
        words[..1].make_ascii_lowercase();
        Fault::Other(words)
    };
    let (offset, fault) = match error.kind() {
        ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => (end, other()),
        // The parser points to the end of the value before.
        ParseErrorKind::ExpectedComma => {
            let next = tokens.iter().find(|token| token.span.start() >= start && !token.is_comment());
            (next.map_or(start, |next| next.span.start()), missing_mark(start, tokens, nodes).unwrap_or_else(other))
        }
        _ if let Some(missing) = missing_mark(start, tokens, nodes) => (start, missing),
        ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => (start, Fault::UnclosedString),
        _ => (start, other()),
    };
    Error { offset, fault }
}

/// After a key or a value, naming the mark that is due helps more than naming what stands in its place.
fn missing_mark(offset: usize, tokens: &[Spanned<'_>], nodes: &[NodeData]) -> Option<Fault> {
    let mut earlier = tokens.iter().rev().filter(|token| token.span.end() <= offset && !token.is_comment());
    let is_due =
        |it: &&Spanned<'_>| !matches!(it.token, Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon);
    let last = earlier.next().filter(is_due)?;
    let parent = nodes.iter().find(|node| node.span.start() < last.span.end() && last.span.end() < node.span.end())?;
    Some(match (&parent.kind, &last.token, &earlier.next()?.token) {
        (NodeKind::Sequence { .. }, ..) => Fault::MissingComma(']'),
        (_, Token::String(_), Token::OpenBrace | Token::Comma) => Fault::MissingColon,
        _ => Fault::MissingComma('}'),
    })
}

/// The first comment, trailing comma or substitution.
pub(super) fn first_leniency(tokens: &[Spanned<'_>]) -> Option<Error> {
    tokens.iter().enumerate().find_map(|(index, Spanned { token, span })| {
        let fault = match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => Fault::Comment,
            Token::Word(word) if word.contains('{') => Fault::Substitution,
            Token::CloseBrace | Token::CloseBracket if tokens[..index].last()?.token == Token::Comma => {
                Fault::TrailingComma
            }
            _ => return None,
        };
        Some(Error { offset: span.start(), fault })
    })
}
