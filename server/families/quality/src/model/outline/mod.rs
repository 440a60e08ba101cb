//! A document as nested parts. People structure one with headings, bold labels, list items and table rows alike.

mod part;

use std::ops::Range;

use kleene_syntax::markdown::{BlockKind, blocks};
use kleene_syntax::words::words;
use kleene_syntax::{Span, Text, pattern};
pub(crate) use part::{Part, any_holds};
use regex::Regex;

use super::words::{say_at_least, without_placeholders};

/// Levels below the six of headings: a numbered bold paragraph, any other label, and then rows and items.
const BOLD: usize = 7;
const LABEL: usize = 8;
const ITEM: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Heading,
    Prose,
    Item,
    TableHead,
    Row,
    Code,
}

pub(crate) struct Line {
    pub(crate) span: Span,
    pub(crate) kind: Kind,
    /// Without list marker, bold and placeholders.
    pub(crate) text: String,
    /// Where its label ends in `text`. A heading is all label.
    label_len: usize,
    /// For code, where its block starts and the language that the block names.
    pub(crate) fence: Option<(usize, String)>,
    part: usize,
}

impl Line {
    /// What it says after its label.
    pub(crate) fn value(&self) -> &str {
        &self.text[self.label_len..]
    }

    pub(crate) fn is_code(&self) -> bool {
        self.kind == Kind::Code
    }

    pub(crate) fn code_spans(&self) -> impl Iterator<Item = &str> {
        self.text.split('`').skip(1).step_by(2)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        self.text.split('|').map(str::trim)
    }
}

