use kleene_lint::{Sink, check};
use rustc_hash::FxHashSet;

use super::NO_REPORT_ROW;
use crate::drafts::step::offer_step;
use crate::model::Step;
use crate::model::gates::holdings;
use crate::model::members::Artifact;
use crate::model::set::Set;

check! {
    /// A feature that no step of the plan builds.
    ///
    /// The plan can be finished without it. A step builds a feature if it names it, or holds one of its scenarios. The
    /// editor adds a last step with the feature's scenarios and a blank exit gate, and keeps the summary true.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }, { id: F2, name: Loans }]
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }, { id: F2, name: Loans }]
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1 }, { feature_ref: F2 }]
    /// ```
    code: "design/unplanned_feature",
    severity: Info,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let (Some(features), Some(plan)) = (&set.features, set.plan.as_ref().filter(|plan| !plan.is_dag())) else { return };
    let named: FxHashSet<&str> =
        plan.steps.iter().flat_map(Step::with_tasks).filter_map(|step| Some(step.feature?.text)).collect();
    // Steps that name no feature, or an unknown one, could be for any.
    if (named.is_empty() && !plan.steps.is_empty()) || named.iter().any(|id| features.get(id).is_none()) {
        return;
    }
    let holdings = holdings(set);
    for feature in features.all.iter().filter(|feature| !named.contains(feature.id.text)) {
        let mut own = set.scenarios.iter().flat_map(|scenarios| scenarios.of_feature(feature.id.text));
        if own.any(|scenario| holdings.as_ref().is_some_and(|all| !all.of(scenario.id.text).is_empty())) {
            continue;
        }
        let message = format!(
            "No step of {} builds {}, so the plan can be finished without it. Add one.",
            set.file_name(Artifact::Plan),
            feature.id.label()
        );
        let finding = set.report(sink, feature.id.node, message).data("feature", feature.id.text);
        offer_step(set, set.link(finding, plan.order.key, "the steps"), feature.id.text);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::checks::misplaced_scenario;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_all, check_fix, edited};

    #[test]
    fn the_step_is_like_the_others_and_the_summary_follows() {
        let before = edited(&[
            (Plan, "  - sequence: 3…summary", ""),
            (Plan, "total_scenarios: 4", "total_features: 2\n  total_scenarios: 3"),
            (Plan, "    - { sequence: 3…", ""),
        ]);
        let after = edited(&[
            (Plan, "A loan that is nearly due sends one message.", "\"\""),
            (Plan, "total_scenarios: 4", "total_features: 3\n  total_scenarios: 4"),
        ]);
        check_fix(&CHECK, "Add a step for `F3`", &before, &after);
        check_fix(&misplaced_scenario::CHECK, "Add a step for `F3`", &before, &after);
    }

    #[test]
    fn a_step_waits_for_those_of_the_features_that_it_needs() {
        let features = "//- features.yaml\nfeatures: [{ id: F1, name: Search }, { id: F2, depends_on: [F1] }]\n";
        let plan = "//- plan.yaml\nexecution_order:\n- id: 'T1.1'\n  feature_id: F1\n  depends_on: []\n  exit_gate: 'It runs'\n  scenario_gate: [S1]\n";
        let step = "- id: 'T1.2'\n  feature_id: F2\n  depends_on: [T1.1]\n  exit_gate: ''\n  scenario_gate: []\n";
        check_fix(&CHECK, "Add a step", &format!("{features}{plan}"), &format!("{plan}{step}"));
    }

    #[test]
    fn a_step_that_holds_its_scenarios_builds_it() {
        check_all(&edited(&[(Plan, "  - sequence: 3\n    feature_ref: F3", "  - sequence: 3")]));
    }
}
