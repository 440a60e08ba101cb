//! The tokens of a text, read on past what is none.

use jsonc_parser::Scanner;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;

use super::{Error, Fault};
use crate::{Span, limits};

/// After each slip the scanner may read to the end of the text, so their number is bounded.
const MOST_SLIPS: usize = 100;

pub(super) struct Spanned<'a> {
    pub(super) token: Token<'a>,
    pub(super) span: Span,
}

impl Spanned<'_> {
    pub(super) fn is_comment(&self) -> bool {
        matches!(self.token, Token::CommentLine(_) | Token::CommentBlock(_))
    }
}

#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub(super) list: Vec<Spanned<'a>>,
    /// The parser takes any white space between tokens and any character in a string, which no host does.
    pub(super) overlooked: Option<Error>,
    depth: usize,
}

pub(super) fn scan(source: &str) -> Tokens<'_> {
    let mut tokens = Tokens::default();
    let mut start = Some(0);
    for _ in 0..=MOST_SLIPS {
        start = start.and_then(|start| tokens.scan_to_slip(source, start));
    }
    tokens
}

impl<'a> Tokens<'a> {
    /// Gives the place to go on from, or `None` at the end.
    fn scan_to_slip(&mut self, source: &'a str, start: usize) -> Option<usize> {
        let mut scanner = Scanner::new(&source[start..], &Default::default());
        loop {
            let gap_start = start + scanner.token_end();
            let scanned = scanner.scan();
            let span = Span::new(scanner.token_start(), scanner.token_end()).shifted(start);
            let false_space = source[gap_start..span.start()].find(|c| !matches!(c, ' ' | '\t' | '\n' | '\r'));
            self.note(false_space.map(|at| gap_start + at), Fault::FalseSpace);

            let rest = &source[span.start()..];
            let rest_of_line = || Span::at(span.start(), rest.find(['\n', '\r']).unwrap_or(rest.len()));
            match scanned {
                // Its closing quote is not typed yet, so it took the opening one of a later line.
                Ok(Some(Token::String(_))) if source[span].contains(['\n', '\r']) => {
                    self.note(Some(span.start()), Fault::UnclosedString);
                    return Some(rest_of_line().end());
                }
                Ok(Some(token @ Token::String(_))) => {
                    let control = source[span].bytes().position(|byte| byte < b' ');
                    self.note(control.map(|at| span.start() + at), Fault::ControlCharacter);
                    self.keep(token, span);
                }
                Ok(token) => self.keep(token?, span),
                // No dialect has such a comment, but a directive in it counts.
                Err(_) if rest.starts_with('#') => {
                    let span = rest_of_line();
                    self.list.push(Spanned { token: Token::CommentLine(&source[span][1..]), span });
                    return Some(span.end());
                }
                Err(error) if matches!(error.kind(), ParseErrorKind::String(_)) => return Some(rest_of_line().end()),
                Err(_) => return Some(source.ceil_char_boundary(span.end().max(span.start() + 1))),
            }
        }
    }

    /// Of what is nested past the limit, only the outermost brackets are kept. A file may hold millions more.
    fn keep(&mut self, token: Token<'a>, span: Span) {
        if matches!(token, Token::CloseBrace | Token::CloseBracket) {
            self.depth = self.depth.saturating_sub(1);
        }
        let is_within_limit = self.depth <= limits::NESTING;
        self.depth += usize::from(matches!(token, Token::OpenBrace | Token::OpenBracket));
        if is_within_limit {
            self.list.push(Spanned { token, span });
        }
    }

    fn note(&mut self, offset: Option<usize>, fault: Fault) {
        if self.overlooked.is_none() {
            self.overlooked = offset.map(|offset| Error { offset, fault });
        }
    }
}
