//! Who depends on whom, among features and among the steps of the plan.

use kleene_syntax::yaml::edit::replace_text;

use super::model::{Id, Step};
use super::set::Set;
use crate::finding::Finding;
use crate::wording::code;

/// Past this many candidates times findings, no more ids are suggested.
const MOST_COMPARISONS: usize = 200_000;

/// Things with ids, each with the ids that it depends on.
pub(super) struct Graph<'a> {
    /// "feature" or "step".
    pub(super) noun: &'static str,
    pub(super) nodes: Vec<(Id<'a>, Vec<Id<'a>>)>,
}

impl<'a> Set<'a> {
    pub(super) fn graphs(&self) -> Vec<Graph<'a>> {
        let features = self.features.as_ref().filter(|features| features.malformed.is_empty());
        let features = features.map(|features| Graph {
            noun: "feature",
            nodes: features.all.iter().map(|feature| (feature.id, feature.depends_on.clone())).collect(),
        });
        let steps = self.plan.as_ref().map(|plan| {
            let prerequisites = plan.prerequisites();
            let all = prerequisites.iter().chain(&plan.steps).flat_map(Step::with_tasks);
            let node =
                |step: &Step<'a>| Some((Id::at(step.node, &["id"]).or(step.id)?, Id::all(step.node.get("depends_on"))));
            Graph { noun: "step", nodes: all.filter_map(node).collect() }
        });
        features.into_iter().chain(steps).collect()
    }

    /// Adds the suggestion to a finding about an id that resolves to nothing, with the fix that takes it.
    pub(super) fn suggest(&self, finding: &mut Finding, id: Id<'_>, meant: Option<&str>) {
        let Some(meant) = meant.map(str::to_owned) else { return };
        let handle = self.handle(id.node);
        finding.data("suggestion", meant.as_str()).fixes(move |_| {
            [handle
                .fix(format!("Change to {}", code(&meant)), [replace_text(handle.node(), &meant)])
                .preferred()
                .uncovering()]
        });
    }
}

/// Guesses which id was meant. Ids differ by a digit, so a guess needs more than being close: it must be the only one.
#[derive(Default)]
pub(super) struct Guesser {
    comparisons: usize,
}

impl Guesser {
    /// `likely` are the candidates that other evidence points to.
    pub(super) fn guess<'a>(
        &mut self,
        id: &str,
        likely: &[&'a str],
        all: impl Iterator<Item = &'a str>,
    ) -> Option<&'a str> {
        if self.comparisons > MOST_COMPARISONS {
            return None;
        }
        let wanted = plain(id);
        let distances: Vec<(usize, &str)> =
            all.map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate)).collect();
        self.comparisons += distances.len();
        let only = |accepts: &dyn Fn(usize, &str) -> bool| {
            let mut accepted = distances
                .iter()
                .filter(|&&(distance, candidate)| accepts(distance, candidate))
                .map(|&(_, candidate)| candidate);
            accepted.next().filter(|first| accepted.all(|other| other == *first))
        };
        only(&|distance, _| distance == 0)
            .or_else(|| only(&|distance, candidate| distance <= 2 && likely.contains(&candidate)))
            .or_else(|| only(&|distance, _| distance == 1 && wanted.len() > 3))
    }
}

/// Without case, punctuation and leading zeros.
fn plain(id: &str) -> String {
    let mut plain = String::new();
    let mut characters = id.chars().take(64).peekable();
    let mut is_in_number = false;
    while let Some(c) = characters.next() {
        let is_padding = c == '0' && !is_in_number && characters.peek().is_some_and(char::is_ascii_digit);
        // The dot of `F1.1` keeps it apart from `F11`.
        plain.extend(c.to_lowercase().filter(|c| (c.is_alphanumeric() || *c == '.') && !is_padding));
        is_in_number = c.is_ascii_digit() && !is_padding;
    }
    plain
}
