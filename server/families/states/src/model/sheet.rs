//! A Markdown file of a map as a form: sections, labelled fields, and placeholders still to be filled in.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_syntax::markdown::{CodeSpan, Link};
use kleene_syntax::wording::one_line;
use kleene_syntax::{Span, Text, markdown, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
const EMPHASIS: [char; 4] = ['*', '_', ' ', '\t'];

pub(crate) struct Field {
    pub(crate) label: Label,
    /// The label, with its markup and colon.
    pub(crate) key: Span,
    /// The rest of its paragraph, or the next paragraph if there is none.
    pub(crate) value: Span,
    /// Everything up to the next field or heading.
    pub(crate) body: Span,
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
}

impl Sheet {
    pub(crate) fn read(snapshot: &Snapshot, path: &Path) -> Option<Sheet> {
        let (text, markdown) = (snapshot.text(path)?, snapshot.markdown(path)?);
        let code = markdown.code_blocks.iter().map(|block| block.span);
        let masked = covered(&text, code.chain(markdown.code_spans.iter().map(|code| code.span)), b'~');
        let front_matter = snapshot.front_matter(path).map(|found| Span::new(0, found.body_start));
        let masked = covered(&masked, markdown.comments.iter().copied().chain(front_matter), b' ');
        let placeholders = placeholders(&masked);
        let mut sheet = Sheet {
            written: covered(&text, markdown.comments.iter().chain(&placeholders).copied(), b' '),
            prose: covered(&masked, placeholders.iter().copied(), b' '),
            sections: sections(&text, &markdown),
            fields: Vec::new(),
            text,
            markdown,
            placeholders,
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

    fn read_fields(&self) -> Vec<Field> {
        let headings = self.sections.iter().filter_map(|section| {
            let title = section.title.trim_end_matches(':');
            Some((LABELS.iter().find(|(_, spellings)| spellings.contains(&title))?.0, section.heading))
        });
        let inline = self.prose.match_indices(':').filter_map(|(colon, _)| label_before(&self.prose, colon));
        let mut keys: Vec<(Label, Span)> = headings.chain(inline).collect();
        keys.sort_by_key(|(_, key)| key.start());
        keys.dedup_by(|(_, later), (_, earlier)| earlier.end() > later.start());

        let field = |(index, &(label, key)): (usize, &(Label, Span))| {
            let heading = self.sections.get(self.sections.partition_point(|it| it.heading.start() < key.end()));
            let ends = [keys.get(index + 1).map(|(_, next)| next.start()), heading.map(|it| it.heading.start())];
            let body = Span::new(key.end(), ends.into_iter().flatten().min().unwrap_or(self.text.len()));
            let filled = self.text.trim(body);
            let is_other_field = |line: Span| {
                line.start() > filled.start() && pattern!(r"^\W*\*\*[^*]+(:\*\*|\*\*:)").is_match(&self.text[line])
            };
            let paragraph = self
                .lines(filled)
                .take_while(|&line| !self.text.trim(line).is_empty() && !is_other_field(line))
                .reduce(Span::cover);
            let value = self.written.trim(paragraph.unwrap_or(filled));
            let len = self.written[value].trim_end_matches(['-', '*', '|', ' ', '\r', '\n']).len();
            Field { label, key, value: Span::at(value.start(), len), body }
        };
        keys.iter().enumerate().map(field).collect()
    }
}

/// A label counts at the start of a line or a sentence, or in bold.
fn label_before(prose: &Text, colon: usize) -> Option<(Label, Span)> {
    let before = prose.before_on_line(colon).trim_end_matches(EMPHASIS);
    LABELS.iter().flat_map(|(label, spellings)| spellings.iter().map(move |it| (*label, *it))).find_map(
        |(label, spelling)| {
            let (lead, name) = before.split_at_checked(before.len().checked_sub(spelling.len())?)?;
            if !name.eq_ignore_ascii_case(spelling) {
                return None;
            }
            let ends_sentence = lead.trim_end().ends_with(['.', '|', ';', '%', ')', '—', '·']) && lead.ends_with(' ');
            let counts =
                is_markup(lead) || lead.ends_with("**") || (ends_sentence && name.starts_with(char::is_uppercase));
            let start = prose.line_at(colon).start() + lead.trim_end_matches(['*', '_']).len();
            let after = &prose.as_str()[colon + 1..];
            counts.then(|| (label, Span::new(start, prose.len() - after.trim_start_matches(['*', '_']).len())))
        },
    )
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

/// A text of the same length and lines, with some spans overwritten.
pub(crate) fn covered(text: &str, spans: impl IntoIterator<Item = Span>, filler: u8) -> Text {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        bytes[span.range()].iter_mut().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = filler);
    }
    Text::new(String::from_utf8_lossy(&bytes))
}
