use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::english::{Class, closed_class};
use kleene_syntax::{Span, TextEdit, pattern};

use super::Decides;
use crate::Checked;
use crate::authoring::evidence;
use crate::authoring::evidence::Neighbourhood;
use crate::model::document::{Document, Part, Status};
use crate::model::map::State;
use crate::model::prose::basis::{BasisReader, is_bare};
use crate::model::prose::hedge::hedge_in;
use crate::model::prose::references::References;
use crate::model::prose::{Verdict, quotation};
use crate::model::sheet::Label;
use crate::report::audit::{BASIS, CONFIDENCE, CONFIRMATION, NOT_DEFINED};

const LINE: &str = "Needs confirmation from the person: YES";

check! {
    /// A prediction without a basis, a confidence from 0 to 100 or the confirmation line, or a guess marked DEFINED.
    ///
    /// A guess that passes for a decision is built upon, and nobody is ever asked.
    ///
    /// A basis is a state, a file, a commit or a comment, cited or named in words, or grounds that the prediction
    /// gives, as after "because". A DEFINED intent is a guess if it is hedged, as in "probably intended" or "this
    /// is probably deliberate". Words that only may be a basis or a guess are quoted in an info. A
    /// prediction that goes on for several sentences, none of them like a basis, gets a warning.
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
    map.with_status(Status::Defined).for_each(|state| guess(state, sink));
    let (neighbourhood, reader) = (Neighbourhood::of(map), BasisReader::new(map));
    for state in map.with_status(Status::Predicted) {
        let document = &state.document;
        basis(state, reader.basis_of(state), &neighbourhood, sink);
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

fn guess(state: &State, sink: &mut Sink<'_>) {
    let (document, sheet, status) = (&state.document, &state.document.sheet, state.document.status_span());
    let word = sheet.text[status]
        .to_ascii_uppercase()
        .find("DEFINED")
        .map(|at| Span::at(status.start() + at, "DEFINED".len()));
    let fix = word.map(|word| Fix::new("Mark it PREDICTED").edit(&state.path, [TextEdit::replace(word, "PREDICTED")]));
    if document.prediction_field().is_some() {
        let message = format!(
            "{} holds a prediction but is marked DEFINED, so nobody will be asked. Make it PREDICTED, or if it has been confirmed, remove the prediction and its confidence.",
            state.id
        );
        state.report(sink, status, &[&NOT_DEFINED], message).offer(fix);
        return;
    }
    // A source that is nothing but a guess is for `missing_source`.
    let source = sheet.value(Label::Source).filter(|&it| References::read(sheet, it).cites_anything());
    let passages = [document.part(Part::Intent).map(|it| it.body), sheet.value(Label::Status).map(|_| status), source];
    let hedges = passages.into_iter().flatten().filter_map(|passage| hedge_in(&sheet.prose, passage));
    let Some(hedge) = hedges.min_by_key(|hedge| !hedge.is_certain) else { return };
    let (id, said) = (state.id, quotation(sheet, hedge.sentence));
    let advice = "Write what the source says, or make it PREDICTED.";
    if hedge.is_certain {
        let message =
            format!("{id} is marked DEFINED but guesses at its intent, so nobody will be asked: {said} {advice}");
        state.report(sink, hedge.word, &[&NOT_DEFINED], message).offer(fix);
    } else {
        state.doubt(
            sink,
            hedge.word,
            &NOT_DEFINED,
            format!("{id} is marked DEFINED, but this may be a guess: {said} {advice}"),
        );
    }
}

fn basis(state: &State, verdict: Verdict, neighbourhood: &Neighbourhood<'_>, sink: &mut Sink<'_>) {
    let (id, span) = (state.id, state.document.status_span());
    let advice = || {
        let near = neighbourhood.defined_near(state);
        let hint =
            if near.is_empty() { String::new() } else { format!(" Defined nearby: {}.", evidence::summary(&near)) };
        format!("Name the states, commits or files behind it after `Basis:`.{hint}")
    };
    match verdict {
        Verdict::Met => {}
        Verdict::Unsure(words) => {
            let said = quotation(&state.document.sheet, words);
            let message = format!(
                "The prediction for {id} may have its basis in {said}, but names nothing to look at. {}",
                advice()
            );
            state.doubt(sink, span, &BASIS, message);
        }
        Verdict::Unmet => {
            let message = format!("The prediction for {id} has no basis, so nobody can weigh it. {}", advice());
            let severity = if is_bare(state) { Severity::Error } else { Severity::Warning };
            state.report(sink, span, &[&BASIS], message).severity(severity);
        }
    }
}

fn unsound_confidence(document: &Document) -> Option<Span> {
    let sheet = &document.sheet;
    let is_sound = |stated: &str| {
        let number = pattern!(r"[-−]?\d+(\.\d+)?").find(stated).and_then(|it| it.as_str().parse::<f64>().ok());
        number.is_some_and(|number| (0.0..=100.0).contains(&number))
    };
    let Some(value) = sheet.value(Label::Confidence).map(|value| sheet.token(value)) else {
        let mut in_prose = pattern!(r"\d+ ?% confiden|\bconfidence\W+(of |is )?\d+ ?%").find_iter(&sheet.prose);
        return (!in_prose.any(|it| is_sound(it.as_str()))).then(|| document.status_span());
    };
    (!is_sound(&sheet.written[value])).then_some(value)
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
        Some(answer) => (closed_class(&text[answer].to_lowercase()) == Some(Class::Negative))
            .then(|| TextEdit::replace(answer, "YES")),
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
    use crate::testing::{check, check_fix, check_verdicts};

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

    #[test]
    fn a_basis_in_words_counts() {
        let files = "//- map/S-001-a.md\n# State: S-001 — Guest\n//- map/S-002-b.md\n# State: S-002 — Lapsed\nStatus: PREDICTED\n\
            Source: none found in docs/a.md or the commits\n## What the intent says\nPrediction: A gentle nudge was meant@@\n\n\
            Confidence: 70%\nNeeds confirmation: YES\n";
        let met = [
            ", judging by how the neighbouring guest and fines states treat readers.",
            ", as with guests.",
            ", in line with the way guests are met.",
            ". No oracle was available; S-001 is as kind.",
            ". The failed login state is as kind.",
            ". Guests are treated kindly.",
            ". The adjacent states never lock a reader out.",
            ". The comment above the branch speaks of a reminder.",
            ", because the library never locks out a paying reader.",
            ", going by the wording of the renewal banner.",
            " (see docs/renewals.md).",
            ". No oracle was available, so this is drawn from the guest state.",
            ".\nBasis: the wording of the renewal banner",
            ".\nEvidence: git history",
        ];
        let unsure = [
            ", based on intuition.",
            ", because it is kind.",
            ", because that is probably the right thing.",
            ". Other limits are gentle.",
            ".\nBasis: gut feeling",
            ".\nBasis: it just seems like the right thing",
        ];
        let unmet = [
            ".",
            ", so that readers are kept from leaving the library.",
            ". Nothing in docs/a.md or the commit messages says so.",
            ".\nBasis: n/a",
            ".\nSource: checked docs/a.md in vain",
            ".\nBasis: the code",
            ".\nBasis: S-940",
        ];
        check_verdicts(&CHECK, files, [&met, &unsure, &[". Readers in this state are given a week."], &unmet]);
    }

    #[test]
    fn a_defined_intent_does_not_guess() {
        check(
            &CHECK,
            r#"
//- map/S-001-a.md
# State: S-001
Status: DEFINED
## What the intent says
It was probably intended as a taster.
#      ^^^^^^^^ error: guesses at its intent
//- map/S-002-b.md
# State: S-002
Status: DEFINED (I think)
#                ^ info: this may be a guess: "DEFINED (I think)"
//- map/S-003-c.md
# State: S-003
Status: DEFINED
Source: perhaps docs/a.md
#       ^^^^^^^ info: this may be a guess
//- map/S-004-d.md
# State: S-004
Status: DEFINED
## What the intent says
A card that is probably stolen gets `maybe`.
"#,
        );
    }
}
