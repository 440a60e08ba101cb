//! Which fields of a workflow hold the matched action.

use kleene_syntax::pattern;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashSet;

use super::expression::{PATH, reference};
use super::keys::{CONDITION, FIELD, OPERATOR, SETTER, SOURCE, is_one_of};

/// A longer chain of copies is a use that is not understood.
const MOST_COPIES: usize = 16;

pub(super) struct Assignment<'a> {
    pub(super) field: Node<'a>,
    pub(super) source: Option<Node<'a>>,
}

impl<'a> Assignment<'a> {
    pub(super) fn target(&self) -> &'a str {
        self.field.text().and_then(reference).unwrap_or_default()
    }

    /// The field that is copied, perhaps with a default, as in `${winner.action ?? 'show_menu'}`.
    pub(super) fn copied(&self) -> Option<&'a str> {
        let text = self.source?.text()?;
        let with_default = pattern!(r"^\W*(", PATH, r#")\s*(?:\?\?|\|\||or\b)\s*(?:'[^']*'|"[^"]*"|null)[\s}]*$"#);
        reference(text).or_else(|| Some(with_default.captures(text)?.get(1)?.as_str()))
    }
}

/// What a map sets. `key` is the nearest one above it.
pub(super) fn assignments<'a>(key: &str, map: Node<'a>) -> Vec<Assignment<'a>> {
    let value = |keys: &[&str]| map.entry_of(keys).map(|entry| entry.value);
    let says_set = |verb: &str| pattern!("^(set|mutate|assign|update|copy|clear)(_|$)").is_match(verb);
    let is_step = || match value(OPERATOR) {
        Some(verb) => verb.text().is_some_and(says_set),
        None => says_set(key) || matches!(key, "actions" | "consequence" | "consequences"),
    };
    match map.get("store_as").or_else(|| value(FIELD).filter(|_| is_step())) {
        Some(field) => vec![Assignment { field, source: value(SOURCE) }],
        None if is_one_of(SETTER, key) => {
            map.entries().map(|entry| Assignment { field: entry.key, source: Some(entry.value) }).collect()
        }
        None => Vec::new(),
    }
}

/// The fields that get the matched action or its rule from those that hold them by convention.
#[derive(Default)]
pub(super) struct Fields<'a> {
    actions: FxHashSet<&'a str>,
    rules: FxHashSet<&'a str>,
}

impl<'a> Fields<'a> {
    pub(super) fn of(root: Node<'a>) -> Fields<'a> {
        let (mut pending, mut copies) = (vec![("", root)], Vec::new());
        while let Some((key, node)) = pending.pop() {
            if node.is_mapping() {
                copies.extend(assignments(key, node).iter().filter_map(|it| Some((it.copied()?, bare(it.target())))));
            }
            pending.extend(node.items().map(|item| (key, item)));
            let entries = node.entries().filter(|entry| !is_one_of(CONDITION, entry.name()));
            pending.extend(entries.map(|entry| (entry.name(), entry.value)));
        }
        copies.retain(|(_, target)| !target.is_empty());
        let mut fields = Fields::default();
        for _ in 0..MOST_COPIES {
            for &(source, target) in &copies {
                if fields.holds_action(source) {
                    fields.actions.insert(target);
                } else if fields.holds_rule(source) {
                    fields.rules.insert(target);
                }
            }
        }
        fields
    }

    pub(super) fn holds_action(&self, path: &str) -> bool {
        is_matched_action(path)
            || self.actions.contains(bare(path))
            || path.strip_suffix(".action").is_some_and(|rule| self.holds_rule(rule.trim_end_matches('?')))
    }

    pub(super) fn holds_rule(&self, path: &str) -> bool {
        pattern!(r"(^|\.)(winner|(matched|winning)_?rule)$|\.rule$|candidates\[\d+\]$").is_match(path)
            || self.rules.contains(bare(path))
    }

    pub(super) fn holds_either(&self, path: &str) -> bool {
        self.holds_action(path) || self.holds_rule(path)
    }
}

pub(super) fn is_matched_action(path: &str) -> bool {
    matches!(path.rsplit('.').next(), Some("matched_action" | "matchedAction"))
}

/// Workflows name one field with and without these.
fn bare(path: &str) -> &str {
    path.trim_start_matches("state.").trim_start_matches("computed.")
}
