//! The places such as `$1` where Claude Code puts the words that a user types, alike in skills and commands.

use std::collections::BTreeSet;
use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::markdown::is_shell;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::fix::Fix;
use crate::{Severity, Sink, false_argument};

/// Each `$` with its one digit that the host would replace, from `start` on. [`crate::false_argument`] has those of awk.
pub fn places(text: &Text, start: usize) -> impl Iterator<Item = Span> {
    false_argument::outside(&false_argument::awk_programs(text, start), numbered(text, start))
}

pub(crate) fn numbered(text: &Text, start: usize) -> impl Iterator<Item = Span> {
    let body = &text.as_str()[start..];
    body.match_indices('$').filter(|&(at, _)| is_replaced(body, at)).map(move |(at, _)| Span::at(start + at, 2))
}

fn is_replaced(body: &str, dollar: usize) -> bool {
    let (before, after) = (&body[..dollar], &body[dollar + 1..]);
    let Some(rest) = after.strip_prefix(|c: char| c.is_ascii_digit()) else { return false };
    let digits_after =
        |mark: char| rest.strip_prefix(mark).map_or(0, |it| it.bytes().take_while(u8::is_ascii_digit).count());
    let is_amount = digits_after('.') > 0 || digits_after(',') == 3;
    let is_word_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !(is_amount
        || rest.starts_with(is_word_part)
        // As in `US$2`.
        || before.ends_with(|c: char| c.is_ascii_uppercase())
        || before.ends_with('\\'))
}

/// Reports a text that numbers its arguments from 1, with a fix that numbers them from 0.
pub fn report_numbering(snapshot: &Snapshot, path: &Path, severity: Severity, sink: &mut Sink<'_>) {
    let (Some(text), front_matter) = (snapshot.text(path), snapshot.front_matter(path)) else { return };
    let start = front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start);
    let field = |key: &str| front_matter.as_ref().and_then(|it| it.yaml.root().get(key));
    let all: Vec<Span> = places(&text, start).collect();
    let has_first = all.iter().any(|&place| number_at(&text, place) == 0) || text.contains("$ARGUMENTS[0]");
    if all.is_empty() || has_first || field("arguments").is_some() {
        return;
    }
    let (markdown, slots) = (snapshot.markdown(path).unwrap_or_default(), field("argument-hint").map(slots_in));
    if slots.is_none() && has_amount(&text.as_str()[start..]) {
        return;
    }
    // A database has such places too.
    let is_an_argument = |place: &Span| match markdown.code_block_at(place.start()) {
        Some(block) => {
            let language = block.language(&text);
            slots.is_some() && (language.is_empty() || is_shell(language)) && !has_parameters(&text[block.span])
        }
        None => !is_near_money(&text, *place),
    };
    let used: Vec<Span> = all.into_iter().filter(is_an_argument).collect();
    let is_first = |place: &&Span| number_at(&text, **place) == 1 && markdown.code_block_at(place.start()).is_none();
    let Some((&first, count)) = used.iter().find(is_first).zip(count_from_one(&text, &used)) else { return };

    let message = "Claude Code numbers arguments from 0, so `$1` is the second, and stays as it is if there is only one. Lower each number by one, or write `\\$1` if no argument is meant.";
    // Beside `$ARGUMENTS` the model still gets every word.
    let is_only_way = !text.contains("$ARGUMENTS");
    let lowered = used.iter().map(|&place| TextEdit::replace(place, format!("${}", number_at(&text, place) - 1)));
    let fix = Fix::new("Number the arguments from 0").edit(path, lowered);
    sink.report(first, message)
        .severity(if is_only_way { severity } else { Severity::Info })
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer([if is_only_way && slots == Some(count) { fix.preferred() } else { fix }]);
}

/// Whether shell code is a script or has a function, either of which numbers its own.
fn has_parameters(code: &str) -> bool {
    pattern!(r"#!/|\w ?\(\) *\{|\bfunction\b|\bshift\b").is_match(code)
}

/// Whether places could stand for arguments that are numbered from 1, and not for prices.
pub fn may_be_arguments(text: &Text, places: &[Span]) -> bool {
    count_from_one(text, places).is_some() && !places.iter().any(|&place| is_near_money(text, place))
}

pub(crate) fn number_at(text: &Text, place: Span) -> usize {
    usize::from(text.as_bytes()[place.end() - 1] - b'0')
}

/// How many numbers the places have, if those run from 1 with no gap.
fn count_from_one(text: &Text, places: &[Span]) -> Option<usize> {
    let numbers: BTreeSet<usize> = places.iter().map(|&place| number_at(text, place)).collect();
    numbers.iter().copied().eq(1..=numbers.len()).then_some(numbers.len())
}

pub(crate) fn is_near_money(text: &Text, place: Span) -> bool {
    const REACH: usize = 80;
    let line = text.line_at(place.start());
    let start = text.floor_char_boundary(place.start().saturating_sub(REACH)).max(line.start());
    let near = &text[Span::new(start, text.floor_char_boundary(place.end() + REACH).min(line.end()))];
    has_amount(near) || pattern!(r"\b(cost|price)").is_match(near)
}

/// Such as `$20`, `$1.50` or `$1/month`.
fn has_amount(text: &str) -> bool {
    pattern!(r"\$\d(\d|[.,-]\d|[km+]|/(mo|day|h)| (per|each) )").is_match(text)
}

/// How many arguments a hint shows, as `<from> [to date]` shows two. Options count too, since each is a word. A gloss
/// in parentheses does not.
pub(crate) fn slots_in(hint: Node<'_>) -> usize {
    let written = hint.document().text()[hint.span()].trim_matches(['"', '\'']);
    let parts = pattern!(r"<[^>]*>|\[[^\]]*\]|\([^)]*\)|[^\s<>\[\]|]+").find_iter(written);
    parts.filter(|part| !part.as_str().starts_with('(')).count()
}
