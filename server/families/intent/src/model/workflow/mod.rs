//! The `workflow.yaml` beside a mapping: its nodes, which actions may name, and what it does with the matched action.

mod branch;
mod dispatch;
mod expression;
mod fields;
mod keys;
#[cfg(test)]
mod tests;
mod uses;

use std::path::{Path, PathBuf};

pub(crate) use branch::add_branch;
pub(crate) use dispatch::{Dispatch, Rest};
use kleene_db::{Query, Snapshot};
use kleene_syntax::Span;
use kleene_syntax::yaml::Node;
use rustc_hash::{FxHashMap, FxHashSet};

const FILES: [&str; 2] = ["workflow.yaml", "workflow.yml"];

pub(crate) fn is_workflow(path: &Path) -> bool {
    FILES.iter().any(|name| path.ends_with(name))
}

pub(crate) fn workflow_beside(snapshot: &Snapshot, mapping: &Path) -> Option<PathBuf> {
    FILES.map(|name| mapping.with_file_name(name)).into_iter().find(|file| snapshot.is_file(file))
}

/// An action as a workflow spells it. The span leaves out any quotes.
#[derive(Clone)]
pub(crate) struct Literal {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Default)]
pub(crate) struct Workflow {
    pub(crate) path: PathBuf,
    /// In written order, each with every value in it.
    nodes: Vec<(String, Vec<String>)>,
    ids: FxHashMap<String, usize>,
    pub(crate) dispatch: Dispatch,
    /// Whether the file is there but does not parse.
    pub(crate) is_unreadable: bool,
}

impl Query for Workflow {
    fn compute(snapshot: &Snapshot, path: &Path) -> Workflow {
        let Some(document) = snapshot.sound_yaml(path) else {
            return Workflow { is_unreadable: snapshot.is_file(path), ..Workflow::default() };
        };
        let values = |node: Node<'_>| node.leaves().filter_map(Node::text).map(str::to_owned).collect();
        let entries = document.root().get("nodes").into_iter().flat_map(Node::entries);
        let nodes: Vec<(String, Vec<String>)> =
            entries.map(|entry| (entry.name().to_owned(), values(entry.value))).collect();
        let ids = nodes.iter().enumerate().map(|(id, (name, _))| (name.clone(), id)).collect();
        Workflow { path: path.to_owned(), nodes, ids, dispatch: Dispatch::read(document.root()), is_unreadable: false }
    }
}

impl Workflow {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    /// The values in a node and in all that it reaches.
    pub(crate) fn values_from(&self, name: &str) -> Option<Vec<&str>> {
        Some(self.reach(&self.nodes[*self.ids.get(name)?].1))
    }

    /// The values in the branches for an action and in all that they reach.
    pub(crate) fn values_from_branch(&self, action: &str) -> Option<Vec<&str>> {
        Some(self.reach(&self.dispatch.branch(action)?.values))
    }

    /// An edge is a value equal to a node's name.
    fn reach<'a>(&'a self, start: &'a [String]) -> Vec<&'a str> {
        let (mut pending, mut seen, mut values) = (vec![start], FxHashSet::default(), Vec::new());
        while let Some(own) = pending.pop() {
            values.extend(own.iter().map(String::as_str));
            let next = own.iter().filter_map(|value| self.ids.get(value).copied()).filter(|&next| seen.insert(next));
            pending.extend(next.map(|node| self.nodes[node].1.as_slice()));
        }
        values
    }
}
