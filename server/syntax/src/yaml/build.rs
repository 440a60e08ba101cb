//! From yaml-rust2's events to the tree.
//!
//! Events have no end positions and no comments, and only some have a usable start. So a cursor
//! follows them through the source: it steps over each token, and finds the comments in between.

use std::collections::hash_map::Entry as MapEntry;

use rustc_hash::{FxHashMap, FxHashSet};
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::node::{Item, NodeData, NodeId, NodeKind, Pair};
use super::{Error, ErrorKind, ScalarStyle, scalar, tabs};
use crate::{ColumnUnit, Position, Span, Text, limits};

/// Why the events ended early.
pub(super) enum Stop {
    Syntax {
        offset: usize,
        message: String,
        /// The start of the last block entry or item that was begun. The cause is not before it.
        last_entry: usize,
    },
    Refused(Error),
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<NodeData>,
    pub(super) comments: Vec<Span>,
    pub(super) anchors: Vec<Span>,
    pub(super) errors: Vec<Error>,
}

/// Builds as much of the tree as comes before the first syntax error.
pub(super) fn build(text: &Text) -> (Tree, Option<Stop>) {
    let (tree, stop) = build_from(text, text);
    if !matches!(&stop, Some(Stop::Syntax { message, .. }) if message == tabs::COMPLAINT) {
        return (tree, stop);
    }
    // Only a tree can tell which tabs are part of a value, and must stay.
    let (rough, _) = build_from(text, &tabs::spaced(text, &[]));
    build_from(text, &tabs::spaced(text, &rough.nodes))
}

/// The parser reads `source`, which has the offsets of `text`.
fn build_from(text: &Text, source: &str) -> (Tree, Option<Stop>) {
    let mut builder = Builder {
        text,
        cursor: 0,
        last_entry: 0,
        tree: Tree::default(),
        open: Vec::new(),
        anchored: FxHashMap::default(),
        expanded: Size::default(),
    };
    let stop = builder.run(source).err();
    while !builder.open.is_empty() {
        builder.close();
    }
    if builder.tree.nodes.is_empty() {
        builder.push(Span::default(), null());
    }
    (builder.tree, stop)
}

fn null() -> NodeKind {
    NodeKind::Scalar { text: "".into(), style: ScalarStyle::Plain, tagged_string: false }
}

/// What a node would take if its aliases were written out.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

impl Size {
    fn add(&mut self, other: Size) {
        self.nodes += other.nodes;
        self.bytes += other.bytes;
        self.depth = self.depth.max(other.depth);
    }
}

/// A collection whose end has not been seen.
struct Open {
    is_mapping: bool,
    flow: bool,
    /// False for block style, and for the lone pair in `[a: b]`.
    bracketed: bool,
    start: usize,
    anchor: usize,
    /// Where the child that is being read began.
    child_start: usize,
    children: Vec<Item>,
    size: Size,
}

struct Builder<'a> {
    text: &'a Text,
    cursor: usize,
    last_entry: usize,
    tree: Tree,
    open: Vec<Open>,
    anchored: FxHashMap<usize, (NodeId, Size)>,
    /// The sum over all aliases so far.
    expanded: Size,
}

