use kleene_lint::{Sink, check};
use num_bigint::BigUint;

use super::unhandled_combination::{describe, report, to_json};
use crate::Context;
use crate::proof::gaps::{Gaps, MOST_LISTED};
use crate::report::{Dimension, Tally};

check! {
    /// More than 20 states of the flags that exclude every rule, in a mapping without a fallback.
    ///
    /// A request that puts the flags in any of these states goes nowhere.
    ///
    /// The count is exact, and is in `data.count` as a decimal string. It is of abstract states, whether
    /// or not a text can produce them. Under `strict` this is a warning.
    ///
    /// ```yaml bad
    /// intent_flags: { a: { keywords: [a] }, b: { keywords: [b] }, c: { keywords: [c] }, d: { keywords: [d] } }
    /// rules: [{ name: a, condition: { a: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { a: { keywords: [a] }, b: { keywords: [b] }, c: { keywords: [c] }, d: { keywords: [d] } }
    /// rules: [{ name: a, condition: { a: T }, action: release }]
    /// fallback: { action: show_help }
    /// ```
    code: "intent/unhandled_combinations",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Gaps),
}

const EXAMPLES: usize = 3;

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let Gaps::Counted { count, examples } = &*context.snapshot.get::<Gaps>(&context.mapping().path) else { return };
    if let Some(first) = examples.first().filter(|_| *count > BigUint::from(MOST_LISTED)) {
        let message = format!(
            "{count} states of the flags exclude every rule, such as {}, and there is no fallback. Add one.",
            describe(context, first)
        );
        let examples: Vec<_> = examples.iter().take(EXAMPLES).map(|state| to_json(context, state)).collect();
        report(context, sink, message, count).data("examples", examples);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::Fixture;

    #[test]
    fn a_hundred_separate_pairs_give_five_to_the_hundredth() {
        let flags: String = (0..200).map(|n| format!("  f{n}: {{ keywords: [k{n}_] }}\n")).collect();
        let rules: String = (0..100)
            .map(|n| format!("- {{ name: r{n}, condition: {{ f{}: T, f{}: T }}, action: a{n} }}\n", 2 * n, 2 * n + 1))
            .collect();
        let found = Fixture::new(&format!("intent_flags:\n{flags}rules:\n{rules}")).diagnostics("intent-mapping.yaml");
        let count = &found.iter().find(|found| found.code() == CHECK.code).unwrap().data()["count"];
        assert_eq!(count, "7888609052210118054117285652827862296732064351090230047702789306640625");
    }
}
