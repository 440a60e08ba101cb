use kleene_lint::{Sink, check};
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use super::NO_REPORT_ROW;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::model::{Id, Step};

check! {
    /// An id that two features, behaviours, invariants, scenarios, gates or steps share.
    ///
    /// Whatever refers to it could mean either.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }, { id: S1, feature_ref: F2 }]
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }, { id: S2, feature_ref: F2 }]
    /// ```
    code: "design/duplicate_id",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let mut check = |what: &str, ids: Vec<Id<'_>>| {
        let mut firsts: FxHashMap<&str, Id<'_>> = FxHashMap::default();
        for id in ids {
            let Some(&first) = firsts.get(id.text) else {
                firsts.insert(id.text, id);
                continue;
            };
            let message = format!(
                "{} is already {what} ({}), so it could mean either. Change one, or merge the two.",
                id.label(),
                set.cite(first.node)
            );
            set.link(set.report(sink, id.node, message).data("id", id.text), first.node, "the first one");
        }
    };
    if let Some(features) = &set.features {
        check("the id of a feature", features.all.iter().map(|feature| feature.id).collect());
        // `B1` may be counted anew in each feature, since a scenario names the feature too.
        features
            .all
            .iter()
            .for_each(|feature| check("the id of a behaviour", feature.behaviors.iter().map(|&(id, _)| id).collect()));
    }
    let invariants =
        set.root(Artifact::Features).and_then(|root| root.get("invariants")).into_iter().flat_map(Node::items);
    check("the id of an invariant", invariants.filter_map(|invariant| Id::at(invariant, &["id"])).collect());
    if let Some(scenarios) = &set.scenarios {
        check("the id of a scenario", scenarios.all.iter().map(|scenario| scenario.id).collect());
        check("the feature of a gate", scenarios.gates.iter().map(|gate| gate.feature).collect());
    }
    if let Some(plan) = &set.plan {
        let prerequisites = plan.prerequisites();
        let all = prerequisites.iter().chain(&plan.steps).flat_map(Step::with_tasks);
        // Numbers start again in each list of tasks.
        check(
            "the id of a step",
            all.filter_map(|step| Id::at(step.node, &["id"])).filter(|id| id.node.number().is_none()).collect(),
        );
        check(
            "the number of a step",
            plan.steps.iter().filter_map(|step| step.id).filter(|id| id.node.number().is_some()).collect(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::check_faults;

    #[test]
    fn a_step_or_an_invariant_may_not_repeat_an_id() {
        let repeats =
            [((Plan, "- sequence: 3", "- sequence: 2"), "2"), ((Features, "scope:", "  - id: INV1\nscope:"), "INV1")];
        check_faults(&CHECK, &[], &repeats);
    }
}
