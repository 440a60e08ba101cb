use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::paths::file_name;

use super::Decides;
use crate::Checked;
use crate::model::transitions;
use crate::report::audit::TWO_WAY;

check! {
    /// A transition that only one of its two states tells of.
    ///
    /// Whoever reads the other state does not learn of this way in or out. The safe fix adds the line there,
    /// with the same reason.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Exits to:**
    /// - [S-002 — Paid](./S-002-paid.md) — when the fee is paid
    /// //- map/S-002-paid.md
    /// # State: S-002 — Paid
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Exits to:**
    /// - [S-002 — Paid](./S-002-paid.md) — when the fee is paid
    /// //- map/S-002-paid.md
    /// # State: S-002 — Paid
    /// **Enters from:**
    /// - [S-001 — Late](./S-001-late.md) — when the fee is paid
    /// ```
    code: "states/one_way_transition",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&TWO_WAY]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for (&(from, to), ends) in &map.transitions {
        let (teller, step, silent) = match (ends.exit, ends.entry) {
            (Some(step), None) => (&map.states[from], step, &map.states[to]),
            (None, Some(step)) => (&map.states[to], step, &map.states[from]),
            _ => continue,
        };
        let step = &teller.document.steps[step];
        let (direction, missing) = (step.direction.title().to_lowercase(), step.direction.opposite());
        let message = format!(
            "{} {direction} {}, but {} does not list {0} under \"{}\", so the link is BROKEN. Add it there, or remove it here.",
            teller.id,
            silent.id,
            file_name(&silent.path),
            missing.title()
        );
        let reason = teller.document.sheet.words(step.reason);
        let item = if reason.is_empty() { teller.link() } else { format!("{} — {reason}", teller.link()) };
        let fix = Fix::new(format!("Add {} to \"{}\" in {}", teller.id, missing.title(), silent.id))
            .edit(&silent.path, [transitions::add(&silent.document, missing, &item)]);
        // While a link's text and target disagree, it is not known which state is meant.
        let is_clear = step.id.is_none_or(|id| id == silent.id);
        (teller.report(sink, step.span, &[&TWO_WAY], message))
            .related_in(&silent.path, silent.document.anchor(), "the other end")
            .data("from", map.states[from].id.to_string())
            .data("to", map.states[to].id.to_string())
            .offer([if is_clear { fix.safe() } else { fix }]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, check_fix, state};

    #[test]
    fn either_end_may_be_the_silent_one() {
        check(
            &CHECK,
            r#"
//- map/S-001-a.md
# State: S-001
Enters from:
- S-002
# ^^^^^ error: S-002-b.md does not list S-001 under "Exits to"
- S-003
Exits to:
- S-002
# ^^^^^ error: S-002-b.md does not list S-001 under "Enters from"
//- map/S-002-b.md
# State: S-002
//- map/S-003-c.md
# State: S-003
Exits to:
- S-001
"#,
        );
    }

    #[test]
    fn the_missing_end_of_a_transition_is_added_in_the_style_of_the_list() {
        let teller = "//- map/S-001-a.md\n# State: S-001 — [A](x) <b>\n### Exits to\n* S-002 — when it\n  rains\n//- map/S-002-b.md\n# State: S-002\n";
        let line = "[S-001 — A](./S-001-a.md) — when it rains";
        for (before, after) in [
            ("", format!("\n## Transitions\n**Enters from:**\n- {line}\n")),
            (
                "**Enters from:** none\n**Exits to:** none\n",
                format!("**Enters from:**\n- {line}\n**Exits to:** none\n"),
            ),
            ("| Enters from | none |\n", format!("| Enters from | none |\n| Enters from | {line} |\n")),
            ("Enters from:\n- TODO: later\n", format!("Enters from:\n- {line}\n")),
            (
                "Enters from:\n* [Away](./x.md) — at\n  night\n",
                format!("Enters from:\n* [Away](./x.md) — at\n  night\n* {line}\n"),
            ),
        ] {
            check_fix(&CHECK, "Add", &(teller.to_owned() + before), &(teller.to_owned() + &after));
        }
    }

    #[test]
    fn an_id_in_a_wrapped_reason_is_no_transition() {
        let other = "//- map/S-002-b.md\n# State: S-002\n";
        check(&CHECK, &format!("{}Exits to:\n- None, unlike\n  S-002 before it\n{other}", state(1, "")));
    }
}
