//! Why a branch is no user state. The reason may stand anywhere among the author's own words.

use kleene_syntax::english::Class;
use kleene_syntax::{Span, pattern};

use super::Verdict;
use super::basis::CAUSE;
use super::english::{sentences, substance, words};
use super::references::searches;
use crate::model::document::Part;
use crate::model::map::State;
use crate::model::sheet::{Label, covered};

pub(crate) struct Reason {
    pub(crate) verdict: Verdict,
    /// The sentence that is most like a reason, if there is any.
    pub(crate) sentence: Span,
    /// What it says, in a form that a copy shares.
    pub(crate) substance: Vec<String>,
}

pub(crate) fn reason_of(state: &State) -> Option<Reason> {
    let document = &state.document;
    let text = covered(&document.sheet.prose, not_the_authors(state), b' ');
    let is_in = |part: Part, sentence: Span| document.part(part).is_some_and(|it| it.body.touches(sentence.start()));
    let is_source = |sentence: Span| document.sheet.value(Label::Source).is_some_and(|it| it.touches(sentence.start()));
    // Someone wrote how users get here, so the sections were written for a user state.
    let is_reached = state.steps().any(|(_, other)| other.is_some());

    let judge = |sentence: Span| {
        let words = words(&text, sentence);
        let substance = Some(substance(&words)).filter(|substance| !substance.is_empty())?;
        let explains = words.iter().any(|word| word.is_one_of(CAUSE));
        let excludes = words.iter().any(|word| word.class == Class::Negative);
        let is_in_form = Part::REQUIRED.into_iter().any(|part| is_in(part, sentence)) || is_source(sentence);
        let is_reason = !is_in_form || explains || (!is_reached && (excludes || is_in(Part::Intent, sentence)));
        let verdict = if is_reason && substance.len() > 1 { Verdict::Met } else { Verdict::Unsure(sentence) };
        Some(Reason { verdict, sentence, substance })
    };
    let all = sentences(&text, Span::new(0, text.len())).into_iter().filter_map(judge);
    all.min_by_key(|reason| reason.verdict != Verdict::Met)
}

/// The form, what `init` filled in, and notes that put the writing off.
fn not_the_authors(state: &State) -> Vec<Span> {
    let (document, sheet) = (&state.document, &state.document.sheet);
    let mut spans: Vec<Span> = sheet.sections.iter().map(|section| section.heading).collect();
    spans.extend([Part::Leads, Part::Transitions].into_iter().filter_map(|part| Some(document.part(part)?.body)));
    spans.extend(document.citation.quote.as_ref().map(|quote| quote.span));
    for field in &sheet.fields {
        spans.push(field.key);
        spans.extend(match field.label {
            Label::File | Label::Line => Some(field.key.cover(document.citation.end_of(field))),
            Label::Searched | Label::EntersFrom | Label::ExitsTo => Some(field.value),
            Label::Source => {
                searches().find(&sheet.prose[field.value]).map(|it| Span::from(it.range()).shifted(field.value.start()))
            }
            _ => None,
        });
    }
    let status = pattern!(r"\b(no|not a)[ _-]user[ _-]state\b|\b(todo|tbd)\b[^\r\n]*|` matches `");
    let gap = pattern!(r"(?m): *[<\[][^\r\n]*[>\]]\s*$");
    spans.extend([status, gap].into_iter().flat_map(|it| it.find_iter(&sheet.prose)).map(|it| Span::from(it.range())));
    spans
}
