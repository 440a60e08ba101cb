//! Who calls whom.

use std::collections::BTreeMap;
use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::graph::{Graph, NodeShape, Tone};

use super::files;
use crate::model::links::{Relation, Target, label, matrix};
use crate::model::place::ComponentKind;

/// Calls are solid, and what is only used is dashed.
pub(crate) fn graph(snapshot: &Snapshot, root: &Path) -> Graph {
    let (mut graph, mut nodes) = (Graph::default(), BTreeMap::<Target, usize>::new());
    for file in files(snapshot, root).into_iter().filter(|file| {
        matches!(file.place.kind, ComponentKind::Agent | ComponentKind::Command | ComponentKind::Workflow)
    }) {
        let Some(name) = file.name() else { continue };
        let mut node = |graph: &mut Graph, target: &Target| {
            let shape = [(ComponentKind::Agent, NodeShape::Round), (ComponentKind::Tool, NodeShape::Hexagon)]
                .into_iter()
                .find(|(kind, _)| target.0 == Some(*kind))
                .map_or(NodeShape::Box, |(_, shape)| shape);
            *nodes.entry(target.clone()).or_insert_with(|| graph.node(label(target), shape, Tone::Plain))
        };
        let from = node(&mut graph, &(Some(file.place.kind), name));
        for (relation, target) in matrix(snapshot, &file).keys().filter(|(_, target)| target.0.is_some()) {
            let (words, tone) = match relation {
                Relation::Triggers => ("calls", Tone::Plain),
                Relation::DependsOn if file.place.kind != ComponentKind::Agent => ("uses", Tone::Weak),
                _ => continue,
            };
            let to = node(&mut graph, target);
            graph.edge(from, to, words, tone);
        }
    }
    graph
}
