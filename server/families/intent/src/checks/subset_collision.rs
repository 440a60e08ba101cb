use kleene_lint::{Sink, check};

use crate::Context;
use crate::proof::pairs::Overlap;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules of which one has all the conditions of the other.
    ///
    /// A request that meets the narrower rule meets the wider one too, so the ranking has to decide.
    ///
    /// This is how a general rule and its special case are written, so `default` shows it only in the
    /// hover and the report. `shadowed_rule` reports the cases in which a rule really cannot win.
    ///
    /// ```yaml bad
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] }, has_beta: { keywords: [beta] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: beta, condition: { has_ship: T, has_beta: T }, action: prerelease }
    /// ```
    ///
    /// ```yaml good
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] }, has_beta: { keywords: [beta], negative_keywords: [stable] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T, has_beta: F }, action: release }
    ///   - { name: beta, condition: { has_ship: T, has_beta: T }, action: prerelease }
    /// ```
    code: "intent/subset_collision",
    severity: Warning,
    reads: Context,
    group: Strict,
    traits: Tally::counted(Dimension::Collisions, "Subset collisions"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    context.for_all_pairs(|earlier, later, overlap| {
        let (broad, specific, relation) = match overlap {
            Overlap::Subset { broad, specific } => (broad, specific, "all the conditions of"),
            Overlap::Identical => (earlier, later, "the same conditions as"),
            Overlap::Compatible | Overlap::Contradictory => return,
        };
        if !sink.only_counts() {
            let message = format!(
                "Rule {} has {relation} {}, so both contend for its requests. Check that the right one ranks first.",
                context.rule(specific).label(),
                context.cite(broad)
            );
            context.report_pair(sink, specific, broad, context.routing.best_fit(specific), message);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn the_rule_with_more_conditions_is_the_narrower() {
        let mapping = "intent_flags: {}\nrules:\n- { name: ab, condition: { a: T, b: T }, action: x }\nMARK- { name: a, condition: { a: T }, action: y }\n- { name: not_a, condition: { a: F }, action: y }\n";
        check(
            &CHECK,
            &format!(
                "# kleene: profile=strict\n{}",
                mapping.replace("MARK", "#         ^^ warning: all the conditions of `a` (line 5)\n")
            ),
        );
        check(&CHECK, &mapping.replace("MARK", ""));
    }
}
