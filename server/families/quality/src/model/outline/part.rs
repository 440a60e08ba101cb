//! One part of an outline, and what can be asked of it.

use kleene_syntax::Span;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::words::words;
use regex::Regex;

use super::{LABEL, Line, NUMBERED, Node, Outline, PARAGRAPH, Statement, is_numbered, weighed};
use crate::model::topic::{Topics, numbered_kind};
use crate::model::verdict::Evidence;

/// A heading, label, paragraph, item or row, with all that stands under it.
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
        self.level() < NUMBERED
    }

    /// Whether it is a heading, or a numbered bold paragraph that serves as one.
    pub(crate) fn is_section(self) -> bool {
        self.level() <= NUMBERED
    }

    pub(crate) fn is_item(self) -> bool {
        self.level() > PARAGRAPH
    }

    pub(crate) fn is_paragraph(self) -> bool {
        self.level() == PARAGRAPH && self.lines().first().is_some_and(|line| line.kind == LineKind::Prose)
    }

    /// Whether it is an item or a paragraph of a few words that only heads the items under it.
    pub(crate) fn is_a_group(self) -> bool {
        let is_short = || words(self.head()).count() < 5 && !self.head().contains(['`', '.']);
        (self.is_item() || self.is_paragraph()) && self.descendants().any(Part::is_item) && is_short()
    }

    /// Whether it is a label in the middle of a line.
    pub(crate) fn is_piece(self) -> bool {
        self.node().piece.is_some()
    }

    pub(crate) fn has_a_box(self) -> bool {
        let marker = |line: &Line| &self.outline.text[Span::new(line.span.start(), line.content.start())];
        self.is_item() && self.lines().first().is_some_and(|line| marker(line).contains('['))
    }

    /// Whether a number starts it, as in `2.`, `| 2 |` or "Day 2".
    pub(crate) fn is_numbered(self) -> bool {
        is_numbered(self.head()) || (self.is_item() && self.outline.text[self.span()].starts_with(char::is_numeric))
    }

    /// `step` for "Step 2".
    pub(crate) fn numbered_kind(self) -> Option<&'a str> {
        numbered_kind(self.title())
    }

    /// What its own title hints at.
    pub(crate) fn topics(self) -> Topics {
        self.node().topics
    }

    pub(crate) fn statements(self) -> &'a [Statement] {
        self.outline.statements_in(self.extent())
    }

    /// Itself as evidence, as far as it has substance.
    pub(crate) fn weighed(self, least: usize) -> Evidence {
        weighed(least, self.statements())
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

    pub(crate) fn descendants(self) -> impl Iterator<Item = Part<'a>> {
        (self.index + 1..self.node().end).map(move |index| self.at(index))
    }

    /// The parts after it that have the same parent.
    pub(crate) fn following(self) -> impl Iterator<Item = Part<'a>> {
        let end = self.at(self.node().parent).node().end;
        std::iter::successors(Some(self), move |part| (part.node().end < end).then(|| part.at(part.node().end))).skip(1)
    }

    /// Nearest first, up to the whole document.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Part<'a>> {
        std::iter::successors(Some(self), |part| (part.index > 0).then(|| part.at(part.node().parent))).skip(1)
    }

    /// Itself and the parts around it, nearest first, up to the title.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Part<'a>> {
        [self].into_iter().chain(self.ancestors()).take_while(|part| part.level() > 1)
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

    /// Its list items and table rows.
    pub(crate) fn items(self) -> Vec<Part<'a>> {
        self.outermost(Part::is_item)
    }

    /// A paragraph's list does not count.
    fn own_length(self) -> usize {
        if self.is_paragraph() { self.outline.block_at(self.span().start()).len() } else { self.extent().len() }
    }

    /// What it is divided into: sections, or else the labels, items or paragraphs that have most of its text.
    pub(crate) fn entries(self) -> Vec<Part<'a>> {
        let sections = self.outermost(Part::is_section);
        if !sections.is_empty() {
            return sections;
        }
        let labels = self.outermost(|part| part.level() == LABEL && !part.is_piece());
        let ways = [labels, self.items(), self.outermost(Part::is_paragraph)];
        let length = |entries: &Vec<Part<'a>>| entries.iter().map(|it| it.own_length()).sum::<usize>();
        ways.iter().filter(|entries| entries.len() > 1).max_by_key(|it| length(it)).unwrap_or(&ways[1]).clone()
    }
}

/// Whether one of some parts, which are in order and apart, holds a place.
pub(crate) fn any_holds(parts: &[Part<'_>], place: Span) -> bool {
    let after = parts.partition_point(|part| part.span().start() <= place.start());
    parts[..after].last().is_some_and(|part| part.extent().contains(place))
}
