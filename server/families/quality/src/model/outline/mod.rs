//! A document as nested parts. People structure one with headings, bold labels, list items and table rows alike.

mod line;
mod part;

use std::ops::Range;

use kleene_syntax::labelled::{self, LabelForm, LabelledText, LineKind, name_of};
use kleene_syntax::markdown::Document;
use kleene_syntax::words::words;
use kleene_syntax::{Span, Text, pattern};
pub(crate) use line::{Line, is_command, is_comment};
pub(crate) use part::{Part, any_holds};
use regex::Regex;

/// Levels below the six of headings: a numbered bold paragraph, any other label, and then rows and items.
const BOLD: usize = 7;
const LABEL: usize = 8;
const ITEM: usize = 9;

struct Node {
    /// In lower case, without emoji and numbering.
    title: String,
    level: usize,
    lines: Range<usize>,
    /// For a label in the middle of a line, that piece of the line. It has no `lines`.
    piece: Option<Box<Line>>,
    parent: usize,
    /// One past its last descendant.
    end: usize,
}

pub(crate) struct Outline {
    pub(crate) text: Text,
    pub(crate) lines: Vec<Line>,
    /// In document order. The first is the whole document.
    nodes: Vec<Node>,
}

impl Outline {
    /// Reads the lines from `start` on whose offsets are wanted.
    pub(crate) fn read(text: &Text, start: usize, is_wanted: impl Fn(usize) -> bool) -> Outline {
        let LabelledText { visible, lines } = LabelledText::read(text, &Document::parse(text, start), start);
        let root = Node { title: String::new(), level: 0, lines: 0..0, piece: None, parent: 0, end: 0 };
        let mut outline = Outline { text: text.clone(), lines: Vec::new(), nodes: vec![root] };
        let mut open = vec![0];
        for written in lines.iter().filter(|line| is_wanted(line.span.start())) {
            let mut line = Line::read(&visible, written);
            let level = level_of(written, &line);
            let ends_from = match level {
                Some(level) if is_lead_in(written, &line) => level + 1,
                Some(level) => level,
                None => item_level(written) + 2,
            };
            while let Some(node) = open.pop_if(|node| outline.nodes[*node].level >= ends_from) {
                outline.close(node);
            }
            line.part = open.last().copied().unwrap_or(0);
            if let Some(level) = level {
                line.part = outline.open(&line, level);
                open.push(line.part);
            }
            let first_end = written.label.map_or(0, |first| first.key.end());
            for label in written.inner_labels.iter().filter(|label| label.key.start() >= first_end) {
                outline.add_piece(Line { part: line.part, ..Line::piece(&visible, label) });
            }
            outline.lines.push(line);
        }
        open.into_iter().for_each(|node| outline.close(node));
        outline
    }

    /// Starts a part inside the one that holds `line`.
    fn open(&mut self, line: &Line, level: usize) -> usize {
        let (first, title) = (self.lines.len(), name_of(line.label()));
        self.nodes.push(Node { title, level, lines: first..first, piece: None, parent: line.part, end: 0 });
        self.nodes.len() - 1
    }

    fn add_piece(&mut self, piece: Line) {
        let part = self.open(&piece, LABEL);
        self.nodes[part].piece = Some(Box::new(Line { part, ..piece }));
        self.close(part);
    }

    fn close(&mut self, node: usize) {
        (self.nodes[node].lines.end, self.nodes[node].end) = (self.lines.len(), self.nodes.len());
    }

    pub(crate) fn whole(&self) -> Part<'_> {
        Part { outline: self, index: 0 }
    }

    pub(crate) fn title(&self) -> Option<Part<'_>> {
        self.whole().descendants().find(|part| part.level() == 1)
    }

    /// The place for what concerns the whole document.
    pub(crate) fn anchor(&self) -> Span {
        self.title().unwrap_or(self.whole()).span()
    }

    /// The innermost part that holds a line.
    pub(crate) fn part_of(&self, line: &Line) -> Part<'_> {
        Part { outline: self, index: line.part }
    }

    /// The outermost sections with such a name. A label stands in only where no heading has it, and never one in a step or the like.
    pub(crate) fn sections(&self, name: &Regex) -> Vec<Part<'_>> {
        let title = self.title();
        let is_named = |part: Part<'_>| Some(part) != title && name.is_match(part.title()) && !part.is_entry();
        let headed = self.whole().outermost(|part| part.is_heading() && is_named(part));
        if !headed.is_empty() {
            return headed;
        }
        self.whole().outermost(|part| part.level() <= LABEL && is_named(part) && !part.ancestors().any(Part::is_entry))
    }

    /// Where a piece of a line is written, or else the line.
    pub(crate) fn locate(&self, line: &Line, piece: &str) -> Span {
        // A line may be asked about once for each thing in it.
        const LONGEST: usize = 4_000;
        let written = Some(&self.text[line.span]).filter(|written| written.len() < LONGEST);
        written
            .and_then(|written| written.find(piece))
            .map_or(line.span, |at| Span::at(line.span.start() + at, piece.len()))
    }
}

/// The level of the part that a line starts, if it starts one.
fn level_of(written: &labelled::Line, line: &Line) -> Option<usize> {
    match written.kind {
        LineKind::Heading(level) => Some(level),
        LineKind::Item => Some(item_level(written)),
        LineKind::Row => Some(item_level(written) + 2),
        LineKind::Code | LineKind::TableHead => None,
        LineKind::Prose if written.label.is_none() => None,
        LineKind::Prose if written.depth > 0 => Some(item_level(written) + 1),
        LineKind::Prose if is_numbered(&line.text) => Some(BOLD),
        LineKind::Prose => Some(LABEL),
    }
}

/// Leaves room for the labels in an item.
fn item_level(line: &labelled::Line) -> usize {
    ITEM + 2 * line.depth
}

/// A label such as "To undo the change run:" goes on with the part above it.
fn is_lead_in(written: &labelled::Line, line: &Line) -> bool {
    const LONGEST_TITLE: usize = 4;
    written.kind == LineKind::Prose
        && written.label.is_some_and(|label| label.form == LabelForm::Plain)
        && words(line.label()).count() > LONGEST_TITLE
        && !is_numbered(&line.text)
}

fn is_numbered(label: &str) -> bool {
    pattern!(r"^[^\pL\d]*(\d+[.:)]|(step|task|phase|risk|theme|pattern|principle) ?#?\d)").is_match(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn under(label: &str, text: &str) -> Vec<String> {
        let outline = Outline::read(&Text::new(text), 0, |_| true);
        let parts = outline.whole().outermost(|part| part.title() == label);
        parts.into_iter().flat_map(Part::lines).map(|line| line.value().trim().to_owned()).collect()
    }

    #[test]
    fn every_form_of_label_starts_a_part() {
        for text in
            ["*Confidence:* high", "Confidence:high", "**Date**: May | **Confidence**: high", "So. Confidence: high"]
        {
            assert_eq!(under("confidence", text), ["high"], "{text}");
        }
    }

    #[test]
    fn a_part_goes_on_past_a_lead_in_and_ends_at_the_next_label() {
        let text = "**Rollback**: a\n\nTo undo the change run:\n- b\n\nRisks: c";
        assert_eq!(under("rollback", text), ["a", "", "b"]);
    }
}
