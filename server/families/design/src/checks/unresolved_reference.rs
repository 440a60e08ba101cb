use kleene_lint::{Severity, Sink, check};
use kleene_syntax::pattern;
use kleene_syntax::wording::did_you_mean;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashSet;

use super::NO_REPORT_ROW;
use crate::model::dependencies::{Dependent, Guesser};
use crate::model::members::{Artifact, product_of};
use crate::model::set::Set;
use crate::model::{FEATURE_KEYS, Features, Id, Step};

check! {
    /// A `behavior_ref` or `depends_on` that names nothing, or a gate, step or mapping for a feature that is not
    /// there.
    ///
    /// It is usually what a rename left behind. A feature of an epic may depend on one of another epic, so
    /// there an unknown `depends_on` is a warning.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, behaviors: [{ id: F1-B1 }] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, behavior_ref: F1-B2 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, behaviors: [{ id: F1-B1 }] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, behavior_ref: F1-B1 }]
    /// ```
    code: "design/unresolved_reference",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

/// What steps call the prerequisites, which are phase 0 and need have no id.
fn names_prerequisites(id: &str) -> bool {
    pattern!("^(prerequisites|(p|phase[-_]?)?0)$").is_match(id)
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    if let Some(features) = set.features.as_ref().filter(|features| features.malformed.is_empty()) {
        to_features(set, sink, features);
        to_behaviors(set, sink, features);
    }
    let is_epic = product_of(&set.files.members.folder).is_some();
    let numbers: FxHashSet<&str> =
        set.plan.iter().flat_map(|plan| &plan.steps).filter_map(|step| Some(step.id?.text)).collect();
    for graph in set.graphs() {
        let known: FxHashSet<&str> = graph.nodes.iter().map(|(id, _)| id.text).collect();
        let mut guesser = Guesser::among(graph.nodes.iter().map(|(id, _)| id.text));
        // A step may also wait for a feature, for a number in the order, or for the prerequisites.
        let is_other = |id: &str| {
            let is_feature = set.features.as_ref().is_none_or(|features| !features.lacks(id));
            graph.of == Dependent::Step && (names_prerequisites(id) || is_feature || numbers.contains(id))
        };
        for (owner, id) in graph.nodes.iter().flat_map(|(owner, needs)| needs.iter().map(move |&id| (owner, id))) {
            if known.contains(id.text) || !id.is_bare() || id.text.eq_ignore_ascii_case("none") || is_other(id.text) {
                continue;
            }
            let meant = guesser.guess(id.text, &[]).filter(|&meant| meant != owner.text);
            let message = format!(
                "{} depends on {}, which is no {} here, so no order can satisfy it.{}",
                owner.label(),
                id.label(),
                graph.of.noun(),
                advice(meant)
            );
            let finding = set.report(sink, id.node, message).data("id", id.text).severity(if is_epic {
                Severity::Warning
            } else {
                Severity::Error
            });
            set.suggest(finding, id, meant);
        }
    }
}

fn advice(meant: Option<&str>) -> String {
    if meant.is_some() { did_you_mean(meant) } else { " Correct the id, or remove this.".to_owned() }
}

fn to_features(set: &Set<'_>, sink: &mut Sink<'_>, features: &Features<'_>) {
    let listed = |artifact: Artifact, path: &[&str]| {
        set.root(artifact)
            .and_then(|root| path.iter().try_fold(root, |node, key| node.get(key)))
            .into_iter()
            .flat_map(Node::items)
    };
    let gates = set.scenarios.iter().flat_map(|scenarios| &scenarios.gates).map(|gate| gate.feature);
    let steps = set.plan.iter().flat_map(|plan| &plan.steps).flat_map(Step::with_tasks).filter_map(|step| step.feature);
    let mappings = listed(Artifact::Tech, &["feature_mapping"]).filter_map(|mapping| Id::at(mapping, FEATURE_KEYS));
    let keyed =
        set.root(Artifact::Tech).and_then(|root| root.get("feature_mapping")).into_iter().flat_map(Node::entries);
    let mappings = mappings.chain(keyed.filter_map(|entry| Id::of(entry.key)));
    let groups = listed(Artifact::Scenarios, &["groups"]).flat_map(|group| Id::all(group.get("feature_refs")));
    let rows = listed(Artifact::Plan, &["summary", "per_feature"]).filter_map(|row| Id::at(row, FEATURE_KEYS));
    let places: [(&str, Vec<Id<'_>>); 5] = [
        ("gate", gates.collect()),
        ("step", steps.collect()),
        ("mapping", mappings.collect()),
        ("group", groups.collect()),
        ("row", rows.collect()),
    ];

    let mut guesser = Guesser::among(features.ids());
    for (noun, ids) in places {
        // After a rename, the feature that this place no longer mentions is the one meant.
        let mentioned: FxHashSet<&str> = ids.iter().map(|id| id.text).collect();
        let unmentioned: Vec<&str> = features.ids().filter(|id| !mentioned.contains(id)).take(100).collect();
        // A step may be for several features, or for none.
        for id in ids.into_iter().filter(|id| {
            id.is_bare()
                && id.text.contains(|c: char| c.is_ascii_digit())
                && !id.text.contains([',', '+', '/'])
                && features.lacks(id.text)
        }) {
            let meant = guesser.guess(id.text, &unmentioned);
            let message = format!(
                "{} is no feature in {}, so this {noun} is for nothing.{}",
                id.label(),
                set.file_name(Artifact::Features),
                advice(meant)
            );
            let finding = set.report(sink, id.node, message).data("id", id.text);
            set.suggest(set.link(finding, features.token_for(meant), "the features"), id, meant);
        }
    }
}

fn to_behaviors(set: &Set<'_>, sink: &mut Sink<'_>, features: &Features<'_>) {
    let invariants =
        set.root(Artifact::Features).and_then(|root| root.get("invariants")).into_iter().flat_map(Node::items);
    let invariants: FxHashSet<&str> =
        invariants.filter_map(|invariant| Id::at(invariant, &["id"])).map(|id| id.text).collect();
    for scenario in set.scenarios.iter().flat_map(|scenarios| &scenarios.all) {
        let is_unknown = |id: &Id<'_>| {
            id.is_bare()
                && id.text.contains(|c: char| c.is_ascii_digit())
                && !features.has_behavior(id.text)
                && !invariants.contains(id.text)
        };
        for id in scenario.behaviors().into_iter().filter(is_unknown) {
            let feature = scenario.features.first().and_then(|feature| features.get(feature.text));
            let own = feature.into_iter().flat_map(|feature| &feature.behaviors).map(|(behavior, _)| behavior.text);
            let meant = Guesser::among(own).guess(id.text, &[]);
            let message = format!(
                "{} is no behaviour in {}, so it is unclear what {} tests.{}",
                id.label(),
                set.file_name(Artifact::Features),
                scenario.id.label(),
                advice(meant)
            );
            let finding = set.report(sink, id.node, message).data("id", id.text).data("scenario", scenario.id.text);
            set.suggest(
                set.link(finding, feature.map_or(features.key, |feature| feature.id.node), "its feature"),
                id,
                meant,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_only_finding, check_restored};

    #[test]
    fn behaviours_dependencies_and_mappings_must_resolve() {
        let dangling = [
            ((Scenarios, "F2-B1", "F2-B7"), "F2-B7"),
            ((Features, "[F1]", "[F7]"), "F7"),
            ((Tech, "feature_ref: F2", "feature_ref: F8"), "F8"),
        ];
        check_faults(&CHECK, &[], &dangling);
    }

    #[test]
    fn a_mapping_may_be_keyed_by_feature() {
        check_only_finding(
            (Tech, "feature_mapping:…", "feature_mapping: { F8: [a.rs] }\n"),
            "unresolved_reference error F8",
        );
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Plan, "feature_ref: F3", "feature_ref: F4")]);
    }
}
