//! Reading the tree.

use super::{Document, scalar};
use crate::Span;

pub(crate) type NodeId = u32;

#[derive(Debug)]
pub(crate) struct NodeData {
    pub(crate) span: Span,
    pub(crate) kind: NodeKind,
}

#[derive(Debug)]
pub(crate) enum NodeKind {
    Scalar { text: Box<str>, style: ScalarStyle, tagged_string: bool },
    Sequence { items: Box<[Item]>, flow: bool },
    Mapping { pairs: Box<[Pair]>, flow: bool },
    Alias(NodeId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    /// The dash of a block item, else the start of the item with its anchor and tag.
    pub(crate) start: u32,
    pub(crate) node: NodeId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub(crate) key: NodeId,
    pub(crate) value: NodeId,
    pub(crate) merged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarStyle {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// `|` or `>`.
    Block,
    /// Not YAML at all: see [`super::ErrorKind::Value`].
    Recovered,
}

/// What YAML 1.2 makes of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    Null,
    Bool,
    Number,
    String,
}

/// A node. An alias reads as the node that it names.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    id: NodeId,
}

/// A node without a borrow of its document. See [`Document::node`].
#[derive(Clone, Copy, Debug)]
pub struct NodeRef(pub(super) NodeId);

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: Node<'a>,
    pub value: Node<'a>,
    /// Whether it comes from a `<<` key, and so is written elsewhere.
    pub merged: bool,
}

impl<'a> Entry<'a> {
    /// The key's text. Empty for a key that is no scalar.
    pub fn name(&self) -> &'a str {
        self.key.text().unwrap_or_default()
    }

    pub fn span(&self) -> Span {
        self.key.span().cover(self.value.span())
    }

    /// The token to underline for a fault in the value: the value if it is a short one, else the key.
    pub fn token(&self) -> Span {
        let (text, span) = (self.value.document.text(), self.value.span());
        let one_line = text.get(self.key.span().start()..span.end()).is_some_and(|it| !it.contains(['\n', '\r']));
        if one_line && !span.is_empty() { span } else { self.key.span() }
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(document: &'a Document, id: NodeId) -> Node<'a> {
        Node { document, id }
    }

    pub fn document(self) -> &'a Document {
        self.document
    }

    pub fn to_ref(self) -> NodeRef {
        NodeRef(self.id)
    }

    fn written(self) -> &'a NodeData {
        &self.document.nodes[self.id as usize]
    }

    fn resolved(self) -> &'a NodeData {
        match self.written().kind {
            NodeKind::Alias(target) => &self.document.nodes[target as usize],
            _ => self.written(),
        }
    }

    pub(super) fn kind(self) -> &'a NodeKind {
        &self.resolved().kind
    }

    /// Where the node is written, with its quotes but without its anchor and tag.
    pub fn span(self) -> Span {
        self.written().span
    }

    /// The first line of the node, to underline without covering a whole block.
    pub fn first_line(self) -> Span {
        let span = self.span();
        Span::new(span.start(), span.end().min(self.document.text.line_at(span.start()).end()))
    }

    pub fn is_alias(self) -> bool {
        matches!(self.written().kind, NodeKind::Alias(_))
    }

    /// Whether an alias names this node, so that an edit to it would show in other places too.
    pub fn is_aliased(self) -> bool {
        self.document.aliased.binary_search(&self.id).is_ok()
    }

    pub fn is_mapping(self) -> bool {
        matches!(self.kind(), NodeKind::Mapping { .. })
    }

    pub fn is_sequence(self) -> bool {
        matches!(self.kind(), NodeKind::Sequence { .. })
    }

    pub fn is_flow(self) -> bool {
        matches!(self.kind(), NodeKind::Mapping { flow: true, .. } | NodeKind::Sequence { flow: true, .. })
    }

    pub fn is_null(self) -> bool {
        self.scalar_type() == Some(ScalarType::Null)
    }

    /// A scalar's text as written, whatever its type: `404` and `no` are text too.
    pub fn text(self) -> Option<&'a str> {
        match self.kind() {
            NodeKind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// A scalar's text, unless it is null or blank.
    pub fn filled_text(self) -> Option<&'a str> {
        self.text().filter(|text| !self.is_null() && !text.trim().is_empty())
    }

    pub fn style(self) -> Option<ScalarStyle> {
        match self.kind() {
            NodeKind::Scalar { style, .. } => Some(*style),
            _ => None,
        }
    }

    pub fn scalar_type(self) -> Option<ScalarType> {
        match self.kind() {
            NodeKind::Scalar { text, style: ScalarStyle::Plain, tagged_string: false } => {
                Some(scalar::plain_type(text))
            }
            NodeKind::Scalar { .. } => Some(ScalarType::String),
            _ => None,
        }
    }

    /// A finite number, quoted or not.
    pub fn number(self) -> Option<f64> {
        scalar::number(self.text()?.trim())
    }

    /// What the node is, for a message: "a list", "a number".
    pub fn describe(self) -> &'static str {
        match self.scalar_type() {
            Some(ScalarType::Null) => "empty",
            Some(ScalarType::Bool) => "a boolean",
            Some(ScalarType::Number) => "a number",
            Some(ScalarType::String) => "text",
            None if self.is_mapping() => "a map",
            None => "a list",
        }
    }

    /// A sequence's items. Any other node has none.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        let items: &[Item] = match self.kind() {
            NodeKind::Sequence { items, .. } => items,
            _ => &[],
        };
        items.iter().map(move |item| Node::new(self.document, item.node))
    }

    /// A mapping's entries, merged ones last. Any other node has none.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = Entry<'a>> + ExactSizeIterator + Clone {
        let pairs: &[Pair] = match self.kind() {
            NodeKind::Mapping { pairs, .. } => pairs,
            _ => &[],
        };
        let node = move |id: NodeId| Node::new(self.document, id);
        pairs.iter().map(move |pair| Entry { key: node(pair.key), value: node(pair.value), merged: pair.merged })
    }

    pub fn entry(self, key: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.name() == key)
    }

    /// The entry for the first of `keys` that the mapping has.
    pub fn entry_of(self, keys: &[&str]) -> Option<Entry<'a>> {
        keys.iter().find_map(|key| self.entry(key))
    }

    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.entry(key).map(|entry| entry.value)
    }

    /// Every scalar value at or below this node, in order. Keys are left out.
    pub fn leaves(self) -> impl Iterator<Item = Node<'a>> {
        self.keyed_leaves().map(|(_, leaf)| leaf)
    }

    /// The same, each with the nearest key above it.
    pub fn keyed_leaves(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        let mut pending = vec![("", self)];
        std::iter::from_fn(move || {
            loop {
                let (key, node) = pending.pop()?;
                if node.text().is_some() {
                    return Some((key, node));
                }
                pending.extend(node.items().rev().map(|item| (key, item)));
                pending.extend(node.entries().rev().map(|entry| (entry.name(), entry.value)));
            }
        })
    }

    /// Where parts of a scalar's text are written, across folds and escapes. The parts must be in order.
    pub fn spans_of(self, parts: &[Span]) -> Vec<Span> {
        match (self.text(), self.style()) {
            _ if parts.is_empty() => Vec::new(),
            (Some(value), Some(style)) => {
                scalar::locate(self.document.text(), self.resolved().span, value, style, parts)
            }
            _ => vec![self.span(); parts.len()],
        }
    }

    /// Where one part of a scalar's text is written.
    pub fn span_of(self, part: Span) -> Span {
        self.spans_of(&[part])[0]
    }
}
