use kleene_lint::{Finding, Severity, Sink, check};
use num_bigint::BigUint;

use crate::Context;
use crate::proof::gaps::{Gaps, MOST_LISTED};
use crate::report::{Dimension, Tally};
use crate::routing::State;

check! {
    /// A state of the flags that excludes every rule, in a mapping without a fallback.
    ///
    /// A request that puts the flags in such a state goes nowhere.
    ///
    /// Up to 20 such states are listed one by one; `unhandled_combinations` counts more. They are abstract
    /// states: one is counted whether or not a text can produce it. `data.count` is the total. Under
    /// `strict` this is a warning.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// fallback: { action: show_help }
    /// ```
    code: "intent/unhandled_combination",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Gaps),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let Gaps::Counted { count, examples } = &*context.snapshot.get::<Gaps>(&context.mapping().path) else { return };
    for state in examples.iter().filter(|_| *count <= BigUint::from(MOST_LISTED)) {
        let message =
            format!("The state {} excludes every rule, and there is no fallback. Add one.", describe(context, state));
        report(context, sink, message, count).data("state", to_json(context, state));
    }
}

/// Every flag that is set, so that two states never read the same.
pub(super) fn describe(context: &Context<'_>, state: &State) -> String {
    let values = state
        .0
        .iter()
        .take(MOST_LISTED)
        .map(|&(flag, truth)| format!("{}: {truth}", context.mapping().flags[flag].name.text));
    format!("{{{}{}}}", values.collect::<Vec<_>>().join(", "), if state.0.len() > MOST_LISTED { ", …" } else { "" })
}

pub(super) fn to_json(context: &Context<'_>, state: &State) -> serde_json::Value {
    context
        .mapping()
        .flags
        .iter()
        .enumerate()
        .map(|(id, flag)| (flag.name.text.as_str(), state.of(id).to_string()))
        .collect()
}

pub(super) fn report<'s>(
    context: &Context<'_>,
    sink: &'s mut Sink<'_>,
    message: String,
    count: &BigUint,
) -> &'s mut Finding {
    let (routing, targets) = (context.routing.clone(), context.targets.clone());
    sink.report(context.mapping().rules_key(), message)
        .severity(if context.is_strict { Severity::Warning } else { Severity::Info })
        .data("count", count.to_string())
        .fixes(move |_| routing.mapping.add_fallback(&targets))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn each_state_is_listed() {
        check(
            &CHECK,
            r#"
intent_flags: { a: { keywords: [a] }, b: { keywords: [b] } }
rules:
#<^^^ info: {a: F, b: T}
#<^^^ info: {a: F, b: F}
#<^^^ info: {a: F}
  - { name: a, condition: { a: T }, action: x }
"#,
        );
    }
}
