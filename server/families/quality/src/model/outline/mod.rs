//! A document as nested parts. People structure one with headings, labels, paragraphs, items and rows alike.

mod line;
mod part;
mod refrains;
mod statement;

use std::ops::Range;

use kleene_project::directives::Pointer;
use kleene_syntax::labelled::{self, LabelForm, LabelledText, LineKind, name_of};
use kleene_syntax::markdown::Document;
use kleene_syntax::words::words;
use kleene_syntax::{Span, Text, pattern};
pub(crate) use line::{Line, is_comment, is_shell, plain};
pub(crate) use part::{Part, any_holds};
use refrains::Refrains;
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use statement::{Statement, blocks, nearest, weighed};

use super::shapes::NUMERAL;
use super::substance::{Grounding, Wording};
use super::topic::{KIND, Topic, Topics};
use crate::checks::topic_of;

/// Levels below the six of headings: a numbered label, any other label, a paragraph or table, and items and rows.
const NUMBERED: usize = 7;
const LABEL: usize = 8;
const PARAGRAPH: usize = 9;
/// Bold text with more words is a sentence, and hints at nothing.
const LONGEST_LABEL: usize = 7;
const LONGEST_ROW_LABEL: usize = 3;

struct Node {
    /// In lower case, without emoji and numbering.
    title: String,
    /// What its own title, or a directive, hints at.
    topics: Topics,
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
    pub(crate) statements: Vec<Statement>,
    /// What directives call the evidence for a check, with that check's code and topic.
    pointed: Vec<(String, Option<Topic>, Span)>,
    /// In document order. The first is the whole document.
    nodes: Vec<Node>,
}

impl Outline {
    /// Reads the lines from `start` on whose offsets are wanted.
    pub(crate) fn read(text: &Text, start: usize, pointers: &[Pointer], is_wanted: impl Fn(usize) -> bool) -> Outline {
        let (mut outline, visible) = Outline::of_parts(text, start, is_wanted);
        outline.take_hints(pointers);
        outline.statements = outline.read_statements(&visible);
        outline
    }

    pub(crate) fn title_of(text: &Text, start: usize) -> Option<String> {
        Some(Outline::without_statements(text, start).title()?.title().to_owned())
    }

    /// Its lines and parts alone, which take a fraction of the time.
    pub(crate) fn without_statements(text: &Text, start: usize) -> Outline {
        Outline::of_parts(text, start, |_| true).0
    }

    /// With the text whose comments are blanked.
    fn of_parts(text: &Text, start: usize, is_wanted: impl Fn(usize) -> bool) -> (Outline, Text) {
        let LabelledText { visible, lines } = LabelledText::read(text, &Document::parse(text, start), start);
        let mut outline = Outline {
            text: text.clone(),
            lines: Vec::new(),
            statements: Vec::new(),
            pointed: Vec::new(),
            nodes: Vec::new(),
        };
        let mut open = vec![outline.open("", 0, 0)];
        for written in lines.iter().filter(|line| is_wanted(line.span.start())) {
            let mut line = Line::read(&visible, written, outline.lines.last());
            let level = level_of(written, &line);
            let ends_from = if line.goes_on { usize::MAX } else { level.unwrap_or(item_level(written) + 2) };
            while let Some(node) = open.pop_if(|node| outline.nodes[*node].level >= ends_from) {
                outline.close(node);
            }
            line.part = open.last().copied().unwrap_or(0);
            if let Some(level) = level {
                line.part =
                    outline.open(if line.kind == LineKind::TableHead { "" } else { line.label() }, level, line.part);
                open.push(line.part);
            }
            let first_end = written.label.map_or(0, |first| first.key.end());
            for label in written.inner_labels.iter().filter(|label| label.key.start() >= first_end) {
                outline.add_piece(Line { part: line.part, ..Line::piece(&visible, label) });
            }
            outline.lines.push(line);
        }
        open.into_iter().for_each(|node| outline.close(node));
        (outline, visible)
    }

    fn open(&mut self, label: &str, level: usize, parent: usize) -> usize {
        let (lines, topics) = (self.lines.len()..self.lines.len(), Topics::default());
        self.nodes.push(Node { title: name_of(label), topics, level, lines, piece: None, parent, end: 0 });
        self.nodes.len() - 1
    }

    fn add_piece(&mut self, piece: Line) {
        let part = self.open(piece.label(), LABEL, piece.part);
        self.nodes[part].piece = Some(Box::new(Line { part, ..piece }));
        self.close(part);
    }

