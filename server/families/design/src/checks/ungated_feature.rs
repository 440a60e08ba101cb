use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::count;
use rustc_hash::FxHashSet;

use super::ReportRow;
use crate::drafts::gate::{add_gate, add_to_gate};
use crate::drafts::scenario::offer_scenario;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::model::{Feature, FeatureGate, Scenarios};

check! {
    /// A feature with no entry in `feature_gates`.
    ///
    /// Nothing says when it is done. The fix adds a gate with the feature's scenarios, in the form that the
    /// other gates have. If it has no scenario yet, the editor adds a blank one first. A gate that lists no scenario
    /// is a warning, and a scenario that is in no feature's gate an info.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// feature_gates: [{ feature_ref: F1, required_scenarios: [S1] }]
    /// ```
    code: "design/V6",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Every feature has a gate", &[Artifact::Features, Artifact::Scenarios])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let (Some(features), Some(scenarios)) = (&set.features, &set.scenarios) else { return };
    let section = scenarios.root.entry("feature_gates");
    set.report_dialect(
        sink,
        section.filter(|section| section.value.is_mapping()).map(|section| section.key),
        "[{feature_ref, required_scenarios}]",
    );
    let gated: FxHashSet<&str> = scenarios.gates.iter().flat_map(FeatureGate::ids).map(|id| id.text).collect();
    for feature in &features.all {
        match scenarios.gate_of(feature.id.text) {
            Some(gate) => check_gate(set, sink, scenarios, feature, gate, &gated),
            None => report_missing(set, sink, scenarios, feature),
        }
    }
}

fn report_missing(set: &Set<'_>, sink: &mut Sink<'_>, scenarios: &Scenarios<'_>, feature: &Feature<'_>) {
    let label = feature.id.label();
    let message = format!(
        "Feature {label} has no entry in the `feature_gates` of {}, so nothing says when it is done. Add one.",
        set.file_name(Artifact::Scenarios)
    );
    let finding = set.report(sink, feature.id.node, message).data("feature", feature.id.text);
    set.link(finding, scenarios.root.entry("feature_gates").map_or(scenarios.key, |section| section.key), "the gates");
    match scenarios.of_feature(feature.id.text).count() {
        // With no scenario, the gate would pass by itself.
        0 => offer_scenario(set, finding, feature.id.text, feature.behaviors.first().map(|(id, _)| id.text)),
        number => {
            let title = format!("Add a gate for {label} with its {}", count(number, "scenario"));
            finding.offer(
                add_gate(scenarios, feature).map(|edit| set.fix(Artifact::Scenarios, title, [edit]).preferred()),
            );
        }
    }
}

