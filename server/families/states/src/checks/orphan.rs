use kleene_lint::{Sink, check};
use rustc_hash::FxHashSet;

use super::Decides;
use crate::Checked;
use crate::model::document::Status;
use crate::report::audit::NO_ORPHANS;

check! {
    /// A state with no transition in or out.
    ///
    /// The map does not say how a user gets there or leaves.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// //- map/S-002-paid.md
    /// # State: S-002 — Paid
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Exits to:**
    /// - [S-002 — Paid](./S-002-paid.md)
    /// //- map/S-002-paid.md
    /// # State: S-002 — Paid
    /// **Enters from:**
    /// - [S-001 — Late](./S-001-late.md)
    /// ```
    code: "states/orphan",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&NO_ORPHANS]),
    when: |Checked { map, .. }| map.user_states().nth(1).is_some() && map.unread.is_empty(),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    let linked: FxHashSet<usize> =
        map.transitions.keys().filter(|(from, to)| from != to).flat_map(|&(from, to)| [from, to]).collect();
    for (index, state) in map.states.iter().enumerate().filter(|(_, state)| state.status() != Status::NoUserState) {
        // A link that leads nowhere has its own finding.
        if !linked.contains(&index) && state.steps().all(|(_, other)| other.is_some()) {
            let message = format!(
                "{} has no transition in or out, so the map does not say how a user gets there. Link it to another state, or set its status to NO USER STATE.",
                state.id
            );
            state.report(sink, state.document.anchor(), &[&NO_ORPHANS], message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn a_link_to_itself_does_not_count_but_one_that_leads_nowhere_does() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
#        ^^^^^ warning: has no transition in or out
Exits to:
- S-001
//- map/S-002-b.md
# State: S-002
Exits to:
- S-009
//- map/S-003-c.md
# State: S-003
Status: NO USER STATE
",
        );
    }

    #[test]
    fn a_state_that_is_alone_or_beside_an_unread_file_is_no_orphan() {
        let first = "//- map/S-001-a.md\n# State: S-001\n";
        check(&CHECK, first);
        check(&CHECK, &format!("{first}//- map/S-002-b.md\n# State: S-002\n//- map/S-003-c.md\n\0\n"));
    }
}
