use kleene_lint::{Sink, check};
use kleene_syntax::wording::{count, quoted};

use super::Decides;
use crate::Checked;
use crate::model::document::Part;
use crate::report::audit::NO_STUBS;

const TOO_FEW_WORDS: usize = 50;

check! {
    /// A state's document with 50 words or fewer, an empty section, or a `TODO` that is still to be filled in.
    ///
    /// It makes the map look complete and tells nobody anything. Placeholders, comments and the
    /// `Leads` section do not count as words.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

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
}
