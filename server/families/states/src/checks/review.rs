use kleene_lint::fix::Fix;
use kleene_lint::{Finding, Sink, check};
use kleene_syntax::{Span, TextEdit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Decides;
use crate::Checked;
use crate::model::document::Status;
use crate::model::id::Id;
use crate::model::map::{Map, State};
use crate::report::audit::{ASSUMPTION, AboutState, AuditItem, CONSEQUENCE, ONCE, TOTALS, fails};
use crate::review::refresh::counted;
use crate::review::{COUNTS, Entry, Review, owed};

const REFRESH: &str = "Run `kleene states review`, which keeps what you wrote.";

check! {
    /// A review that is missing, miscounts, or does not hold each state exactly once in its right section.
    ///
    /// It is all that the person who decides will read. An undefined state also needs a default assumption
    /// there, and a predicted one the consequence of being wrong.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// //- map/REVIEW.md
    /// ## 2. Undefined Intents
    /// - S-001: nothing says how long a rider may be late.
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// //- map/REVIEW.md
    /// ## Summary
    /// - Total states mapped: 1
    /// - Defined intents: 0
    /// - Undefined intents: 1
    /// - Predicted intents: 0
    /// ## 2. Undefined Intents
    /// - S-001: nothing says how long a rider may be late. Default assumption: one day.
    /// ```
    code: "states/review",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&TOTALS, &ASSUMPTION, &CONSEQUENCE, &ONCE]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    match (&map.review, map.user_states().next()) {
        (Some(review), _) => {
            summary(map, review, sink);
            entries(map, review, sink);
        }
        (None, Some(first)) if map.unread.is_empty() => {
            let message = "This map has no REVIEW.md, so nobody is asked about its open states. Run `kleene states review` on its folder.";
            sink.report_in(&first.path, first.document.anchor(), message).detail(fails(&[&TOTALS]));
        }
        _ => {}
    }
}

fn report<'s>(
    sink: &'s mut Sink<'_>,
    review: &Review,
    span: Span,
    item: &'static AuditItem,
    message: String,
) -> &'s mut Finding {
    sink.report_in(&review.path, span, message).detail(fails(&[item]))
}

fn top(review: &Review) -> Span {
    review.sheet.token(Span::at(0, review.sheet.text.len()))
}

fn summary(map: &Map, review: &Review, sink: &mut Sink<'_>) {
    for (status, label) in COUNTS.into_iter().filter(|_| map.unread.is_empty()) {
        let right = counted(map, status);
        let kind = status.map(|status| status.name().to_lowercase() + " ").unwrap_or_default();
        match review.counts.iter().find(|(own, _)| *own == status) {
            Some(&(_, span)) if review.sheet.text[span].parse() != Ok(right) => {
                let message =
                    format!("The summary counts {} {kind}states, but the map has {right}.", &review.sheet.text[span]);
                let fix = Fix::new(format!("Change it to {right}"))
                    .preferred()
                    .edit(&review.path, [TextEdit::replace(span, right.to_string())]);
                report(sink, review, span, &TOTALS, message).offer([fix]);
            }
            Some(_) => {}
            None => {
                let message = format!("The summary has no line \"{label}: {right}\". {REFRESH}");
                report(sink, review, top(review), &TOTALS, message);
            }
        }
    }
}

