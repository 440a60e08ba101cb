//! The skeleton of a scenario.

use kleene_lint::Finding;
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{Value, add_items, insert_item_after};
use kleene_syntax::yaml::{Entry, Node};

use super::gate::add_to_gate;
use super::ids::{next, retagged};
use super::likeness::{Models, blank, counted, list};
use crate::model::counts::{Addition, follow, row_counts};
use crate::model::members::Artifact;
use crate::model::scenarios::{BEHAVIOR_KEYS, TEXT_KEYS, lists, needs_feature};
use crate::model::set::Set;
use crate::model::{FEATURE_KEYS, FEATURE_LISTS, Feature, Id, Scenario, Scenarios};

/// Offers a blank scenario for a feature, or for one of its behaviours. `--fix` never adds one, since it tests nothing.
pub(crate) fn offer_scenario(set: &Set<'_>, finding: &mut Finding, feature: &str, behavior: Option<&str>) {
    let (feature, behavior) = (feature.to_owned(), behavior.map(str::to_owned));
    set.offer_later(finding, move |set| {
        let (scenarios, owner) = (set.scenarios.as_ref()?, set.features.as_ref()?.get(&feature)?);
        let edits = add_scenario(scenarios, owner, behavior.as_deref())?;
        let title = format!("Add a scenario for {}", code(behavior.as_ref().unwrap_or(&feature)));
        Some(set.fix(Artifact::Scenarios, title, edits))
    });
}

/// Adds it beside the feature's other scenarios and to the feature's gate, and keeps the counts true.
fn add_scenario(scenarios: &Scenarios<'_>, feature: &Feature<'_>, behavior: Option<&str>) -> Option<Vec<TextEdit>> {
    let is_new = |scenario: &&Scenario<'_>| scenario.needs_feature;
    let sibling = scenarios.of_feature(feature.id.text).filter(is_new).last();
    let model = sibling.or_else(|| scenarios.all.iter().rfind(is_new))?;
    let pattern = if sibling.is_some() {
        model.id.text.to_owned()
    } else {
        let peers = scenarios.all.iter().filter(is_new).map(|scenario| scenario.id.text);
        retagged(model.id.text, model.features.first().map(|id| id.text), feature, peers)
    };
    let id = next(&pattern, scenarios.all.iter().map(|scenario| scenario.id.text));
    let is_up_to_model = |scenario: &&Scenario<'_>| scenario.node.span().start() <= model.node.span().start();
    let models = Models::of(scenarios.all.iter().filter(is_new).filter(is_up_to_model).map(|scenario| scenario.node));
    let automation = model.automation();
    let skeleton = skeleton(&models, &id, feature, behavior);

    let all_lists = || lists(scenarios.root).into_iter().filter(needs_feature).map(|entry| entry.value);
    let groups = scenarios.root.get("groups").filter(|groups| groups.items().len() > 0);
    let is_for_it = |group: &Node<'_>| Id::all(group.get("feature_refs")).iter().any(|it| it.text == feature.id.text);
    let home = match (sibling, groups) {
        (None, Some(groups)) => groups.items().filter(is_for_it).find_map(|group| group.get("scenarios")),
        _ => all_lists().find(|list| list.span().contains(model.node.span())),
    };
    let mut edits = match home {
        Some(home) => {
            let place = home.items().position(|item| item.span() == model.node.span());
            vec![place.map_or_else(
                || add_items(home, std::slice::from_ref(&skeleton)),
                |at| insert_item_after(home, at, &skeleton),
            )?]
        }
        None => add_group(scenarios, groups?, feature, skeleton, automation)?,
    };
    edits.extend(follow(
        &scenarios.coverage_counts(None),
        &scenarios.coverage_counts(Some(Addition { list: home, automation })),
    ));
    if let Some(gate) = scenarios.gate_of(feature.id.text) {
        edits.extend(add_to_gate(scenarios, gate, &id, automation).into_iter().flatten());
    }
    Some(edits)
}

fn skeleton(models: &Models<'_>, id: &str, feature: &Feature<'_>, behavior: Option<&str>) -> Value {
    // A file that lists these does so even where there is one.
    let reference = |keys: &[&'static str], id: &str| {
        let key = models.key(keys);
        (key, if models.get(key).is_some_and(Node::is_sequence) { list([id]) } else { Value::text(id) })
    };
    let mut required = vec![("id", Value::text(id)), reference(FEATURE_LISTS, feature.id.text)];
    required.extend(behavior.map(|behavior| reference(BEHAVIOR_KEYS, behavior)));
    let to_write =
        |model: Option<Node<'_>>| if model.is_some_and(Node::is_sequence) { list([""]) } else { Value::text("") };
    let text_key = models.key(TEXT_KEYS);
    required.push((text_key, to_write(models.get(text_key))));
    let how_it_runs = ["automation", "test_type"].map(|key| Some((key, Value::of(models.last()?.get(key)?))));
    required.extend(how_it_runs.into_iter().flatten());
    models.map(required, |entry| match entry.name() {
        key if BEHAVIOR_KEYS.contains(&key) => None,
        key if TEXT_KEYS.contains(&key) => Some(to_write(Some(entry.value))),
        _ => Some(blank(entry.value)),
    })
}

/// Adds a group that holds the scenario, and its row in `coverage.per_group`.
fn add_group(
    scenarios: &Scenarios<'_>,
    groups: Node<'_>,
    feature: &Feature<'_>,
    scenario: Value,
    automation: Option<&str>,
) -> Option<Vec<TextEdit>> {
    let models = Models::of(groups.items());
    let ids: Vec<&str> = groups.items().filter_map(|group| Some(Id::at(group, &["id"])?.text)).collect();
    let id = ids.last().map(|last| {
        let owner = Id::all(models.get("feature_refs")).first().map(|id| id.text);
        let id = retagged(last, owner, feature, ids.iter().copied());
        if ids.contains(&&*id) { next(&id, ids.iter().copied()) } else { id }
    });
    let about_it = |entry: Entry<'_>| match entry.name() {
        "id" | "group_id" => id.as_deref().map(Value::text),
        "name" | "title" => feature.name().map(Value::text),
        "feature_refs" => Some(list([feature.id.text])),
        key => FEATURE_KEYS.contains(&key).then(|| Value::text(feature.id.text)),
    };
    let group = add_items(groups, &[models.map(vec![("scenarios", Value::List(vec![scenario]))], about_it)])?;
    let row = scenarios.coverage().and_then(|coverage| coverage.get("per_group")).and_then(|rows| {
        let models = Models::of(rows.items());
        let counts = row_counts(models.last()?, &[automation]);
        add_items(rows, &[models.map(Vec::new(), |entry| about_it(entry).or_else(|| counted(&counts, entry)))])
    });
    Some([group].into_iter().chain(row).collect())
}
