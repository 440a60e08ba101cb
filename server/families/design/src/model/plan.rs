use kleene_syntax::yaml::{Entry, Node};
use rustc_hash::FxHashMap;

use super::{FEATURE_KEYS, Id};

pub(crate) const ORDER_KEYS: &[&str] = &["execution_order", "task_dag"];
pub(crate) const STEP_IDS: &[&str] = &["sequence", "order", "id"];
/// Where a scenario gate has its ids. The first is the template's.
pub(crate) const GATE_LISTS: [&str; 4] = ["scenario_ids", "ids", "required_scenarios", "scenarios"];

pub(crate) struct Plan<'a> {
    pub(crate) root: Node<'a>,
    /// `execution_order` or `task_dag`.
    pub(crate) order: Entry<'a>,
    pub(crate) steps: Vec<Step<'a>>,
    by_feature: FxHashMap<&'a str, Vec<usize>>,
}

/// An entry of the order, a task inside one, or a prerequisite.
pub(crate) struct Step<'a> {
    pub(crate) node: Node<'a>,
    /// Its `sequence`, `order` or `id`.
    pub(crate) id: Option<Id<'a>>,
    pub(crate) feature: Option<Id<'a>>,
    pub(crate) tasks: Vec<Step<'a>>,
}

impl<'a> Plan<'a> {
    pub(crate) fn read(root: Node<'a>) -> Option<Plan<'a>> {
        let order = root.entry_of(ORDER_KEYS).filter(|order| order.value.is_sequence() || order.value.is_null())?;
        let steps: Vec<Step<'a>> = order.value.items().map(Step::read).collect();
        let mut by_feature: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, feature) in steps.iter().enumerate().filter_map(|(index, step)| Some((index, step.feature?))) {
            by_feature.entry(feature.text).or_default().push(index);
        }
        Some(Plan { root, order, steps, by_feature })
    }

    /// A `task_dag` has no scenario gates, so `feature_gates` stand in for them.
    pub(crate) fn is_dag(&self) -> bool {
        self.order.name() == "task_dag"
    }

    /// The places in the order of the steps that build a feature.
    pub(crate) fn places_of(&self, feature: &str) -> &[usize] {
        self.by_feature.get(feature).map_or(&[], Vec::as_slice)
    }

    /// How many features have a step.
    pub(crate) fn feature_count(&self) -> usize {
        self.by_feature.len()
    }

    /// `summary.per_feature`.
    pub(crate) fn rows(&self) -> Option<Node<'a>> {
        self.root.get("summary")?.get("per_feature")
    }

    /// One map, a list of steps, or a list of groups of tasks.
    pub(crate) fn prerequisites(&self) -> Vec<Step<'a>> {
        let written = self.root.get("prerequisites");
        written
            .into_iter()
            .flat_map(|node| node.items().chain(Some(node).filter(|node| node.is_mapping())))
            .map(Step::read)
            .collect()
    }
}

impl<'a> Step<'a> {
    fn read(node: Node<'a>) -> Step<'a> {
        let tasks = node.get("tasks").into_iter().flat_map(Node::items).filter(|task| task.is_mapping());
        Step {
            node,
            id: Id::at(node, STEP_IDS),
            feature: Id::at(node, FEATURE_KEYS),
            tasks: tasks.map(Step::read).collect(),
        }
    }

    /// Itself, and all the tasks inside it.
    pub(crate) fn with_tasks(&self) -> Vec<&Step<'a>> {
        std::iter::once(self).chain(self.tasks.iter().flat_map(Step::with_tasks)).collect()
    }

    /// "step `2` (`F1`)".
    pub(crate) fn label(&self) -> String {
        match (self.id, self.feature) {
            (Some(id), Some(feature)) => format!("step {} ({})", id.label(), feature.label()),
            (Some(id), None) => format!("step {}", id.label()),
            (None, Some(feature)) => format!("the step for {}", feature.label()),
            (None, None) => "a step".to_owned(),
        }
    }

    pub(crate) fn gate(&self) -> Option<Entry<'a>> {
        self.node.entry("scenario_gate")
    }

    /// The value that holds the gate's ids.
    pub(crate) fn gate_list(&self) -> Option<Node<'a>> {
        let gate = self.gate()?.value;
        let is_one_id = Id::of(gate).is_some_and(|id| id.is_bare() && id.text.contains(|c: char| c.is_ascii_digit()));
        GATE_LISTS.into_iter().find_map(|key| gate.get(key)).or((gate.is_sequence() || is_one_id).then_some(gate))
    }

    /// Whether it leaves its scenario gates to the tasks inside it.
    pub(crate) fn is_gated_by_tasks(&self) -> bool {
        self.gate().is_none() && self.with_tasks().iter().any(|task| task.gate().is_some())
    }

    /// What its gate lists or, if it has none, what those of its tasks do.
    pub(crate) fn held_items(&self) -> Vec<Node<'a>> {
        if self.gate().is_some() { self.gate_items() } else { self.tasks.iter().flat_map(Step::held_items).collect() }
    }

    /// What the gate lists, whether ids or not.
    pub(crate) fn gate_items(&self) -> Vec<Node<'a>> {
        let list = self.gate_list().into_iter();
        list.flat_map(|list| list.items().chain(Some(list).filter(|list| list.filled_text().is_some())))
            .filter(|item| !item.is_null())
            .collect()
    }
}
