//! Small helpers for the text of messages.

use std::fmt::Display;

use crate::unicode_form::plain_letters;

/// Names and requests longer than this are cut short in a message.
const LONGEST_QUOTE: usize = 120;
/// Lists longer than this end in "and 3 more".
const LONGEST_LIST: usize = 5;

fn shortened(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// With one space for each run of white space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a text, on one line.
pub fn excerpt(text: &str, most_characters: usize) -> String {
    shortened(&text.split_whitespace().take(most_characters).collect::<Vec<_>>().join(" "), most_characters)
}

/// A name from a file, between backticks that it cannot close.
pub fn code(name: impl AsRef<str>) -> String {
    whole_code(&shortened(name.as_ref(), LONGEST_QUOTE))
}

/// The same, however long it is.
pub fn whole_code(name: &str) -> String {
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (ticks, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 || name.is_empty() { " " } else { "" });
    format!("{ticks}{pad}{name}{pad}{ticks}")
}

/// Words that a person would type, in double quotes.
pub fn quoted(text: impl AsRef<str>) -> String {
    format!("\"{}\"", shortened(text.as_ref(), LONGEST_QUOTE))
}

/// "a", "a and b", "a, b and c".
pub fn and(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "and", LONGEST_LIST)
}

/// All of a list of choices: "a, b or c".
pub fn or(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "or", usize::MAX)
}

fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str, most: usize) -> String {
    let mut items = items.into_iter();
    let mut parts: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match (items.next(), items.count()) {
        (None, _) => {}
        (Some(last), 0) => parts.push(last.to_string()),
        (Some(_), more) => parts.push(format!("{} more", more + 1)),
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

/// "1 rule", "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    if let Some(start) = noun.strip_suffix("ty").filter(|_| number != 1) {
        return format!("{number} {start}ties");
    }
    let ending = match number {
        1 => "",
        _ if noun.ends_with(['x', 's']) || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// The candidate that `name` is most likely a slip for. The first wins among equals.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| {
        let is_kept = |c: &char| !matches!(c, '-' | '_' | ' ');
        match name.is_ascii() {
            true => name.chars().take(LONGEST_QUOTE).filter(is_kept).map(|c| c.to_ascii_lowercase()).collect(),
            false => plain_letters(name).take(LONGEST_QUOTE).filter(is_kept).collect::<String>(),
        }
    };
    let wanted = plain(name);
    let distances = candidates.into_iter().filter_map(|candidate| {
        let other = plain(candidate);
        let allowed = (wanted.len().max(other.len()).saturating_sub(shared_words(name, candidate)) / 3).clamp(1, 4);
        let may_be_near = wanted.len().abs_diff(other.len()) <= allowed && fewest_edits(&wanted, &other) <= allowed;
        let distance = may_be_near.then(|| strsim::osa_distance(&wanted, &other))?;
        (distance <= allowed && distance < wanted.len().max(1)).then_some((distance, candidate))
    });
    distances.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// The length of the words that two names share. Where one word stands for another, as in `rust-build` and `java-build`,
/// those say nothing about how alike the two are. Where a word is only added, all but a prefix such as `has_` do.
fn shared_words(one: &str, other: &str) -> usize {
    let is_separator = |c: char| matches!(c, '-' | '_' | '/' | ':');
    let pairs = || one.split(is_separator).zip(other.split(is_separator));
    let has_as_many = one.matches(is_separator).count() == other.matches(is_separator).count();
    let considered = pairs().take(if has_as_many { usize::MAX } else { 1 });
    considered.filter(|(one, other)| one == other).map(|(word, _)| word.len()).sum()
}

/// A quick lower bound on the distance of two names: each character that one has and the other lacks takes an edit.
fn fewest_edits(one: &str, other: &str) -> usize {
    const BUCKETS: usize = 32;
    let mut surplus = [0_isize; BUCKETS];
    one.chars().for_each(|c| surplus[c as usize % BUCKETS] += 1);
    other.chars().for_each(|c| surplus[c as usize % BUCKETS] -= 1);
    let total = |sign: isize| surplus.iter().map(|count| (sign * count).max(0).unsigned_abs()).sum::<usize>();
    total(1).max(total(-1))
}

/// " Did you mean `x`?", or nothing.
pub fn did_you_mean(suggestion: Option<&str>) -> String {
    suggestion.map(|name| format!(" Did you mean {}?", code(name))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_takes_slips_but_not_other_words() {
        let flags = ["has_help", "has_init", "has_list"];
        assert_eq!(nearest("has_hlep", flags), Some("has_help"));
        assert_eq!(nearest("HAS-INIT", flags), Some("has_init"));
        assert_eq!(nearest("has_lint", ["has_help", "has_edit"]), None);
        assert_eq!(nearest("rust-build-resolver", ["java-build-resolver"]), None);
        assert_eq!(nearest("kit:plan-e2e", ["kit:plan-done"]), None);
        assert_eq!(nearest("rust-biuld-resolver", ["rust-build-resolver"]), Some("rust-build-resolver"));
        assert_eq!(nearest("review-conventions", ["df-review-conventions"]), Some("df-review-conventions"));
    }

    #[test]
    fn long_lists_are_cut() {
        assert_eq!(
            [and(1..2), and(1..4), and(1..7), and(1..9)],
            ["1", "1, 2 and 3", "1, 2, 3, 4, 5 and 6", "1, 2, 3, 4, 5 and 3 more"]
        );
    }
}
