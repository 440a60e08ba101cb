//! A map as a graph. Defined states are boxes, predicted ones are round and dashed, undefined ones red hexagons.

use kleene_lint::graph::{Graph, NodeShape, Tone};

use crate::model::document::Status;
use crate::model::map::Map;

pub(crate) fn graph(map: &Map) -> Graph {
    let mut graph = Graph::default();
    let node = |state: &crate::model::map::State| {
        let (shape, tone) = match state.status() {
            Status::Defined => (NodeShape::Box, Tone::Plain),
            Status::Predicted => (NodeShape::Round, Tone::Weak),
            Status::Undefined => (NodeShape::Hexagon, Tone::Fault),
            Status::NoUserState => return None,
        };
        let label = format!("{} {}", state.id, state.document.name);
        Some(graph.node(format!("{} ({})", label.trim_end(), state.status().name()), shape, tone))
    };
    let nodes: Vec<Option<usize>> = map.states.iter().map(node).collect();
    for (&(from, to), ends) in &map.transitions {
        let told = [(from, ends.exit), (to, ends.entry)].into_iter().filter_map(|(state, step)| {
            let document = &map.states[state].document;
            Some(document.sheet.words(document.steps[step?].reason).replace('`', ""))
        });
        let reason = told.into_iter().find(|reason| !reason.is_empty()).unwrap_or_default();
        let tone = if ends.is_consistent() { Tone::Plain } else { Tone::Fault };
        if let (Some(from), Some(to)) = (nodes[from], nodes[to]) {
            graph.edge(from, to, reason, tone);
        }
    }
    graph
}
