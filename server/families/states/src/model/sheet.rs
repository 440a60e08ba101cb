//! A Markdown file of a map as a form: sections, labelled fields, and placeholders still to be filled in.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
pub(crate) use kleene_syntax::labelled::covered;
use kleene_syntax::labelled::{self, LabelForm, LabelledText, LineKind, name_of};
use kleene_syntax::markdown::{CodeSpan, Link};
use kleene_syntax::wording::one_line;
use kleene_syntax::{Span, Text, markdown, pattern};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Status,
    Source,
    Searched,
    Condition,
    File,
    Line,
    Prediction,
    Basis,
    Confidence,
    Confirmation,
    EntersFrom,
    ExitsTo,
    Assumption,
    Consequence,
}

const LABELS: &[(Label, &[&str])] = &[
    (Label::Status, &["intent status", "status"]),
    (Label::Searched, &["sources searched", "sources checked", "searched", "checked"]),
    (Label::Basis, &["evidence source", "prediction basis", "prediction source", "basis", "evidence", "citation"]),
    (Label::Source, &["sources", "source"]),
    (Label::Condition, &["condition"]),
    (Label::File, &["file"]),
    (Label::Line, &["line"]),
    (Label::Prediction, &["prediction", "predicted intent"]),
    (Label::Confidence, &["confidence", "confidence score"]),
    (Label::Confirmation, &["needs confirmation from the person", "needs user confirmation", "needs confirmation"]),
    (Label::EntersFrom, &["enters from"]),
    (Label::ExitsTo, &["exits to"]),
    (Label::Assumption, &["proposed default assumption", "default assumption", "proposed default"]),
    (Label::Consequence, &["consequence if wrong"]),
];

impl Label {
    pub(crate) fn spellings(self) -> impl Iterator<Item = &'static str> {
        LABELS.iter().filter(move |(label, _)| *label == self).flat_map(|(_, spellings)| spellings.iter().copied())
    }
}

const EMPHASIS: [char; 4] = ['*', '_', ' ', '\t'];

pub(crate) struct Field {
    pub(crate) label: Label,
    /// The label, with its markup and colon.
    pub(crate) key: Span,
    /// The rest of its paragraph, or the next paragraph if there is none.
    pub(crate) value: Span,
    /// Everything up to the next field or heading, or to the end of its row.
    pub(crate) body: Span,
    /// Whether it is a row of a table.
    pub(crate) is_row: bool,
}

pub(crate) struct Section {
    pub(crate) heading: Span,
    pub(crate) level: usize,
    /// In lower case.
    pub(crate) title: String,
    /// With its subsections.
    pub(crate) body: Span,
}

pub(crate) struct Sheet {
    pub(crate) text: Text,
    pub(crate) markdown: Arc<markdown::Document>,
    /// The text with comments and placeholders blanked.
    pub(crate) written: Text,
    /// The same with code masked too.
    pub(crate) prose: Text,
    pub(crate) sections: Vec<Section>,
    pub(crate) fields: Vec<Field>,
    /// From each `TODO` or `TBD` that starts a line or a value, to the end of the line.
    pub(crate) placeholders: Vec<Span>,
    labelled: LabelledText,
}

impl Sheet {
    pub(crate) fn read(snapshot: &Snapshot, path: &Path) -> Option<Sheet> {
        let (text, markdown) = (snapshot.text(path)?, snapshot.markdown(path)?);
        let code = markdown.code_blocks.iter().map(|block| block.span);
        let masked = covered(&text, code.chain(markdown.code_spans.iter().map(|code| code.span)), b'~');
        let start = snapshot.front_matter(path).map_or(0, |found| found.body_start);
        let masked = covered(&masked, markdown.comments.iter().copied().chain([Span::new(0, start)]), b' ');
        let labelled = LabelledText::read(&text, &markdown, start);
        let placeholders = placeholders(&masked);
        let mut sheet = Sheet {
            written: covered(&labelled.visible, placeholders.iter().copied(), b' '),
            prose: covered(&masked, placeholders.iter().copied(), b' '),
            sections: sections(&text, &markdown),
            fields: Vec::new(),
            text,
            markdown,
            placeholders,
            labelled,
        };
        sheet.fields = sheet.read_fields();
        Some(sheet)
    }

