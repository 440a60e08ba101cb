//! The hovers on the ids of features, behaviours and scenarios, in any file of a set.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_syntax::wording::{and, code, count, excerpt};
use kleene_syntax::yaml::Node;

use crate::model::gates::holdings;
use crate::model::members::{Artifact, sets_with};
use crate::model::set::{Set, SetFiles};
use crate::model::{Feature, Id, Scenario};

/// The most scenarios of a feature, and characters of a text, that a popup shows.
const MOST_LISTED: usize = 8;
const MOST_CHARACTERS: usize = 240;

pub(crate) fn hover(snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
    sets_with(snapshot, path).iter().filter_map(|folder| SetFiles::of(snapshot, folder)).find_map(|files| {
        let artifact = Artifact::ALL.into_iter().find(|&artifact| files.members.path(artifact) == Some(path))?;
        hover_in(&Set::new(snapshot, &files), artifact, offset)
    })
}

fn hover_in(set: &Set<'_>, artifact: Artifact, offset: usize) -> Option<Hover> {
    let id = Id::of(set.files.document(artifact)?.scalars().find(|node| node.span().touches(offset))?)?;
    let features = set.features.as_ref();
    let of_feature = || features?.get(id.text).map(|feature| of_feature(set, feature));
    let of_scenario = || set.scenarios.as_ref()?.get(id.text).map(|scenario| of_scenario(set, scenario));
    let of_behavior = || features?.with_behavior(id.text).map(|feature| of_behavior(set, feature, id.text));
    // A behaviour and a scenario may be numbered alike; in the features file, the behaviour is meant.
    let page = of_feature().or_else(|| {
        if artifact == Artifact::Features {
            of_behavior().or_else(of_scenario)
        } else {
            of_scenario().or_else(of_behavior)
        }
    })?;
    Some(Hover { span: id.node.span(), page })
}

fn text_of(map: Node<'_>, key: &str) -> Option<String> {
    let parts: Vec<&str> = map.get(key)?.leaves().filter_map(Node::filled_text).map(str::trim).collect();
    Some(excerpt(&parts.join("; "), MOST_CHARACTERS)).filter(|text| !text.is_empty())
}

fn titled(noun: &str, id: &str, title: Option<String>) -> Page {
    let mut page = Page::default();
    page.heading(1, format!("{noun} {}{}", code(id), title.map(|title| format!(": {title}")).unwrap_or_default()));
    page
}

fn of_feature(set: &Set<'_>, feature: &Feature<'_>) -> Page {
    let id = feature.id.text;
    let mut page = titled("Feature", id, text_of(feature.node, "name"));
    text_of(feature.node, "description").map(|description| page.paragraph(description));

    let gate = set.scenarios.as_ref().map(|scenarios| match scenarios.gate_of(id) {
        Some(gate) if gate.ids().next().is_some() => {
            format!("Its gate ({}) needs {}.", set.cite(gate.feature.node), and(gate.ids().map(|id| id.label())))
        }
        Some(gate) => format!("Its gate ({}) is empty.", set.cite(gate.feature.node)),
        None => "It has no gate in `feature_gates`.".to_owned(),
    });
    let place = set.plan.as_ref().filter(|plan| plan.steps.iter().any(|step| step.feature.is_some())).map(|plan| {
        match plan.places_of(id) {
            [] => "It is not in the plan.".to_owned(),
            places => {
                let (noun, first) = (if places.len() > 1 { "steps" } else { "step" }, plan.steps[places[0]].node);
                format!(
                    "It is {noun} {} of {} in the plan ({}).",
                    and(places.iter().map(|place| place + 1)),
                    plan.steps.len(),
                    set.cite(first)
                )
            }
        }
    });
    let needs = (!feature.depends_on.is_empty())
        .then(|| format!("It depends on {}.", and(feature.depends_on.iter().map(Id::label))));
    page.list([gate, place, needs].into_iter().flatten());

    if let Some(scenarios) = set.scenarios.as_ref().map(|scenarios| scenarios.of_feature(id)) {
        let total = scenarios.clone().count();
        let more = (total > MOST_LISTED).then(|| format!("And {} more.", total - MOST_LISTED));
        let lines = scenarios.take(MOST_LISTED).map(|scenario| {
            format!("{} {}", scenario.id.label(), scenario.summary().chars().take(70).collect::<String>())
        });
        page.paragraph(format!("It has {}.", count(total, "scenario"))).list(lines.chain(more));
    }
    page
}

fn of_scenario(set: &Set<'_>, scenario: &Scenario<'_>) -> Page {
    let mut page = titled("Scenario", scenario.id.text, text_of(scenario.node, "title"));
    text_of(scenario.node, "description").map(|description| page.paragraph(description));
    let labelled = [
        ("given", "Given"),
        ("when", "When"),
        ("then", "Then"),
        ("expected_behavior", "Expected"),
        ("pass_criteria", "Passes when"),
    ];
    page.list(
        labelled.into_iter().filter_map(|(key, label)| Some(format!("{label}: {}", text_of(scenario.node, key)?))),
    );

    let tests = if scenario.features.is_empty() {
        String::new()
    } else {
        format!("It tests {}. ", and(scenario.features.iter().map(Id::label)))
    };
    let gates = holdings(set).map(|holdings| match holdings.of(scenario.id.text) {
        [] => "No gate holds it.".to_owned(),
        held => format!(
            "It is held by {}.",
            and(held.iter().map(|holding| format!(
                "{} ({})",
                holdings.gates[holding.gate].label,
                set.cite(holding.item)
            )))
        ),
    });
    page.paragraph(tests + &gates.unwrap_or_default());
    page
}

fn of_behavior(set: &Set<'_>, feature: &Feature<'_>, id: &str) -> Page {
    let behavior = feature.behaviors.iter().find(|(behavior, _)| behavior.text == id).map(|&(_, node)| node);
    let mut page = titled("Behaviour", id, Some(format!("part of {}", feature.id.label())));
    behavior.and_then(|behavior| text_of(behavior, "description")).map(|description| page.paragraph(description));
    if let Some(scenarios) = &set.scenarios {
        let tests_it = |scenario: &&Scenario<'_>| scenario.behaviors().iter().any(|behavior| behavior.text == id);
        let tests: Vec<String> = scenarios.all.iter().filter(tests_it).map(|scenario| scenario.id.label()).collect();
        page.paragraph(if tests.is_empty() {
            "No scenario tests it.".to_owned()
        } else {
            format!("It is tested by {}.", and(tests))
        });
    }
    page
}

#[cfg(test)]
mod tests {
    use crate::model::members::Artifact::*;
    use crate::testing::{edited, hover_text};

    #[test]
    fn ids_have_hovers_in_every_file() {
        let feature = hover_text(&edited(&[(Tech, "feature_ref: F2", "feature_ref: $0F2")]));
        for part in ["Feature `F2`: Loans", "needs `SC-LOAN-001`", "step 2 of 3", "`SC-LOAN-001` Two readers"] {
            assert!(feature.contains(part), "{feature}");
        }
        let scenario = hover_text(&edited(&[(Plan, "[SC-LOAN-002]", "[SC-$0LOAN-002]")]));
        assert!(
            scenario.contains("A reader who renews") && scenario.contains("held by the gate of step `3` (`F3`)"),
            "{scenario}"
        );
        assert!(hover_text(&edited(&[(Features, "F1-B1", "$0F1-B1")])).contains("tested by `SC-FIND-001`"));
    }
}
