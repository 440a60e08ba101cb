use kleene_lint::{Sink, check};
use kleene_syntax::yaml::Node;

use super::NO_REPORT_ROW;
use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};
use crate::model::{FEATURE_KEYS, Id};

check! {
    /// A file of a design set that lacks its main list, or an entry there that lacks its id.
    ///
    /// Such a file is unknown and not empty: the checks that need it do not run, and nothing that refers
    /// to it is reported.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }, { feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }, { id: S2, feature_ref: F1 }]
    /// ```
    code: "design/schema",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    for artifact in Artifact::ALL.into_iter().filter(|&artifact| !set.is_usable(artifact)) {
        let Some(root) = set.files.document(artifact).map(|document| document.root()).filter(|root| !root.is_null())
        else {
            continue;
        };
        let (keys, wanted): (&[&str], &str) = match artifact {
            Artifact::Features => (&["features"], "`features`, a list in which each has an `id`"),
            Artifact::Scenarios => {
                (&["groups", "scenarios", "new_scenarios"], "scenarios with ids, under `groups` or `scenarios`")
            }
            Artifact::Plan => (&["execution_order", "task_dag"], "`execution_order`, a list of steps"),
            Artifact::Architecture | Artifact::Tech => (&[], "a map of sections"),
        };
        let token = root.entry_of(keys).or(root.entries().next()).map_or(root, |entry| entry.key);
        set.report(sink, token, format!("This file needs {wanted}. Until then, the checks that read it do not run."));
    }
    let features =
        set.features.iter().flat_map(|features| &features.malformed).map(|&node| (node, "feature has no `id`"));
    let scenarios =
        set.scenarios.iter().flat_map(|scenarios| &scenarios.malformed).map(|&node| (node, "scenario has no `id`"));
    let gates = set.scenarios.iter().filter_map(|scenarios| scenarios.root.get("feature_gates")).flat_map(Node::items);
    let gates =
        gates.filter(|&gate| Id::at(gate, FEATURE_KEYS).is_none()).map(|node| (node, "gate has no `feature_ref`"));
    for (node, fault) in features.chain(scenarios).chain(gates) {
        set.report(sink, token_of(node), format!("This {fault}, so it is left out of every check. Add one."));
    }
}

#[cfg(test)]
mod tests {
    use crate::model::members::Artifact;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_only_finding, clean, edited, summary};

    #[test]
    fn a_file_without_its_main_list_or_an_entry_without_its_id_gives_one_finding() {
        for artifact in Artifact::ALL {
            assert_eq!(summary(&edited(&[]).replace(&clean(artifact), "- a list\n")), ["schema error - a list"]);
        }
        check_only_finding((Features, "features:", "feature:"), "schema error slug");
        check_only_finding((Features, "- id: F1\n    name", "- name"), "schema error Catalogue search");
    }
}