struct Node {
    /// In lower case, without emoji and numbering.
    title: String,
    level: usize,
    lines: Range<usize>,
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
        let root = Node { title: String::new(), level: 0, lines: 0..0, parent: 0, end: 0 };
        let mut outline = Outline { text: text.clone(), lines: Vec::new(), nodes: vec![root] };
        let mut blocks = blocks(text, start).into_iter().peekable();
        let (mut items, mut leaf): (Vec<Span>, Option<(BlockKind, Span)>) = (Vec::new(), None);
        let mut open = vec![0];
        for number in text.line_of(start)..text.line_count() {
            let mut span = text.trim(text.line(number));
            if span.is_empty() {
                continue;
            }
            items.retain(|item| item.end() > span.start());
            leaf = leaf.filter(|(_, block)| block.end() > span.start());
            let mut kind = Kind::Prose;
            while let Some(block) = blocks.next_if(|block| block.span.start() < span.end()) {
                match block.kind {
                    BlockKind::Item => {
                        kind = Kind::Item;
                        items.push(block.span);
                    }
                    BlockKind::Comment if block.span.start() > span.start() => {
                        span = text.trim(Span::new(span.start(), block.span.start()))
                    }
                    _ => leaf = Some((block.kind, block.span)),
                }
            }
            let depth = ITEM + 2 * items.len();
            let mut line = Line { span, kind, text: String::new(), label_len: 0, fence: None, part: 0 };
            let written = &text[span];
            let level = match leaf {
                _ if !is_wanted(span.start()) => continue,
                Some((BlockKind::Comment, _)) => continue,
                Some((BlockKind::Code, _)) if written.starts_with("```") || written.starts_with("~~~") => continue,
                Some((BlockKind::Code, block)) => {
                    let info = text[block]
                        .strip_prefix(['`', '~'])
                        .and_then(|rest| words(rest.split(['\n', '\r']).next()?).next());
                    line.fence = Some((block.start(), info.unwrap_or_default().to_lowercase()));
                    let indent =
                        text.indent_at(span.start()).strip_prefix(text.indent_at(block.start())).unwrap_or_default();
                    (line.kind, line.text) = (Kind::Code, format!("{indent}{}", without_placeholders(written, true)));
                    None
                }
                _ if words(written).next().is_none() => continue,
                Some((BlockKind::Heading(level), _)) => {
                    line.kind = Kind::Heading;
                    line.set_text(written.trim_matches('#').trim(), "");
                    Some(level)
                }
                Some((table, _)) => {
                    line.kind = if table == BlockKind::TableHead { Kind::TableHead } else { Kind::Row };
                    let row = written.trim_matches('|');
                    let (label, value) = row.split_at(row.find('|').unwrap_or(0));
                    if line.kind == Kind::Row {
                        line.set_text(label, value)
                    } else {
                        line.set_text(row, "")
                    }
                    (line.kind == Kind::Row).then_some(depth + 2)
                }
                None => {
                    let (label, value) = split_label(written);
                    // As an item this is a thing to do. As a paragraph it is a note to write the section.
                    let is_note = kind == Kind::Prose && pattern!(r"^\W*(?-i:TODO|TBD|FIXME)\W*$").is_match(label);
                    line.set_text(label, if is_note { "" } else { value });
                    match kind {
                        Kind::Item => Some(depth),
                        _ if label.is_empty() => None,
                        _ if !items.is_empty() => Some(depth + 1),
                        _ if is_numbered(&line.text) => Some(BOLD),
                        _ => Some(LABEL),
                    }
                }
            };
            let ends_from = level.unwrap_or(depth + 2);
            while let Some(node) = open.pop_if(|node| outline.nodes[*node].level >= ends_from) {
                outline.close(node);
            }
            line.part = open.last().copied().unwrap_or(0);
            if let Some(level) = level {
                let (first, title) = (outline.lines.len(), title_of(&line.text[..line.label_len]));
                outline.nodes.push(Node { title, level, lines: first..first, parent: line.part, end: 0 });
                line.part = outline.nodes.len() - 1;
                open.push(line.part);
            }
            outline.lines.push(line);
        }
        open.into_iter().for_each(|node| outline.close(node));
        outline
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

impl Line {
    fn set_text(&mut self, label: &str, value: &str) {
        let [label, value] = [label, value].map(|piece| piece.replace("**", "").replace('\u{a0}', " "));
        // A label keeps its place in the outline, even if only "Step 1:" is left of it.
        let kept = without_placeholders(&label, false);
        self.text = if kept.is_empty() {
            label.split('[').next().filter(|start| start.len() < label.len()).unwrap_or_default()
        } else {
            &kept
        }
        .to_owned();
        self.label_len = self.text.len();
        self.text += &without_placeholders(&value, false);
    }
}

/// Splits `- **Label**: value`, with the colon inside or outside the bold, or with no bold at all.
fn split_label(line: &str) -> (&str, &str) {
    let marker = pattern!(r"^[> ]*(([-*+]|\d+[.)])\s+)?(\[[ x]\]\s+)?").find(line);
    let line = &line[marker.map_or(0, |marker| marker.end())..];
    let label =
        pattern!(r"^[^\pL\d*`]*(\*\*.+?\*\*:?|__[^_]+__:|\pL[\pL\d./&'-]*( [\pL\d./&'-]+){0,3}:(\s|$))").find(line);
    line.split_at(label.map_or(0, |label| label.end()))
}

fn is_numbered(label: &str) -> bool {
    pattern!(r"^[^\pL\d]*(\d+[.:)]|(step|task|phase|risk|theme|pattern|principle) ?#?\d)").is_match(label)
}

fn title_of(label: &str) -> String {
    let numbering = pattern!(r"^[^\pL\d]*(\d[\d.]*[^\pL\d\s]*\s+[^\pL\d]*|[ivx]+\.\s+)*").find(label);
    label[numbering.map_or(0, |found| found.end())..]
        .trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')')
        .to_lowercase()
}

pub(crate) fn is_comment(code: &str) -> bool {
    ["//", "# ", "/*", "* ", "-- "].iter().any(|marker| code.trim_start().starts_with(marker))
}

/// Whether a line has code, or a command in a code span.
pub(crate) fn is_command(line: &Line) -> bool {
    let is_one = |code: &str| say_at_least(1, [code]) && !is_comment(code);
    if line.is_code() {
        is_one(&line.text)
    } else {
        line.code_spans().any(|code| is_one(code) && (code.contains(' ') || code.starts_with("./")))
    }
}
