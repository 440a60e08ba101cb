//! The ways in which people name a value.

use super::{Line, LineKind};
use crate::wording::one_line;
use crate::words::{leading_run, trailing_run};
use crate::{Span, Text};

/// More words before a colon are a sentence.
const MOST_WORDS: usize = 5;
const EMPHASIS: [char; 2] = ['*', '_'];
/// After one of these and a space, a capital may start another label.
const BREAKS: [char; 7] = ['.', '|', ';', '%', ')', '—', '·'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelForm {
    Heading,
    /// The first cell of a row.
    Cell,
    /// Bold text that starts a line, or that has a colon.
    Bold,
    /// A few words and a colon, at the start of a line, a cell or a sentence.
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub form: LabelForm,
    /// Its name, with emphasis and colon.
    pub key: Span,
    pub has_colon: bool,
    /// What follows on its line, up to the next label.
    pub value: Span,
}

impl Label {
    fn new(text: &Text, form: LabelForm, key: Span, value: Span) -> Label {
        Label { form, key, has_colon: text[key].trim_end_matches(is_padding).ends_with(':'), value }
    }
}

/// What a label is called: its words in lower case, without markup, emoji and numbering.
pub fn name_of(key: &str) -> String {
    let mut rest = key.trim_start_matches(is_decoration);
    while let Some((_, after)) = rest.split_once(char::is_whitespace).filter(|(first, _)| is_numbering(first)) {
        rest = after.trim_start_matches(is_decoration);
    }
    one_line(rest.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')')).to_lowercase()
}

fn is_decoration(c: char) -> bool {
    !c.is_alphabetic() && !c.is_ascii_digit()
}

fn is_padding(c: char) -> bool {
    EMPHASIS.contains(&c) || c.is_whitespace()
}

/// `2.1`, `3)` or `IV.`
fn is_numbering(word: &str) -> bool {
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_roman = |number: &str| number.chars().all(|c| "ivxIVX".contains(c));
    (after_number.len() < word.len() && after_number.chars().all(is_decoration))
        || word.strip_suffix('.').is_some_and(is_roman)
}

pub(super) fn of_heading(text: &Text, line: Span, heading: Span) -> Label {
    let rest = Span::new(line.end(), heading.end());
    let is_underlined = !text[rest].contains(char::is_alphanumeric);
    let key = if is_underlined { text.trim(line.cover(rest)) } else { line };
    Label::new(text, LabelForm::Heading, key, Span::empty(key.end()))
}

pub(super) fn of_row(masked: &Text, cells: &[Span]) -> Option<Label> {
    let [key, second, ..] = cells else { return None };
    Some(Label::new(masked, LabelForm::Cell, *key, second.cover(*cells.last()?)))
}

/// The bold text that starts a line, with the colon after it if there is one.
pub(super) fn in_bold(masked: &Text, content: Span) -> Option<Label> {
    let written = &masked[content];
    let start = leading_run(written, |c| is_decoration(c) && !matches!(c, '*' | '`')).len();
    let (inside, after) = written[start..].strip_prefix("**")?.split_once("**")?;
    let after = after.trim_start_matches('*');
    let after = after.trim_start().strip_prefix(':').unwrap_or(after);
    let key = Span::new(content.start() + start, content.end() - after.len());
    (!inside.is_empty()).then(|| Label::new(masked, LabelForm::Bold, key, Span::new(key.end(), content.end())))
}

/// Adds the labels that end in a colon, and ends each value at the next label.
pub(super) fn add_those_with_colons(masked: &Text, line: &mut Line) {
    let written = &masked[line.content];
    let first_word = leading_run(written, |c| !c.is_alphabetic() && c != '`').len();
    for (colon, _) in written.match_indices(':') {
        let Some((form, name)) = name_before(written, colon, first_word) else { continue };
        let start = written[..name].trim_end_matches(EMPHASIS).len();
        let end = written.len() - written[colon + 1..].trim_start_matches(EMPHASIS).len();
        let key = Span::new(start, end).shifted(line.content.start());
        let label = Label::new(masked, form, key, Span::new(key.end(), line.content.end()));
        let starts_line = name == first_word;
        match line.label {
            None if starts_line && matches!(line.kind, LineKind::Item | LineKind::Prose) => line.label = Some(label),
            Some(first) if starts_line && name_of(&masked[first.key]) == name_of(&masked[key]) => {}
            _ => line.inner_labels.push(label),
        }
    }
    let mut end = line.content.end();
    for label in line.inner_labels.iter_mut().rev() {
        label.value = Span::new(label.value.start(), end);
        end = label.key.start();
    }
    if let Some(first) = &mut line.label {
        let next = line.inner_labels.iter().find(|inner| inner.key.start() >= first.value.start());
        first.value = next.map_or(first.value, |next| Span::new(first.value.start(), next.key.start()));
    }
}

/// The form of the label that a colon ends, if it ends one, and where its name starts.
fn name_before(line: &str, colon: usize, first_word: usize) -> Option<(LabelForm, usize)> {
    let before = line[..colon].trim_end_matches(is_padding);
    let run = trailing_run(before, |c| c.is_alphanumeric() || c.is_whitespace() || "./&'-".contains(c));
    let sentence = run.rmatch_indices(". ").map(|(at, _)| &run[at + 1..]).find(|rest| is_capitalised(rest));
    let name = sentence.unwrap_or(run).trim_start_matches(|c: char| !c.is_alphabetic());
    let words = name.split_whitespace().count();
    if !(1..=MOST_WORDS).contains(&words) || is_inside_a_word(name, words, &line[colon + 1..]) {
        return None;
    }
    let start = before.len() - name.len();
    let lead = &line[..start];
    let gap = lead.trim_end_matches(EMPHASIS);
    let follows_break = gap.ends_with(char::is_whitespace) && gap.trim_end().ends_with(BREAKS);
    if lead.ends_with("**") {
        Some((LabelForm::Bold, start))
    } else {
        (start == first_word || (follows_break && is_capitalised(name))).then_some((LabelForm::Plain, start))
    }
}

fn is_capitalised(words: &str) -> bool {
    words.trim_start().starts_with(char::is_uppercase)
}

/// Tells the colons of `https://a.dev`, `Vec::new`, `main.rs:3` and `npm run test:unit` from that of `File:main.rs`.
fn is_inside_a_word(name: &str, words: usize, after: &str) -> bool {
    let after = after.trim_start_matches(EMPHASIS);
    let is_tight = after.starts_with(|c: char| !c.is_whitespace());
    is_tight
        && (after.starts_with("//")
            || after.starts_with(':')
            || name.contains(|c: char| !c.is_alphabetic() && !c.is_whitespace())
            || (words > 2 && after.starts_with(char::is_lowercase)))
}
