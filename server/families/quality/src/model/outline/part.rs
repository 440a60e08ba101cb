//! One part of an outline, and what can be asked of it.

use kleene_syntax::{Span, pattern};
use regex::Regex;

use super::{BOLD, LABEL, Line, Node, Outline, is_comment};
use crate::model::words::say_at_least;

/// A heading, label, item or row, with all that stands under it.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) outline: &'a Outline,
    pub(crate) index: usize,
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Part<'a> {
    fn node(self) -> &'a Node {
        &self.outline.nodes[self.index]
    }

    fn at(self, index: usize) -> Part<'a> {
        Part { index, ..self }
    }

    pub(crate) fn title(self) -> &'a str {
        &self.node().title
    }

    pub(crate) fn level(self) -> usize {
        self.node().level
    }

    pub(crate) fn is_heading(self) -> bool {
        self.level() < BOLD
    }

    /// Whether it is a heading, or a numbered bold paragraph that serves as one.
    pub(crate) fn is_section(self) -> bool {
        self.level() <= BOLD
    }

    pub(crate) fn is_item(self) -> bool {
        self.level() > LABEL
    }

    /// Whether it is one of a numbered series, whose title says what it is about and not what it is.
    pub(crate) fn is_entry(self) -> bool {
        pattern!(r"^(step|task|risk|theme|pattern|principle) ?#?\d").is_match(self.title())
    }

    pub(crate) fn lines(self) -> &'a [Line] {
        match &self.node().piece {
            Some(piece) => std::slice::from_ref(piece),
            None => &self.outline.lines[self.node().lines.clone()],
        }
    }

    /// Its first line, as it reads.
    pub(crate) fn head(self) -> &'a str {
        self.lines().first().map_or("", |line| line.text.trim())
    }

    pub(crate) fn span(self) -> Span {
        self.lines().first().map_or(Span::empty(0), |line| line.span)
    }

    pub(crate) fn extent(self) -> Span {
        self.lines().last().map_or(self.span(), |last| self.span().cover(last.span))
    }

    /// Its lines up to the first heading in it.
    pub(crate) fn lead(self) -> &'a [Line] {
        let rest = self.lines().iter().skip(1).take_while(|line| !line.is_heading()).count();
        &self.lines()[..self.lines().len().min(rest + 1)]
    }

    pub(crate) fn descendants(self) -> impl Iterator<Item = Part<'a>> {
        (self.index + 1..self.node().end).map(move |index| self.at(index))
    }

    pub(crate) fn children(self) -> Vec<Part<'a>> {
        self.outermost(|_| true)
    }

    /// Nearest first, up to the whole document.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Part<'a>> {
        std::iter::successors(Some(self), |part| (part.index > 0).then(|| part.at(part.node().parent))).skip(1)
    }

    /// Itself if it is a heading, or else the heading that it stands under.
    pub(crate) fn heading(self) -> Part<'a> {
        [self].into_iter().chain(self.ancestors()).find(|part| part.is_heading()).unwrap_or(self)
    }

    pub(crate) fn outermost(self, is_wanted: impl Fn(Part<'a>) -> bool) -> Vec<Part<'a>> {
        let (mut found, mut next) = (Vec::new(), self.index + 1);
        while next < self.node().end {
            let part = self.at(next);
            next = if is_wanted(part) { found.push_mut(part).node().end } else { next + 1 };
        }
        found
    }

    pub(crate) fn labelled(self, name: &Regex) -> Vec<Part<'a>> {
        self.outermost(|part| name.is_match(part.title()))
    }

    /// Its list items and table rows that say something.
    pub(crate) fn items(self) -> Vec<Part<'a>> {
        self.outermost(|part| part.is_item() && say_at_least(1, part.lines().iter().map(|line| &*line.text)))
    }

    /// Whether it has this many different words of its own, labels aside.
    pub(crate) fn says(self, least: usize) -> bool {
        say_at_least(least, self.lines().iter().map(Line::value))
    }

    pub(crate) fn mentions(self, pattern: &Regex) -> bool {
        self.lines().iter().any(|line| pattern.is_match(&line.text))
    }

    pub(crate) fn code(self) -> impl Iterator<Item = &'a Line> {
        self.lines().iter().filter(|line| line.is_code() && say_at_least(1, [&*line.text]) && !is_comment(&line.text))
    }
}

/// Whether one of some parts, which are in order and apart, holds a place.
pub(crate) fn any_holds(parts: &[Part<'_>], place: Span) -> bool {
    let after = parts.partition_point(|part| part.span().start() <= place.start());
    parts[..after].last().is_some_and(|part| part.extent().contains(place))
}
