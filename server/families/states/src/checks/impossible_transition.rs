use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use super::Decides;
use crate::Checked;
use crate::model::contradiction::contradict;
use crate::model::map::{Map, State};
use crate::model::sheet::Sheet;
use crate::model::transitions::Direction;
use crate::report::audit::LISTED;

check! {
    /// A transition whose own condition plainly contradicts that of the state it leads to.
    ///
    /// No user can arrive that way. Only a reason of the form "when `condition`" is read, and only
    /// negations and comparisons with literals are understood. The state that is left is not compared,
    /// since its condition is what a transition usually ends.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `status == "late"`, the rider is fined.
    /// ## Transitions
    /// **Enters from:**
    /// - S-002 — when `status == "paid"`
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// ## What the code does
    /// When `status == "late"`, the rider is fined.
    /// ## Transitions
    /// **Exits to:**
    /// - S-002 — when `status == "paid"`
    /// ```
    code: "states/impossible_transition",
    severity: Warning,
    reads: Checked,
    traits: Decides(&[&LISTED]),
}

fn run(Checked { map, .. }: &Checked<'_>, sink: &mut Sink<'_>) {
    for state in &map.states {
        let sheet = &state.document.sheet;
        for (step, other) in state.steps() {
            let target =
                if step.direction == Direction::Enters { Some(state) } else { other.map(|it| &map.states[it]) };
            let Some((target, span)) = target.zip(own_condition(sheet, step.reason)) else { continue };
            let Some(arrival) = condition_of(map, target).filter(|it| contradict(&sheet.words(span), it)) else {
                continue;
            };
            let message = format!(
                "Nobody can enter {} when {}: that state is {}. Correct the condition or the target.",
                target.id,
                code(sheet.words(span)),
                code(&arrival)
            );
            let quote = target.document.citation.quote.as_ref().map_or(target.document.anchor(), |quote| quote.span);
            state.report(sink, span, &[&LISTED], message).related_in(&target.path, quote, "the state's condition");
        }
    }
}

/// The code that is the whole reason. With other words around it, it may be what stops being true.
fn own_condition(sheet: &Sheet, reason: Span) -> Option<Span> {
    let condition = pattern!(
        r"^(?:(?:when|if|once) +)?",
        r"(?:`([^`]+)`(?: +(?:holds|is true|and\b[^`]*))?(?: *\([^`]*\))?|([\w.]+ *[=!<>]=* *[^\s`]+?))[.;]?$"
    );
    let found = condition.captures(&sheet.written[reason])?;
    Some(Span::from(found.get(1).or(found.get(2))?.range()).shifted(reason.start()))
}

fn condition_of(map: &Map, state: &State) -> Option<String> {
    match map.branch_of(state) {
        Some((_, branch)) => {
            Some(branch.subject.as_ref().map_or(branch.quote.clone(), |it| format!("{it} == {}", branch.quote)))
        }
        None => state.document.citation.quote.as_ref().filter(|quote| !quote.is_cut).map(|quote| quote.text.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn only_the_state_that_is_entered_is_compared() {
        check(
            &CHECK,
            r"
//- map/S-001-a.md
# State: S-001
Condition: `days > 7`
Enters from:
- S-002 — when `days == 3`
#               ^^^^^^^^^ warning: Nobody can enter S-001
- S-002 — when `days == 9`
- S-002 — when `days == 3` stops being true
Exits to:
- S-002 — when `days == 3`
- S-002 — once days > 30
#              ^^^^^^^^^ warning: Nobody can enter S-002
//- map/S-002-b.md
# State: S-002
Condition: `days <= 7`
",
        );
    }
}
