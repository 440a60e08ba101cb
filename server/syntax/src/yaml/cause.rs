//! From the place where the parser gave up to the mistake that a person made.
//!
//! An unclosed bracket or a missing colon only shows lines later. So the lines from the last entry
//! that was read to the error are each tried alone, and the first that is wrong in itself is blamed.

use super::value_fault::{parse_alone, value_colon, value_fault};
use super::{Error, ErrorKind, scalar, stray};
use crate::{Span, Text};

/// How far to each side of a line the habits of a file are read.
const NEARBY_LINES: usize = 200;

/// How to get the parser past a mistake.
#[derive(Clone, Copy)]
pub(super) enum Repair {
    AsText(Span),
    Blank(Span),
    TabsToSpaces,
}

pub(super) fn find(text: &Text, last_entry: usize, offset: usize, message: &str) -> (Error, Repair) {
    let first = text.line_of(last_entry.min(offset));
    let last = text.line_of(offset);
    // What was read as a key may be the first words of a wrapped value, so start at the key above it.
    let is_prose = Line::read(text, first).is_some_and(|line| line.key.is_some() && !line.has_plain_key());
    let above = (0..first).rev().find_map(|number| Line::read(text, number));
    let mut number = above.filter(|line| is_prose && line.rest.is_empty()).map_or(first, |line| line.number);
    while number <= last {
        let Some(line) = Line::read(text, number) else {
            number += 1;
            continue;
        };
        if let Some(found) = line.fault(number > first || first == last || last_entry == 0) {
            return found;
        }
        number = line.value().map_or(number, |value| text.line_of(value.end())) + 1;
    }
    let line = (0..=last).rev().find_map(|number| Line::read(text, number));
    let content = line.map_or(Span::empty(offset), |line| line.content);
    if let Some(found) = tab_below(text, last, message) {
        return found;
    }
    let misplaced = ["expected key", "expected '-'", "not allowed in this context", "indent", "document start"];
    let error = if misplaced.iter().any(|words| message.contains(words)) {
        Error { span: first_word(text, content), kind: ErrorKind::Indentation }
    } else {
        let at = offset.clamp(content.start(), content.end());
        let rest = if at < content.end() { Span::new(at, content.end()) } else { content };
        Error { span: first_word(text, rest), kind: ErrorKind::Other(message.to_owned()) }
    };
    (error, Repair::Blank(content))
}

/// The mistake in an earlier line, if `error` is only what follows from one.
pub(super) fn earlier(text: &Text, error: &Error) -> Option<(Error, Repair)> {
    let failed = Line::read(text, text.line_of(error.span.start()))?;
    let falsely_indented = std::iter::once(failed).chain(failed.earlier()).filter(Line::has_false_space).last();
    if let Some(line) = falsely_indented {
        let span = Span::new(text.line_start(line.number), line.content.start());
        return Some((Error { span, kind: ErrorKind::FalseSpace }, Repair::Blank(span)));
    }
    if error.kind != ErrorKind::Indentation {
        return None;
    }
    let glued = std::iter::once(failed).chain(failed.earlier().take(1)).find(Line::has_glued_dash);
    if let Some(line) = glued {
        return Some(line.blame(Span::at(line.content.start(), 1), ErrorKind::MissingSpace));
    }
    let stray::Stray { line, lacks_dash } = stray::find(failed)?;
    let kind = if lacks_dash { ErrorKind::MissingDash } else { ErrorKind::Indentation };
    Some(line.blame(first_word(text, line.content), kind))
}

/// The parser reports a tab at the start of the token that it was reading.
fn tab_below(text: &Text, from: usize, message: &str) -> Option<(Error, Repair)> {
    let mut lines =
        (from..text.line_count()).filter(|_| message.contains("tab")).filter_map(|number| Line::read(text, number));
    lines.find(|line| text.indent_at(line.content.start()).contains('\t')).map(|line| tab(text, line.content))
}

fn tab(text: &Text, content: Span) -> (Error, Repair) {
    let span = Span::new(text.line_at(content.start()).start(), content.start());
    (Error { span, kind: ErrorKind::Tab }, Repair::TabsToSpaces)
}

fn first_word(text: &Text, span: Span) -> Span {
    let word = text[span].split([' ', '\t', '\n', '\r']).next().unwrap_or_default();
    Span::at(span.start(), word.strip_suffix(':').filter(|key| !key.is_empty()).unwrap_or(word).len())
}

/// A line that is neither blank nor a comment, read as `- key: rest`.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    text: &'a Text,
    pub(super) number: usize,
    content: Span,
    pub(super) is_item: bool,
    key: Option<Span>,
    rest: Span,
    /// Later lines belong to this line's value when they are indented more than this.
    column: usize,
}

