//! Cutting text into words.

use crate::Span;

/// The runs of letters and digits in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Where those are.
pub fn word_spans(text: &str) -> impl Iterator<Item = Span> {
    split(text, |c| !c.is_alphanumeric())
}

/// The parts of a text between separators, without the empty ones.
pub fn split(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = Span> {
    let ends = text
        .match_indices(is_separator)
        .map(|(at, separator)| (at, at + separator.len()))
        .chain([(text.len(), text.len())]);
    ends.scan(0, |start, (end, next)| Some(Span::new(std::mem::replace(start, next), end)))
        .filter(|span| !span.is_empty())
}

/// The words of a name or a condition, in lower case: `user`, `is` and `late` for `user.isLate`.
pub fn name_parts(code: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for c in code.chars() {
        if !c.is_alphanumeric() || (c.is_uppercase() && previous.is_lowercase()) {
            words.push(String::new());
        }
        words.last_mut().into_iter().filter(|_| c.is_alphanumeric()).for_each(|word| word.extend(c.to_lowercase()));
        previous = c;
    }
    words.retain(|word| !word.is_empty());
    words
}
