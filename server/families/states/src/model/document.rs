//! The document of one state.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_syntax::Span;
use kleene_syntax::words::leading_run;
use serde::Serialize;

use super::citation::Citation;
use super::id::Id;
use super::prose::english::{denies, words};
use super::sheet::{Label, Section, Sheet, covered};
use super::transitions;
use super::transitions::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Defined,
    Undefined,
    Predicted,
    /// The branch is mapped, but is no state that a user can be in.
    NoUserState,
}

impl Status {
    /// In the order of a review's sections.
    pub(crate) const OF_STATES: [Status; 3] = [Status::Defined, Status::Undefined, Status::Predicted];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Status::Defined => "DEFINED",
            Status::Undefined => "UNDEFINED",
            Status::Predicted => "PREDICTED",
            Status::NoUserState => "NO USER STATE",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Behaviour,
    Intent,
    Transitions,
    Confirmation,
    Leads,
}

impl Part {
    pub(crate) const REQUIRED: [Part; 4] = [Part::Behaviour, Part::Intent, Part::Transitions, Part::Confirmation];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Part::Behaviour => "What the code does",
            Part::Intent => "What the intent says",
            Part::Transitions => "Transitions",
            Part::Confirmation => "Confirmation needed from the person",
            Part::Leads => "Leads",
        }
    }

    fn is_titled(self, title: &str) -> bool {
        let words: &[&str] = match self {
            Part::Behaviour => &["code does", "current behavio"],
            Part::Intent => &["intent says", "predicted intent"],
            Part::Transitions => &["transitions"],
            Part::Confirmation => &["confirmation"],
            Part::Leads => &["leads"],
        };
        !is_a_title(title) && words.iter().any(|words| title.contains(words))
    }
}

/// Whether a heading in lower case is the title of a state's document.
fn is_a_title(heading: &str) -> bool {
    heading.starts_with("state:")
}

pub(crate) struct Document {
    pub(crate) sheet: Sheet,
    /// The `# State:` heading.
    pub(crate) title: Option<Span>,
    pub(crate) title_id: Option<(Id, Span)>,
    /// The rest of the title, without markup.
    pub(crate) name: String,
    /// As the status line has it.
    pub(crate) declared: Option<Status>,
    pub(crate) citation: Citation,
    pub(crate) steps: Vec<Step>,
}

struct ParsedDocument(Option<Arc<Document>>);

impl Query for ParsedDocument {
    fn compute(snapshot: &Snapshot, path: &Path) -> ParsedDocument {
        ParsedDocument(Sheet::read(snapshot, path).map(|sheet| Arc::new(Document::read(sheet))))
    }
}

impl Document {
    pub(crate) fn of(snapshot: &Snapshot, path: &Path) -> Option<Arc<Document>> {
        snapshot.get::<ParsedDocument>(path).0.clone()
    }

    fn read(sheet: Sheet) -> Document {
        let index = sheet.sections.iter().position(|section| is_a_title(&section.title));
        let title = index.map(|index| sheet.sections[index].heading);
        let words =
            index.and_then(|index| sheet.markdown.headings[index].text.split_once(':')).unwrap_or_default().1.trim();
        let name = words[Id::leading(words).map_or(0, |(_, len)| len)..].trim_start_matches([' ', '—', '–', '-', ':']);
        Document {
            title_id: title.and_then(|title| Id::all_in(&sheet.text, title).next()),
            name: name.to_owned(),
            declared: sheet.value(Label::Status).and_then(|value| status(&sheet.written[sheet.token(value)])),
            citation: Citation::read(&sheet, part_of(&sheet, Part::Behaviour).map(|section| section.body)),
            steps: transitions::read(&sheet),
            title,
            sheet,
        }
    }

    /// An undefined state with a prediction is predicted.
    pub(crate) fn status(&self) -> Status {
        match self.declared.unwrap_or(Status::Undefined) {
            Status::Undefined if self.prediction_field().is_some() => Status::Predicted,
            status => status,
        }
    }

    /// The label of a field that only a prediction has.
    pub(crate) fn prediction_field(&self) -> Option<Span> {
        // What is certain is no prediction.
        let says_nothing = |value: Span| {
            denies(&words(&self.sheet.written, value))
                || leading_run(&self.sheet.written[value], |c| c.is_ascii_digit()).parse() == Ok(100)
        };
        let fields = self.sheet.fields.iter().filter(|field| {
            matches!(field.label, Label::Prediction | Label::Confidence)
                && self.sheet.is_written(field.value)
                && !(says_nothing(field.value) && field.value.len() < 60)
        });
        fields.map(|field| field.key).next()
    }

    pub(crate) fn part(&self, part: Part) -> Option<&Section> {
        part_of(&self.sheet, part)
    }

    /// Where a finding about the whole document goes.
    pub(crate) fn anchor(&self) -> Span {
        let whole = Span::at(0, self.sheet.text.len());
        self.title_id.map(|(_, span)| span).unwrap_or_else(|| self.sheet.token(self.title.unwrap_or(whole)))
    }

    /// Where a finding about the status, or what it calls for, goes.
    pub(crate) fn status_span(&self) -> Span {
        self.sheet.value(Label::Status).map_or(self.anchor(), |value| self.sheet.token(value))
    }

    /// What a section says on one line, without its placeholders and its fields.
    pub(crate) fn told(&self, part: Part) -> String {
        let Some(Section { body, .. }) = self.part(part) else { return String::new() };
        let sheet = &self.sheet;
        let fields = sheet.fields.iter().filter(|field| body.contains(field.key));
        let hidden = fields.map(|field| match field.label {
            Label::Prediction | Label::Condition => field.key,
            Label::File | Label::Line => field.key.cover(self.citation.end_of(field)),
            _ => field.key.cover(field.value),
        });
        let blocks = sheet.markdown.code_blocks.iter().map(|block| block.span);
        let rest = covered(&sheet.written, hidden.chain(blocks), b' ');
        rest[*body].split_whitespace().filter(|word| !["-", "*"].contains(word)).collect::<Vec<_>>().join(" ")
    }

    /// Placeholders and leads were not written by the author, so they do not count.
    pub(crate) fn word_count(&self) -> usize {
        let leads = self.part(Part::Leads).map(|section| section.heading.cover(section.body));
        let own = covered(&self.sheet.written, leads, b' ');
        own.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count()
    }
}

fn part_of(sheet: &Sheet, part: Part) -> Option<&Section> {
    sheet.sections.iter().find(|section| part.is_titled(&section.title))
}

fn status(value: &str) -> Option<Status> {
    let value = value.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase().replace(['_', '-'], " ");
    let starts = |words: &[&str]| words.iter().any(|words| value.starts_with(words));
    match () {
        () if starts(&["no user state", "not a user state"]) => Some(Status::NoUserState),
        () if starts(&["defined"]) => Some(Status::Defined),
        () if starts(&["predicted"]) || (starts(&["undefined"]) && value.contains("predicted")) => {
            Some(Status::Predicted)
        }
        () => starts(&["undefined"]).then_some(Status::Undefined),
    }
}

#[cfg(test)]
mod tests {
    use crate::model::binding::Binding;
    use crate::testing::{bindings, state};

    #[test]
    fn a_heading_may_have_a_no_break_space() {
        let document = state(1, "When `x`.\nFile: `a.py:1`").replace("code does", "code\u{a0}does");
        assert_eq!(bindings(&format!("//- a.py\nif x: a\n{document}")), [Binding::At(0)]);
    }
}
