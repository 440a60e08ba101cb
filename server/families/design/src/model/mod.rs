//! What the five files of a set say, whatever their dialect.

pub(crate) mod architecture;
pub(crate) mod chosen;
pub(crate) mod counts;
pub(crate) mod dependencies;
mod features;
pub(crate) mod gates;
pub(crate) mod libraries;
pub(crate) mod members;
pub(crate) mod plan;
pub(crate) mod scenarios;
pub(crate) mod set;
pub(crate) mod tested;

pub(crate) use features::{Feature, Features};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
pub(crate) use plan::{Plan, Step};
pub(crate) use scenarios::{FeatureGate, Scenario, Scenarios};

pub(crate) const FEATURE_KEYS: &[&str] = &["feature_ref", "feature_id"];
/// The same, where there may be several.
pub(crate) const FEATURE_LISTS: &[&str] = &["feature_ref", "feature_id", "feature_refs"];

/// An id where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Id<'a> {
    pub(crate) text: &'a str,
    pub(crate) node: Node<'a>,
}

impl<'a> Id<'a> {
    pub(crate) fn of(node: Node<'a>) -> Option<Id<'a>> {
        Some(Id { text: node.filled_text()?.trim(), node })
    }

    pub(crate) fn at(map: Node<'a>, keys: &[&str]) -> Option<Id<'a>> {
        Id::of(map.entry_of(keys)?.value)
    }

    /// The ids in a list, or the one that stands for a list.
    pub(crate) fn all(node: Option<Node<'a>>) -> Vec<Id<'a>> {
        node.into_iter().flat_map(|node| node.items().chain([node])).filter_map(Id::of).collect()
    }

    pub(crate) fn label(&self) -> String {
        code(self.text)
    }

    /// Whether it is one word, as an id is, and not a description.
    pub(crate) fn is_bare(&self) -> bool {
        !self.text.contains(char::is_whitespace)
    }
}

/// Whether a node holds anything but blanks.
pub(crate) fn is_filled(node: Node<'_>) -> bool {
    node.leaves().any(|leaf| leaf.filled_text().is_some())
}
