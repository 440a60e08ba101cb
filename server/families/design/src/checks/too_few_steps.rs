use kleene_lint::{Sink, check};
use kleene_syntax::wording::count;

use super::ReportRow;
use crate::model::members::Artifact;
use crate::model::set::Set;

check! {
    /// A plan with fewer than two steps in its `execution_order`.
    ///
    /// Work that is one slice has no order to plan, and nothing is checked until all of it is done.
    ///
    /// ```yaml bad
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1, scenario_gate: {} }]
    /// ```
    ///
    /// ```yaml good
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1, scenario_gate: {} }, { feature_ref: F2, scenario_gate: {} }]
    /// ```
    code: "design/V12",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("The plan has at least two steps", &[Artifact::Plan])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(plan) = &set.plan else { return };
    set.report_dialect(sink, plan.is_dag().then_some(plan.order.key), "execution_order");
    if plan.steps.len() < 2 {
        let message = format!(
            "The plan has {}, so nothing is checked until all of it is done. Split the work into at least two.",
            count(plan.steps.len(), "step")
        );
        set.report(sink, plan.order.key, message).data("count", plan.steps.len());
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::checks::{misplaced_scenario, unplanned_feature, wrong_plan_count};
    use crate::model::members::Artifact::*;
    use crate::testing::check_faults;

    #[test]
    fn one_step_or_none_is_too_few() {
        let faults = [
            ((Plan, "  - sequence: 2…", ""), "execution_order"),
            ((Plan, "execution_order:…", "execution_order: []\n"), "execution_order"),
            (
                (Plan, "execution_order:…", "task_dag: [{ id: T1, tasks: [{ id: T2, exit_gate: A book is lent }] }]\n"),
                "task_dag",
            ),
        ];
        check_faults(
            &CHECK,
            &[&wrong_plan_count::CHECK, &misplaced_scenario::CHECK, &unplanned_feature::CHECK],
            &faults,
        );
    }
}
