use kleene_lint::{Sink, check};

use crate::Context;
use crate::proof::pairs::Overlap;
use crate::report::{Dimension, Tally};

check! {
    /// Two rules that each have a condition which the other lacks, and none that contradict.
    ///
    /// One request could meet both. That is true of most pairs of unrelated rules, so `default` shows it
    /// only in the hover and the report, and `ambiguous_match` reports the requests that really tie.
    ///
    /// ```yaml bad
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: undo, condition: { has_undo: T }, action: rollback }
    /// ```
    ///
    /// ```yaml good
    /// # kleene: profile=strict
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo], negative_keywords: [keep] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T, has_undo: F }, action: release }
    ///   - { name: undo, condition: { has_undo: T }, action: rollback }
    /// ```
    code: "intent/ambiguous_collision",
    severity: Warning,
    reads: Context,
    group: Strict,
    traits: Tally::counted(Dimension::Collisions, "Compatible pairs"),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    context.for_all_pairs(|earlier, later, overlap| {
        if overlap == Overlap::Compatible && !sink.only_counts() {
            let message = format!(
                "No condition keeps {} and {} apart, so one request can meet both. Add one that does, or rank them by priority.",
                context.rule(later).label(),
                context.cite(earlier)
            );
            context.report_pair(sink, later, earlier, &context.example_for_both(earlier, later), message);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn contradicting_rules_do_not_collide() {
        check(
            &CHECK,
            r#"
# kleene: profile=strict
intent_flags: {}
rules:
  - { name: a, condition: { a: T }, action: x }
  - { name: b, condition: { b: T }, action: x }
#           ^ warning: `b` and `a`
  - { name: c, condition: { a: F, b: F, c: T }, action: x }
"#,
        );
    }
}
