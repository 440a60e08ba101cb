//! JSON, with or without comments, as a tree with spans.
//!
//! The tree has the nodes of a YAML tree, since OpenCode takes the same fields in both. Parsing always gives one: of
//! a half-typed file, it holds what could be made out.

mod build;
mod error;
mod escapes;
mod place;
mod substitutions;
#[cfg(test)]
mod tests;
mod tokens;

pub use place::Place;
use std::sync::Arc;

pub use error::{Error, Fault};
pub use escapes::{unescaped, without_lone_surrogates};

use crate::yaml::{Node, ScalarStyle};
use crate::{Span, Text, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// As Claude Code reads it.
    Strict,
    /// With comments, trailing commas and substitutions outside quotes, as OpenCode reads it.
    Lenient,
}

#[derive(Debug)]
pub struct Document {
    tree: Arc<yaml::Document>,
    /// The first that no dialect takes.
    error: Option<Error>,
    /// The first that only the lenient dialect takes.
    leniency: Option<Error>,
    too_deep: Option<usize>,
    repeats: Vec<Repeat>,
}

/// A key that its object has had before.
#[derive(Debug)]
pub struct Repeat {
    pub key: Span,
    /// The earlier value.
    pub lost: Span,
    pub kept: Span,
}

impl Document {
    pub fn parse(text: &Text) -> Document {
        let source = for_the_parser(text);
        let substituted = substitutions::find(&source);
        let source = substitutions::masked(source, &substituted);
        let mut tokens = tokens::scan(&source);
        substitutions::unmask(&mut tokens.list, text, &substituted);
        let built = build::build(&tokens.list);
        // The parser recurses, so it is given only what is within the limit.
        let error = built.too_deep.is_none().then(|| error::first_error(&source, &tokens, &built.nodes)).flatten();
        let leniency = error::first_leniency(&tokens.list);
        let comments = tokens.list.iter().filter(|token| token.is_comment()).map(|token| token.span).collect();
        let is_whole = error.is_none() && built.too_deep.is_none();
        let tree = Arc::new(yaml::Document::of_nodes(text, built.nodes, comments, is_whole));
        Document { tree, error, leniency, too_deep: built.too_deep, repeats: built.repeats }
    }

    pub fn tree(&self) -> &Arc<yaml::Document> {
        &self.tree
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    pub fn repeats(&self) -> &[Repeat] {
        &self.repeats
    }

    /// Where a reader of this dialect stops. A file that is too deep is not judged.
    pub fn error(&self, dialect: Dialect) -> Option<&Error> {
        let leniency = self.leniency.as_ref().filter(|_| dialect == Dialect::Strict && self.too_deep.is_none());
        leniency.into_iter().chain(&self.error).min_by_key(|error| error.offset)
    }

    /// The first bracket past [`limits::NESTING`](crate::limits::NESTING). The tree has an empty value for each such.
    pub fn too_deep(&self) -> Option<usize> {
        self.too_deep
    }

    /// Whether the tree is all that a reader of this dialect gets.
    pub fn is_sound(&self, dialect: Dialect) -> bool {
        self.too_deep.is_none() && self.error(dialect).is_none()
    }

    /// The keys of the values that hold an offset, from the outermost.
    pub fn keys_at(&self, offset: usize) -> Vec<&str> {
        let (mut keys, mut node) = (Vec::new(), self.root());
        loop {
            let entries = node.entries().map(|entry| (Some(entry.name()), entry.value));
            let mut children = entries.chain(node.items().map(|item| (None, item)));
            let Some((key, child)) = children.find(|(_, child)| child.span().touches(offset)) else { return keys };
            keys.extend(key);
            node = child;
        }
    }
}

/// The text of a string. [`Node::text`] gives that of `1` and `null` too.
pub fn string(node: Node<'_>) -> Option<&str> {
    node.text().filter(|_| node.style() == Some(ScalarStyle::DoubleQuoted))
}

/// The source of a number, `true`, `false` or `null`.
pub fn literal(node: Node<'_>) -> Option<&str> {
    node.text().filter(|_| node.style() == Some(ScalarStyle::Plain))
}

/// The same offsets, without two things that hosts take and the parser does not.
fn for_the_parser(text: &str) -> String {
    // A file's byte order mark is gone by now, but a client may send one in a buffer.
    let rest = text.trim_start_matches('\u{feff}');
    without_lone_surrogates(" ".repeat(text.len() - rest.len()) + rest)
}