    fn close(&mut self, node: usize) {
        (self.nodes[node].lines.end, self.nodes[node].end) = (self.lines.len(), self.nodes.len());
    }

    /// The title names the subject, so a word in it is no hint.
    fn take_hints(&mut self, pointers: &[Pointer]) {
        let title = self.title().map(|title| title.index);
        let has_no_name = |part: &Part<'_>| part.is_item() || part.title().is_empty();
        let groups = self.whole().descendants().filter(|part| part.is_a_group()).filter(has_no_name);
        for (index, name) in groups.map(|part| (part.index, name_of(&self.text[part.span()]))).collect::<Vec<_>>() {
            self.nodes[index].title = name;
        }
        for (index, node) in self.nodes.iter_mut().enumerate() {
            // In a table of several columns, a first cell of some words is an entry, and no label for its row.
            let is_an_entry = self.lines.get(node.lines.start).is_some_and(|line| line.cells.len() > 2);
            let longest = if is_an_entry { LONGEST_ROW_LABEL } else { LONGEST_LABEL };
            if Some(index) != title && (node.level <= NUMBERED || words(&node.title).count() <= longest) {
                node.topics = Topics::named(&node.title);
            }
        }
        for pointer in pointers {
            let Some(line) = self.lines_in(pointer.scope).first() else { continue };
            let first = self.part_of(line);
            let rest = first.following().take_while(|sibling| first.is_item() && sibling.is_item());
            let parts: Vec<_> = [first].into_iter().chain(rest).map(|part| (part.index, part.extent())).collect();
            let topic = topic_of(&pointer.code);
            for (index, extent) in parts {
                self.nodes[index].topics = self.nodes[index].topics.with(Topics::from_iter(topic));
                self.pointed.push((pointer.code.clone(), topic, extent));
            }
        }
    }

    fn read_statements(&self, visible: &Text) -> Vec<Statement> {
        let subject = Wording::of(self.title().map_or("", Part::head));
        let refrains = Refrains::of(visible, &self.lines);
        let (mut statements, mut columns) = (Vec::new(), Vec::new());
        for block in self.lines.chunk_by(|_, next| next.goes_on) {
            if block[0].kind == LineKind::TableHead {
                columns = block[0].cells.iter().map(|&cell| name_of(&visible[cell])).collect();
            }
            let part = self.part_of(&block[0]);
            let around = part.ancestors().fold(part.topics(), |all, above| all.with(above.topics()));
            statements.extend(Statement::read(visible, block, &columns, &refrains).into_iter().map(|statement| {
                Statement {
                    topics: statement.topics.with(around),
                    wording: statement.wording.about(&subject),
                    ..statement
                }
            }));
        }
        // A cell or a field of a word or two is no sentence, and an estimate is no fact of the work.
        let is_sentence =
            |it: &&Statement| it.is_prose() && words(&it.text).nth(2).is_some() && !it.is_under(Topic::Time);
        let sentences: Vec<&Wording> = statements.iter().filter(is_sentence).map(|it| &it.wording).collect();
        let grounding =
            Grounding::of(statements.iter().filter(|it| !it.is_heading()).map(|it| &it.wording), &sentences);
        let recurring = recurring_stems(&statements);
        statements.iter_mut().for_each(|it| it.wording.take_as(grounding, |stem| recurring.contains(stem)));
        statements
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

    pub(crate) fn holder_of(&self, statement: &Statement) -> Part<'_> {
        Part { outline: self, index: statement.part }
    }

