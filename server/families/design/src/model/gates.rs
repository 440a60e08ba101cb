//! Which gate holds which scenario: the plan's gates, or for a `task_dag` those of the features.

use kleene_syntax::words::leading_run;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use super::set::{Set, token_of};
use super::{Id, Scenarios};

pub(crate) struct Gate<'a> {
    /// "the gate of step `2` (`F1`)".
    pub(crate) label: String,
    pub(crate) token: Node<'a>,
    pub(crate) feature: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Holding<'a> {
    /// In the order of the plan's steps, or of `feature_gates`.
    pub(crate) gate: usize,
    pub(crate) item: Node<'a>,
}

pub(crate) struct Holdings<'a> {
    pub(crate) gates: Vec<Gate<'a>>,
    by_scenario: FxHashMap<&'a str, Vec<Holding<'a>>>,
}

impl<'a> Holdings<'a> {
    pub(crate) fn of(&self, scenario: &str) -> &[Holding<'a>] {
        self.by_scenario.get(scenario).map_or(&[], Vec::as_slice)
    }
}

/// `None` where there are no gates to judge by, which another check reports.
pub(crate) fn holdings<'a>(set: &Set<'a>) -> Option<Holdings<'a>> {
    let (plan, scenarios) = (set.plan.as_ref()?, set.scenarios.as_ref()?);
    let mut holdings = Holdings { gates: Vec::new(), by_scenario: FxHashMap::default() };
    let mut add = |gate: Gate<'a>, held: Vec<(&'a str, Node<'a>)>| {
        held.into_iter().for_each(|(id, item)| {
            holdings.by_scenario.entry(id).or_default().push(Holding { gate: holdings.gates.len(), item })
        });
        holdings.gates.push(gate);
    };
    if plan.is_dag() {
        for gate in &scenarios.gates {
            let label = format!("the gate of {}", gate.feature.label());
            let held = gate.ids().map(|id| (id.text, id.node)).collect();
            add(Gate { label, token: gate.feature.node, feature: Some(gate.feature.text) }, held);
        }
    } else {
        let named = ScenarioFinder::new(scenarios);
        for step in &plan.steps {
            let token = step.gate().map_or(token_of(step.node), |gate| gate.key);
            let gate =
                Gate { label: format!("the gate of {}", step.label()), token, feature: step.feature.map(|id| id.text) };
            add(
                gate,
                step.held_items().into_iter().filter_map(|item| Some((named.scenario_in(item)?, item))).collect(),
            );
        }
    }
    (!holdings.gates.is_empty()).then_some(holdings)
}

/// Tells which scenario an item of a gate stands for, even where it is written as a description.
pub(crate) struct ScenarioFinder<'s, 'a> {
    scenarios: &'s Scenarios<'a>,
    by_text: FxHashMap<&'a str, &'a str>,
}

impl<'s, 'a> ScenarioFinder<'s, 'a> {
    pub(crate) fn new(scenarios: &'s Scenarios<'a>) -> ScenarioFinder<'s, 'a> {
        let texts = scenarios.all.iter().flat_map(|scenario| {
            ["title", "description"].map(|key| Some((Id::at(scenario.node, &[key])?.text, scenario.id.text)))
        });
        ScenarioFinder { scenarios, by_text: texts.flatten().collect() }
    }

    pub(crate) fn scenario_in(&self, item: Node<'a>) -> Option<&'a str> {
        let written =
            Id::of(item).or_else(|| Id::at(item, &["id"])).or_else(|| Id::of(item.entries().next()?.key))?.text;
        let first_word = leading_run(written, |c| !" :,(".contains(c));
        [written, first_word]
            .into_iter()
            .find(|id| self.scenarios.get(id).is_some())
            .or_else(|| self.by_text.get(written).copied())
    }
}