    pub(crate) fn field(&self, label: Label) -> Option<&Field> {
        self.fields.iter().find(|field| field.label == label)
    }

    /// The value of a field that is filled in.
    pub(crate) fn value(&self, label: Label) -> Option<Span> {
        self.fields.iter().find(|field| field.label == label && self.is_written(field.value)).map(|field| field.value)
    }

    pub(crate) fn is_written(&self, span: Span) -> bool {
        self.written[span].contains(char::is_alphanumeric)
    }

    /// What is written in a span, on one line.
    pub(crate) fn words(&self, span: Span) -> String {
        one_line(&self.written[span])
    }

    /// The first line of a span, as a place for a finding.
    pub(crate) fn token(&self, span: Span) -> Span {
        let span = self.text.trim(span);
        self.text.trim(Span::new(span.start(), span.end().min(self.text.line_at(span.start()).end())))
    }

    pub(crate) fn lines(&self, span: Span) -> impl Iterator<Item = Span> {
        (self.text.line_of(span.start())..=self.text.line_of(span.end())).map(move |number| {
            let line = self.text.line(number);
            Span::new(line.start().max(span.start()), line.end().min(span.end()))
        })
    }

    pub(crate) fn code_spans(&self, span: Span) -> &[CodeSpan] {
        let all = &self.markdown.code_spans;
        let before = |offset: usize| all.partition_point(|code| code.span.start() < offset);
        &all[before(span.start())..before(span.end())]
    }

    pub(crate) fn links(&self, span: Span) -> impl Iterator<Item = &Link> {
        self.markdown.links.iter().filter(move |link| span.contains(link.span))
    }

    /// Whether a piece of a line has the start of a list item or of a table's row.
    pub(crate) fn starts_item(&self, piece: Span) -> bool {
        self.labelled.line_at(piece).is_some_and(|line| {
            piece.start() <= line.span.start()
                && (line.has_bullet || matches!(line.kind, LineKind::TableHead | LineKind::Row))
        })
    }

    /// The cells of the row that holds `offset`.
    pub(crate) fn cells_at(&self, offset: usize) -> impl Iterator<Item = &str> {
        let row = self.labelled.line_at(self.text.line_at(offset));
        row.into_iter().flat_map(|row| &row.cells).map(|&cell| &self.written[cell])
    }

    fn read_fields(&self) -> Vec<Field> {
        let all = self.labelled.lines.iter().flat_map(labelled::Line::labels);
        let mut known: Vec<(Label, &labelled::Label)> = all.filter_map(|it| Some((self.meaning_of(it)?, it))).collect();
        // A table or a bold word may be about another status or file, so it gives way to a label with a colon.
        let is_sure = |found: &labelled::Label| found.has_colon || found.form == LabelForm::Heading;
        let sure: FxHashSet<Label> = known.iter().filter(|(_, it)| is_sure(it)).map(|&(label, _)| label).collect();
        known.retain(|(label, found)| is_sure(found) || !sure.contains(label));
        known.dedup_by(|(_, later), (_, earlier)| earlier.key.end() > later.key.start());

        let field = |(index, &(label, found)): (usize, &(Label, &labelled::Label))| {
            let (key, is_row) = (found.key, found.form == LabelForm::Cell);
            let heading = self.sections.get(self.sections.partition_point(|it| it.heading.start() < key.end()));
            let ends = [known.get(index + 1).map(|(_, next)| next.key.start()), heading.map(|it| it.heading.start())];
            let end = ends.into_iter().flatten().min().unwrap_or(self.text.len());
            let body = if is_row { found.value } else { Span::new(key.end(), end) };
            Field { label, key, value: self.first_paragraph(body), body, is_row }
        };
        known.iter().enumerate().map(field).collect()
    }

