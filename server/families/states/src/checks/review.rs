use kleene_lint::fix::Fix;
use kleene_lint::{Finding, Sink, check};
use kleene_syntax::{Span, TextEdit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Checked;
use crate::model::document::Status;
use crate::model::id::Id;
use crate::model::map::{Map, State};
use crate::report::audit::{ASSUMPTION, CONSEQUENCE, Item, ONCE, TOTALS};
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
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    match (&map.review, map.user_states().next()) {
        (Some(review), _) => {
            summary(map, review, sink);
            entries(map, review, sink);
        }
        (None, Some(first)) if map.unread.is_empty() => {
            let message = "This map has no REVIEW.md, so nobody is asked about its open states. Run `kleene states review` on its folder.";
            sink.report_in(&first.path, first.document.anchor(), message).data("audit", vec![TOTALS.id]);
        }
        _ => {}
    }
}

fn report<'s>(sink: &'s mut Sink<'_>, review: &Review, span: Span, item: &Item, message: String) -> &'s mut Finding {
    sink.report_in(&review.path, span, message).data("audit", vec![item.id])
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
                _ = report(
                    sink,
                    review,
                    top(review),
                    &TOTALS,
                    format!("The summary has no line \"{label}: {right}\". {REFRESH}"),
                )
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
        report(sink, review, entry.id_span, item, message).data("state", id.to_string());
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
        report(sink, review, span, &TOTALS, message).data("state", state.id.to_string());
    }
}
