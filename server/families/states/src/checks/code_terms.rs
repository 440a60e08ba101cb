use kleene_lint::{Sink, check};
use kleene_syntax::wording::quoted;

use super::Decides;
use crate::Checked;
use crate::model::document::{Part, Status};
use crate::model::prose::behaviour::{BehaviourReader, Terms};
use crate::report::audit::USER_TERMS;

check! {
    /// Behaviour that is told only in code, or in the words of programming.
    ///
    /// The map is for people who decide what users should meet, and `throws AuthError` does not tell them.
    /// One clause about a person, or about a thing that the map's intents and transitions name, is enough. Without
    /// one, a behaviour whose words are mostly those of programming, or whose verb is, is in doubt. It fails the
    /// audit only if it has no other words, or if its subject is the code itself.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `isLate`, calls `addFee()` and returns false.
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `isLate`, the rider pays one euro more.
    /// ```
    code: "states/code_terms",
    severity: Info,
    reads: Checked,
    traits: Decides(&[&USER_TERMS]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    let reader = BehaviourReader::new(map);
    for (index, state) in map.states.iter().enumerate().filter(|(_, state)| state.status() != Status::NoUserState) {
        let (document, sheet) = (&state.document, &state.document.sheet);
        let Some(section) = document.part(Part::Behaviour) else { continue };
        if !sheet.is_written(section.body) || sheet.placeholders.iter().any(|&it| section.body.contains(it)) {
            continue;
        }
        let (id, advice) = (state.id, "Add what the user sees, gets or cannot do.");
        match reader.terms(index) {
            Terms::User => {}
            Terms::Doubtful => {
                let said = quoted(document.told(Part::Behaviour).replace('`', ""));
                let message = format!("{id} may tell its behaviour only in terms of code: {said} {advice}");
                state.doubt(sink, section.heading, &USER_TERMS, message);
            }
            Terms::Code => {
                let message = format!("{id} tells its behaviour only in terms of code. {advice}");
                state.report(sink, section.heading, &[&USER_TERMS], message);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Fixture, check, check_verdicts, state};

    #[test]
    fn one_word_about_the_user_is_enough_and_a_placeholder_is_not_judged() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
## What the code does
#<^^^^^^^^^^^^^^^^^^^ info: S-001 tells its behaviour only in terms of code
When `late`, it calls addFee() and throws 2 AuthError.
//- map/S-002-b.md
# State: S-002
## What the code does
When `late`, it calls the rider.
//- map/S-003-c.md
# State: S-003
## What the code does
When `late`:
TODO: say more.
",
        );
    }

    #[test]
    fn programming_words_are_code_unless_the_domain_has_them() {
        let files = "//- map/S-001-a.md\n# State: S-001 — Late member\nStatus: DEFINED\n## What the code does\nWhen `late`, @@\n\
            ## What the intent says\nA visitor who returns a package late pays a fee.\n";
        let user = [
            "the member returns the package.",
            "the function returns early, so the visitor sees an empty list.",
            "the method throws, and they land on the start page.",
            "a banner asks for a new card.",
            "the code is sent by text message.",
            "the page shows a list of titles with no prices.",
            "returns the `GUEST` tier, so the shopper only gets the catalogue.",
            "the class cannot be booked.",
        ];
        let code = [
            "the function returns the string constant and exits early.",
            "the handler throws an exception and the promise is rejected.",
            "execution falls through to the next case of the switch statement.",
            "the variable is assigned the enum value and the loop breaks.",
            "the method returns the fee.",
            "the user object is set to null.",
            "it checks something.",
            "the method can throw a null pointer exception.",
            "we return a boolean.",
        ];
        check_verdicts(&CHECK, files, [&user, &code, &[], &[]]);
    }

    #[test]
    fn names_from_code_among_words_that_the_map_lacks_are_in_doubt() {
        let domain: String = (0..30).map(|number| format!("shelf{number} ")).collect();
        let files = format!("{}Status: DEFINED\n## What the intent says\n{domain}\n", state(1, "When `late`, @@\n"));
        let doubtful = ["the handler responds with HTTP 403 and a JSON payload."];
        check_verdicts(&CHECK, &files, [&["a red banner appears."], &doubtful, &[], &[]]);
    }

    #[test]
    fn a_state_of_things_in_words_of_programming_is_only_in_doubt() {
        let found = Fixture::new(&state(1, "When `late`, the list is empty.")).all_diagnostics();
        let found: Vec<_> = found.iter().filter(|it| it.code() == CHECK.code).collect();
        assert!(matches!(found[..], [it] if it.message().contains("may tell")));
    }
}
