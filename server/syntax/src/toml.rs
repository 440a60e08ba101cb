//! TOML 1.1 as a tree with spans. The tree has the nodes of a YAML tree, so that one model of shapes serves both.

use std::sync::Arc;

use memchr::memchr_iter;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::yaml::ScalarStyle;
use crate::yaml::node::{Item, NodeData, NodeId, NodeKind, Pair};
use crate::{Span, Text, yaml};

pub struct Document {
    /// Of a file with errors, it holds what could be made out.
    pub tree: Arc<yaml::Document>,
    /// In the order of the text.
    pub errors: Vec<Error>,
}

pub struct Error {
    pub span: Span,
    pub cause: String,
}

impl Document {
    pub fn parse(text: &Text) -> Document {
        let (root, errors) = DeTable::parse_recoverable(text);
        let read = |error: &toml::de::Error| Error {
            span: error.span().map(Span::from).unwrap_or_default(),
            cause: error.message().to_owned(),
        };
        let mut errors: Vec<Error> = errors.iter().map(read).collect();
        errors.sort_by_key(|error| error.span.start());

        let mut builder = Builder { text, nodes: Vec::new() };
        builder.table(root.get_ref(), Span::at(0, text.len()));
        let comments = builder.comments();
        Document { tree: Arc::new(yaml::Document::of_nodes(text, builder.nodes, comments, errors.is_empty())), errors }
    }
}

struct Builder<'a> {
    text: &'a Text,
    /// Children come before their parents.
    nodes: Vec<NodeData>,
}

impl Builder<'_> {
    fn value(&mut self, value: &Spanned<DeValue<'_>>) -> NodeId {
        let span = Span::from(value.span());
        match value.get_ref() {
            DeValue::Table(table) => self.table(table, span),
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Item { start: item.span().start as u32, node: self.value(item) });
                let kind = NodeKind::Sequence { items: items.collect(), flow: true };
                self.add(span, kind)
            }
            DeValue::String(text) => self.scalar(span, text, ScalarStyle::DoubleQuoted),
            _ => self.scalar(span, &self.text[span], ScalarStyle::Plain),
        }
    }

    fn table(&mut self, table: &DeTable<'_>, span: Span) -> NodeId {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let pairs = entries.into_iter().map(|(key, value)| Pair {
            key: self.scalar(key.span().into(), key.get_ref(), ScalarStyle::Plain),
            value: self.value(value),
            merged: false,
        });
        let kind = NodeKind::Mapping { pairs: pairs.collect(), flow: self.text[span].starts_with('{') };
        self.add(span, kind)
    }

    fn scalar(&mut self, span: Span, text: &str, style: ScalarStyle) -> NodeId {
        self.add(span, NodeKind::Scalar { text: text.into(), style, tagged_string: false })
    }

    fn add(&mut self, span: Span, kind: NodeKind) -> NodeId {
        self.nodes.push(NodeData { span, kind });
        self.nodes.len() as NodeId - 1
    }

    /// The parser gives none, but each starts at a `#` outside the keys and the values.
    fn comments(&self) -> Vec<Span> {
        let scalars = self.nodes.iter().filter(|node| matches!(node.kind, NodeKind::Scalar { .. }));
        let mut scalars: Vec<Span> = scalars.map(|node| node.span).collect();
        scalars.sort();
        let is_in_scalar =
            |at: usize| scalars.get(scalars.partition_point(|it| it.end() <= at)).is_some_and(|it| it.start() <= at);
        let marks = memchr_iter(b'#', self.text.as_bytes()).filter(|&at| !is_in_scalar(at));
        let mut comments: Vec<Span> = marks.map(|at| Span::new(at, self.text.line_at(at).end())).collect();
        comments.dedup_by_key(|comment| comment.end());
        comments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_types_their_order_and_their_places() {
        let text = Text::new("z = '''a\n# b''' # c # d\nn = 3\n[t]\nl = [true, \"3\"]\n".to_owned());
        let document = Document::parse(&text);
        let root = document.tree.root();
        let entries: Vec<_> = root.entries().map(|entry| (entry.name(), entry.value.describe())).collect();
        assert_eq!(entries, [("z", "text"), ("n", "a number"), ("t", "a map")]);
        let items = root.get("t").unwrap().get("l").unwrap().items();
        let items: Vec<_> = items.map(|item| (&text[item.span()], item.describe())).collect();
        assert_eq!(items, [("true", "a boolean"), ("\"3\"", "text")]);
        assert_eq!(document.tree.comments().iter().map(|&it| &text[it]).collect::<Vec<_>>(), ["# c # d"]);
    }

    #[test]
    fn every_start_of_a_file_gives_spans_within_it() {
        let whole = "é = \"\"\"a \\é\"\"\"\r\n[[t.u]]\nd = 2026-01-01 # é\nl = [{a = 1}, 0x1F, '']\n---\n";
        for (end, _) in whole.char_indices() {
            let text = Text::new(whole[..end].to_owned());
            let document = Document::parse(&text);
            let spans =
                document.errors.iter().map(|it| it.span).chain(document.tree.root().leaves().map(|it| it.span()));
            assert!(spans.into_iter().all(|span| text.get(span.start()..span.end()).is_some()), "{}", &whole[..end]);
        }
    }
}
