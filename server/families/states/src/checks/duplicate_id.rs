use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::paths::file_name;
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;

use super::Decides;
use crate::Checked;
use crate::report::audit::ONE_EACH;

check! {
    /// An id that two documents share, or a title whose id is not that of its file.
    ///
    /// Transitions and the review could mean either state.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// //- map/S-001-paid.md
    /// # State: S-001 — Paid
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// //- map/S-002-paid.md
    /// # State: S-002 — Paid
    /// ```
    code: "states/duplicate_id",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&ONE_EACH]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for same in map.states.chunk_by(|a, b| a.id == b.id) {
        for state in &same[1..] {
            let message = format!(
                "{} is also the id of {}, so it could mean either. Renumber one of them.",
                state.id,
                code(file_name(&same[0].path))
            );
            (state.report(sink, state.document.anchor(), &[&ONE_EACH], message)).related_in(
                &same[0].path,
                same[0].document.anchor(),
                "the other one",
            );
        }
    }
    for state in &map.states {
        let Some((id, span)) = state.document.title_id.filter(|&(id, _)| id != state.id) else { continue };
        let other = map.find(id).map(|other| format!(", and {id} is {}", code(file_name(&map.states[other].path))));
        let message = format!(
            "The title says {id}, but the file's name says {}{}. Make the two agree.",
            state.id,
            other.unwrap_or_default()
        );
        let fix = Fix::new(format!("Change the title to {}", state.id))
            .preferred()
            .edit(&state.path, [TextEdit::replace(span, state.id.to_string())]);
        state.report(sink, span, &[&ONE_EACH], message).offer([fix]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, check_fix};

    #[test]
    fn the_later_file_and_the_wrong_title_are_reported() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
//- map/S-001-b.md
# State: S-001
#        ^^^^^ error: is also the id of `S-001-a.md`
//- map/S-002-c.md
# State: S-001
#        ^^^^^ error: the file's name says S-002, and S-001 is `S-001-a.md`
",
        );
    }

    #[test]
    fn the_title_takes_the_id_of_its_file() {
        let [before, after] = ["S-007", "S-002"].map(|id| format!("//- map/S-002-a.md\n# State: {id} — Late\n"));
        check_fix(&CHECK, "Change the title", &before, &after);
    }
}
