//! Completion in the files of a set.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::resolve::PathSort;
use kleene_syntax::yaml::Node;

use super::navigation::{Defined, Definitions};
use crate::model::members::Artifact;
use crate::model::{FEATURE_LISTS, Id};

const COMMON: &[(&str, &str)] = &[("", "status:"), ("status", "DRAFT VALIDATED LOCKED")];
const IDS: [(NameKind, &str); 3] = [
    (NameKind::Feature, "**.feature_ref|feature_id|feature_refs|depends_on"),
    (NameKind::Behavior, "**.behavior_ref|behavior_refs"),
    (NameKind::Scenario, "**.scenario_ids|required_scenarios|ids|scenario_gate|new|baseline|regression"),
];

/// The keys that the checks read, as the templates spell them.
fn shape(artifact: Artifact) -> &'static [(&'static str, &'static str)] {
    match artifact {
        Artifact::Features => &[
            ("", "identity: invariants: features:"),
            ("features", "id: name: description: depends_on: behaviors: blast_radius:"),
            ("features.behaviors", "id: description:"),
            ("invariants", "id: description:"),
        ],
        Artifact::Architecture => &[
            ("", "features_ref: stack: agentic:"),
            ("stack", "component: technology: rationale:"),
            ("agentic", "perception: cognition: action: memory:"),
        ],
        Artifact::Tech => &[
            ("", "features_ref: architecture_ref: project_structure: libraries: components: feature_mapping:"),
            ("libraries", "name: version: purpose:"),
            ("components", "name: responsibility: key_files:"),
            ("feature_mapping", "feature_ref: components:"),
        ],
        Artifact::Scenarios => &[
            ("", "features_ref: groups: feature_gates: coverage:"),
            ("groups", "id: name: scenarios:"),
            (
                "**.scenarios",
                "id: feature_ref: behavior_ref: description: expected_behavior: pass_criteria: automation:",
            ),
            ("**.automation", "automated manual hybrid"),
            ("feature_gates", "feature_ref: required_scenarios: total_count:"),
            ("coverage", "total_scenarios:"),
        ],
        Artifact::Plan => &[
            ("", "features_ref: architecture_ref: tech_ref: scenarios_ref: prerequisites: execution_order: summary:"),
            ("execution_order", "sequence: feature_ref: depends_on: exit_gate: scenario_gate:"),
            ("**.exit_gate", "description: observable:"),
            ("**.observable", "true false"),
            ("**.scenario_gate", "scenario_ids: count:"),
            ("summary", "total_scenarios: per_feature:"),
            ("summary.per_feature", "feature_ref: cumulative_scenarios:"),
        ],
    }
}

pub(crate) fn complete(completer: &mut Completer<'_>) {
    for set in Definitions::around(completer.snapshot, completer.path) {
        completer.table(COMMON);
        completer.table(set.artifact_of(completer.path).map_or(&[], shape));
        if completer.takes_value("features_ref|architecture_ref|tech_ref|scenarios_ref|plan_ref") {
            completer.path(PathSort::DesignRef);
        }
        let Some((kind, _)) = IDS.into_iter().find(|(_, pattern)| completer.takes_value(pattern)) else { continue };
        let (document, offset) = (completer.snapshot.yaml(completer.path), completer.word("").start());
        let owners = document.as_ref().map(|document| features_at(document.root(), offset)).unwrap_or_default();
        let mut fitting = set.with_shared_behaviors();
        let is_own = |defined: &Defined<'_>| defined.owners.iter().any(|owner| owners.contains(&owner.text));
        fitting.retain(|defined| defined.kind == kind);
        // The feature's own come first, and among its behaviours those that no scenario tests.
        fitting.sort_by_key(|defined| (!is_own(defined), defined.is_tested));
        for defined in fitting {
            let detail = ["name", "title", "description"].iter().find_map(|key| defined.node.get(key)?.filled_text());
            completer.value(defined.id.text, CompletionKind::Symbol(kind), detail.unwrap_or_default());
        }
    }
}

/// The features that the innermost scenario, group, gate or step around an offset is for.
fn features_at(node: Node<'_>, offset: usize) -> Vec<&str> {
    // What is being typed may lie beyond the end of its entry, so only the starts count.
    let entry = node.entries().rfind(|entry| !entry.merged && entry.key.span().start() <= offset);
    let item = node.items().rfind(|item| item.span().start() <= offset);
    let inner = entry.map(|entry| entry.value).or(item).filter(|inner| !inner.is_alias());
    let mut found = inner.map(|inner| features_at(inner, offset)).unwrap_or_default();
    if found.is_empty() {
        found.extend(Id::all(node.entry_of(FEATURE_LISTS).map(|entry| entry.value)).iter().map(|id| id.text));
    }
    let mut gates = entry.filter(|entry| entry.name() == "feature_gates").into_iter().flat_map(|it| it.value.entries());
    found.extend(gates.rfind(|gate| gate.key.span().start() <= offset).map(|gate| gate.name()));
    found
}

#[cfg(test)]
mod tests {
    use kleene_lint::completer::Completer;

    use crate::model::members::Artifact::*;
    use crate::testing::{Edit, at_cursor, edited};

    fn offered(edits: &[Edit]) -> Vec<String> {
        let (fixture, path, offset) = at_cursor(&edited(edits));
        let snapshot = fixture.snapshot();
        let text = snapshot.text(&path).unwrap();
        let mut completer = Completer::new(&snapshot, &path, &text, offset);
        super::complete(&mut completer);
        completer.found.into_iter().map(|found| format!("{} {:.9}", found.label, found.detail)).collect()
    }

    #[test]
    fn the_features_own_behaviours_come_first_and_of_those_the_untested() {
        let second = (Features, "  - id: F3", "      - { id: F2-B2, description: Renewing }\n  - id: F3");
        let scenario = (
            Scenarios,
            "\nfeature_gates:",
            "      - id: S9\n        feature_ref: F2\n        behavior_ref: $0\nfeature_gates:",
        );
        assert_eq!(
            offered(&[second, scenario]),
            ["F2-B2 Renewing", "F2-B1 Borrowing", "F1-B1 Matching ", "F3-B1 One remin"]
        );
    }

    #[test]
    fn a_behaviour_id_that_features_share_means_the_features_own() {
        let shared = [(Features, "F1-B1", "B1"), (Features, "F2-B1", "B1"), (Scenarios, "F2-B1", "$0")];
        assert_eq!(offered(&shared)[0], "B1 Borrowing");
    }

    #[test]
    fn a_gate_is_offered_the_scenarios_of_its_feature_first() {
        assert!(offered(&[(Plan, "[SC-LOAN-002]", "[$0]")])[0].starts_with("SC-LOAN-002"));
        let keyed = (Scenarios, "feature_gates:…coverage", "feature_gates:\n  F1: []\n  F2: { new: [$0] }\n");
        assert!(offered(&[keyed])[0].starts_with("SC-LOAN-001"));
    }
}
