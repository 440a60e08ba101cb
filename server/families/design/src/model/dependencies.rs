//! Who depends on whom, among features and among the steps of the plan.

use std::cell::OnceCell;

use kleene_lint::Finding;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use rustc_hash::FxHashMap;

use super::set::Set;
use super::{Id, Step};

/// Past this many candidates times findings, an id is no longer compared with all the others.
const MOST_COMPARISONS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dependent {
    Feature,
    Step,
}

impl Dependent {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Dependent::Feature => "feature",
            Dependent::Step => "step",
        }
    }
}

/// Things with ids, each with the ids that it depends on.
pub(crate) struct DependencyGraph<'a> {
    pub(crate) of: Dependent,
    pub(crate) nodes: Vec<(Id<'a>, Vec<Id<'a>>)>,
}

impl<'a> Set<'a> {
    pub(crate) fn graphs(&self) -> Vec<DependencyGraph<'a>> {
        let features = self.features.as_ref().filter(|features| features.malformed.is_empty());
        let features = features.map(|features| DependencyGraph {
            of: Dependent::Feature,
            nodes: features.all.iter().map(|feature| (feature.id, feature.depends_on.clone())).collect(),
        });
        let steps = self.plan.as_ref().map(|plan| {
            let prerequisites = plan.prerequisites();
            let all = prerequisites.iter().chain(&plan.steps).flat_map(Step::with_tasks);
            let node =
                |step: &Step<'a>| Some((Id::at(step.node, &["id"]).or(step.id)?, Id::all(step.node.get("depends_on"))));
            DependencyGraph { of: Dependent::Step, nodes: all.filter_map(node).collect() }
        });
        features.into_iter().chain(steps).collect()
    }

    /// Adds the suggestion to a finding about an id that resolves to nothing, with the fix that takes it.
    pub(crate) fn suggest(&self, finding: &mut Finding, id: Id<'_>, meant: Option<&str>) {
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
pub(crate) struct Guesser<'a> {
    ids: Vec<&'a str>,
    /// The ids by their plain form. Made at the first guess, since most sets need none.
    by_plain: OnceCell<FxHashMap<String, Vec<&'a str>>>,
    comparisons: usize,
}

impl<'a> Guesser<'a> {
    pub(crate) fn among(ids: impl Iterator<Item = &'a str>) -> Guesser<'a> {
        Guesser { ids: ids.collect(), by_plain: OnceCell::new(), comparisons: 0 }
    }

    /// `likely` are the candidates that other evidence points to. Only if they give no answer are all compared.
    pub(crate) fn guess(&mut self, id: &str, likely: &[&'a str]) -> Option<&'a str> {
        let by_plain = self.by_plain.get_or_init(|| {
            let mut by_plain: FxHashMap<String, Vec<&str>> = FxHashMap::default();
            self.ids.iter().for_each(|id| by_plain.entry(plain(id)).or_default().push(id));
            by_plain
        });
        let wanted = plain(id);
        let distance = |other: &str| strsim::osa_distance(&wanted, other);
        only(by_plain.get(&wanted).into_iter().flatten())
            .or_else(|| only(likely.iter().filter(|other| distance(&plain(other)) <= 2)))
            .or_else(|| {
                self.comparisons += by_plain.len();
                let is_worth_it = wanted.len() > 3 && self.comparisons <= MOST_COMPARISONS;
                let near = by_plain.iter().filter(|(other, _)| distance(other) == 1).flat_map(|(_, ids)| ids);
                is_worth_it.then(|| only(near))?
            })
    }
}

fn only<'i, 'a: 'i>(mut ids: impl Iterator<Item = &'i &'a str>) -> Option<&'a str> {
    ids.next().filter(|first| ids.all(|other| other == *first)).copied()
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
