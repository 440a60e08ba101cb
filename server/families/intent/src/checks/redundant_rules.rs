use kleene_lint::{Sink, check};

use super::duplicate_rule::report_if_same_outcome;
use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules with the same conditions and action, and different priorities.
    ///
    /// The one that ranks worse never decides anything. Under `default`, `duplicate_rule` says the same.
    ///
    /// ```yaml bad
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release, priority: 1 }
    ///   - { name: publish, condition: { has_ship: T }, action: release, priority: 2 }
    /// ```
    ///
    /// ```yaml good
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release, priority: 1 }
    /// ```
    code: "intent/redundant_rules",
    severity: Info,
    reads: Context,
    group: Strict,
    traits: Tally::under(Dimension::Semantics),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    context.for_identical_pairs(|earlier, later| {
        if !context.have_same_priority(earlier, later) {
            report_if_same_outcome(context, sink, earlier, later, "differs from", " only in priority");
        }
    });
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn it_needs_the_same_action_and_another_priority() {
        let rules = "- { name: a, action: x }\n- { name: b, action: y, priority: 1 }\n- { name: c, action: x, priority: 1 }\n#         ^ info: from `a`\n";
        check(&CHECK, &format!("# kleene: profile=strict\nintent_flags: {{}}\nrules:\n{rules}"));
    }
}
