use kleene_lint::{Severity, Sink, check};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::count;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::{Value, add_entry, add_items};

use super::ReportRow;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::model::{FeatureGate, Scenarios};

check! {
    /// A feature with no entry in `feature_gates`.
    ///
    /// Nothing says when it is done. The fix adds a gate with the feature's scenarios, in the form that the
    /// other gates have. A gate that lists no scenario is a warning.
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
    for feature in &features.all {
        match scenarios.gate_of(feature.id.text) {
            Some(gate) if gate.ids().next().is_none() => {
                let message = format!(
                    "The gate of {} lists no scenario, so the feature is done with nothing tested. List those that must pass.",
                    feature.id.label()
                );
                set.link(
                    set.report(sink, gate.feature.node, message)
                        .severity(Severity::Warning)
                        .data("feature", feature.id.text),
                    feature.id.node,
                    "the feature",
                );
            }
            Some(_) => {}
            None => {
                let label = feature.id.label();
                let message = format!(
                    "Feature {label} has no entry in the `feature_gates` of {}, so nothing says when it is done. Add one.",
                    set.file_name(Artifact::Scenarios)
                );
                let finding = set.report(sink, feature.id.node, message).data("feature", feature.id.text);
                let ids: Vec<Value> =
                    scenarios.of_feature(feature.id.text).map(|scenario| Value::text(scenario.id.text)).collect();
                let (handle, id, form) =
                    (set.handle(scenarios.root), feature.id.text.to_owned(), GateForm::of(scenarios));
                // With no scenario, the gate would pass by itself.
                set.link(finding, section.map_or(scenarios.key, |section| section.key), "the gates").fixes(move |_| {
                    let edit = form.add_gate(handle.node(), &id, &ids).filter(|_| !ids.is_empty())?;
                    Some(
                        handle
                            .fix(format!("Add a gate for {label} with its {}", count(ids.len(), "scenario")), [edit])
                            .preferred(),
                    )
                });
            }
        }
    }
}

/// How the file writes its gates.
struct GateForm {
    /// The key of the ids, unless a gate is just their list.
    list: Option<&'static str>,
    total: Option<&'static str>,
}

impl GateForm {
    fn of(scenarios: &Scenarios<'_>) -> GateForm {
        let Some(FeatureGate { node, .. }) = scenarios.gates.first() else {
            return GateForm { list: Some("required_scenarios"), total: None };
        };
        let first_of = |keys: &[&'static str]| keys.iter().copied().find(|key| node.get(key).is_some());
        GateForm {
            list: node
                .is_mapping()
                .then(|| first_of(&["new", "scenario_ids", "scenarios", "ids"]).unwrap_or("required_scenarios")),
            total: first_of(&["total_count", "total"]),
        }
    }

    fn add_gate(&self, root: Node<'_>, feature: &str, ids: &[Value]) -> Option<TextEdit> {
        let list = Value::List(ids.to_vec());
        let fields = || {
            self.list
                .map(|key| (key, list.clone()))
                .into_iter()
                .chain(self.total.map(|key| (key, Value::Raw(ids.len().to_string()))))
        };
        let item = Value::map([("feature_ref", Value::text(feature))].into_iter().chain(fields()));
        match root.get("feature_gates") {
            Some(gates) if gates.is_mapping() => {
                add_entry(gates, feature, &if self.list.is_some() { Value::map(fields()) } else { list.clone() })
            }
            Some(gates) => add_items(gates, &[item]),
            None => add_entry(root, "feature_gates", &Value::List(vec![item])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_restored};

    #[test]
    fn every_feature_needs_a_gate() {
        let faults = [
            ((Scenarios, "  - feature_ref: F3…\ncoverage", ""), "F3"),
            ((Scenarios, "feature_gates:…coverage", ""), "F1"),
            ((Features, "  - id: F3", "  - { id: F4, blast_radius: }\n  - id: F3"), "F4"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Scenarios, "  - feature_ref: F3…\ncoverage", "")]);
    }
}