    fn meaning_of(&self, found: &labelled::Label) -> Option<Label> {
        // The names are common nouns, which may be stressed in a sentence: "**File** names are kept".
        let is_stress = found.form == LabelForm::Bold
            && !found.has_colon
            && self.prose[found.value].trim_start().starts_with(char::is_lowercase);
        // Outside a heading, a name in backticks is one of the program's.
        let text = if found.form == LabelForm::Heading { &self.written } else { &self.prose };
        let name = name_of(&text[found.key]);
        LABELS.iter().find(|(_, spellings)| !is_stress && spellings.contains(&&*name)).map(|&(label, _)| label)
    }

    /// It also ends at a bold label that means nothing here.
    fn first_paragraph(&self, body: Span) -> Span {
        let filled = self.text.trim(body);
        let is_other_field = |line: Span| {
            let label = self.labelled.line_at(line).and_then(|line| line.label);
            line.start() > filled.start() && label.is_some_and(|it| it.form == LabelForm::Bold && it.has_colon)
        };
        let lines = self.lines(filled).take_while(|&line| !self.text.trim(line).is_empty() && !is_other_field(line));
        let value = self.written.trim(lines.reduce(Span::cover).unwrap_or(filled));
        Span::at(value.start(), self.written[value].trim_end_matches(['-', '*', '|', ' ', '\r', '\n']).len())
    }
}

/// Whether only bullets, numbers and the like stand before the words of a line.
pub(crate) fn is_markup(lead: &str) -> bool {
    !lead.chars().rev().any(|c| c.is_alphabetic() || c == '~')
}

fn placeholders(masked: &Text) -> Vec<Span> {
    let found = pattern!(r"(?-i)(?:\b|_)(?:TODO|TBD)(?:\b|_)[^\r\n]*").find_iter(masked);
    let starts_value =
        |lead: &str| !lead.starts_with('>') && (is_markup(lead) || lead.trim_end_matches(EMPHASIS).ends_with(':'));
    found
        .filter(|it| starts_value(masked.before_on_line(it.start())))
        .map(|it| masked.trim(it.range().into()))
        .collect()
}

fn sections(text: &Text, markdown: &markdown::Document) -> Vec<Section> {
    let section = |(found, body): (&markdown::Heading, Span)| Section {
        heading: text.trim(found.span),
        level: found.level,
        title: one_line(&found.text).to_lowercase(),
        body,
    };
    markdown.headings.iter().zip(markdown.sections(text)).map(section).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn sheet(text: &str) -> Sheet {
        Sheet::read(&Fixture::new(&format!("//- a.md\n{text}")).snapshot(), &Fixture::path("a.md")).unwrap()
    }

    fn status(text: &str) -> Option<String> {
        let sheet = sheet(text);
        sheet.value(Label::Status).map(|value| sheet.words(value))
    }

    #[test]
    fn a_field_is_read_under_every_form_of_label() {
        for text in [
            "Status:DEFINED",
            "- [x] Intent status: DEFINED",
            "**Status: DEFINED**",
            "**Status** DEFINED",
            "**Status:** DEFINED\n**Owner:** Ada",
            "## Status: DEFINED",
            "## 1. Status\n\nDEFINED",
            "Status\n---\nDEFINED",
            "| Field | Value |\n|-|-|\n| Status | DEFINED |\n| Owner | Ada |",
            "| Field | Value |\n|-|-|\n| **Status:** | DEFINED |",
        ] {
            assert_eq!(status(text).as_deref(), Some("DEFINED"), "{text}");
        }
    }

    #[test]
    fn the_same_word_about_something_else_is_no_field() {
        for text in ["**Status** codes are kept.", "- **`status`**: 404", "TODO: set it. Status: DEFINED"] {
            assert_eq!(status(text), None, "{text}");
        }
        assert_eq!(status("| Reply | Value |\n|-|-|\n| Status | 404 |\n\nStatus: DEFINED").unwrap(), "DEFINED");
    }

    #[test]
    fn items_start_at_bullets_and_rows() {
        let sheet = sheet("Exits to:\n    - a\n    b\n\n> 1. c\n\n| d |");
        let lines = sheet.lines(Span::at(0, sheet.text.len())).filter(|&line| sheet.starts_item(line));
        assert_eq!(lines.map(|line| sheet.words(line)).collect::<Vec<_>>(), ["- a", "> 1. c", "| d |"]);
    }
}
