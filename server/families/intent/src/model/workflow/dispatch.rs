//! Which actions a workflow has a branch for, and what becomes of the others.

use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Literal;
use super::keys::{PROSE, is_for_failure, is_one_of};
use super::uses::{Test, Uses};

pub(crate) struct Branch {
    /// The first literal that the action is compared with.
    pub(crate) span: Span,
    pub(super) values: Vec<String>,
}

/// Where an action with no branch comes to, before the user is asked anything.
pub(crate) struct Rest {
    /// The values on the way, among them the names of nodes and of skills.
    pub(crate) values: FxHashSet<String>,
    pub(crate) asks_user: bool,
    /// The last comparison on the way.
    pub(crate) last_test: Span,
}

#[derive(Default)]
pub(crate) struct Dispatch {
    /// Each that is compared with the matched action or assigned to it, in written order.
    pub(crate) literals: Vec<Literal>,
    branches: FxHashMap<String, Branch>,
    /// `None` unless it is sure that the workflow dispatches by comparisons alone.
    pub(crate) rest: Option<Rest>,
}

impl Dispatch {
    pub(super) fn read(root: Node<'_>) -> Dispatch {
        let uses = Uses::of(root);
        let mut branches: FxHashMap<String, Branch> = FxHashMap::default();
        for test in &uses.tests {
            for Literal { text, span } in &test.literals {
                let branch = branches.entry(text.clone()).or_insert(Branch { span: *span, values: Vec::new() });
                branch.values.extend(test.taken.iter().filter_map(|value| value.text()).map(str::to_owned));
            }
        }
        let compared = uses.tests.iter().flat_map(|test| &test.literals);
        let mut literals: Vec<Literal> = compared.chain(&uses.without_branch).cloned().collect();
        literals.sort_by_key(|literal| literal.span);
        literals.dedup_by_key(|literal| literal.span);
        Dispatch { literals, branches, rest: rest(&uses) }
    }

    pub(crate) fn branch(&self, action: &str) -> Option<&Branch> {
        self.branches.get(action)
    }

    /// The actions that have a branch, in written order.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &str> {
        let is_first = |literal: &&Literal| self.branch(&literal.text).is_some_and(|it| it.span == literal.span);
        self.literals.iter().filter(is_first).map(|literal| literal.text.as_str())
    }
}

fn rest(uses: &Uses<'_>) -> Option<Rest> {
    if uses.is_unsure || uses.tests.iter().any(|test| test.node.is_none()) {
        return None;
    }
    let way = Way::of_the_rest(uses);
    let last_test = way.tests(uses).filter_map(|test| test.literals.last()).next_back()?.span;
    let values = way.values.iter().map(|&(_, value)| value.to_owned()).collect();
    let is_closed = !way.values.iter().any(|&(key, value)| hands_over(key, value));
    is_closed.then_some(Rest { values, asks_user: way.asks_user, last_test })
}

/// Whether a value leaves what comes next to another file, or to a field that the host may have filled.
fn hands_over(key: &str, value: &str) -> bool {
    match key {
        "type" => pattern!("dynamic|dispatch|reference|workflow|agent").is_match(value),
        "workflow" | "instructions" => true,
        _ => {
            value.contains(['$', '{'])
                && pattern!("skill|^next|^on_|^(action|goto|target|then|else|default|true|false)$").is_match(key)
        }
    }
}

/// What a request passes if no comparison holds, nothing fails and the user is not asked.
#[derive(Default)]
pub(super) struct Way<'a> {
    nodes: FxHashSet<&'a str>,
    /// Each with its key.
    values: Vec<(&'a str, &'a str)>,
    asks_user: bool,
}

impl<'a> Way<'a> {
    pub(super) fn of_the_rest(uses: &Uses<'a>) -> Way<'a> {
        let taken = uses.tests.iter().flat_map(|test| &test.taken);
        let in_branches = Way::starting_at(uses, taken.filter_map(|value| value.text()).collect());
        // A comparison inside a branch never sees the other actions. With a loop, all seem to be inside one.
        let all = uses.tests.iter().filter_map(|test| test.node);
        let outer: Vec<&str> = all.clone().filter(|node| !in_branches.nodes.contains(node)).collect();
        Way::starting_at(uses, if outer.is_empty() { all.collect() } else { outer })
    }

    fn starting_at(uses: &Uses<'a>, mut pending: Vec<&'a str>) -> Way<'a> {
        let taken = uses.tests.iter().flat_map(|test| &test.taken);
        let taken: FxHashSet<Span> = taken.map(|value| value.span()).collect();
        let literals = uses.tests.iter().flat_map(|test| &test.literals);
        let compared: FxHashSet<Span> = literals.map(|literal| literal.span).collect();
        let mut way = Way::default();
        while let Some(name) = pending.pop() {
            let Some(node) = uses.nodes.get(name).filter(|_| way.nodes.insert(name)) else { continue };
            if node.entry_of(&["on_response", "prompt"]).is_some_and(|entry| entry.value.is_mapping()) {
                way.asks_user = true;
                continue;
            }
            for (key, leaf) in node.keyed_leaves().filter(|(key, _)| !is_one_of(PROSE, key) && !is_for_failure(key)) {
                let text = leaf.text().unwrap_or_default();
                if !taken.contains(&leaf.span()) && !compared.contains(&leaf.span_of(Span::at(0, text.len()))) {
                    way.values.push((key, text));
                    pending.extend((key != "type").then_some(text));
                }
            }
        }
        way
    }

    pub(super) fn tests<'b>(&'b self, uses: &'b Uses<'a>) -> impl DoubleEndedIterator<Item = &'b Test<'a>> {
        uses.tests.iter().filter(|test| test.node.is_some_and(|node| self.nodes.contains(node)))
    }
}
