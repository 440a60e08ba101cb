use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::{Span, TextEdit, pattern};

use super::Decides;
use crate::Checked;
use crate::authoring::evidence;
use crate::authoring::evidence::Neighbourhood;
use crate::model::document::{Document, Part, Status};
use crate::model::id::Id;
use crate::model::map::State;
use crate::model::sheet::Label;
use crate::report::audit::{BASIS, CONFIDENCE, CONFIRMATION, NOT_DEFINED};

const LINE: &str = "Needs confirmation from the person: YES";

check! {
    /// A prediction without a basis, a confidence from 0 to 100 or the confirmation line, or one marked DEFINED.
    ///
    /// A guess that passes for a decision is built upon, and nobody is ever asked.
    ///
    /// ```markdown bad
    /// //- map/S-002-late.md
    /// # State: S-002 — Late
    /// **Intent status:** DEFINED
    /// **Prediction:** A late rider may not rent again.
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-002-late.md
    /// # State: S-002 — Late
    /// **Intent status:** PREDICTED
    /// **Prediction:** A late rider may not rent again.
    /// **Basis:** S-001 treats debts in the same way.
    /// **Confidence:** 70%
    /// **Needs confirmation from the person:** YES
    /// ```
    code: "states/prediction",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&BASIS, &CONFIDENCE, &NOT_DEFINED, &CONFIRMATION]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for state in map.with_status(Status::Defined).filter(|state| state.document.prediction_field().is_some()) {
        let message = format!(
            "{} holds a prediction but is marked DEFINED, so nobody will be asked. Make it PREDICTED, or if it has been confirmed, remove the prediction and its confidence.",
            state.id
        );
        let (document, span) = (&state.document, state.document.status_span());
        let word = document.sheet.text[span]
            .to_ascii_uppercase()
            .find("DEFINED")
            .map(|at| Span::at(span.start() + at, "DEFINED".len()));
        let fix =
            word.map(|word| Fix::new("Mark it PREDICTED").edit(&state.path, [TextEdit::replace(word, "PREDICTED")]));
        state.report(sink, span, &[&NOT_DEFINED], message).offer(fix);
    }
    let neighbourhood = Neighbourhood::of(map);
    for state in map.with_status(Status::Predicted) {
        let document = &state.document;
        if !has_basis(state) {
            let near = neighbourhood.defined_near(state);
            let hint =
                if near.is_empty() { String::new() } else { format!(" Defined nearby: {}.", evidence::summary(&near)) };
            let message = format!(
                "The prediction for {} has no basis, so nobody can weigh it. Name the states, commits or files behind it after `Basis:`.{hint}",
                state.id
            );
            state.report(sink, document.status_span(), &[&BASIS], message);
        }
        if let Some(span) = unsound_confidence(document) {
            let message = format!(
                "The prediction for {} has no confidence from 0 to 100. Write one as `Confidence: 70%`.",
                state.id
            );
            state.report(sink, span, &[&CONFIDENCE], message);
        }
        confirmation(state, sink);
    }
}

fn has_basis(state: &State) -> bool {
    let (document, sheet) = (&state.document, &state.document.sheet);
    let is_something = |value: &Span| !pattern!(r"^\W*(none|n/a|unknown)\b").is_match(&sheet.written[*value]);
    let cites = |span: Span| {
        Id::all_in(&sheet.written, span).any(|(id, _)| id != state.id)
            || pattern!(r"\b(based on|(inferred|drawn) from|commit \W?[0-9a-f]{7,40})\b").is_match(&sheet.written[span])
    };
    let prose =
        [sheet.value(Label::Prediction), sheet.value(Label::Confidence), document.part(Part::Intent).map(|it| it.body)];
    let sources = sheet
        .fields
        .iter()
        .filter(|field| matches!(field.label, Label::Basis | Label::Source) && sheet.is_written(field.value));
    sources.map(|field| field.value).any(|value| is_something(&value) || cites(value))
        || prose.into_iter().flatten().any(cites)
}

fn unsound_confidence(document: &Document) -> Option<Span> {
    let sheet = &document.sheet;
    let Some(value) = sheet.value(Label::Confidence).map(|value| sheet.token(value)) else {
        let in_prose =
            pattern!(r"\b(100|\d?\d) ?% confiden|\bconfidence\W+(of |is )?(100|\d?\d) ?%").is_match(&sheet.prose);
        return (!in_prose).then(|| document.status_span());
    };
    let number =
        pattern!(r"[-−]?\d+(\.\d+)?").find(&sheet.written[value]).and_then(|it| it.as_str().parse::<f64>().ok());
    number.is_none_or(|number| !(0.0..=100.0).contains(&number)).then_some(value)
}

fn confirmation(state: &State, sink: &mut Sink<'_>) {
    let (document, sheet, text) = (&state.document, &state.document.sheet, &state.document.sheet.text);
    let mut answers =
        sheet.fields.iter().filter(|field| field.label == Label::Confirmation).map(|it| sheet.token(it.value));
    if answers.clone().any(|answer| pattern!(r"^\W*yes\b").is_match(&sheet.written[answer])) {
        return;
    }
    let answer = answers.find(|answer| !answer.is_empty());
    let edit = match answer {
        Some(answer) => text[answer].eq_ignore_ascii_case("no").then(|| TextEdit::replace(answer, "YES")),
        None => document
            .part(Part::Confirmation)
            .map(|it| TextEdit::insert(it.heading.end(), format!("{0}{LINE}{0}", text.newline()))),
    };
    let message = format!(
        "The prediction for {} does not ask to be confirmed, so it may pass for a decision. It needs the line `{LINE}`.",
        state.id
    );
    let fix = edit.map(|edit| Fix::new("Ask for confirmation").preferred().edit(&state.path, [edit]));
    state.report(sink, answer.unwrap_or(document.status_span()), &[&CONFIRMATION], message).offer(fix);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, check_fix};

    #[test]
    fn a_prediction_needs_a_basis_a_confidence_and_a_request() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
Status: PREDICTED
#       ^^^^^^^^^ error: has no basis
Basis: none
Confidence: 140%
#           ^^^^ error: has no confidence from 0 to 100
Needs confirmation: NO
#                   ^^ error: does not ask to be confirmed
",
        );
    }

    #[test]
    fn a_prediction_that_is_marked_defined_becomes_predicted() {
        let [before, after] = ["DEFINED", "PREDICTED"]
            .map(|status| format!("//- map/S-001-a.md\n# State: S-001\nStatus: {status}\nPrediction: It is free.\n"));
        check_fix(&CHECK, "Mark it PREDICTED", &before, &after);
    }
}
