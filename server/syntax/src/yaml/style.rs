//! Writing a value as a part of the document is written.

use super::edit::Value;
use super::{Entry, Node, ScalarStyle, double_quoted, quoted_if_needed};

impl Value {
    /// What a node holds, to be written again elsewhere.
    pub fn of(node: Node<'_>) -> Value {
        match node.text() {
            Some(text)
                if node.style() == Some(ScalarStyle::Plain)
                    && node.scalar_type() != Some(super::ScalarType::String) =>
            {
                Value::Raw(text.to_owned())
            }
            Some(text) => Value::text(text),
            None if node.is_sequence() => Value::List(node.items().map(Value::of).collect()),
            None => Value::map(node.entries().map(|entry| (entry.name(), Value::of(entry.value)))),
        }
    }

    /// With the quotes, the brackets and the order of keys that `model` has.
    pub fn styled_like(self, model: Node<'_>) -> Value {
        match self {
            Value::Text(text) => match model.style() {
                Some(ScalarStyle::DoubleQuoted) => Value::Raw(double_quoted(&text)),
                Some(ScalarStyle::SingleQuoted) if !text.contains(char::is_control) => {
                    Value::Raw(format!("'{}'", text.replace('\'', "''")))
                }
                _ => Value::Text(text),
            },
            Value::List(items) => Value::List(items.into_iter().map(|item| item.styled_as_item_of(model)).collect()),
            Value::Map(entries) if model.is_mapping() => styled_map(entries, model),
            other => other,
        }
    }

    /// As most items of a list are written. One may have quotes only because it needs them.
    pub fn styled_as_item_of(self, list: Node<'_>) -> Value {
        let is_plain = |item: &Node<'_>| item.style() == Some(ScalarStyle::Plain);
        let is_quoted_by_choice =
            |item: &Node<'_>| !is_plain(item) && item.text().is_some_and(|text| quoted_if_needed(text) == text);
        let wants_plain = list.items().filter(is_plain).count() > list.items().filter(is_quoted_by_choice).count();
        match list.items().rfind(|item| is_plain(item) == wants_plain) {
            Some(model) => self.styled_like(model),
            None => self,
        }
    }

    /// As the value of `model` is written, which for a list includes where its dashes stand.
    pub fn styled_as_value_of(self, model: Entry<'_>) -> Value {
        let column = |node: Node<'_>| node.document().text().before_on_line(node.span().start()).len();
        match self.styled_like(model.value) {
            Value::List(items) if model.value.is_sequence() && !model.value.is_flow() && !model.value.is_alias() => {
                Value::Dashed(items, column(model.value).saturating_sub(column(model.key)))
            }
            other => other,
        }
    }
}

fn styled_map(mut entries: Vec<(String, Value)>, model: Node<'_>) -> Value {
    let place = |key: &str| model.entries().position(|entry| entry.name() == key);
    if entries.iter().all(|(key, _)| place(key).is_some()) {
        entries.sort_by_key(|(key, _)| place(key));
    }
    let styled = |(key, value): (String, Value)| {
        // A key that the model lacks follows its first, as one condition follows another.
        let value = match model.entry(&key).or(model.entries().next()) {
            Some(entry) => value.styled_as_value_of(entry),
            None => value,
        };
        (key, value)
    };
    let map = Value::Map(entries.into_iter().map(styled).collect());
    if !model.is_flow() {
        return map;
    }
    let is_padded = model.document().text()[model.span()].starts_with("{ ");
    let source = map.flow();
    match source.strip_prefix("{ ").and_then(|rest| rest.strip_suffix(" }")) {
        Some(inside) if !is_padded => Value::Raw(format!("{{{inside}}}")),
        _ => Value::Raw(source),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Text;
    use crate::edit::apply;
    use crate::yaml::{Document, edit};

    /// Adds an item after the first of a list, in its style.
    fn extended(source: &str) -> String {
        let document = Document::parse(&Text::new(source));
        let value = Value::map([("name", Value::text("new")), ("words", Value::List(vec![Value::text("it's")]))]);
        let value = value.styled_like(document.root().items().next().unwrap());
        apply(source, &edit::insert_item_after(document.root(), 0, &value))
    }

    #[test]
    fn a_comment_stays_with_its_item_in_a_flow_list() {
        for comma in [",", ""] {
            let source = format!("[\n  a{comma} # why\n]\n");
            let document = Document::parse(&Text::new(&source));
            let edit = edit::add_items(document.root(), &["b", "c"].map(Value::text));
            assert_eq!(apply(&source, &edit), format!("[\n  a, # why\n  b,\n  c{comma}\n]\n"));
        }
    }

    #[test]
    fn a_new_entry_has_the_quotes_that_its_neighbour_has_by_choice() {
        for (entry, added) in [(r#""a": ["x", "y", 5]"#, r#""b": ["z"]"#), ("a: [x, '-h']", "b: [z]")] {
            let source = format!("{{{entry}}}");
            let document = Document::parse(&Text::new(&source));
            let model = document.root().entry("a").unwrap();
            let value = Value::List(vec![Value::text("z")]).styled_as_value_of(model);
            let edit = edit::add_entry_after(document.root(), model, "b", &value);
            assert_eq!(apply(&source, &edit), format!("{{{entry}, {added}}}"));
        }
    }

    #[test]
    fn an_empty_value_becomes_a_block_and_keeps_its_comment() {
        let value = Value::Dashed(vec![Value::map([("b", Value::text("c")), ("d", Value::text("e"))])], 2);
        for empty in ["", " []", " null"] {
            let source = format!("a:{empty} # why\nz: 1\n");
            let document = Document::parse(&Text::new(&source));
            let edit = edit::replace_entry(document.root(), document.root().entry("a").unwrap(), &value);
            assert_eq!(apply(&source, &edit), "a: # why\n  - b: c\n    d: e\nz: 1\n");
        }
    }

    #[test]
    fn a_new_item_is_written_like_its_neighbour() {
        assert_eq!(
            extended("- {words: ['a'], name: a}\n"),
            "- {words: ['a'], name: a}\n- {words: ['it''s'], name: new}\n"
        );
        assert_eq!(extended("-   name: a\n"), "-   name: a\n-   name: new\n    words: [\"it's\"]\n");
        let block = "- name: \"a\"\r\n  words:\r\n  - \"a\"\r\n\r\n";
        assert_eq!(
            extended(&format!("{block}- b\r\n")),
            format!("{block}- name: \"new\"\r\n  words:\r\n  - \"it's\"\r\n\r\n- b\r\n")
        );
    }
}
