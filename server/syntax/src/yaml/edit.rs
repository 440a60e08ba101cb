//! Edits that keep a document's comments, quoting, indentation, line ends and style.
//!
//! Each gives `None` where the node is written elsewhere (an alias, a merged key) or where the
//! edit would take an anchor away.

use super::node::NodeKind;
use super::{Document, Entry, Node, quoted_if_needed};
use crate::{Span, Text, TextEdit};

/// A value to write.
#[derive(Clone, Debug)]
pub enum Value {
    /// Text, which is quoted if it has to be.
    Text(String),
    /// YAML source on one line, such as a number.
    Raw(String),
    /// In flow style.
    List(Vec<Value>),
    /// A list in block style, with its dashes this far in from its key.
    Dashed(Vec<Value>, usize),
    Map(Vec<(String, Value)>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Value {
        Value::Text(text.into())
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        Value::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    pub(super) fn flow(&self) -> String {
        match self {
            Value::Text(text) => quoted_if_needed(text).into_owned(),
            Value::Raw(source) => source.clone(),
            Value::List(items) | Value::Dashed(items, _) => {
                format!("[{}]", items.iter().map(Value::flow).collect::<Vec<_>>().join(", "))
            }
            Value::Map(entries) if entries.is_empty() => "{}".to_owned(),
            Value::Map(entries) => {
                format!(
                    "{{ {} }}",
                    entries.iter().map(|(key, value)| flow_entry(key, value)).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    /// The lines of the value in block style, indented from column 0.
    fn block(&self, step: usize) -> Vec<String> {
        match self {
            Value::Map(entries) if !entries.is_empty() => {
                entries.iter().flat_map(|(key, value)| block_entry(key, value, step)).collect()
            }
            _ => vec![self.flow()],
        }
    }
}

fn flow_entry(key: &str, value: &Value) -> String {
    format!("{}: {}", quoted_if_needed(key), value.flow())
}

fn block_entry(key: &str, value: &Value, step: usize) -> Vec<String> {
    match value {
        Value::Map(entries) if !entries.is_empty() => {
            let nested = value.block(step).into_iter().map(|line| format!("{:step$}{line}", ""));
            std::iter::once(format!("{}:", quoted_if_needed(key))).chain(nested).collect()
        }
        Value::Dashed(items, indent) if !items.is_empty() => {
            let lines = items.iter().flat_map(|item| item.block(step).into_iter().enumerate());
            let dashed = lines.map(|(row, line)| format!("{:indent$}{} {line}", "", if row == 0 { '-' } else { ' ' }));
            std::iter::once(format!("{}:", quoted_if_needed(key))).chain(dashed).collect()
        }
        _ => vec![flow_entry(key, value)],
    }
}

/// Gives a scalar another text, in the quotes that it has.
pub fn replace_text(scalar: Node<'_>, text: &str) -> TextEdit {
    replace_source(scalar, Value::text(text).styled_like(scalar).flow())
}

/// Writes `value` in place of a scalar, which may be empty.
pub fn replace_value(scalar: Node<'_>, value: &Value) -> TextEdit {
    replace_source(scalar, value.flow())
}

fn replace_source(scalar: Node<'_>, source: String) -> TextEdit {
    let span = scalar.span();
    let gap = match scalar.document().text().as_bytes()[..span.start()].last() {
        _ if !span.is_empty() => "",
        Some(b':' | b'-') => " ",
        // A flow key without a colon, as in `{a, b}`.
        _ => ": ",
    };
    TextEdit::replace(span, format!("{gap}{source}"))
}

/// Sets a key that is there with a scalar, or adds it.
pub fn set_entry(mapping: Node<'_>, key: &str, value: &Value) -> Option<TextEdit> {
    match mapping.entry(key).filter(|entry| !entry.merged) {
        Some(entry) => (!mapping.is_alias() && entry.value.text().is_some()).then(|| replace_value(entry.value, value)),
        None => add_entry(mapping, key, value),
    }
}

/// Adds an entry at the end of a mapping. An empty value becomes a mapping.
pub fn add_entry(mapping: Node<'_>, key: &str, value: &Value) -> Option<TextEdit> {
    if mapping.is_alias() {
        return None;
    }
    if mapping.is_null() {
        return Some(replace_value(mapping, &Value::map([(key, value.clone())])));
    }
    if !mapping.is_mapping() {
        return None;
    }
    let document = mapping.document();
    if mapping.is_flow() {
        let last = mapping.entries().rfind(|entry| !entry.merged);
        return append_flow(mapping, last.map(|entry| entry.span()), &[flow_entry(key, value)]);
    }
    let mut lines = block_entry(key, value, indent_step(document));
    if lines.len() > 1 && has_gaps(document.text(), mapping.entries().map(|entry| entry.span())) {
        lines.insert(0, String::new());
    }
    Some(append_lines(document.text(), mapping.span(), &lines))
}

/// Adds an entry in block style to a document that holds nothing but comments.
pub fn first_entry(document: &Document, key: &str, value: &Value) -> TextEdit {
    let text = document.text();
    let gap = if text.is_empty() || text.ends_with(['\n', '\r']) { "" } else { text.newline() };
    let lines = block_entry(key, value, indent_step(document));
    TextEdit::insert(text.len(), [gap, &lines.join(text.newline()), text.newline()].concat())
}

/// Gives an entry that holds nothing, such as `a:` or `a: []`, a value in the style of its mapping.
pub fn replace_entry(mapping: Node<'_>, entry: Entry<'_>, value: &Value) -> Option<TextEdit> {
    let (document, old) = (mapping.document(), entry.value);
    if mapping.is_alias() || entry.merged || old.is_aliased() || old.leaves().any(|leaf| !leaf.is_null()) {
        return None;
    }
    let lines = block_entry(entry.name(), value, indent_step(document));
    if mapping.is_flow() || lines.len() == 1 {
        return Some(replace_value(old, value));
    }
    // A comment at the end of the line stays there.
    let below = append_lines(document.text(), entry.span(), &lines[1..]);
    let comment = &document.text()[Span::new(old.span().end(), below.span.end())];
    Some(TextEdit::replace(Span::new(entry.key.span().end(), below.span.end()), format!(":{comment}{}", below.text)))
}

/// Adds an entry right after another of the same mapping.
pub fn add_entry_after(mapping: Node<'_>, previous: Entry<'_>, key: &str, value: &Value) -> Option<TextEdit> {
    if mapping.is_alias() || previous.merged {
        return add_entry(mapping, key, value);
    }
    let mut lines = if mapping.is_flow() {
        vec![flow_entry(key, value)]
    } else {
        block_entry(key, value, indent_step(mapping.document()))
    };
    lines[0].replace_range(..quoted_if_needed(key).len(), &Value::text(key).styled_like(previous.key).flow());
    match mapping.is_flow() {
        true => append_flow(mapping, Some(previous.span()), &lines),
        false => Some(append_lines(mapping.document().text(), previous.span(), &lines)),
    }
}

/// Adds items at the end of a sequence. An empty value becomes a sequence.
pub fn add_items(sequence: Node<'_>, values: &[Value]) -> Option<TextEdit> {
    if sequence.is_alias() {
        return None;
    }
    if sequence.is_null() {
        return Some(replace_value(sequence, &Value::List(values.to_vec())));
    }
    if !sequence.is_sequence() {
        return None;
    }
    if sequence.is_flow() {
        let written: Vec<String> = values.iter().map(Value::flow).collect();
        return append_flow(sequence, sequence.items().next_back().map(Node::span), &written);
    }
    let lines: Vec<String> =
        values.iter().flat_map(|value| gap(sequence).into_iter().chain(block_item(value, sequence))).collect();
    Some(append_lines(sequence.document().text(), sequence.span(), &lines))
}

/// Adds an item right after the one at `index`.
pub fn insert_item_after(sequence: Node<'_>, index: usize, value: &Value) -> Option<TextEdit> {
    let previous = item_span(sequence, index)?;
    if sequence.is_flow() {
        return append_flow(sequence, Some(previous), &[value.flow()]);
    }
    let lines: Vec<String> = gap(sequence).into_iter().chain(block_item(value, sequence)).collect();
    Some(append_lines(sequence.document().text(), previous, &lines))
}

/// The blank line that a sequence has between its items.
fn gap(sequence: Node<'_>) -> Option<String> {
    has_gaps(sequence.document().text(), sequence.items().map(Node::span)).then(String::new)
}

/// Whether most parts of a collection have a blank line between them.
fn has_gaps(text: &Text, parts: impl Iterator<Item = Span>) -> bool {
    const MOST_LOOKED_AT: usize = 20;
    let parts: Vec<Span> = parts.take(MOST_LOOKED_AT).collect();
    let is_apart = |pair: &&[Span]| {
        let between = text.line_of(pair[0].end()) + 1..text.line_of(pair[1].start());
        between.into_iter().any(|line| text[text.line(line)].trim().is_empty())
    };
    2 * parts.windows(2).filter(is_apart).count() >= parts.len().max(1)
}

/// Adds an item before the one at `index`, and before the comments right above that one.
pub fn insert_item(sequence: Node<'_>, index: usize, value: &Value) -> Option<TextEdit> {
    let (text, next) = (sequence.document().text(), item_span(sequence, index)?);
    if sequence.is_flow() {
        return Some(TextEdit::insert(next.start(), format!("{}, ", value.flow())));
    }
    let indent = text.indent_at(next.start());
    let lines = block_item(value, sequence).map(|line| format!("{indent}{line}{}", text.newline()));
    let lines = lines.chain(gap(sequence).map(|_| text.newline().to_owned()));
    Some(TextEdit::insert(item_lines(sequence, index)?.start(), lines.collect::<String>()))
}

/// Moves an item of a block sequence up, with its comments, to stand before the one at `to`.
pub fn move_item_up(sequence: Node<'_>, from: usize, to: usize) -> Option<Vec<TextEdit>> {
    let text = sequence.document().text();
    let (moved, target) = (item_lines(sequence, from)?, item_lines(sequence, to)?);
    // An alias must not come to stand before its anchor.
    if to >= from || holds_anchor(sequence.document(), target.cover(moved)) {
        return None;
    }
    let after = text.newline().repeat(1 + usize::from(gap(sequence).is_some()));
    let source = [text[moved].trim_end_matches(['\n', '\r']), &after].concat();
    Some(vec![TextEdit::insert(target.start(), source), TextEdit::delete(with_one_gap(text, moved))])
}

/// As far from its dash as the first item is.
fn block_item(value: &Value, sequence: Node<'_>) -> impl Iterator<Item = String> + use<> {
    let text = sequence.document().text();
    let first = item_span(sequence, 0).zip(sequence.items().next());
    let dash = first.map(|(item, node)| &text[Span::new(item.start(), node.span().start())]);
    let width = dash.filter(|dash| dash.trim_end_matches(' ') == "-").map_or(2, |dash| dash.len().max(2));
    let lines = value.block(indent_step(sequence.document())).into_iter().enumerate();
    lines.map(move |(row, line)| format!("{:width$}{line}", if row == 0 { "-" } else { "" }))
}

/// An item from its dash to its end.
fn item_span(sequence: Node<'_>, index: usize) -> Option<Span> {
    let NodeKind::Sequence { items, .. } = sequence.kind() else { return None };
    let item = items.get(index).filter(|_| !sequence.is_alias())?;
    Some(Span::new(item.start as usize, Node::new(sequence.document(), item.node).span().end()))
}

/// The lines of a block item that starts its own line, with the comments right above it.
fn item_lines(sequence: Node<'_>, index: usize) -> Option<Span> {
    let document = sequence.document();
    let text = document.text();
    let item = item_span(sequence, index)
        .filter(|item| !sequence.is_flow() && text.before_on_line(item.start()).trim().is_empty())?;
    let is_comment = |line: &Span| {
        document.comments.binary_search_by_key(&text.trim(*line).start(), |comment| comment.start()).is_ok()
    };
    let above = (0..text.line_of(item.start())).rev().map(|line| text.line(line)).take_while(is_comment);
    Some(above.fold(text.whole_lines(item), Span::cover))
}

fn holds_anchor(document: &Document, span: Span) -> bool {
    let first = document.anchors.partition_point(|anchor| anchor.start() < span.start());
    document.anchors.get(first).is_some_and(|anchor| span.contains(*anchor))
}

/// Removes the entries with the given keys. A block mapping that loses them all becomes `{}`.
pub fn remove_entries(mapping: Node<'_>, keys: &[&str]) -> Option<Vec<TextEdit>> {
    // Without its own entry, a key that is also merged in would come back with another value.
    if mapping.is_alias()
        || mapping.entries().any(|entry| entry.merged)
        || keys.iter().any(|key| mapping.entry(key).is_none())
    {
        return None;
    }
    let parts: Vec<Span> = mapping.entries().map(|entry: Entry<'_>| entry.span()).collect();
    let doomed: Vec<usize> = mapping
        .entries()
        .enumerate()
        .filter(|(_, entry)| keys.contains(&entry.name()))
        .map(|(index, _)| index)
        .collect();
    remove(mapping, parts.len(), |index| parts[index], &doomed, "{}")
}

/// Removes one item. A block sequence that loses its last becomes `[]`.
pub fn remove_item(sequence: Node<'_>, index: usize) -> Option<Vec<TextEdit>> {
    item_span(sequence, index)?;
    remove(sequence, sequence.items().len(), |index| item_span(sequence, index).unwrap_or_default(), &[index], "[]")
}

/// A comment on a line of its own above the line of `offset`, or above the scalar that the line is inside of.
pub fn comment_above(document: &Document, offset: usize, comment: &str) -> TextEdit {
    let text = document.text();
    let mut start = text.line_at(offset).start();
    while let Some(scalar) =
        document.scalars().find(|scalar| scalar.span().start() < start && start < scalar.span().end())
    {
        start = text.line_at(scalar.span().start()).start();
    }
    TextEdit::insert(start, format!("{}# {comment}{}", text.indent_at(start), text.newline()))
}

fn remove(
    collection: Node<'_>,
    count: usize,
    part: impl Fn(usize) -> Span,
    doomed: &[usize],
    empty: &str,
) -> Option<Vec<TextEdit>> {
    let document = collection.document();
    let text = document.text();
    if doomed.iter().any(|&index| holds_anchor(document, part(index))) {
        return None;
    }
    if doomed.len() == count {
        return Some(vec![emptied(collection, empty)]);
    }
    let last_kept = (0..count).rev().find(|index| !doomed.contains(index))?;
    let mut edits: Vec<TextEdit> = Vec::new();
    for &index in doomed {
        let span = part(index);
        let after = text.as_str()[span.end()..text.line_at(span.end()).end()].trim_start_matches([' ', '\t', ',']);
        let owns_lines =
            text.before_on_line(span.start()).trim().is_empty() && (after.is_empty() || after.starts_with('#'));
        let removed = match (owns_lines, index < last_kept) {
            (true, _) => with_one_gap(text, text.whole_lines(span)),
            (false, true) => Span::new(span.start(), part(index + 1).start()),
            (false, false) => Span::new(part(index - 1).end(), span.end()),
        };
        let from = edits.last().map_or(0, |previous| previous.span.end());
        edits.push(TextEdit::delete(Span::new(removed.start().max(from), removed.end())));
    }
    // What is last now keeps its comma only if the last had one, since JSON takes none there.
    let comma_after = |index: usize| {
        let rest = &text.as_str()[part(index).end()..];
        rest.trim_start().starts_with(',').then(|| Span::at(text.len() - rest.trim_start().len(), 1))
    };
    let left_over = comma_after(last_kept).filter(|_| collection.is_flow() && comma_after(count - 1).is_none());
    edits.extend(left_over.filter(|comma| edits.iter().all(|it| !it.span.contains(*comma))).map(TextEdit::delete));
    edits.sort_by_key(|edit| edit.span);
    Some(edits)
}

/// Takes the blank line above `lines` along, if another one or the end of the text follows them.
fn with_one_gap(text: &Text, lines: Span) -> Span {
    let blank = |line: Span| text[line].trim().is_empty();
    match text.line_of(lines.start()).checked_sub(1).map(|above| text.line(above)) {
        Some(above) if blank(above) && blank(text.line_at(lines.end())) => lines.cover(above),
        _ => lines,
    }
}

fn emptied(collection: Node<'_>, empty: &str) -> TextEdit {
    let (text, span) = (collection.document().text(), collection.span());
    let before = text.as_str()[..span.start()].trim_end();
    let after_key = before.ends_with(':') && !text.before_on_line(before.len()).contains('#');
    match (collection.is_flow(), after_key) {
        (false, true) => TextEdit::replace(Span::new(before.len(), span.end()), format!(" {empty}")),
        // A sequence may stand at its key's own indentation, but `[]` may not.
        (false, false) => TextEdit::replace(span, format!(" {empty}")),
        (true, _) => TextEdit::replace(span, empty),
    }
}

fn append_flow(collection: Node<'_>, last: Option<Span>, parts: &[String]) -> Option<TextEdit> {
    let (text, span) = (collection.document().text(), collection.span());
    if !text[span].starts_with(['[', '{']) {
        return None;
    }
    let source = parts.join(", ");
    Some(match last {
        Some(last) if text.before_on_line(last.start()).trim().is_empty() => {
            let lines: Vec<String> =
                parts.iter().map(|it| [text.newline(), text.indent_at(last.start()), it].concat()).collect();
            // A comment at the end of the line stays with the item that it is about.
            let rest = Span::new(last.end(), text.line_at(last.end()).end());
            let comment = text[rest].trim_start_matches([' ', '\t', ',']).starts_with('#').then_some(rest);
            match comment {
                Some(rest) if text[rest].trim_start().starts_with(',') => {
                    TextEdit::insert(rest.end(), lines.join(",") + ",")
                }
                Some(rest) => TextEdit::replace(rest, format!(",{}{}", &text[rest], lines.join(","))),
                None => TextEdit::insert(last.end(), format!(",{}", lines.join(","))),
            }
        }
        Some(last) => TextEdit::insert(last.end(), format!(", {source}")),
        None if text[span][1..].trim_start().starts_with('<') => {
            TextEdit::insert(span.start() + 1, format!("{source}, "))
        }
        None => TextEdit::insert(span.start() + 1, source),
    })
}

/// Adds lines below a block collection, at its column.
fn append_lines(text: &Text, collection: Span, lines: &[String]) -> TextEdit {
    let column = text.before_on_line(collection.start()).chars().count();
    let indented = |line: &String| if line.is_empty() { String::new() } else { format!("{:column$}{line}", "") };
    let source: String = lines.iter().map(|line| text.newline().to_owned() + &indented(line)).collect();
    TextEdit::insert(text.line_at(collection.end()).end(), source)
}

/// How many spaces the document indents a nested mapping by.
fn indent_step(document: &Document) -> usize {
    let column = |node: Node<'_>| document.text().before_on_line(node.span().start()).len();
    let nested = document
        .root()
        .entries()
        .find(|entry| entry.value.is_mapping() && !entry.value.is_flow() && !entry.value.is_alias());
    nested.and_then(|entry| column(entry.value).checked_sub(column(entry.key))).filter(|&step| step > 0).unwrap_or(2)
}
