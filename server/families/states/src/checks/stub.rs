use kleene_lint::{Sink, check};
use kleene_syntax::wording::{count, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Decides;
use crate::Checked;
use crate::model::document::{Part, Status};
use crate::model::map::Map;
use crate::model::prose::reason::reason_of;
use crate::model::prose::{Verdict, quotation};
use crate::report::audit::NO_STUBS;

const TOO_FEW_WORDS: usize = 50;
/// So many different conditions with one reason may have had it pasted.
const FEWEST_COPIES: usize = 3;

check! {
    /// A state's document with 50 words or fewer, an empty section or a `TODO`, or NO USER STATE without a reason.
    ///
    /// It makes the map look complete and tells nobody anything. Placeholders, comments and the
    /// `Leads` section do not count as words.
    ///
    /// A branch that is NO USER STATE needs only a few words on why no user meets it, best after the status:
    /// `NO USER STATE — only the nightly import gets here`. One reason that is given for most of a map is in doubt.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the intent says
    /// TODO
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the intent says
    /// A rider who brings a bike back late pays one euro, however late it is. The fee is meant as a reminder
    /// and not as a penalty, so it does not grow. The rider sees it on the receipt, with the time at which the
    /// bike was due, and can still hire another bike before paying it.
    /// ```
    code: "states/stub",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&NO_STUBS]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    reasons(map, sink);
    for state in map.user_states() {
        let (document, sheet) = (&state.document, &state.document.sheet);
        let words = document.word_count();
        if words <= TOO_FEW_WORDS {
            let message = format!(
                "{} is a stub of {}; a state needs more than {TOO_FEW_WORDS}. Write it out, or set its status to NO USER STATE.",
                state.id,
                count(words, "word")
            );
            state.report(sink, document.anchor(), &[&NO_STUBS], message).data("words", words);
        }
        for part in Part::REQUIRED {
            let Some(section) = document.part(part) else { continue };
            let placeholder =
                sheet.placeholders.iter().copied().find(|&placeholder| section.body.contains(placeholder));
            if let Some(span) = placeholder.or((!sheet.is_written(section.body)).then_some(section.heading)) {
                let message = format!("{} of {} is still to be written.", quoted(part.title()), state.id);
                state.report(sink, span, &[&NO_STUBS], message).data("section", part.title());
            }
        }
    }
}

fn reasons(map: &Map, sink: &mut Sink<'_>) {
    let dismissed: Vec<_> = map.with_status(Status::NoUserState).map(|state| (state, reason_of(state))).collect();
    let mut conditions: FxHashMap<&[String], FxHashSet<&str>> = FxHashMap::default();
    for (state, reason) in &dismissed {
        if let Some((reason, quote)) = reason.as_ref().zip(state.document.citation.quote.as_ref()) {
            conditions.entry(&reason.substance).or_default().insert(&quote.text);
        }
    }
    let has_user_states = map.user_states().next().is_some();
    for (state, reason) in &dismissed {
        let (id, span) = (state.id, state.document.status_span());
        let advice = "Say after the status why no user meets this branch, or write the state out.";
        let Some(reason) = reason else {
            let message = format!("{id} is NO USER STATE without a reason, so a state may be lost unseen. {advice}");
            state.report(sink, span, &[&NO_STUBS], message);
            continue;
        };
        let said = quotation(&state.document.sheet, reason.sentence);
        let copies = conditions.get(&*reason.substance).map_or(0, FxHashSet::len);
        if copies >= FEWEST_COPIES && 2 * copies > map.states.len() {
            let message = format!("{id} is NO USER STATE for the same reason as most of the map: {said}. {advice}");
            if has_user_states {
                state.doubt(sink, span, &NO_STUBS, message);
            } else {
                state.report(sink, span, &[&NO_STUBS], message);
            }
        } else if reason.verdict != Verdict::Met {
            state.doubt(sink, span, &NO_STUBS, format!("{id} is NO USER STATE, and {said} may not say why. {advice}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Fixture, check, check_verdicts, initial_map};

    #[test]
    fn placeholders_and_empty_sections_are_still_to_be_written() {
        check(
            &CHECK,
            r#"
//- map/S-001-a.md
# State: S-001
#        ^^^^^ warning: is a stub of 7 words
## What the code does
TODO: say it.
#<^^^^^^^^^^^ warning: "What the code does" of S-001 is still to be written
## Transitions
#<^^^^^^^^^^^^ warning: "Transitions" of S-001 is still to be written
"#,
        );
    }

    #[test]
    fn the_title_and_49_words_are_enough() {
        let document =
            |mark: &str, words: usize| format!("//- map/S-001-a.md\n# State: S-001\n{mark}{}\n", "word ".repeat(words));
        check(&CHECK, &document("#        ^^^^^ warning: a stub of 50 words\n", 48));
        check(&CHECK, &document("", 49));
    }

    #[test]
    fn no_user_state_needs_a_reason() {
        let code = "switch (a) { case 1: b(); } // For the audit log.\n";
        let stub = format!("//- a.js\n{code}{}", initial_map("a.js", code));
        let met =
            [" — only the nightly import gets here", " (debug logging)", "\n**Reason:** a guard against bad settings"];
        let unsure = [" — internal", " (not applicable)"];
        let unmet = [
            "",
            " — n/a",
            " because it is not a user state",
            " — TODO: explain the guard",
            "\nReason: none",
            " (same as above)",
            "\nReason: [explain why nobody meets this branch]",
        ];
        check_verdicts(&CHECK, &stub.replace("UNDEFINED", "NO USER STATE@@"), [&met, &unsure, &unmet, &[]]);

        let in_behaviour = stub.replace("UNDEFINED", "NO USER STATE").replace("TODO: say what the user meets.", "@@");
        let met = ["a line goes to the log, which nobody outside sees."];
        check_verdicts(&CHECK, &in_behaviour, [&met, &["the reader is asked to pay."], &[], &[]]);
    }

    #[test]
    fn one_reason_for_a_whole_map_is_none_unless_the_conditions_are_alike() {
        let findings = |code: &str| {
            let map = initial_map("a.py", code).replace("UNDEFINED", "NO USER STATE — handled by internal logic");
            let found = Fixture::new(&format!("//- a.py\n{code}{map}")).all_diagnostics();
            found.iter().filter(|it| it.code() == CHECK.code).map(|it| it.severity().name()).collect::<Vec<_>>()
        };
        assert_eq!(findings("if a: x\nif b: x\nif c: x\n"), ["warning"; 3]);
        assert_eq!(findings("if a: x\nif a: y\nif a: z\n"), [""; 0]);
    }
}
