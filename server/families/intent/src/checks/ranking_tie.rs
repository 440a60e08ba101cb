use kleene_lint::{Sink, check};

use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules with the same conditions and the same priority, whatever their actions.
    ///
    /// The ranking cannot tell them apart. Under `default`, `priority_conflict` and `duplicate_rule` say the same more
    /// exactly.
    ///
    /// ```yaml bad
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: publish, condition: { has_ship: T }, action: release }
    /// ```
    ///
    /// ```yaml good
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    /// ```
    code: "intent/ranking_tie",
    severity: Error,
    reads: Context,
    group: Strict,
    traits: Tally::counted(Dimension::Semantics, "Ranking ties"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    context.for_identical_pairs(|earlier, later| {
        if context.have_same_priority(earlier, later) && !sink.only_counts() {
            let message = format!(
                "Rule {} has the same conditions and priority as {}, so they always rank the same. Change a condition or a priority.",
                context.rule(later).label(),
                context.cite(earlier)
            );
            let (routing, witness) = (context.routing.clone(), context.example(later));
            let promotions = context.promotions(&[earlier, later], witness);
            context
                .report_pair(sink, later, earlier, witness, message)
                .search_fixes(move |snapshot| routing.remove_duplicate(earlier, later).into_iter().chain(promotions(snapshot)));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn two_missing_priorities_are_equal() {
        let rules = "- { name: a, action: x }\n- { name: b, action: x }\n#         ^ error: as `a`\n- { name: c, action: x, priority: 1 }\n";
        check(&CHECK, &format!("# kleene: profile=strict\nintent_flags: {{}}\nrules:\n{rules}"));
    }
}
