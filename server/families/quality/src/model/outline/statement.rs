//! The unit in which a document is searched: a sentence, a cell, a heading or a line of code.

use kleene_syntax::labelled::{LineKind, name_of};
use kleene_syntax::sentences::sentences;
use kleene_syntax::wording::one_line;
use kleene_syntax::{Span, Text, pattern};

use super::line::{Line, is_comment, is_shell, plain};
use super::refrains::Refrains;
use crate::model::placeholders::without_placeholders;
use crate::model::shapes::{commands_in, is_command};
use crate::model::substance::{Wording, substance};
use crate::model::topic::{Topic, Topics};
use crate::model::verdict::{Evidence, Verdict};

pub(crate) struct Statement {
    /// On one line, without bold and placeholders.
    pub(crate) text: String,
    pub(crate) span: Span,
    /// That of the line with which its block starts.
    pub(crate) kind: LineKind,
    /// The paragraph, item, row or fence that it is in, as the place where that starts.
    pub(crate) block: usize,
    /// In lower case: the head of its column, or the last label before it in its block.
    pub(crate) label: String,
    /// What its label and the parts around it hint at.
    pub(crate) topics: Topics,
    pub(crate) wording: Wording,
    pub(crate) is_shell: bool,
    pub(super) part: usize,
}

impl Statement {
    fn new(line: &Line, span: Span, text: String, label: String) -> Statement {
        let has_commands = |language: &str| match language {
            "" | "text" => is_command(&text),
            _ => is_shell(language),
        };
        Statement {
            wording: if line.is_code() && !is_comment(&text) { Wording::of_code(&text) } else { Wording::of(&text) },
            topics: Topics::named(&label),
            block: line.fence.as_ref().map_or(line.span.start(), |fence| fence.start),
            is_shell: line.language().is_some_and(has_commands),
            kind: line.kind,
            part: line.part,
            text,
            span,
            label,
        }
    }

    /// Those of a block, which is a line with the lines that go on with it. `columns` is the last head of a table.
    pub(super) fn read(visible: &Text, block: &[Line], columns: &[String], refrains: &Refrains) -> Vec<Statement> {
        let (first, last) = (&block[0], &block[block.len() - 1]);
        let clean = |span: Span| {
            let written = plain(&pattern!(r"[\r\n][ >]*>").replace_all(&visible[span], " "));
            without_placeholders(&one_line(&written), false).trim().to_owned()
        };
        let mut statements = match first.kind {
            LineKind::TableHead => Vec::new(),
            LineKind::Code | LineKind::Heading(_) => {
                vec![Statement::new(first, first.span, first.text.trim().to_owned(), String::new())]
            }
            LineKind::Row => {
                let head = |column: usize| columns.get(column).cloned().unwrap_or_default();
                let cells = first.cells.iter().map(|&cell| visible.trim(cell)).enumerate();
                cells.map(|(column, cell)| Statement::new(first, cell, clean(cell), head(column))).collect()
            }
            LineKind::Item | LineKind::Prose => {
                let mut label = String::new();
                let read = |span: Span| {
                    let text = clean(span);
                    if let Some(found) = pattern!(r"^\W*((?:[\pL\d'/&()-]+ ?){1,5}):[*_]?( |$)").captures(&text) {
                        label = name_of(&found[1]);
                    }
                    Statement::new(first, span, text, label.clone())
                };
                let paragraph = Span::new(first.content.start(), last.span.end());
                let sentences = sentences(visible, paragraph, &[" | ", " · "]).into_iter();
                sentences.flat_map(|sentence| refrains.cut(visible, sentence)).map(read).collect()
            }
        };
        statements.retain(|statement| statement.text.contains(char::is_alphanumeric));
        statements
    }

    pub(crate) fn is_under(&self, topic: Topic) -> bool {
        self.topics.has(topic)
    }

    pub(crate) fn is_code(&self) -> bool {
        self.kind == LineKind::Code
    }

    pub(crate) fn is_heading(&self) -> bool {
        matches!(self.kind, LineKind::Heading(_))
    }

    /// Whether it is a sentence or a cell.
    pub(crate) fn is_prose(&self) -> bool {
        !self.is_code() && !self.is_heading()
    }

    /// Itself in a fence of commands, or else those in its code spans.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &str> {
        let whole = Some(self.text.as_str()).filter(|text| self.is_shell && !is_comment(text));
        whole.into_iter().chain(commands_in(if self.is_code() { "" } else { &self.text }))
    }

    pub(crate) fn evidence(&self, verdict: Verdict) -> Evidence {
        Evidence { verdict, span: self.span }
    }

    /// Itself as evidence, as far as it has substance.
    pub(crate) fn weighed(&self, least: usize) -> Evidence {
        self.evidence(self.wording.substance(least))
    }
}

/// Some statements as one piece of evidence, as far as they have substance. A heading is a name, and says nothing.
pub(crate) fn weighed<'a>(least: usize, statements: impl IntoIterator<Item = &'a Statement>) -> Evidence {
    let said: Vec<&Statement> = statements.into_iter().filter(|it| !it.is_heading()).collect();
    let telling = said.iter().find(|it| it.wording.substance(1).is_possible()).or(said.first());
    Evidence {
        verdict: substance(least, said.iter().map(|it| &it.wording)),
        span: telling.map_or(Span::empty(0), |it| it.span),
    }
}

/// The first of some statements. What is said of a thing stands near it, and a long passage may name many things.
pub(crate) fn nearest(statements: &[Statement]) -> &[Statement] {
    const MOST_SAID: usize = 30;
    &statements[..statements.len().min(MOST_SAID)]
}

/// Statements by the paragraph, item, row or fence that they are in.
pub(crate) fn blocks(statements: &[Statement]) -> impl Iterator<Item = &[Statement]> {
    statements.chunk_by(|a, b| a.block == b.block)
}

#[cfg(test)]
mod tests {
    use crate::testing::outline;

    #[test]
    fn a_paragraph_is_cut_into_sentences_and_a_row_into_cells() {
        let text = "**It may be slow.** Run `a. B`, e.g. Twice\na day. Mitigation: cache it. Or not.\n\n| Do | Proof |\n|-|-|\n| Go | |";
        let outline = outline(text);
        let read: Vec<_> = outline.statements.iter().map(|it| (&*it.label, &*it.text)).collect();
        let expected = [
            ("", "It may be slow."),
            ("", "Run `a. B`, e.g. Twice a day."),
            ("mitigation", "Mitigation: cache it."),
            ("mitigation", "Or not."),
            ("do", "Go"),
        ];
        assert_eq!(read, expected);
    }
}
