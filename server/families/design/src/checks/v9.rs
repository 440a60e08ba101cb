use kleene_lint::{Severity, Sink, check};

use crate::model::gates::holdings;
use crate::model::set::Set;

check! {
    /// A count in the plan that does not add up.
    ///
    /// Whoever tracks the work by these numbers may call it done with scenarios still to run.
    ///
    /// Each gate's `count` must be the length of its list, `summary.total_scenarios` the sum of the gates, and
    /// each `cumulative_scenarios` the running total. Recounting is a safe fix, unless a scenario is in no gate
    /// or in several: then the gates are the likelier fault. A plan that states no total is a warning.
    ///
    /// ```yaml bad
    /// //- plan.yaml
    /// execution_order: [{ scenario_gate: { scenario_ids: [S1, S2], count: 2 } }]
    /// summary: { total_scenarios: 3 }
    /// ```
    ///
    /// ```yaml good
    /// //- plan.yaml
    /// execution_order: [{ scenario_gate: { scenario_ids: [S1, S2], count: 2 } }]
    /// summary: { total_scenarios: 2 }
    /// ```
    code: "design/V9",
    severity: Error,
    reads: Set,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(plan) = set.plan.as_ref().filter(|plan| !plan.steps.is_empty()) else { return };
    let summary = plan.root.entry("summary");
    if plan.stated_total().is_none() && (!plan.is_dag() || set.settings.is_strict()) {
        let message =
            "The plan has no `summary.total_scenarios`, so there is no total to hold the gates against. Add it.";
        let severity = if set.settings.is_strict() { Severity::Error } else { Severity::Warning };
        set.report(sink, summary.unwrap_or(plan.order).key, message).severity(severity);
    }
    let elsewhere =
        plan.stated_total().filter(|_| summary.is_some_and(|summary| summary.value.get("total_scenarios").is_none()));
    set.report_dialect(sink, elsewhere.map(|total| total.key), "summary.total_scenarios");

    let wrong: Vec<_> = plan.counts((0, 0)).into_iter().filter(|count| !count.is_right()).collect();
    let has_misplaced = || {
        set.scenarios.as_ref().zip(holdings(set)).is_some_and(|(scenarios, holdings)| {
            scenarios.all.iter().any(|scenario| holdings.of(scenario.id.text).len() != 1)
        })
    };
    let is_safe = !wrong.is_empty() && !has_misplaced();
    wrong.iter().for_each(|count| _ = count.report(set, sink, is_safe));
}
