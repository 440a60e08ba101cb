//! From tokens to the tree. It goes by brackets and colons alone, so that a half-typed file has a tree too.

use jsonc_parser::tokens::Token;
use rustc_hash::FxHashMap;

use super::Repeat;
use super::tokens::Spanned;
use crate::yaml::ScalarStyle;
use crate::yaml::node::{Item, NodeData, NodeId, NodeKind, Pair};
use crate::{Span, limits};

#[derive(Default)]
pub(super) struct Tree {
    /// Children come before their parents, and the root is last.
    pub(super) nodes: Vec<NodeData>,
    pub(super) too_deep: Option<usize>,
    pub(super) repeats: Vec<Repeat>,
}

/// An object or an array whose end has not been seen.
#[derive(Default)]
struct Open {
    is_object: bool,
    start: usize,
    /// Each value, with the key before it if there is one.
    children: Vec<(Option<NodeId>, NodeId)>,
    /// The key that waits for its value.
    key: Option<NodeId>,
}

pub(super) fn build(tokens: &[Spanned<'_>]) -> Tree {
    let mut builder = Builder::default();
    let mut rest = tokens.iter().filter(|token| !token.is_comment());
    while !builder.has_root()
        && let Some(Spanned { token, span }) = rest.next()
    {
        match token {
            Token::OpenBrace | Token::OpenBracket if builder.open.len() == limits::NESTING => {
                builder.tree.too_deep.get_or_insert(span.start());
                builder.scalar(skip_nested(&mut rest, *span), "", ScalarStyle::Plain);
            }
            Token::OpenBrace | Token::OpenBracket => builder.open.push(Open {
                is_object: *token == Token::OpenBrace,
                start: span.start(),
                ..Open::default()
            }),
            Token::CloseBrace | Token::CloseBracket => builder.close(span.end()),
            Token::Colon => builder.set_key(|open| Some(open.children.last()?.1)),
            Token::Comma => builder.set_key(|_| None),
            Token::String(text) => builder.scalar(*span, text, ScalarStyle::DoubleQuoted),
            _ => builder.scalar(*span, token.as_str(), ScalarStyle::Plain),
        }
    }
    while !builder.open.is_empty() {
        builder.close(tokens.last().map_or(0, |last| last.span.end()));
    }
    if !builder.has_root() {
        builder.scalar(Span::default(), "", ScalarStyle::Plain);
    }
    builder.tree
}

/// Takes the tokens up to the bracket that closes `opener`, and gives the span of all.
fn skip_nested<'a>(tokens: impl Iterator<Item = &'a Spanned<'a>>, opener: Span) -> Span {
    let (mut depth, mut whole) = (1, opener);
    for Spanned { token, span } in tokens {
        whole = whole.cover(*span);
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket if depth == 1 => break,
            Token::CloseBrace | Token::CloseBracket => depth -= 1,
            _ => {}
        }
    }
    whole
}

#[derive(Default)]
struct Builder {
    tree: Tree,
    open: Vec<Open>,
}

impl Builder {
    fn has_root(&self) -> bool {
        self.open.is_empty() && !self.tree.nodes.is_empty()
    }

    fn set_key(&mut self, key: impl Fn(&Open) -> Option<NodeId>) {
        if let Some(open) = self.open.last_mut() {
            open.key = key(open);
        }
    }

    fn scalar(&mut self, span: Span, text: &str, style: ScalarStyle) {
        self.add(span, NodeKind::Scalar { text: text.into(), style, tagged_string: false });
    }

    fn close(&mut self, end: usize) {
        let Some(open) = self.open.pop() else { return };
        let kind = if open.is_object {
            NodeKind::Mapping { pairs: self.pairs(&open).into(), flow: true }
        } else {
            let item =
                |&(_, node): &(_, NodeId)| Item { start: self.tree.nodes[node as usize].span.start() as u32, node };
            NodeKind::Sequence { items: open.children.iter().map(item).collect(), flow: true }
        };
        self.add(Span::new(open.start, end), kind);
    }

    /// A key that is repeated has its first place and its last value, as in JavaScript.
    fn pairs(&mut self, object: &Open) -> Vec<Pair> {
        let mut pairs: Vec<Pair> = Vec::new();
        let mut places: FxHashMap<&str, usize> = FxHashMap::default();
        for (key, value) in object.children.iter().filter_map(|&(key, value)| Some((key?, value))) {
            let NodeKind::Scalar { text, .. } = &self.tree.nodes[key as usize].kind else { continue };
            let (pair, place) = (Pair { key, value, merged: false }, *places.entry(text).or_insert(pairs.len()));
            match pairs.get_mut(place) {
                Some(earlier) => {
                    let span = |node: NodeId| self.tree.nodes[node as usize].span;
                    self.tree.repeats.push(Repeat { key: span(key), lost: span(earlier.value), kept: span(value) });
                    *earlier = pair;
                }
                None => pairs.push(pair),
            }
        }
        pairs
    }

    fn add(&mut self, span: Span, kind: NodeKind) {
        let id = self.tree.nodes.len() as NodeId;
        self.tree.nodes.push(NodeData { span, kind });
        if let Some(parent) = self.open.last_mut() {
            parent.children.push((parent.key.take(), id));
        }
    }
}
