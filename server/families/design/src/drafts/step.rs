//! A step of the plan, its gate, and its row in the summary.

use kleene_lint::Finding;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{Value, add_entry, add_items, replace_entry};
use kleene_syntax::yaml::{Entry, Node, ScalarType};
use kleene_syntax::{Span, TextEdit};

use super::gate::{add_id, drop_id};
use super::ids::next;
use super::likeness::{Models, blank, first_list, list, number, push};
use crate::model::counts::{Count, follow};
use crate::model::gates::holdings;
use crate::model::members::Artifact;
use crate::model::plan::{GATE_LISTS, STEP_IDS};
use crate::model::set::Set;
use crate::model::{FEATURE_KEYS, Feature, Plan, Step};

/// Offers a step for a feature, with its scenarios that no gate holds. `--fix` never adds one, since the author has to
/// write its exit gate.
pub(crate) fn offer_step(set: &Set<'_>, finding: &mut Finding, feature: &str) {
    let feature = feature.to_owned();
    set.offer_later(finding, move |set| {
        let (plan, holdings) = (set.plan.as_ref().filter(|plan| !plan.is_dag())?, holdings(set));
        let own = set.scenarios.iter().flat_map(|all| all.of_feature(&feature)).map(|scenario| scenario.id.text);
        let ungated: Vec<&str> = own.filter(|id| holdings.as_ref().is_none_or(|all| all.of(id).is_empty())).collect();
        let edits = add_step(plan, set.features.as_ref()?.get(&feature)?, &ungated)?;
        Some(set.fix(Artifact::Plan, format!("Add a step for {} to the plan", code(&feature)), edits))
    });
}

/// Adds it last, and keeps the summary true.
fn add_step(plan: &Plan<'_>, feature: &Feature<'_>, scenarios: &[&str]) -> Option<Vec<TextEdit>> {
    let models = Models::of(plan.steps.iter().map(|step| step.node));
    let last_id = plan.steps.iter().rev().find_map(|step| step.id);
    let text = next(last_id.map_or("1", |id| id.text), plan.steps.iter().filter_map(|step| Some(step.id?.text)));
    let is_number = last_id.is_none_or(|id| id.node.scalar_type() == Some(ScalarType::Number));
    let id = if is_number { Value::Raw(text) } else { Value::Text(text) };
    let exit_gate = match models.get("exit_gate") {
        Some(model) if !model.is_mapping() => Value::text(""),
        _ => Value::map([("description", Value::text("")), ("observable", Value::Raw("true".into()))]),
    };
    let required = vec![
        (models.key(STEP_IDS), id.clone()),
        (models.key(FEATURE_KEYS), Value::text(feature.id.text)),
        ("exit_gate", exit_gate),
        ("scenario_gate", scenario_gate(plan, scenarios)),
    ];
    let step = models.map(required, |entry| match entry.name() {
        "feature_name" | "name" => feature.name().map(Value::text),
        "depends_on" => Some(prerequisites_of(plan, feature)),
        _ => Some(blank(entry.value)),
    });

    let total: usize = plan.sizes().iter().sum();
    let row = Row { id: Some(id), feature, size: scenarios.len(), total: total + scenarios.len(), scope_items: 0 };
    let grown = |stated: Option<Entry<'_>>, actual: usize, by: usize| {
        let [before, after] =
            [actual, actual + by].map(|actual| stated.map(|it| Count { stated: it, actual, subject: "" }));
        follow(before.as_slice(), after.as_slice())
    };
    let summary = plan.root.get("summary");
    let mut edits = vec![push(plan.root, plan.order.name(), step)?];
    edits.extend(grown(plan.stated_total(), total, scenarios.len()));
    edits.extend(grown(summary.and_then(|it| it.entry("total_features")), plan.feature_count(), 1));
    edits.extend(row.add_to(plan));
    Some(edits)
}

/// The last step of each feature that this one depends on.
fn prerequisites_of(plan: &Plan<'_>, feature: &Feature<'_>) -> Value {
    let step_of = |need: &str| plan.steps[*plan.places_of(need).last()?].id;
    Value::List(feature.depends_on.iter().filter_map(|need| step_of(need.text)).map(|id| Value::of(id.node)).collect())
}

fn scenario_gate(plan: &Plan<'_>, ids: &[&str]) -> Value {
    let Some(model) = plan.steps.iter().filter(|step| !step.gate_items().is_empty()).filter_map(Step::gate).next_back()
    else {
        let listed = first_list(plan.root, ids, plan.order.key);
        return Value::map([(GATE_LISTS[0], listed), ("count", number(ids.len()))]);
    };
    let (models, listed) = (Models::of([model.value].into_iter()), list(ids.iter().copied()));
    if !model.value.is_mapping() {
        return listed.styled_as_value_of(model);
    }
    models.map(vec![(models.key(&GATE_LISTS), listed)], |entry| (entry.name() == "count").then(|| number(ids.len())))
}

/// An entry of `summary.per_feature`.
pub(crate) struct Row<'r> {
    pub(crate) id: Option<Value>,
    pub(crate) feature: &'r Feature<'r>,
    pub(crate) size: usize,
    pub(crate) total: usize,
    pub(crate) scope_items: usize,
}

impl Row<'_> {
    /// `None` if the plan has no such rows.
    pub(crate) fn add_to(&self, plan: &Plan<'_>) -> Option<TextEdit> {
        let rows = plan.rows()?;
        let models = Models::of(rows.items());
        let row = models.map(Vec::new(), |entry| match entry.name() {
            key if STEP_IDS.contains(&key) => self.id.clone(),
            key if FEATURE_KEYS.contains(&key) => Some(Value::text(self.feature.id.text)),
            "feature_name" | "name" | "delivers" => self.feature.name().map(Value::text),
            "scenario_count" => Some(number(self.size)),
            "cumulative_scenarios" => Some(number(self.total)),
            "scope_items" => Some(number(self.scope_items)),
            _ => None,
        });
        add_items(rows, &[row]).filter(|_| models.last().is_some())
    }
}

/// Adds a scenario to the gate of the step at `place`, and keeps the counts true.
pub(crate) fn add_to_step(plan: &Plan<'_>, place: usize, id: &str) -> Option<Vec<TextEdit>> {
    let step = plan.steps.get(place)?;
    let edit = match step.gate() {
        None if step.is_gated_by_tasks() => return None,
        None => add_entry(step.node, "scenario_gate", &scenario_gate(plan, &[id]))?,
        Some(_) => add_id(step.gate_list()?, id)?,
    };
    Some([edit].into_iter().chain(follow(&plan.counts((0, 0)), &plan.counts((place, 1)))).collect())
}

/// Takes the item at `dropped` out of the gate of the step at `place`, and keeps the counts true.
pub(crate) fn drop_from_step(plan: &Plan<'_>, place: usize, dropped: Span) -> Option<Vec<TextEdit>> {
    let mut edits = drop_id(plan.steps.get(place)?.gate_list()?, dropped)?;
    edits.extend(follow(&plan.counts((0, 0)), &plan.counts((place, -1))));
    Some(edits)
}

/// Adds `summary.total_scenarios`.
pub(crate) fn add_total(root: Node<'_>, total: usize) -> Option<TextEdit> {
    let summary = Value::map([("total_scenarios", number(total))]);
    match root.entry("summary") {
        Some(entry) if entry.value.entries().len() > 0 => add_entry(entry.value, "total_scenarios", &number(total)),
        Some(entry) => replace_entry(root, entry, &summary),
        None => add_entry(root, "summary", &summary),
    }
}