fn entries(map: &Map, review: &Review, sink: &mut Sink<'_>) {
    let mut firsts: FxHashMap<Id, &Entry> = FxHashMap::default();
    for entry in &review.entries {
        let (id, first) = (entry.id, *firsts.entry(entry.id).or_insert(entry));
        let status = map.find(id).map(|index| map.states[index].status());
        let is_ambiguous = map.find(id).and_then(|index| map.states.get(index + 1)).is_some_and(|next| next.id == id);
        let (item, message) = match status {
            _ if is_ambiguous || map.is_unread(id) => continue,
            _ if first.id_span != entry.id_span => {
                let line = review.sheet.text.line_of(first.id_span.start()) + 1;
                (&ONCE, format!("{id} already has an entry, at line {line}. {REFRESH}"))
            }
            None | Some(Status::NoUserState) => (&TOTALS, format!("{id} is no state of this map. {REFRESH}")),
            Some(status) if status != entry.status => (
                &TOTALS,
                format!(
                    "{id} is {}, but is listed among the {} intents. {REFRESH}",
                    status.name(),
                    entry.status.name().to_lowercase()
                ),
            ),
            Some(status) => match owed(status).filter(|_| !review.has_owed(entry.span, status)) {
                Some((label, _)) if status == Status::Undefined => (
                    &ASSUMPTION,
                    format!(
                        "{id} has no default assumption, so the reader has nothing to start from. Propose one after \"{label}:\"."
                    ),
                ),
                Some((label, _)) => (
                    &CONSEQUENCE,
                    format!("{id} does not say what happens if its prediction is wrong. Say it after \"{label}:\"."),
                ),
                None => continue,
            },
        };
        report(sink, review, entry.id_span, item, message).detail(AboutState { state: id });
    }
    // Defined states need no words of their own, so several may share a line.
    let defined =
        review.list(Status::Defined).into_iter().flat_map(|section| Id::all_in(&review.sheet.written, section.body));
    let named: FxHashSet<Id> = defined.map(|(id, _)| id).collect();
    let is_listed = |state: &State| {
        firsts.contains_key(&state.id) || (state.status() == Status::Defined && named.contains(&state.id))
    };
    for state in map.user_states().filter(|state| !is_listed(state)) {
        let span = review.list(state.status()).map_or(top(review), |section| section.heading);
        let message =
            format!("{} ({}) has no entry, so nobody will look at it. {REFRESH}", state.id, state.status().name());
        report(sink, review, span, &TOTALS, message).detail(AboutState { state: state.id });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Fixture, check};

    #[test]
    fn a_missing_review_is_reported_once() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
#        ^^^^^ warning: This map has no REVIEW.md
//- map/S-002-b.md
# State: S-002
",
        );
    }

    #[test]
    fn each_state_is_counted_and_listed_once_in_its_section() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
//- map/S-002-b.md
# State: S-002
Status: PREDICTED
//- map/REVIEW.md
## Summary
- Total: 3
#        ^ warning: counts 3 states, but the map has 2
- Defined: 0
- Undefined: 1
- Predicted: 1
## Undefined
#<^^^^^^^^^^ warning: S-001 (UNDEFINED) has no entry
- S-002
# ^^^^^ warning: is PREDICTED, but is listed among the undefined
- S-009
# ^^^^^ warning: is no state of this map
## Predicted
- S-002
# ^^^^^ warning: already has an entry, at line 7
",
        );
    }

    #[test]
    fn an_open_state_owes_its_reader_a_starting_point() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
//- map/S-002-b.md
# State: S-002
Status: PREDICTED
//- map/REVIEW.md
## Summary
- Total: 2
- Defined: 0
- Undefined: 1
- Predicted: 1
## Undefined
- S-001. Default assumption: TODO
# ^^^^^ warning: has no default assumption
## Predicted
- S-002
# ^^^^^ warning: what happens if its prediction is wrong
",
        );
    }

    #[test]
    fn reviews_in_many_styles_are_silent_and_stay_as_they_are() {
        let map = "//- map/S-001-a.md\n# State: S-001\nStatus: DEFINED\n//- map/S-002-b.md\n# State: S-002\nStatus: PREDICTED\n//- map/REVIEW.md\n\
        ## Summary\n- Total: 2\n- Defined: 1\n- Undefined: 0\n- Predicted: 1\n## 1. Defined\n- S-001\n## 2. Undefined\n## 3. Predicted\n";
        for entry in [
            "**[S-002 — B](./S-002-b.md)**\n\nThey see a prompt.\n\nS-001 is the evidence. If wrong, they are nagged.\n",
            "| State | Consequence if wrong |\n|---|---|\n| S-002 | They are nagged |\n",
            "**B** ([S-002](./S-002-b.md)): Should this prediction be wrong, they are nagged.\n",
            "- [B (S-002)](./S-002-b.md)\n  - Ask Dana: TODO\n  - Risk: they are nagged.\n",
        ] {
            let files = [map, entry].concat();
            check(&CHECK, &files);
            assert!(
                crate::review(&Fixture::new(&files).snapshot(), &Fixture::path("map")).unwrap().writes.is_empty(),
                "{entry}"
            );
        }
    }
}
