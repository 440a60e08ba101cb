use kleene_syntax::wording::one_line;
use kleene_syntax::yaml::{Entry, Node};
use rustc_hash::FxHashMap;

use super::{FEATURE_KEYS, FEATURE_LISTS, Id};

/// The lists of scenarios that test what is already there.
const OLD_LISTS: [&str; 2] = ["baseline_scenarios", "regression_scenarios"];
/// Where a feature's gate has its ids. A scenario that is added goes in the first that is there.
pub(crate) const GATE_LISTS: [&str; 7] =
    ["required_scenarios", "scenario_ids", "scenarios", "ids", "new", "baseline", "regression"];
pub(crate) const BEHAVIOR_KEYS: &[&str] = &["behavior_ref", "behavior_refs"];
/// Where a scenario says what it tests.
pub(crate) const TEXT_KEYS: &[&str] =
    &["description", "title", "expected_behavior", "pass_criteria", "given", "when", "then"];

pub(crate) struct Scenarios<'a> {
    pub(crate) root: Node<'a>,
    /// The key of the first list.
    pub(crate) key: Node<'a>,
    pub(crate) all: Vec<Scenario<'a>>,
    /// The items that have no id.
    pub(crate) malformed: Vec<Node<'a>>,
    pub(crate) gates: Vec<FeatureGate<'a>>,
    by_id: FxHashMap<&'a str, usize>,
    by_feature: FxHashMap<&'a str, Vec<usize>>,
    gate_by_feature: FxHashMap<&'a str, usize>,
}

pub(crate) struct Scenario<'a> {
    pub(crate) id: Id<'a>,
    pub(crate) node: Node<'a>,
    /// Usually one.
    pub(crate) features: Vec<Id<'a>>,
    /// False for baseline and regression scenarios, which test what is already there.
    pub(crate) needs_feature: bool,
}

/// An entry of `feature_gates`.
pub(crate) struct FeatureGate<'a> {
    pub(crate) feature: Id<'a>,
    /// A map, or just the list.
    pub(crate) node: Node<'a>,
    pub(crate) lists: Vec<Node<'a>>,
}

/// Every list of scenarios, in groups or at the top.
pub(crate) fn lists(root: Node<'_>) -> Vec<Entry<'_>> {
    let groups = root.get("groups").into_iter().flat_map(Node::items).filter_map(|group| group.entry("scenarios"));
    groups.chain(root.entries().filter(|entry| needs_feature(entry) || OLD_LISTS.contains(&entry.name()))).collect()
}

/// Whether the scenarios of a list test something new.
pub(crate) fn needs_feature(list: &Entry<'_>) -> bool {
    matches!(list.name(), "scenarios" | "new_scenarios")
}

impl<'a> Scenarios<'a> {
    pub(crate) fn read(root: Node<'a>) -> Option<Scenarios<'a>> {
        let lists = lists(root);
        let (mut all, mut malformed) = (Vec::new(), Vec::new());
        for (list, node) in lists.iter().flat_map(|list| list.value.items().map(move |node| (list, node))) {
            let features = Id::all(node.entry_of(FEATURE_LISTS).map(|entry| entry.value));
            match Id::at(node, &["id"]) {
                Some(id) => all.push(Scenario { id, node, features, needs_feature: needs_feature(list) }),
                None => malformed.push(node),
            }
        }
        let written = root.get("feature_gates");
        let listed =
            written.into_iter().flat_map(Node::items).filter_map(|node| Some((Id::at(node, FEATURE_KEYS)?, node)));
        let mapped =
            written.into_iter().flat_map(Node::entries).filter_map(|entry| Some((Id::of(entry.key)?, entry.value)));
        let gates: Vec<FeatureGate<'a>> =
            listed.chain(mapped).map(|(feature, node)| FeatureGate::new(feature, node)).collect();

        let mut by_feature: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, scenario) in all.iter().enumerate() {
            scenario.features.iter().for_each(|feature| by_feature.entry(feature.text).or_default().push(index));
        }
        // In reverse, so that the first of a repeated id stays.
        let by_id = all.iter().enumerate().rev().map(|(index, scenario)| (scenario.id.text, index)).collect();
        let gate_by_feature = gates.iter().enumerate().rev().map(|(index, gate)| (gate.feature.text, index)).collect();
        let key = root.entry("groups").or(lists.first().copied())?.key;
        (!all.is_empty()).then_some(Scenarios { root, key, all, malformed, gates, by_id, by_feature, gate_by_feature })
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Scenario<'a>> {
        self.by_id.get(id).map(|&index| &self.all[index])
    }

    /// Each scenario once, even if its id is repeated.
    pub(crate) fn distinct(&self) -> impl Iterator<Item = &Scenario<'a>> {
        self.all
            .iter()
            .enumerate()
            .filter(|(index, scenario)| self.by_id[scenario.id.text] == *index)
            .map(|(_, scenario)| scenario)
    }

    pub(crate) fn of_feature(&self, feature: &str) -> impl Iterator<Item = &Scenario<'a>> + Clone {
        self.by_feature.get(feature).into_iter().flatten().map(|&index| &self.all[index])
    }

    /// How the scenario of each id is run.
    pub(crate) fn automation_of<'i>(&self, ids: impl Iterator<Item = Id<'i>>) -> Vec<Option<&'a str>> {
        ids.map(|id| self.get(id.text)?.automation()).collect()
    }

    pub(crate) fn coverage(&self) -> Option<Node<'a>> {
        self.root.entry_of(&["coverage", "coverage_summary"]).map(|entry| entry.value)
    }

    pub(crate) fn gate_of(&self, feature: &str) -> Option<&FeatureGate<'a>> {
        self.gate_by_feature.get(feature).map(|&index| &self.gates[index])
    }
}

impl<'a> Scenario<'a> {
    /// Its title or description, on one line.
    pub(crate) fn summary(&self) -> String {
        let text = ["title", "name", "description", "expected_behavior"]
            .into_iter()
            .find_map(|key| self.node.get(key)?.filled_text());
        one_line(text.unwrap_or_default())
    }

    pub(crate) fn behaviors(&self) -> Vec<Id<'a>> {
        Id::all(self.node.entry_of(BEHAVIOR_KEYS).map(|entry| entry.value))
    }

    pub(crate) fn automation(&self) -> Option<&'a str> {
        self.node.get("automation")?.text()
    }
}

impl<'a> FeatureGate<'a> {
    fn new(feature: Id<'a>, node: Node<'a>) -> FeatureGate<'a> {
        let lists = if node.is_mapping() {
            GATE_LISTS.into_iter().filter_map(|key| node.get(key)).collect()
        } else {
            vec![node]
        };
        FeatureGate { feature, node, lists }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id<'a>> + Clone {
        self.lists.iter().flat_map(|&list| Id::all(Some(list)))
    }
}
