//! The places such as `$1` where Claude Code puts the words that a user types, alike in skills and commands.

use std::collections::BTreeSet;
use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::fix::Fix;
use crate::{Severity, Sink};

/// Each `$` with its one digit that the host would replace, from `start` on.
pub fn places(text: &Text, start: usize) -> impl Iterator<Item = Span> {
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
    let is_in_awk = || {
        let nearby = &before[before.floor_char_boundary(dollar.saturating_sub(200))..];
        nearby.rfind("awk").is_some_and(|awk| nearby[awk..].matches('\'').count() % 2 == 1)
    };
    !(is_amount
        || rest.starts_with(is_word_part)
        || before.ends_with(is_word_part)
        || before.ends_with('\\')
        || is_in_awk())
}

/// Reports a text that numbers its arguments from 1, with a fix that numbers them from 0.
pub fn report_numbering(snapshot: &Snapshot, path: &Path, severity: Severity, sink: &mut Sink<'_>) {
    let (Some(text), front_matter) = (snapshot.text(path), snapshot.front_matter(path)) else { return };
    let start = front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start);
    let fields = front_matter.as_ref().map(|it| it.yaml.root());
    let number_at = |place: Span| usize::from(text.as_bytes()[place.end() - 1] - b'0');
    let all: Vec<Span> = places(&text, start).collect();
    let has_first = all.iter().any(|&place| number_at(place) == 0) || text.contains("$ARGUMENTS[0]");
    if all.is_empty() || has_first || shows_amounts(&text.as_str()[start..]) {
        return;
    }
    let markdown = snapshot.markdown(path).unwrap_or_default();
    let block_of = |place: Span| markdown.code_block_at(place.start()).map(|block| &text[block.span]);
    let slots = fields.and_then(|it| it.get("argument-hint")).map(|hint| slots_in(&text, hint));
    // A shell and a database have such places too. A script or a function numbers its own.
    let is_for_the_host = |place: &Span| match block_of(*place) {
        Some(block) => slots.is_some() && !pattern!(r"#!/|\w ?\(\) *\{|\bfunction\b|\bshift\b").is_match(block),
        None => true,
    };
    let used: Vec<Span> = all.into_iter().filter(is_for_the_host).collect();
    let numbers: BTreeSet<usize> = used.iter().map(|&place| number_at(place)).collect();
    let Some(&first) = used.iter().find(|&&place| number_at(place) == 1 && block_of(place).is_none()) else { return };
    if numbers.last() != Some(&numbers.len()) || slots.is_some_and(|slots| numbers.len() > slots) {
        return;
    }
    let message = "Claude Code numbers arguments from 0, so `$1` is the second, and stays as it is if there is only one. Write `$0` for the first.";
    let edits = used.iter().map(|&place| TextEdit::replace(place, format!("${}", number_at(place) - 1)));
    // With an argument to spare in the hint, the second may be meant.
    let is_certain = slots.is_none_or(|slots| slots == numbers.len()) || !text.contains("$ARGUMENTS");
    sink.report(first, message)
        .severity(if is_certain { severity } else { Severity::Info })
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer([Fix::new("Number the arguments from 0").edit(path, edits).preferred()]);
}

/// Beside `$20` or `$1/month`, a `$1` is likely a price too.
fn shows_amounts(body: &str) -> bool {
    pattern!(r"\$\d(\d|[.,-]\d|[km+]|/(mo|day|h)| per )").is_match(body)
}

/// How many arguments a hint shows, as `<from> [to date]` shows two. Options count too, since each is a word.
fn slots_in(text: &Text, hint: Node<'_>) -> usize {
    let written = text[hint.span()].trim_matches(['"', '\'']);
    pattern!(r"<[^>]*>|\[[^\]]*\]|[^\s<>\[\]|]+").find_iter(written).count()
}
