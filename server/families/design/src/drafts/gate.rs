//! An entry of `feature_gates`.

use kleene_syntax::yaml::edit::{Value, add_entry, add_entry_after, add_items, remove_item};
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, TextEdit};

use super::likeness::{Models, counted, first_list, list, push};
use crate::model::counts::follow;
use crate::model::scenarios::GATE_LISTS;
use crate::model::{FEATURE_KEYS, Feature, FeatureGate, Scenario, Scenarios};

const KEY: &str = "feature_gates";

/// Adds a gate with the feature's scenarios.
pub(crate) fn add_gate(scenarios: &Scenarios<'_>, feature: &Feature<'_>) -> Option<TextEdit> {
    let own: Vec<&Scenario<'_>> = scenarios.of_feature(feature.id.text).collect();
    let ids: Vec<&str> = own.iter().map(|scenario| scenario.id.text).collect();
    let (first, id) = (own.first()?, Value::text(feature.id.text));
    let filled = scenarios.gates.iter().rfind(|gate| gate.ids().next().is_some());
    let Some(model) = filled.or(scenarios.gates.last()) else {
        let listed = first_list(scenarios.root, &ids, first.id.node);
        let gate = Value::map([("feature_ref", id), ("required_scenarios", listed)]);
        return push(scenarios.root, KEY, gate.styled_like(first.node));
    };
    let section = scenarios.root.get(KEY)?;
    let models = Models::of([model.node].into_iter());
    let counts = scenarios.gate_counts(model, &own.iter().map(|it| it.automation()).collect::<Vec<_>>());
    let fill = |entry: Entry<'_>| match entry.name() {
        "feature_name" | "name" | "description" => feature.name().map(Value::text),
        key if GATE_LISTS.contains(&key) => Some(list([])),
        _ => counted(&counts, entry),
    };
    let mut required = vec![(models.key(&GATE_LISTS), list(ids.iter().copied()))];
    if section.is_sequence() {
        required.insert(0, (models.key(FEATURE_KEYS), id));
        return add_items(section, &[models.map(required, fill)]);
    }
    let last = section.entries().next_back()?;
    if model.node.is_mapping() {
        return add_entry(section, feature.id.text, &models.map(required, fill));
    }
    let listed = list(ids).styled_as_value_of(section.entry(model.feature.text)?);
    add_entry_after(section, last, feature.id.text, &listed)
}

/// Adds a scenario to a gate, and keeps its counts true.
pub(crate) fn add_to_gate(
    scenarios: &Scenarios<'_>,
    gate: &FeatureGate<'_>,
    id: &str,
    automation: Option<&str>,
) -> Option<Vec<TextEdit>> {
    let before = scenarios.automation_of(gate.ids());
    let after = [&before[..], &[automation]].concat();
    let recount = follow(&scenarios.gate_counts(gate, &before), &scenarios.gate_counts(gate, &after));
    Some([add_id(*gate.lists.first()?, id)?].into_iter().chain(recount).collect())
}

/// Takes the item at `dropped` out of a gate, and keeps its counts true.
pub(crate) fn drop_from_gate(
    scenarios: &Scenarios<'_>,
    gate: &FeatureGate<'_>,
    dropped: Span,
) -> Option<Vec<TextEdit>> {
    let before = scenarios.automation_of(gate.ids());
    let after = scenarios.automation_of(gate.ids().filter(|id| id.node.span() != dropped));
    let mut edits = gate.lists.iter().find_map(|&list| drop_id(list, dropped))?;
    edits.extend(follow(&scenarios.gate_counts(gate, &before), &scenarios.gate_counts(gate, &after)));
    Some(edits)
}

pub(super) fn add_id(list: Node<'_>, id: &str) -> Option<TextEdit> {
    add_items(list, &[Value::text(id).styled_as_item_of(list)])
}

pub(super) fn drop_id(list: Node<'_>, dropped: Span) -> Option<Vec<TextEdit>> {
    remove_item(list, list.items().position(|item| item.span() == dropped)?)
}