impl Builder<'_> {
    fn run(&mut self, source: &str) -> Result<(), Stop> {
        let mut parser = Parser::new_from_str(source);
        let mut second_document = None;
        loop {
            let (event, marker) = parser.next_token().map_err(|error| self.syntax_error(&error))?;
            match (event, second_document) {
                (Event::StreamEnd, _) => {
                    self.skip_document_markers();
                    return Ok(());
                }
                (Event::DocumentStart, _) => {
                    let marker = self.skip_document_markers();
                    second_document = (!self.tree.nodes.is_empty()).then_some(marker);
                }
                (Event::Nothing | Event::StreamStart | Event::DocumentEnd, _) => {}
                // A stray `---` at the end of a file loses nothing.
                (Event::Scalar(value, ..), Some(_)) if value.is_empty() => {}
                (_, Some(span)) => return Err(Stop::Refused(Error { span, kind: ErrorKind::SecondDocument })),
                (Event::Scalar(value, style, anchor, tag), None) => self.scalar(value, style, anchor, tag, marker),
                (Event::Alias(anchor), None) => self.alias(anchor)?,
                (Event::SequenceStart(anchor, _), None) => self.open(false, anchor, marker)?,
                (Event::MappingStart(anchor, _), None) => self.open(true, anchor, marker)?,
                (Event::SequenceEnd | Event::MappingEnd, None) => self.close(),
            }
        }
    }

    fn syntax_error(&self, error: &yaml_rust2::ScanError) -> Stop {
        let offset = self.offset(*error.marker());
        if error.info() == "recursion limit exceeded" {
            let span = Span::new(offset, self.text.ceil_char_boundary(offset + 1));
            return Stop::Refused(Error { span, kind: ErrorKind::TooDeep });
        }
        Stop::Syntax { offset, message: error.info().to_owned(), last_entry: self.last_entry }
    }

    /// `Marker::index` is wrong after a block scalar that is not ASCII, so go by line and column.
    fn offset(&self, marker: Marker) -> usize {
        self.text.offset(Position { line: marker.line().saturating_sub(1), column: marker.col() }, ColumnUnit::Char)
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.cursor).copied()
    }

    fn skip_blanks(&mut self) {
        while let Some(byte) = self.peek() {
            if byte == b'#' {
                let comment = Span::new(self.cursor, self.text.line_at(self.cursor).end());
                self.tree.comments.push(comment);
                self.cursor = comment.end();
            } else if scalar::is_blank(byte) {
                self.cursor += 1;
            } else {
                return;
            }
        }
    }

    fn next_solid(&mut self) -> Option<u8> {
        let (cursor, comments) = (self.cursor, self.tree.comments.len());
        self.skip_blanks();
        let next = self.peek();
        self.cursor = cursor;
        self.tree.comments.truncate(comments);
        next
    }

    /// Steps over `indicator` if it is the next token.
    fn eat(&mut self, indicator: u8) -> bool {
        let found = self.next_solid() == Some(indicator);
        if found {
            self.skip_blanks();
            self.cursor += 1;
        }
        found
    }

    /// Steps over an anchor, an alias or a tag.
    fn eat_word(&mut self) -> Span {
        self.skip_blanks();
        let rest = &self.text.as_str()[self.cursor..];
        let ends: &[char] =
            if rest.starts_with("!<") { &[' ', '\t', '\n', '\r'] } else { &[' ', '\t', '\n', '\r', ',', ']', '}'] };
        let word = Span::at(self.cursor, rest.find(ends).unwrap_or(rest.len()));
        self.cursor = word.end();
        word
    }

    fn eat_properties(&mut self, mut anchor: bool, mut tag: bool) {
        loop {
            match self.next_solid() {
                Some(b'&') if std::mem::take(&mut anchor) => {
                    let word = self.eat_word();
                    self.tree.anchors.push(word);
                }
                Some(b'!') if std::mem::take(&mut tag) => drop(self.eat_word()),
                _ => return,
            }
        }
    }

    /// Steps over `%` directives, `---` and `...`, and gives the last of them.
    fn skip_document_markers(&mut self) -> Span {
        let mut last = Span::empty(self.cursor);
        loop {
            self.skip_blanks();
            let line = self.text.line_at(self.cursor);
            let word = self.text[line].split([' ', '\t']).next().unwrap_or_default();
            last = match word {
                _ if self.cursor != line.start() => return last,
                "---" | "..." => Span::at(self.cursor, 3),
                _ if word.starts_with('%') => line,
                _ => return last,
            };
            self.cursor = last.end();
        }
    }

    /// Steps over what separates a node from the one before it.
    fn begin_node(&mut self) {
        let Some(parent) = self.open.last() else { return };
        let (is_mapping, flow) = (parent.is_mapping, parent.flow);
        if is_mapping && parent.children.len() % 2 == 1 {
            self.eat(b':');
            return;
        }
        if flow {
            self.eat(b',');
        }
        self.skip_blanks();
        let start = self.cursor;
        let alone = self.text.as_bytes().get(start + 1).is_none_or(|&byte| scalar::is_blank(byte));
        if alone && (is_mapping || !flow) {
            self.eat(if is_mapping { b'?' } else { b'-' });
        }
        if !flow {
            self.last_entry = start;
        }
        if let Some(parent) = self.open.last_mut() {
            parent.child_start = start;
        }
    }

    fn scalar(&mut self, mut value: String, style: TScalarStyle, anchor: usize, tag: Option<Tag>, marker: Marker) {
        self.begin_node();
        self.eat_properties(anchor != 0, tag.is_some());
        let style = match style {
            TScalarStyle::Plain => ScalarStyle::Plain,
            TScalarStyle::SingleQuoted => ScalarStyle::SingleQuoted,
            TScalarStyle::DoubleQuoted => ScalarStyle::DoubleQuoted,
            TScalarStyle::Literal | TScalarStyle::Folded => ScalarStyle::Block,
        };
        if style == ScalarStyle::Plain && value == "~" && self.text.as_bytes().get(self.offset(marker)) != Some(&b'~') {
            value.clear();
        }
        if style != ScalarStyle::Plain || !value.is_empty() {
            self.skip_blanks();
        }
        let start = self.cursor;
        self.cursor = match style {
            ScalarStyle::Block => self.block_scalar_end(&value),
            ScalarStyle::Plain | ScalarStyle::Recovered => scalar::unquoted_end(self.text, start, &value),
            _ => self.text.ceil_char_boundary(scalar::quoted_end(self.text, start).unwrap_or(start)),
        };
        let size = Size { nodes: 1, bytes: value.len(), depth: 0 };
        let tagged_string = tag.is_some_and(|tag| tag.suffix == "str");
        let id =
            self.push(Span::new(start, self.cursor), NodeKind::Scalar { text: value.into(), style, tagged_string });
        self.attach(id, anchor, size);
    }

    fn block_scalar_end(&mut self, value: &str) -> usize {
        let header = self.eat_word();
        if value.bytes().all(scalar::is_blank) {
            return header.end();
        }
        let rest = Span::new(header.end(), self.text.line_at(header.end()).end());
        if let Some(hash) = self.text[rest].find('#') {
            self.tree.comments.push(Span::new(rest.start() + hash, rest.end()));
        }
        scalar::unquoted_end(self.text, rest.end(), value)
    }

    fn alias(&mut self, anchor: usize) -> Result<(), Stop> {
        self.begin_node();
        let span = self.eat_word();
        let refuse = |kind: ErrorKind| Err(Stop::Refused(Error { span, kind }));
        let Some(&(target, size)) = self.anchored.get(&anchor) else { return refuse(ErrorKind::AliasCycle) };
        self.expanded.add(size);
        if self.expanded.nodes > limits::EXPANDED_NODES || self.expanded.bytes > limits::EXPANDED_BYTES {
            return refuse(ErrorKind::TooManyAliases);
        }
        if self.open.len() + size.depth > limits::NESTING {
            return refuse(ErrorKind::TooDeep);
        }
        let id = self.push(span, NodeKind::Alias(target));
        self.attach(id, 0, size);
        Ok(())
    }

    fn open(&mut self, is_mapping: bool, anchor: usize, marker: Marker) -> Result<(), Stop> {
        self.begin_node();
        self.skip_blanks();
        // A tag on the line of a block mapping's first key belongs to that key.
        let own_tag =
            !is_mapping || self.text.line_of(self.cursor) + 1 < marker.line() || self.peek_after_word() == Some(b'{');
        self.eat_properties(anchor != 0, own_tag);
        self.skip_blanks();
        let start = self.cursor;
        let bracketed = if is_mapping { self.offset(marker) == start && self.eat(b'{') } else { self.eat(b'[') };
        if self.open.len() >= limits::NESTING {
            let span = Span::new(start, self.text.ceil_char_boundary(start + 1));
            return Err(Stop::Refused(Error { span, kind: ErrorKind::TooDeep }));
        }
        let flow = bracketed || self.open.last().is_some_and(|parent| parent.flow);
        let size = Size { nodes: 1, ..Size::default() };
        self.open.push(Open {
            is_mapping,
            flow,
            bracketed,
            start,
            anchor,
            child_start: start,
            children: Vec::new(),
            size,
        });
        Ok(())
    }

    fn peek_after_word(&mut self) -> Option<u8> {
        let cursor = self.cursor;
        while matches!(self.peek(), Some(b'!' | b'&')) {
            self.eat_word();
            self.cursor += self.text.as_str()[self.cursor..].bytes().take_while(|&byte| byte == b' ').count();
        }
        let next = self.peek();
        self.cursor = cursor;
        next
    }

    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        let mut end = open.children.last().map_or(open.start, |last| self.tree.nodes[last.node as usize].span.end());
        if open.bracketed {
            self.eat(b',');
            self.eat(if open.is_mapping { b'}' } else { b']' });
            end = self.cursor;
        }
        let kind = if open.is_mapping {
            NodeKind::Mapping { pairs: self.pairs(&open.children).into(), flow: open.flow }
        } else {
            NodeKind::Sequence { items: open.children.into(), flow: open.flow }
        };
        let id = self.push(Span::new(open.start, end), kind);
        self.attach(id, open.anchor, Size { depth: open.size.depth + 1, ..open.size });
    }

    /// Pairs keys with values, reports repeated keys and resolves `<<`.
    fn pairs(&mut self, children: &[Item]) -> Vec<Pair> {
        let nodes = &self.tree.nodes;
        let kind = |id: NodeId| match nodes[id as usize].kind {
            NodeKind::Alias(target) => &nodes[target as usize].kind,
            ref kind => kind,
        };
        let name = |id: NodeId| match kind(id) {
            NodeKind::Scalar { text, .. } => Some(&**text),
            _ => None,
        };
        let mut pairs: Vec<Pair> = Vec::with_capacity(children.len() / 2);
        let mut places: FxHashMap<&str, usize> = FxHashMap::default();
        let mut merges: Vec<NodeId> = Vec::new();
        for [key, value] in children.as_chunks().0 {
            let pair = Pair { key: key.node, value: value.node, merged: false };
            match (name(pair.key), kind(pair.value)) {
                (Some("<<"), NodeKind::Mapping { .. }) => merges.push(pair.value),
                (Some("<<"), NodeKind::Sequence { items, .. }) => merges.extend(items.iter().map(|item| item.node)),
                (Some(key), _) => match places.entry(key) {
                    MapEntry::Occupied(place) => {
                        let first = nodes[pairs[*place.get()].key as usize].span;
                        let kind = ErrorKind::DuplicateKey { key: key.to_owned(), first };
                        self.tree.errors.push(Error { span: nodes[pair.key as usize].span, kind });
                        pairs[*place.get()] = pair;
                    }
                    MapEntry::Vacant(place) => {
                        place.insert(pairs.len());
                        pairs.push(pair);
                    }
                },
                (None, _) => pairs.push(pair),
            }
        }
        let mut merged: FxHashSet<&str> = FxHashSet::default();
        for source in merges {
            let NodeKind::Mapping { pairs: inherited, .. } = kind(source) else { continue };
            let new = inherited
                .iter()
                .filter(|pair| name(pair.key).is_some_and(|key| !places.contains_key(key) && merged.insert(key)));
            pairs.extend(new.map(|&pair| Pair { merged: true, ..pair }));
        }
        pairs
    }

    fn push(&mut self, span: Span, kind: NodeKind) -> NodeId {
        self.tree.nodes.push(NodeData { span, kind });
        self.tree.nodes.len() as NodeId - 1
    }

    fn attach(&mut self, node: NodeId, anchor: usize, size: Size) {
        if anchor != 0 {
            self.anchored.insert(anchor, (node, size));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.children.push(Item { start: parent.child_start as u32, node });
            parent.size.add(size);
        }
    }
}
