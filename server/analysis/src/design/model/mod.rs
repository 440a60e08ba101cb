//! The features, scenarios and plan of a set, whatever their dialect. The other two files are read by their checks.

mod features;
pub(super) mod plan;
pub(super) mod scenarios;

use kleene_syntax::yaml::Node;

use crate::wording::code;
pub(super) use features::{Feature, Features};
pub(super) use plan::{Plan, Step};
pub(super) use scenarios::{FeatureGate, Scenario, Scenarios};

pub(super) const FEATURE_KEYS: &[&str] = &["feature_ref", "feature_id"];

/// An id where it is written.
#[derive(Clone, Copy)]
pub(super) struct Id<'a> {
    pub(super) text: &'a str,
    pub(super) node: Node<'a>,
}

impl<'a> Id<'a> {
    pub(super) fn of(node: Node<'a>) -> Option<Id<'a>> {
        Some(Id { text: node.filled_text()?.trim(), node })
    }

    pub(super) fn at(map: Node<'a>, keys: &[&str]) -> Option<Id<'a>> {
        Id::of(map.entry_of(keys)?.value)
    }

    /// The ids in a list, or the one that stands for a list.
    pub(super) fn all(node: Option<Node<'a>>) -> Vec<Id<'a>> {
        node.into_iter().flat_map(|node| node.items().chain([node])).filter_map(Id::of).collect()
    }

    pub(super) fn label(&self) -> String {
        code(self.text)
    }

    /// Whether it is one word, as an id is, and not a description.
    pub(super) fn is_bare(&self) -> bool {
        !self.text.contains(char::is_whitespace)
    }
}

/// Whether a node holds anything but blanks.
pub(super) fn is_filled(node: Node<'_>) -> bool {
    node.leaves().any(|leaf| leaf.filled_text().is_some())
}
