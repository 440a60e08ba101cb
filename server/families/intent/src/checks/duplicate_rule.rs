use kleene_lint::{Sink, check};

use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules with the same conditions and the same outcome.
    ///
    /// One of them adds nothing, and the next edit may change only one.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: publish, condition: { has_ship: T }, action: release }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    /// ```
    code: "intent/duplicate_rule",
    severity: Info,
    reads: Context,
    traits: Tally::counted(Dimension::Collisions, "Duplicate rules"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    context.for_identical_pairs(|earlier, later| {
        report_if_same_outcome(context, sink, earlier, later, "has the same conditions and action as", "");
    });
}

/// The message has the earlier rule between `before` and `after`.
pub(super) fn report_if_same_outcome(
    context: &Context<'_>,
    sink: &mut Sink<'_>,
    earlier: usize,
    later: usize,
    before: &str,
    after: &str,
) {
    if context.have_same_outcome(earlier, later) && !sink.only_counts() {
        let message = format!(
            "Rule {} {before} {}{after}, so one of them adds nothing. Remove it.",
            context.rule(later).label(),
            context.cite(earlier)
        );
        let routing = context.routing.clone();
        context
            .report_pair(sink, later, earlier, context.example(later), message)
            .fixes(move |_| routing.remove_duplicate(earlier, later));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn the_fix_keeps_the_rule_that_ranks_better() {
        let head = "intent_flags: {}\nrules:\n";
        let (worse, better) = (
            "- { name: x, condition: { a: T, b: F }, action: run, priority: 2 }\n",
            "- { name: y, condition: { b: F, a: T }, action: run, priority: 1 }\n",
        );
        check(&CHECK, &format!("{head}{worse}{better}#         ^ info: as `x` (line 3)\n"));
        check_fix(&CHECK, "Remove `x`", &format!("{head}{worse}{better}"), &format!("{head}{better}"));
    }
}
