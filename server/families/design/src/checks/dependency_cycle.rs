use kleene_lint::{Sink, check};
use rustc_hash::FxHashMap;

use super::NO_REPORT_ROW;
use crate::model::Id;
use crate::model::dependencies::DependencyGraph;
use crate::model::set::Set;

check! {
    /// Features, or steps of the plan, that depend on each other in a circle.
    ///
    /// None of them can come first.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, depends_on: [F2] }, { id: F2, name: Loans, depends_on: [F1] }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, depends_on: [F2] }, { id: F2, name: Loans }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/dependency_cycle",
    severity: Error,
    reads: Set,
    traits: NO_REPORT_ROW,
}

/// The most members of a circle that a finding names.
const MOST_NAMED: usize = 12;

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    for graph in set.graphs() {
        for_each_cycle(&graph, |closing, circle| {
            let members: Vec<Id<'_>> = circle.iter().take(MOST_NAMED).map(|&(node, _)| graph.nodes[node].0).collect();
            let way: String = members
                .iter()
                .map(|id| id.label() + " → ")
                .chain((circle.len() > MOST_NAMED).then(|| "… → ".to_owned()))
                .collect();
            let message = format!(
                "This closes a circle, {way}{}, so none of these {}s can come first. Remove one of the dependencies.",
                closing.label(),
                graph.of.noun()
            );
            let finding = set
                .report(sink, closing.node, message)
                .data("cycle", members.iter().map(|id| id.text).collect::<Vec<_>>());
            members.iter().for_each(|id| _ = set.link(finding, id.node, "in the circle"));
        });
    }
}

/// A depth-first search that calls `visit` with each dependency which leads back into its own path, and that part of the path.
fn for_each_cycle<'a>(graph: &DependencyGraph<'a>, mut visit: impl FnMut(Id<'a>, &[(usize, usize)])) {
    let indices: FxHashMap<&str, usize> =
        graph.nodes.iter().enumerate().rev().map(|(index, (id, _))| (id.text, index)).collect();
    let (mut is_seen, mut depth_on_path) = (vec![false; graph.nodes.len()], vec![None; graph.nodes.len()]);
    for start in 0..graph.nodes.len() {
        // Each node of the path, with how many of its dependencies have been followed.
        let mut path: Vec<(usize, usize)> = if is_seen[start] { Vec::new() } else { vec![(start, 0)] };
        while let Some(depth) = path.len().checked_sub(1) {
            let (node, followed) = path[depth];
            (is_seen[node], depth_on_path[node], path[depth].1) = (true, Some(depth), followed + 1);
            let Some(&need) = graph.nodes[node].1.get(followed) else {
                depth_on_path[node] = None;
                path.pop();
                continue;
            };
            match indices.get(need.text).map(|&next| (next, depth_on_path[next])) {
                Some((_, Some(from))) => visit(need, &path[from..]),
                Some((next, None)) if !is_seen[next] => path.push((next, 0)),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::checks::dependency_order;
    use crate::model::members::Artifact::*;
    use crate::testing::check_faults;

    #[test]
    fn a_circle_of_two_or_of_one_is_found() {
        check_faults(
            &CHECK,
            &[&dependency_order::CHECK],
            &[((Features, "[F1]", "[F3]"), "F2"), ((Features, "[F1]", "[F2]"), "F2")],
        );
    }
}
