use kleene_lint::fix::Safety;
use kleene_lint::{Sink, check};
use rustc_hash::FxHashSet;

use super::NO_REPORT_ROW;
use crate::model::set::Set;

check! {
    /// A number in `coverage` or in `feature_gates` that differs from what it counts.
    ///
    /// Whoever reads the summary is told of more or fewer scenarios than there are. Recounting is a safe fix,
    /// unless a gate lacks one of its feature's scenarios.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// coverage: { total_scenarios: 2 }
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// coverage: { total_scenarios: 1 }
    /// ```
    code: "design/wrong_total",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(scenarios) = set.scenarios.as_ref().filter(|scenarios| scenarios.malformed.is_empty()) else { return };
    for gate in scenarios.gates.iter().filter(|gate| !gate.lists.is_empty()) {
        let held: FxHashSet<&str> = gate.ids().map(|id| id.text).collect();
        // The number may be the only trace of an id that was lost from the list.
        let is_safe = scenarios.of_feature(gate.feature.text).all(|scenario| held.contains(scenario.id.text));
        for count in
            scenarios.gate_counts(gate, &scenarios.automation_of(gate.ids())).iter().filter(|count| !count.is_right())
        {
            count.report(set, sink, Some(if is_safe { Safety::Safe } else { Safety::Unsafe }));
        }
    }
    for count in scenarios.coverage_counts(None).iter().filter(|count| !count.is_right()) {
        count.report(set, sink, Some(Safety::Safe));
    }
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::Safety;

    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, edited, fixed_up_to};

    #[test]
    fn gates_and_coverage_are_counted() {
        check_faults(
            &CHECK,
            &[],
            &[((Scenarios, "total_count: 2", "total_count: 3"), "3"), ((Scenarios, "hybrid: 1", "hybrid: 0"), "0")],
        );
    }

    #[test]
    fn a_safe_fix_does_not_recount_a_list_that_lost_an_id() {
        let lost = [(Scenarios, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")];
        assert_eq!(fixed_up_to(Safety::Safe, &lost), edited(&lost));
    }
}
