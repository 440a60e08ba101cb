//! Completion in the files of a set.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::resolve::PathSort;

use super::navigation::Definitions;
use crate::model::members::Artifact;

const COMMON: &[(&str, &str)] = &[("", "status:"), ("status", "DRAFT VALIDATED LOCKED")];
const IDS: [(NameKind, &str); 3] = [
    (NameKind::Feature, "**.feature_ref|feature_id|feature_refs|depends_on"),
    (NameKind::Behavior, "**.behavior_ref"),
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
        for defined in set.all().into_iter().filter(|defined| defined.kind == kind) {
            let detail = ["name", "title", "description"].iter().find_map(|key| defined.node.get(key)?.filled_text());
            completer.value(defined.id.text, CompletionKind::Symbol(kind), detail.unwrap_or_default());
        }
    }
}