/// `gated` are the ids in all the gates.
fn check_gate(
    set: &Set<'_>,
    sink: &mut Sink<'_>,
    scenarios: &Scenarios<'_>,
    feature: &Feature<'_>,
    gate: &FeatureGate<'_>,
    gated: &FxHashSet<&str>,
) {
    let label = feature.id.label();
    let mut own = scenarios.of_feature(feature.id.text).peekable();
    if gate.ids().next().is_none() {
        let message = format!(
            "The gate of {label} lists no scenario, so the feature is done with nothing tested. List those that must pass."
        );
        let finding = set.report(sink, gate.feature.node, message).severity(Severity::Warning);
        set.link(finding, feature.id.node, "the feature").data("feature", feature.id.text);
        if own.peek().is_none() {
            offer_scenario(set, finding, feature.id.text, feature.behaviors.first().map(|(id, _)| id.text));
        }
    }
    // An unknown id may be a slip for the one that is left out, and V11 judges the gates of a `task_dag`.
    if gate.ids().any(|id| scenarios.get(id.text).is_none()) || set.plan.as_ref().is_some_and(|plan| plan.is_dag()) {
        return;
    }
    for scenario in own.filter(|scenario| !gated.contains(scenario.id.text)) {
        let message = format!(
            "The gate of {label} ({}) leaves out {}, so the feature can be done without it. Add it, if it must pass.",
            set.cite(gate.feature.node),
            scenario.id.label()
        );
        let finding = set.report(sink, scenario.id.node, message).severity(Severity::Info);
        set.link(finding, gate.feature.node, "the gate")
            .data("feature", feature.id.text)
            .data("scenario", scenario.id.text);
        let title = format!("Add {} to the gate of {label} in `feature_gates`", scenario.id.label());
        let (feature, id) = (feature.id.text.to_owned(), scenario.id.text.to_owned());
        set.offer_later(finding, move |set| {
            let scenarios = set.scenarios.as_ref()?;
            let edits = add_to_gate(scenarios, scenarios.gate_of(&feature)?, &id, scenarios.get(&id)?.automation())?;
            Some(set.fix(Artifact::Scenarios, &title, edits))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::checks::unplanned_feature;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_fix, check_restored, edited, summary};

    #[test]
    fn every_feature_needs_a_gate() {
        let faults = [
            ((Scenarios, "  - feature_ref: F3…\ncoverage", ""), "F3"),
            ((Scenarios, "feature_gates:…coverage", ""), "F1"),
            ((Features, "  - id: F3", "  - { id: F4, blast_radius: }\n  - id: F3"), "F4"),
        ];
        check_faults(&CHECK, &[&unplanned_feature::CHECK], &faults);
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Scenarios, "  - feature_ref: F3…\ncoverage", "")]);
    }

    #[test]
    fn a_scenario_that_its_gate_leaves_out_can_be_added() {
        let short = edited(&[(
            Scenarios,
            "[SC-FIND-001, SC-FIND-002]\n    total_count: 2",
            "[SC-FIND-001]\n    total_count: 1",
        )]);
        assert_eq!(summary(&short), ["V6 info SC-FIND-002"]);
        check_fix(&CHECK, "Add `SC-FIND-002`", &short, &edited(&[]));
    }

    /// The fix adds `added` to the end of a file with one scenario for `F1`, and then `gates`.
    #[track_caller]
    fn check_added(scenarios: &str, gates: &str, added: &str) {
        let files =
            format!("//- features.yaml\nfeatures: [{{ id: F1, name: Search }}]\n//- scenarios.yaml\n{scenarios}");
        check_fix(&CHECK, "Add a gate", &format!("{files}{gates}"), &format!("{files}{added}"));
    }

    #[test]
    fn a_first_gate_is_written_as_the_scenarios_are() {
        let block = "scenarios:\n- id: 'S1'\n  feature_ref: 'F1'\n";
        let gates = "feature_gates:\n- feature_ref: 'F1'\n  required_scenarios:\n  - 'S1'\n";
        for empty in ["", "feature_gates:\n", "feature_gates: []\n"] {
            check_added(block, empty, gates);
            check_added(&block.replace('\n', "\r\n"), &empty.replace('\n', "\r\n"), &gates.replace('\n', "\r\n"));
        }
        let flow = "scenarios:\n  - {id: S1, feature_ref: F1}\n";
        check_added(flow, "", "feature_gates:\n  - {feature_ref: F1, required_scenarios: [S1]}\n");
    }

    #[test]
    fn a_later_gate_is_written_as_the_others_are() {
        let scenarios = "scenarios: [{ id: S1, feature_ref: F1, automation: hybrid }]\nfeature_gates:\n";
        for (model, added) in [
            ("  F0: [\"S0\"]\n", "  F1: [\"S1\"]\n"),
            (
                "  F0:\n    baseline: [S0]\n    new: []\n    total: 1\n",
                "  F1:\n    baseline: []\n    new: [S1]\n    total: 1\n",
            ),
            (
                "- feature_id: F0\n  feature_name: Old\n  ids:\n  - S0\n  hybrid_count: 0\n  gate_criteria: All pass\n",
                "- feature_id: F1\n  feature_name: Search\n  ids:\n  - S1\n  hybrid_count: 1\n",
            ),
        ] {
            check_added(scenarios, model, &format!("{model}{added}"));
        }
    }
}
