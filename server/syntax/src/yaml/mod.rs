//! A YAML tree in which every node has an exact start and end.
//!
//! Parsing always gives a tree, with errors beside it. Aliases and merge keys are resolved by
//! sharing nodes, so nothing is ever expanded in memory.

mod build;
mod cause;
mod cursor;
pub mod edit;
mod error;
mod invisible;
pub(crate) mod node;
mod recover;
mod scalar;
mod stray;
mod style;
mod tabs;
#[cfg(test)]
mod tests;
mod value_fault;

pub use cursor::{Cursor, Slot};
pub use error::{Error, ErrorKind, ValueFault};
pub use node::{Entry, Node, NodeRef, ScalarStyle, ScalarType};
use node::{NodeData, NodeId};
pub use scalar::{double_quoted, quoted_if_needed, with_surrogates_joined};

use crate::{Span, Text};

#[derive(Debug)]
pub struct Document {
    text: Text,
    /// Children come before their parents. The root is last, so this is never empty.
    nodes: Vec<NodeData>,
    comments: Vec<Span>,
    anchors: Vec<Span>,
    /// The nodes that an alias names, in order.
    aliased: Vec<NodeId>,
    errors: Vec<Error>,
    is_whole: bool,
}

impl Document {
    pub fn parse(text: &Text) -> Document {
        // A file's byte order mark is gone by now, but a client may send one in a buffer.
        Document::parse_part(text, Span::new(text.len() - text.trim_start_matches('\u{feff}').len(), text.len()))
    }

    /// Parses some whole lines of a text. Spans are offsets into all of it.
    pub fn parse_part(text: &Text, part: Span) -> Document {
        recover::parse(text, part)
    }

    /// As [`Document::parse_part`], with an error too for each invisible character at which the parser of some host stops.
    pub fn parse_for_hosts(text: &Text, part: Span) -> Document {
        let mut document = Document::parse_part(text, part);
        document.errors.extend(invisible::errors(&document, part));
        document
    }

    /// For a tree that was read from JSON, which has no anchors and keeps its own errors.
    pub(crate) fn of_nodes(text: &Text, nodes: Vec<NodeData>, comments: Vec<Span>, is_whole: bool) -> Document {
        let (anchors, aliased, errors) = Default::default();
        Document { text: text.clone(), nodes, comments, anchors, aliased, errors, is_whole }
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self, self.nodes.len() as u32 - 1)
    }

    /// `node` must come from this document.
    pub fn node(&self, node: NodeRef) -> Node<'_> {
        Node::new(self, node.0)
    }

    /// Each comment from its `#` to the end of its line, in order.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// In the order found, so the first is never a consequence of another.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// False when recovery had to leave text out: a key that is absent may then still be in the file.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The scalar, or alias of one, that has exactly this span.
    pub fn scalar_at(&self, span: Span) -> Option<Node<'_>> {
        // Nodes are stored as they end.
        let first = self.nodes.partition_point(|node| node.span.end() < span.end());
        let mut ending_here = (first..self.nodes.len())
            .map(|id| Node::new(self, id as u32))
            .take_while(|node| node.span().end() == span.end());
        ending_here.find(|node| node.span() == span && node.text().is_some())
    }

    /// Every scalar as written, keys included, in order.
    pub fn scalars(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32)
            .map(|id| Node::new(self, id))
            .filter(|node| !node.is_alias() && node.style().is_some())
    }
}
