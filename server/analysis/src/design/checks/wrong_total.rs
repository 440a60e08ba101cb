use crate::check::Sink;
use crate::design::set::Set;

check! {
    /// A number in `coverage` or in `feature_gates` that differs from what it counts.
    ///
    /// Whoever reads the summary is told of more or fewer scenarios than there are. Recounting is a safe fix.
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
    "design/wrong_total", Error
}

pub(super) fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(scenarios) = set.scenarios.as_ref().filter(|scenarios| scenarios.malformed.is_empty()) else { return };
    let of_gates = scenarios
        .gates
        .iter()
        .filter(|gate| !gate.lists.is_empty())
        .flat_map(|gate| scenarios.gate_counts(gate, &gate.ids().map(|id| id.text).collect::<Vec<_>>()));
    for count in of_gates.chain(scenarios.coverage_counts()).filter(|count| !count.is_right()) {
        count.report(set, sink, true);
    }
}
