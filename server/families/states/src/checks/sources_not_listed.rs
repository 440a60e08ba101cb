use kleene_lint::{Sink, check};
use kleene_syntax::Span;

use super::Decides;
use crate::Checked;
use crate::model::document::Status;
use crate::model::id::Id;
use crate::model::prose::english::{substance, words};
use crate::model::prose::references::{References, has_name, places, searches};
use crate::model::prose::{Verdict, quotation};
use crate::model::sheet::{Field, Label, Sheet};
use crate::report::audit::SEARCHED;

check! {
    /// A state without a defined intent that does not say where one was looked for.
    ///
    /// The next reader cannot tell "there is none" from "nobody looked".
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** UNDEFINED
    /// **Source:** none found
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** UNDEFINED
    /// **Source:** none found in docs/, AGENTS.md or the commit messages
    /// ```
    code: "states/sources_not_listed",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&SEARCHED]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for state in
        map.states.iter().filter(|it| matches!(it.document.declared, Some(Status::Undefined | Status::Predicted)))
    {
        let (id, sheet) = (state.id, &state.document.sheet);
        let span = sheet.value(Label::Source).map_or(state.document.status_span(), |value| sheet.token(value));
        let advice = "List the places after `Source:`, such as docs/, CLAUDE.md and the commit messages.";
        match listing(sheet) {
            Verdict::Met => {}
            Verdict::Unsure(words) => {
                let message =
                    format!("{id} may say where its intent was looked for in {}. {advice}", quotation(sheet, words));
                state.doubt(sink, span, &SEARCHED, message);
            }
            Verdict::Unmet => {
                let message = format!(
                    "{id} does not say where its intent was looked for, so the search may never have been made. {advice}"
                );
                state.report(sink, span, &[&SEARCHED], message);
            }
        }
    }
}

fn listing(sheet: &Sheet) -> Verdict {
    let names_place = |passage: Span| {
        let text = &sheet.written[passage];
        places().is_match(text)
            || Id::all_in(&sheet.written, passage).next().is_some()
            || !References::read(sheet, passage).files.is_empty()
    };
    let fields = sheet.fields.iter().filter(|field| matches!(field.label, Label::Source | Label::Searched));
    let objects = |within: Span| {
        let found = searches().captures_iter(&sheet.written[within]).filter_map(|it| it.get(1));
        found.map(move |it| Span::from(it.range()).shifted(within.start()))
    };
    if fields.clone().map(|field| field.value).chain(objects(Span::new(0, sheet.text.len()))).any(names_place) {
        return Verdict::Met;
    }
    // In these fields, whatever is named may be a place, even one that Kleene has never heard of.
    let verdict = |field: &Field| {
        let named = objects(field.value).next().unwrap_or(field.value);
        // The first word of a source has its capital anyway.
        let lead = if field.label == Label::Source && named == field.value { "" } else { "in " };
        match substance(&words(&sheet.written, named)).len() {
            0 => Verdict::Unmet,
            _ if has_name(&format!("{lead}{}", &sheet.written[named])) => Verdict::Met,
            1 => Verdict::Unmet,
            _ => Verdict::Unsure(named),
        }
    };
    fields.map(verdict).max().unwrap_or(Verdict::Unmet)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, check_verdicts};

    #[test]
    fn the_places_may_be_in_a_field_or_a_sentence() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
Status: UNDEFINED
Source: none found
#       ^^^^^^^^^^ warning: does not say where its intent was looked for
//- map/S-002-b.md
# State: S-002
Status: PREDICTED
Searched: docs/
//- map/S-003-c.md
# State: S-003
Status: UNDEFINED

We looked through the wiki.
",
        );
    }

    #[test]
    fn a_place_that_kleene_does_not_know_is_no_fault() {
        let files = "//- map/S-001-a.md\n# State: S-001\nStatus: UNDEFINED\nSource: none found; @@\n";
        let met = ["searched Notion", "not in Notion or Slack"];
        let unsure = ["looked through the team's handbook", "asked the practice manager"];
        let unmet = ["I checked", "searched everywhere", "checked thoroughly", "n/a", "not documented"];
        check_verdicts(&CHECK, files, [&met, &unsure, &unmet, &[]]);
        check_verdicts(&CHECK, &files.replace("none found; ", ""), [&[], &[], &["Obvious"], &[]]);
    }
}
