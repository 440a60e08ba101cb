//! Which behaviours the scenarios test.

use kleene_syntax::words::{is_name_part, runs};
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashSet;

use super::{Feature, Features, Scenarios};

/// The ids of features and of their behaviours.
pub(crate) struct Tested<'a>(FxHashSet<(&'a str, &'a str)>);

impl<'a> Tested<'a> {
    /// A scenario tests the behaviours that it names, under whatever key.
    pub(crate) fn of(features: &Features<'a>, scenarios: &Scenarios<'a>) -> Tested<'a> {
        let mut tested = FxHashSet::default();
        for scenario in &scenarios.all {
            let texts =
                scenario.node.leaves().filter(|leaf| leaf.span() != scenario.id.node.span()).filter_map(Node::text);
            let named = texts.flat_map(|text| runs(text, |c| is_name_part(c) || c == '.'));
            for id in named.map(|word| word.trim_end_matches('.')).filter(|word| features.has_behavior(word)) {
                // Where each feature counts from `B1`, the scenario's own is meant.
                let owners = features.with_behavior(id).map(|owner| owner.id).into_iter();
                tested.extend(owners.chain(scenario.features.iter().copied()).map(|owner| (owner.text, id)));
            }
        }
        Tested(tested)
    }

    pub(crate) fn has(&self, feature: &Feature<'a>, behavior: &'a str) -> bool {
        self.0.contains(&(feature.id.text, behavior))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
