use kleene_lint::{Sink, check};
use kleene_syntax::pattern;
use kleene_syntax::words::runs;

use super::Decides;
use crate::Checked;
use crate::model::document::Part;
use crate::report::audit::USER_TERMS;

/// Words that say nothing of a user: those that join a sentence, and those that only retell code.
const EMPTY_WORDS: &str = "a an the it its this that is are be to of in on with and or not as by from for then else so \
    when if matches equals something does has no into at which code function method branch condition variable \
    return returns returned call calls called invokes set sets assigns throw throws raise raises check checks runs \
    evaluates executes yields passes true false null none nil undefined value flag object error exception early";

check! {
    /// Behaviour that is told only in code.
    ///
    /// The map is for people who decide what users should meet, and `throws AuthError` does not tell them.
    /// This is a heuristic: it looks for any word that is neither code nor about code.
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
    let code = pattern!(r"(?-i)``.*?``|`[^`]*`|\S*(?:[_(=]|[a-z][A-Z]|\w\.\w|[A-Z]{2})\S*");
    for state in map.user_states() {
        let (document, sheet) = (&state.document, &state.document.sheet);
        let Some(section) = document.part(Part::Behaviour) else { continue };
        if !sheet.is_written(section.body) || sheet.placeholders.iter().any(|&it| section.body.contains(it)) {
            continue;
        }
        let prose = code.replace_all(&document.told(Part::Behaviour), " ").to_lowercase();
        if runs(&prose, char::is_alphabetic).all(|word| EMPTY_WORDS.split(' ').any(|empty| empty == word)) {
            let message = format!(
                "{} tells its behaviour only in terms of code. Add what the user sees, gets or cannot do.",
                state.id
            );
            state.report(sink, section.heading, &[&USER_TERMS], message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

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
}
