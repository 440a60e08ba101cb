//! Which of two lines that do not line up has strayed.
//!
//! The parser always fails at the later one. But the earlier may be the odd one out, so each suspect
//! is moved to where the lines around would have it, and the move that best fits their habits is taken.

use std::cmp::Reverse;

use super::build::build;
use super::cause::Line;
use crate::Text;

/// How many of the lines that are still open at the error are suspected.
const MOST_SUSPECTS: usize = 12;
/// Each trial parses the suspects' lines, so long ones are not tried.
const MOST_BYTES: usize = 4096;
const MOST_TRIALS: usize = 64;

/// How far a line is indented, and whether it has a dash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineStart {
    indent: usize,
    is_item: bool,
}

impl LineStart {
    fn of(line: &Line<'_>) -> LineStart {
        LineStart { indent: line.indent(), is_item: line.is_item }
    }
}

pub(super) struct Stray<'a> {
    pub(super) line: Line<'a>,
    pub(super) lacks_dash: bool,
}

pub(super) fn find(failed: Line<'_>) -> Option<Stray<'_>> {
    let suspects = suspects(failed);
    if suspects.iter().map(|line| line.indent() + line.source().len()).sum::<usize>() > MOST_BYTES {
        return None;
    }
    let around: Vec<Line<'_>> = failed.around().filter(Line::is_entry).collect();
    let mut starts: Vec<LineStart> = around.iter().map(LineStart::of).collect();
    starts.sort_unstable();
    starts.dedup();

    let mut moves = Vec::new();
    // The line that starts the file at the margin is where it should be.
    for line in suspects.iter().filter(|line| line.indent() > 0 || line.earlier().next().is_some()) {
        // How many others have this start: those that resemble it, and then all.
        let habit = |start: LineStart| {
            let alike = around.iter().filter(|other| other.number != line.number && LineStart::of(other) == start);
            let namesakes = alike.clone().filter(|other| other.resembles(line));
            (namesakes.count(), alike.count())
        };
        let old = habit(LineStart::of(line));
        // A key may stand at the column of its own items, but seldom does so by mistake.
        let items = line.later().next().map(|next| LineStart::of(&next)).filter(|next| next.is_item && !line.is_item);
        let is_apt = |start: &&LineStart| {
            start.is_item || (!line.is_item && items.is_none_or(|items| items.indent != start.indent))
        };
        let better = starts.iter().filter(is_apt).map(|&start| (habit(start), start)).filter(|&(new, _)| new > old);
        moves.extend(better.map(|(new, start)| ((old, Reverse(new), Reverse(line.number)), *line, start)));
    }
    // The line that is most out of habit comes first, with its most usual start.
    moves.sort_by_key(|&(order, ..)| order);
    let (_, line, start) =
        moves.into_iter().take(MOST_TRIALS).find(|(_, line, start)| parses_with(&suspects, line, *start))?;
    Some(Stray { line, lacks_dash: start.is_item && !line.is_item })
}

/// The failed line, and above it the last two lines of each level that is still open, in order.
fn suspects(failed: Line<'_>) -> Vec<Line<'_>> {
    let mut lines: Vec<Line<'_>> = Vec::new();
    for line in failed.earlier() {
        let is_open = lines.last().is_none_or(|below| line.indent() <= below.indent());
        let is_third = lines.len() > 1 && lines[lines.len() - 2].indent() == line.indent();
        if is_open && !is_third && lines.len() < MOST_SUSPECTS {
            lines.push(line);
        }
    }
    lines.reverse();
    lines.push(failed);
    lines
}

fn parses_with(lines: &[Line<'_>], moved: &Line<'_>, start: LineStart) -> bool {
    let written = lines.iter().map(|line| {
        let LineStart { indent, is_item } = if line.number == moved.number { start } else { LineStart::of(line) };
        let dash = if is_item && !line.is_item { "- " } else { "" };
        // The anchors of aliases are not among these lines.
        format!("{:indent$}{dash}{}\n", "", line.source().replace('*', "x"))
    });
    // A move that only hands the error on to the next line is no cure.
    let next = lines.last().and_then(|failed| failed.later().next()).filter(Line::is_entry);
    let next =
        next.map(|line| format!("{}{}\n", " ".repeat(line.indent()), if line.is_item { "- x" } else { "[next]: x" }));
    let (tree, stop) = build(&Text::new(written.chain(next).collect::<String>()));
    stop.is_none() && tree.errors.is_empty()
}