    /// What a statement is called: its own label, and the title of the part that holds it.
    pub(crate) fn names_of<'a>(&'a self, statement: &'a Statement) -> [&'a str; 2] {
        [&statement.label, self.holder_of(statement).title()]
    }

    /// The outermost parts whose titles hint at a topic.
    pub(crate) fn sections(&self, topic: Topic) -> Vec<Part<'_>> {
        self.whole().outermost(|part| part.topics().has(topic))
    }

    /// The statements that start in a stretch of the text.
    pub(crate) fn statements_in(&self, stretch: Span) -> &[Statement] {
        let before = |end: usize| self.statements.partition_point(|statement| statement.span.start() < end);
        &self.statements[before(stretch.start())..before(stretch.end())]
    }

    /// The lines that have some of a stretch of the text.
    pub(crate) fn lines_in(&self, stretch: Span) -> &[Line] {
        let rest = &self.lines[self.lines.partition_point(|line| line.span.end() < stretch.start())..];
        &rest[..rest.partition_point(|line| line.span.start() <= stretch.end())]
    }

    /// The lines of the paragraph, item or row that starts or goes on at a place.
    pub(crate) fn block_at(&self, place: usize) -> Span {
        let at = self.lines.partition_point(|line| line.span.end() < place);
        let Some(line) = self.lines.get(at) else { return Span::empty(place) };
        let first = self.lines[..=at].iter().rfind(|line| !line.goes_on).unwrap_or(line);
        let last = self.lines[at + 1..].iter().take_while(|line| line.goes_on).last().unwrap_or(line);
        first.span.cover(last.span)
    }

    /// Whether the author says that a place is the evidence for a check.
    pub(crate) fn is_pointed_at(&self, code: &str, place: Span) -> bool {
        self.pointed.iter().any(|(pointed, _, extent)| pointed == code && extent.touches(place.start()))
    }

    /// The same for the check of a topic.
    pub(crate) fn is_declared_as(&self, topic: Topic, place: Span) -> bool {
        self.pointed.iter().any(|(_, pointed, extent)| *pointed == Some(topic) && extent.touches(place.start()))
    }

    /// Where a piece of a line is written, or else the line.
    pub(crate) fn locate(&self, line: Span, piece: &str) -> Span {
        // A line may be asked about once for each thing in it.
        const LONGEST: usize = 4_000;
        let written = Some(&self.text[line]).filter(|written| written.len() < LONGEST);
        written.and_then(|written| written.find(piece)).map_or(line, |at| Span::at(line.start() + at, piece.len()))
    }
}

/// Those that several paragraphs, items, rows or fences have.
fn recurring_stems(statements: &[Statement]) -> FxHashSet<String> {
    let mut first_blocks = FxHashMap::default();
    let uses =
        statements.iter().filter(|it| !it.is_heading()).flat_map(|it| it.wording.stems().map(|stem| (stem, it.block)));
    uses.filter(|&(stem, block)| *first_blocks.entry(stem).or_insert(block) != block)
        .map(|(stem, _)| stem.to_owned())
        .collect()
}

/// The level of the part that a line starts, if it starts one.
fn level_of(written: &labelled::Line, line: &Line) -> Option<usize> {
    // "To undo the change run:" and "Why: it is slow" title their own paragraph, and not those after it.
    // A label whose value is only "none" or a placeholder has had its value.
    let stands_alone = written.label.is_none_or(|label| label.key.end() >= written.content.end());
    let heads_more = written.label.is_some_and(|label| label.form == LabelForm::Bold)
        || (stands_alone && (1..5).contains(&words(line.label()).count()));
    match written.kind {
        _ if line.goes_on => None,
        LineKind::Heading(level) => Some(level),
        LineKind::Item => Some(item_level(written)),
        LineKind::Row => Some(item_level(written) + 2),
        LineKind::Code => None,
        _ if written.depth > 0 => written.label.map(|_| item_level(written) + 1),
        LineKind::Prose if written.label.is_some() && is_numbered(&line.text) => Some(NUMBERED),
        LineKind::Prose if heads_more => Some(LABEL),
        LineKind::Prose | LineKind::TableHead => Some(PARAGRAPH),
    }
}

/// Leaves room for the labels in an item.
fn item_level(line: &labelled::Line) -> usize {
    PARAGRAPH + 2 * line.depth
}

/// `2.`, `1.1`, `Day 3`, `Phase B` or `Move two`.
fn is_numbered(head: &str) -> bool {
    pattern!(
        r"^[^\pL\d`(]*(\(?\d+[)\]]|\d+[.:]|(?-i:[IVX]+)\. |\d+ *[|—–·-] |\pL+( ?#?\d[\d.]*[a-z]?| (?-i:[A-H])| (",
        NUMERAL,
        r")) *($|[:.)(\[—–·|-])|(",
        KIND,
        r") ?#?\d)"
    )
    .is_match(head)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::outline;

    fn under(label: &str, text: &str) -> Vec<String> {
        let outline = outline(text);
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
        let text = "**Rollback**: a\n\nTo undo the change run:\n- b\n\n**Risks**: c";
        assert_eq!(under("rollback", text), ["a", "", "b"]);
    }

    #[test]
    fn a_colon_in_a_wrapped_sentence_makes_no_label() {
        assert_eq!(under("rollback", "Rollback: we do as we said\nlast week: b"), ["we do as we said", "b"]);
    }
}
