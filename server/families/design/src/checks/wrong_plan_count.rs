use kleene_lint::{Severity, Sink, check};

use super::ReportRow;
use crate::model::gates::holdings;
use crate::model::members::Artifact;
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
    traits: Some(ReportRow::new("The plan's scenario counts add up", &[Artifact::Plan])),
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

#[cfg(test)]
mod tests {
    use kleene_lint::fix::Safety;

    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, edited, fixed_up_to};

    #[test]
    fn every_count_must_add_up() {
        let faults = [
            ((Plan, "total_scenarios: 4", "total_scenarios: 5"), "5"),
            ((Plan, "cumulative_scenarios: 3", "cumulative_scenarios: 1"), "1"),
            ((Plan, "      count: 2", "      count: 7"), "7"),
            ((Plan, "scenario_count: 2", "scenario_count: two"), "two"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn a_safe_fix_does_not_recount_a_list_that_lost_an_id() {
        let lost = [(Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")];
        assert_eq!(fixed_up_to(Safety::Safe, &lost), edited(&lost));
        assert_eq!(fixed_up_to(Safety::Safe, &[(Plan, "      count: 2", "      count: 3")]), edited(&[]));
    }
}
