//! The nodes of the `workflow.yaml` beside a mapping, which actions may name.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::yaml::Node;
use rustc_hash::{FxHashMap, FxHashSet};

const FILES: [&str; 2] = ["workflow.yaml", "workflow.yml"];

pub(crate) fn is_workflow(path: &Path) -> bool {
    FILES.iter().any(|name| path.ends_with(name))
}

pub(crate) fn workflow_beside(snapshot: &Snapshot, mapping: &Path) -> Option<PathBuf> {
    FILES.map(|name| mapping.with_file_name(name)).into_iter().find(|file| snapshot.is_file(file))
}

#[derive(Default)]
pub(crate) struct Workflow {
    /// In written order, each with every value in it.
    nodes: Vec<(String, Vec<String>)>,
    ids: FxHashMap<String, usize>,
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
        Workflow { nodes, ids, is_unreadable: false }
    }
}

impl Workflow {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    /// The values in a node and in all that it reaches, an edge being a value equal to a node's name.
    pub(crate) fn values_from(&self, name: &str) -> Option<Vec<&str>> {
        let mut pending = vec![*self.ids.get(name)?];
        let mut seen = FxHashSet::from_iter(pending.iter().copied());
        let mut values = Vec::new();
        while let Some(node) = pending.pop() {
            let own = &self.nodes[node].1;
            values.extend(own.iter().map(String::as_str));
            pending
                .extend(own.iter().filter_map(|value| self.ids.get(value).copied()).filter(|&next| seen.insert(next)));
        }
        Some(values)
    }
}
