use kleene_lint::{Sink, check};
use kleene_syntax::wording::did_you_mean;
use rustc_hash::FxHashSet;

use super::NO_REPORT_ROW;
use crate::model::Id;
use crate::model::dependencies::Guesser;
use crate::model::gates::holdings;
use crate::model::members::Artifact;
use crate::model::set::Set;

check! {
    /// An id in a gate that no scenario has.
    ///
    /// The gate waits for a scenario that can never pass. Both the plan's gates and `feature_gates` are read.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: SC-FIND-001, feature_ref: F1 }]
    /// feature_gates: { F1: [SC-FIND-01] }
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: SC-FIND-001, feature_ref: F1 }]
    /// feature_gates: { F1: [SC-FIND-001] }
    /// ```
    code: "design/unknown_scenario",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(scenarios) = set.scenarios.as_ref().filter(|scenarios| scenarios.malformed.is_empty()) else { return };
    let holdings = holdings(set);
    let mut guesser = Guesser::among(scenarios.all.iter().map(|scenario| scenario.id.text));
    // `is_wanting` accepts the scenarios that the gate could be short of.
    let mut check = |id: Id<'_>, feature: Option<&str>, is_wanting: &dyn Fn(&str) -> bool| {
        if !id.is_bare() || scenarios.get(id.text).is_some() {
            return;
        }
        let likely: Vec<&str> = feature
            .into_iter()
            .flat_map(|feature| scenarios.of_feature(feature))
            .map(|scenario| scenario.id.text)
            .filter(|id| is_wanting(id))
            .take(100)
            .collect();
        let meant = guesser.guess(id.text, &likely).filter(|id| is_wanting(id));
        let advice =
            if meant.is_some() { did_you_mean(meant) } else { " Add the scenario, or take the id out.".to_owned() };
        let message = format!(
            "{} is no scenario in {}, so this gate can never be passed.{advice}",
            id.label(),
            set.file_name(Artifact::Scenarios)
        );
        let finding = set.report(sink, id.node, message).data("scenario", id.text);
        set.suggest(
            set.link(
                finding,
                meant.and_then(|id| scenarios.get(id)).map_or(scenarios.key, |scenario| scenario.id.node),
                "the scenarios",
            ),
            id,
            meant,
        );
    };
    for gate in &scenarios.gates {
        let held: FxHashSet<&str> = gate.ids().map(|id| id.text).collect();
        gate.ids().for_each(|id| check(id, Some(gate.feature.text), &|scenario| !held.contains(scenario)));
    }
    for step in set.plan.iter().filter(|plan| !plan.is_dag()).flat_map(|plan| &plan.steps) {
        let is_ungated = |scenario: &str| holdings.as_ref().is_some_and(|holdings| holdings.of(scenario).is_empty());
        step.held_items()
            .into_iter()
            .filter_map(Id::of)
            .for_each(|id| check(id, step.feature.map(|feature| feature.text), &is_ungated));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::checks::misplaced_scenario;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_restored};

    #[test]
    fn both_kinds_of_gate_are_read() {
        check_faults(
            &CHECK,
            &[&misplaced_scenario::CHECK],
            &[((Plan, "[SC-LOAN-001]", "[SC-LAON-001]"), "SC-LAON-001"), ((Scenarios, "[SC-LOAN-002]", "[S9]"), "S9")],
        );
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Plan, "[SC-LOAN-001]", "[SC-LAON-1]")]);
    }
}
