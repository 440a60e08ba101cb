//! Writing a new entry like those that are there.

use kleene_syntax::TextEdit;
use kleene_syntax::yaml::edit::{Value, add_entry, add_items, replace_entry};
use kleene_syntax::yaml::{Entry, Node, ScalarType};

use crate::model::counts::Count;

/// How many of the last items of a list show which keys are usual.
const MOST_MODELS: usize = 8;

/// The maps that a new one is to be like. The last gives the order of the keys and the style.
pub(super) struct Models<'a>(Vec<Node<'a>>);

impl<'a> Models<'a> {
    pub(super) fn of(maps: impl DoubleEndedIterator<Item = Node<'a>>) -> Models<'a> {
        Models(maps.rev().filter(|map| map.is_mapping() && !map.is_alias()).take(MOST_MODELS).collect())
    }

    pub(super) fn last(&self) -> Option<Node<'a>> {
        self.0.first().copied()
    }

    /// Which of some synonyms the models write. The first, if they write none.
    pub(super) fn key<'k>(&self, synonyms: &[&'k str]) -> &'k str {
        let written = synonyms.iter().find(|key| self.last().is_some_and(|model| model.entry(key).is_some()));
        written.or(synonyms.first()).copied().unwrap_or_default()
    }

    /// The value of a key in the last model that has it.
    pub(super) fn get(&self, key: &str) -> Option<Node<'a>> {
        self.0.iter().find_map(|model| model.get(key))
    }

    /// A map with the `required` entries, and with the usual keys for which `fill` has a value.
    pub(super) fn map(&self, mut required: Vec<(&str, Value)>, fill: impl Fn(Entry<'a>) -> Option<Value>) -> Value {
        let is_usual = |key: &str| 2 * self.0.iter().filter(|model| model.entry(key).is_some()).count() > self.0.len();
        let mut entries = Vec::new();
        for entry in self.last().into_iter().flat_map(Node::entries) {
            let given = required.iter().position(|(key, _)| *key == entry.name()).map(|at| required.remove(at).1);
            let value = given.or_else(|| fill(entry).filter(|_| is_usual(entry.name())));
            entries.extend(value.map(|value| (entry.name(), value)));
        }
        let map = Value::map(entries.into_iter().chain(required));
        self.last().into_iter().fold(map, Value::styled_like)
    }
}

/// A value of the same sort that says nothing.
pub(super) fn blank(model: Node<'_>) -> Value {
    match model.scalar_type() {
        Some(ScalarType::String) => Value::text(""),
        Some(ScalarType::Number) => number(0),
        Some(ScalarType::Bool | ScalarType::Null) => Value::Raw("null".into()),
        None if model.is_sequence() => Value::List(Vec::new()),
        None => Value::map(model.entries().map(|entry| (entry.name(), blank(entry.value)))),
    }
}

pub(super) fn number(number: usize) -> Value {
    Value::Raw(number.to_string())
}

pub(super) fn list<'t>(ids: impl IntoIterator<Item = &'t str>) -> Value {
    Value::List(ids.into_iter().map(Value::text).collect())
}

/// What a count of the model should be in the new entry.
pub(super) fn counted(counts: &[Count<'_>], entry: Entry<'_>) -> Option<Value> {
    counts.iter().find(|count| count.stated.key.span() == entry.key.span()).map(|count| number(count.actual))
}

/// A list with a dash for each item, as far in from its key as the file's first such list.
pub(super) fn dashed(root: Node<'_>, items: Vec<Value>) -> Value {
    let column = |node: Node<'_>| node.document().text().before_on_line(node.span().start()).len();
    let model =
        root.entries().find(|entry| entry.value.is_sequence() && !entry.value.is_flow() && !entry.value.is_alias());
    Value::Dashed(items, model.map_or(2, |entry| column(entry.value).saturating_sub(column(entry.key))))
}

/// A list of ids for which there is no model. It has brackets if it is short, and the file has such lists.
pub(super) fn first_list(root: Node<'_>, ids: &[&str], like: Node<'_>) -> Value {
    const MOST_CHARACTERS: usize = 60;
    fn has_brackets(node: Node<'_>) -> bool {
        let mut children = node.items().rev().take(MOST_MODELS).chain(node.entries().map(|entry| entry.value));
        !node.is_alias() && ((node.is_flow() && node.items().len() > 0) || children.any(has_brackets))
    }
    let items = ids.iter().map(|&id| Value::text(id).styled_like(like)).collect();
    let is_short = ids.iter().map(|id| id.len() + 4).sum::<usize>() <= MOST_CHARACTERS;
    if is_short && has_brackets(root) { Value::List(items) } else { dashed(root, items) }
}

/// Adds an item to the list at a key, which may be empty or missing.
pub(super) fn push(map: Node<'_>, key: &str, item: Value) -> Option<TextEdit> {
    let root = map.document().root();
    match map.entry(key) {
        Some(entry) if entry.value.items().len() > 0 => add_items(entry.value, &[item]),
        Some(entry) => replace_entry(map, entry, &dashed(root, vec![item])),
        None => add_entry(map, key, &dashed(root, vec![item])),
    }
}