impl<'a> Line<'a> {
    fn read(text: &'a Text, number: usize) -> Option<Line<'a>> {
        let whole = text.line(number);
        let content = text.trim(whole);
        if content.is_empty() || text[content].starts_with('#') {
            return None;
        }
        let (mut rest, mut owner) = (content, content.start());
        while text[rest].starts_with("- ") || &text[rest] == "-" {
            owner = rest.start();
            rest = text.trim(Span::new(rest.start() + 1, rest.end()));
        }
        let is_item = rest != content;
        let key = key_length(&text[rest]).map(|len| Span::at(rest.start(), len));
        if let Some(key) = key {
            owner = key.start();
            rest = text.trim(Span::new(key.end() + 1, rest.end()));
        }
        Some(Line { text, number, content, is_item, key, rest, column: owner - whole.start() })
    }

    pub(super) fn source(&self) -> &'a str {
        &self.text[self.content]
    }

    fn name(&self) -> Option<&'a str> {
        self.key.map(|key| &self.text[key])
    }

    /// Whether both have the same key in the same role: a name may be declared with a collection and used with a scalar.
    pub(super) fn resembles(&self, other: &Line<'_>) -> bool {
        let has_scalar = |line: &Line<'_>| line.text[line.rest].starts_with(|c| !matches!(c, '[' | '{' | '#'));
        self.key.is_some() && self.name() == other.name() && has_scalar(self) == has_scalar(other)
    }

    pub(super) fn indent(&self) -> usize {
        self.content.start() - self.text.line_start(self.number)
    }

    pub(super) fn is_entry(&self) -> bool {
        self.is_item || self.key.is_some()
    }

    /// Whether the line starts with a key such as programs use, rather than with prose and a colon.
    fn has_plain_key(&self) -> bool {
        self.key.is_some_and(|key| !self.text[key].contains(|c: char| c == ' ' || c.is_uppercase()))
    }

    pub(super) fn later(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let text = self.text;
        (self.number + 1..text.line_count()).filter_map(move |number| Line::read(text, number))
    }

    /// The nearest first.
    pub(super) fn earlier(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let text = self.text;
        (0..self.number).rev().filter_map(move |number| Line::read(text, number))
    }

    pub(super) fn around(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.earlier().take(NEARBY_LINES).chain(self.later().take(NEARBY_LINES))
    }

    /// Inside the text of a value such a character is harmless, so prose counts only where it starts with one.
    fn has_false_space(&self) -> bool {
        let indent = self.text.before_on_line(self.content.start());
        !indent.is_ascii() && (self.has_plain_key() || !indent.starts_with(' '))
    }

    /// `-name: x`, which reads as a key.
    fn has_glued_dash(&self) -> bool {
        !self.is_item
            && self
                .name()
                .and_then(|name| name.strip_prefix('-'))
                .is_some_and(|name| self.around().any(|other| other.is_item && other.name() == Some(name)))
    }

    fn blame(&self, span: Span, kind: ErrorKind) -> (Error, Repair) {
        (Error { span, kind }, Repair::Blank(self.content))
    }

    /// Blames the wrong mark for a comment, the colon or dash that lacks its space, or else the word that lacks its colon.
    fn blame_punctuation(&self) -> (Error, Repair) {
        if self.source().starts_with("//") {
            return self.blame(Span::at(self.content.start(), 2), ErrorKind::SlashComment);
        }
        let word = first_word(self.text, self.rest);
        let is_glued_item = self.text[word].starts_with('-') && !self.text[word].starts_with("--");
        match self.text[word].find(':').or(is_glued_item.then_some(0)) {
            Some(at) => self.blame(Span::at(word.start() + at, 1), ErrorKind::MissingSpace),
            None => self.blame(word, ErrorKind::MissingColon),
        }
    }

    /// What this line was meant to be, if it is no key or item and yet stands right beside `neighbour`, which is one.
    fn mistyped_entry(&self, neighbour: &Line<'_>) -> Option<(Error, Repair)> {
        if self.is_entry() || !neighbour.is_entry() {
            return None;
        }
        let source = self.source();
        if source.starts_with("//") {
            return Some(self.blame_punctuation());
        }
        let (word, rest) = source.split_at(source.find([' ', ':', '=']).unwrap_or(source.len()));
        let is_known_key = self.around().any(|other| other.name() == Some(word));
        if neighbour.is_item && neighbour.indent() <= self.indent() && !is_known_key {
            let word = first_word(self.text, self.content);
            return Some(if source.starts_with('-') {
                self.blame_punctuation()
            } else {
                self.blame(word, ErrorKind::MissingDash)
            });
        }
        // The first words of wrapped prose have no colon either.
        let is_name = word.chars().all(|c| c.is_lowercase() || c.is_ascii_digit() || c == '_' || c == '-');
        let is_code =
            word.contains('_') || rest.is_empty() || rest.trim_start_matches([' ', ':']).starts_with(['=', '[', '{']);
        (is_name && (is_known_key || is_code) && (neighbour.is_item || neighbour.has_plain_key()))
            .then(|| self.blame_punctuation())
    }

    /// The scalar or flow collection that this entry has, with the lines that continue it.
    fn value(&self) -> Option<Span> {
        if !self.is_entry() {
            return None;
        }
        let written = &self.text[self.rest];
        let only_properties = written
            .split(' ')
            .take_while(|word| !word.starts_with('#'))
            .all(|word| word.is_empty() || word.starts_with(['&', '!']));
        let start = if only_properties {
            let next = self.later().next().filter(|next| next.indent() > self.column)?;
            // Wrapped prose with a colon in its first line looks like a key, until the next line has none.
            let prose = !next.is_item
                && !next.has_plain_key()
                && next.later().next().is_some_and(|third| third.indent() == next.indent() && !third.is_entry());
            if next.is_entry() && !prose {
                return None;
            }
            next.content
        } else {
            self.rest
        };
        let bracketed = self.text[start].starts_with(['[', '{']);
        let continues =
            |line: &Line| line.indent() > self.column || (bracketed && self.text[line.content].starts_with([']', '}']));
        Some(self.later().take_while(continues).last().map_or(start, |last| start.cover(last.content)))
    }

    /// What is wrong with this line by itself. `unread` is false for a line that the parser has accepted as an entry.
    fn fault(&self, unread: bool) -> Option<(Error, Repair)> {
        let text = self.text;
        let blame = |span: Span, kind: ErrorKind| Some(self.blame(span, kind));
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| text[self.content].starts_with(marker)) {
            return blame(first_word(text, self.content), ErrorKind::ConflictMarker);
        }
        if text.indent_at(self.content.start()).contains('\t') {
            return Some(tab(text, self.content));
        }
        let sibling = || self.earlier().next().filter(|above| unread && above.indent() == self.indent());
        if let Some(found) = sibling().and_then(|above| self.mistyped_entry(&above)) {
            return Some(found);
        }
        let is_bare = self.key.is_none()
            && !text[self.rest].starts_with(['[', '{', '"', '\'', '&', '!', '*', '|', '>', '?', '%']);
        let lacks_colon = if self.is_item {
            self.later().next().is_some_and(|next| {
                next.has_plain_key() && text.line_start(self.number) + next.indent() == self.rest.start()
            })
        } else {
            unread
        };
        if is_bare && lacks_colon && !self.rest.is_empty() && !["---", "..."].contains(&&text[self.rest]) {
            return Some(self.blame_punctuation());
        }
        let value = self.value()?;
        let (offset, message) = parse_alone(text, value)?;
        if let Some(found) = tab_below(text, text.line_of(offset), &message) {
            return Some(found);
        }
        // A first key or item that is mistyped reads as the start of a value.
        let below = Line::read(text, text.line_of(value.start())).filter(|first| first.number > self.number);
        if let Some(found) = below.and_then(|first| first.mistyped_entry(&first.later().next()?)) {
            return Some(found);
        }
        let (span, fault) = value_fault(text, value, offset, message);
        // A key or item under a finished value is misplaced, not a part of that value.
        let strayed = self
            .later()
            .take_while(|line| line.content.start() < value.end())
            .find(|line| line.content.start() > value.start() && (line.has_plain_key() || line.is_item));
        if let Some(line) = strayed {
            let before = text.trim(Span::new(value.start(), line.content.start()));
            let finished = parse_alone(text, before).is_none();
            let is_sentence = text[before].contains(' ') && !text[before].starts_with(['"', '\'', '[', '{']);
            if finished && self.rest.is_empty() && line.key.is_some() && !text[before].contains(char::is_whitespace) {
                return Some((Error { span: before, kind: ErrorKind::MissingColon }, Repair::Blank(before)));
            }
            if finished && !is_sentence && !text[before].starts_with(['|', '>']) {
                return Some((
                    Error { span: first_word(text, line.content), kind: ErrorKind::Indentation },
                    Repair::Blank(line.content),
                ));
            }
        }
        let Some(fault) = fault else {
            let line = Line::read(text, text.line_of(offset)).map_or(value, |line| line.content);
            return Some((Error { span: first_word(text, line), kind: ErrorKind::Indentation }, Repair::Blank(line)));
        };
        Some((Error { span, kind: ErrorKind::Value { fault, value } }, Repair::AsText(value)))
    }
}

/// The length of the key that starts `line`, without its colon.
fn key_length(line: &str) -> Option<usize> {
    let from = match line.as_bytes().first()? {
        b'"' | b'\'' => scalar::quoted_end(line, 0)?,
        b'[' | b'{' => return None,
        _ => 0,
    };
    let colon = from + value_colon(line.get(from..)?)?;
    let between = &line[from..colon];
    (if from > 0 { between.trim().is_empty() } else { !between.contains(" #") }).then_some(colon)
}
