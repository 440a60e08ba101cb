use kleene_lint::{Sink, check};

use super::NO_REPORT_ROW;
use crate::drafts::scenario::offer_scenario;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::model::tested::Tested;

check! {
    /// A behaviour that no scenario names.
    ///
    /// Its feature can pass its gate without it. In a set whose scenarios name no behaviour at all, only those of a
    /// feature without scenarios are reported. The editor adds a blank scenario with the next id, puts it in the
    /// feature's gate, and keeps the counts true.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, behaviors: [{ id: F1-B1 }, { id: F1-B2 }] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, behavior_ref: F1-B1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, behaviors: [{ id: F1-B1 }, { id: F1-B2 }] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, behavior_ref: [F1-B1, F1-B2] }]
    /// ```
    code: "design/untested_behavior",
    severity: Info,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let (Some(features), Some(scenarios)) = (&set.features, &set.scenarios) else { return };
    let tested = Tested::of(features, scenarios);
    for feature in features.all.iter().filter(|_| scenarios.malformed.is_empty()) {
        // A scenario with an unknown reference, or in a set that writes none, could be for any behaviour.
        let is_unclear = scenarios
            .of_feature(feature.id.text)
            .any(|scenario| tested.is_empty() || scenario.behaviors().iter().any(|id| !features.has_behavior(id.text)));
        for (id, _) in feature.behaviors.iter().filter(|(id, _)| !is_unclear && !tested.has(feature, id.text)) {
            let message = format!(
                "No scenario in {} names {}, so {} can be done without it. Add one, or name it in a `behavior_ref`.",
                set.file_name(Artifact::Scenarios),
                id.label(),
                feature.id.label()
            );
            let finding = set.report(sink, id.node, message).data("behavior", id.text).data("feature", feature.id.text);
            offer_scenario(set, finding, feature.id.text, Some(id.text));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{Edit, check_all, check_fix, check_only_finding, edited};

    const SECOND: Edit = (Features, "\n  - id: F2", "      - { id: F1-B2 }\n\n  - id: F2");

    #[test]
    fn a_behaviour_needs_a_scenario_that_names_it() {
        check_only_finding(SECOND, "untested_behavior info F1-B2");
        check_all(&edited(&[
            SECOND,
            (Scenarios, "description: A search", "covers: [F1-B2]\n        description: A search"),
        ]));
        check_all(&edited(&[SECOND]).replace("behavior_ref: F", "note: "));
    }

    #[test]
    fn the_scenario_joins_those_of_its_feature_and_the_counts_follow() {
        let skeleton = "      - id: SC-FIND-003\n        feature_ref: F1\n        description: \"\"\n        automation: automated\n        behavior_ref: F1-B2\n  - id: GRP-LOAN";
        let after = [
            SECOND,
            (Scenarios, "  - id: GRP-LOAN", skeleton),
            (Scenarios, "SC-FIND-002]\n    total_count: 2", "SC-FIND-002, SC-FIND-003]\n    total_count: 3"),
            (Scenarios, "4\n  automated: 3", "5\n  automated: 4"),
        ];
        check_fix(&CHECK, "Add a scenario for `F1-B2`", &edited(&[SECOND]), &edited(&after));
    }

    #[test]
    fn a_new_feature_gets_a_group_like_the_others() {
        let features =
            "//- features.yaml\nfeatures: [{ id: F1 }, { id: F2, name: Late fines, behaviors: [{ id: B1 }] }]\n";
        let group = |tag: &str, name: &str, feature: &str, behavior: &str, text: &str| {
            format!(
                "- id: GRP-{tag}\n  name: {name}\n  feature_refs:\n  - {feature}\n  scenarios:\n  - id: SC-{tag}-001\n    feature_ref: {feature}\n    behavior_ref: {behavior}\n    pass_criteria:\n    - {text}\n"
            )
        };
        let (old, new) =
            (group("FIND", "Search", "F1", "B0", "Found"), group("LATE", "Late fines", "F2", "B1", "\"\""));
        let rows = "coverage:\n  per_group:\n  - { group_id: GRP-FIND, count: 1 }\n";
        let before = format!("{features}//- scenarios.yaml\ngroups:\n{old}{rows}");
        let after = format!("//- scenarios.yaml\ngroups:\n{old}{new}{rows}  - {{ group_id: GRP-LATE, count: 1 }}\n");
        check_fix(&CHECK, "Add a scenario", &before, &after);
    }
}
