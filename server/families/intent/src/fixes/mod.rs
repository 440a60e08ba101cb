//! Edits that several checks offer.

pub(crate) mod guard;
mod pin;
#[cfg(test)]
mod tests;

use kleene_lint::fix::Fix;
use kleene_syntax::yaml::edit::Value;
use kleene_syntax::yaml::{Node, edit};
use kleene_syntax::{Span, TextEdit};

use crate::model::read::misspelt;
use crate::model::targets::Targets;
use crate::model::{FALLBACK_KEYS, FlagId, Mapping, RuleId};
use crate::routing::{Routing, infer};

impl Mapping {
    pub(crate) fn fix(&self, title: impl AsRef<str>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix::new(title).edit(&self.path, edits)
    }

    /// Not where an alias would carry the change to other rules.
    pub(crate) fn set_priority(&self, rule: RuleId, priority: f64) -> Option<TextEdit> {
        let node = self.rule_node(rule).filter(|&node| is_private(node, "priority"))?;
        edit::set_entry(node, "priority", &Value::Raw(priority.to_string()))
    }

    /// Adds words to one of a flag's two lists, in the style of those that the file has.
    pub(crate) fn add_keywords(&self, flag: FlagId, key: &str, words: &[&str]) -> Option<TextEdit> {
        let node = self.flag_node(flag).filter(|&node| is_private(node, key))?;
        let values = words.iter().map(|&word| Value::text(word));
        let filled = |node: Node<'_>| node.items().len() > 0;
        let model = node.entry(key).into_iter().chain(node.entries()).find(|entry| filled(entry.value));
        match (node.entry(key), model) {
            (Some(list), _) if list.merged => None,
            (Some(list), Some(model)) => {
                edit::add_items(list.value, &values.map(|it| it.styled_as_item_of(model.value)).collect::<Vec<_>>())
            }
            (Some(list), None) => edit::add_items(list.value, &values.collect::<Vec<_>>()),
            (None, Some(model)) => {
                edit::add_entry_after(node, model, key, &Value::List(values.collect()).styled_as_value_of(model))
            }
            (None, None) => edit::add_entry(node, key, &Value::List(values.collect())),
        }
    }

    /// Gives the fallback this action, in whichever form the file has it.
    pub(crate) fn set_fallback(&self, action: &str) -> Option<TextEdit> {
        let action = Value::text(action);
        match self.root().entry_of(FALLBACK_KEYS) {
            Some(entry) if entry.value.is_mapping() => edit::set_entry(entry.value, "action", &action),
            Some(entry) if entry.name() == "fallback_action" || !entry.value.is_null() => {
                edit::set_entry(self.root(), entry.name(), &action)
            }
            _ => edit::set_entry(self.root(), "fallback", &Value::map([("action", action)])),
        }
    }

    /// A key that is probably a slip for the fallback's, and which one.
    pub(crate) fn misspelt_fallback(&self) -> Option<(Span, &'static str)> {
        misspelt(self.root(), FALLBACK_KEYS, &[]).filter(|_| self.root().entry_of(FALLBACK_KEYS).is_none())
    }

    pub(crate) fn add_fallback(&self, targets: &Targets) -> Option<Fix> {
        if let Some((span, key)) = self.misspelt_fallback() {
            return Some(self.fix(format!("Change to `{key}`"), [TextEdit::replace(span, key)]).uncovering());
        }
        Some(self.fix("Add a fallback that shows the menu", [self.set_fallback(targets.menu()?)?]))
    }
}

impl Routing {
    /// Whether the priority direction stays as it is when `rule` gets another priority, or with `None` goes away.
    pub(crate) fn keeps_direction(&self, rule: RuleId, priority: Option<f64>) -> bool {
        let rules = self.mapping.rules.iter().enumerate().filter(|&(id, _)| id != rule || priority.is_some());
        let changed = rules.map(|(id, other)| (other, if id == rule { priority } else { other.priority }));
        !self.may_be_inferred || infer(changed).is_some() == self.inference.is_some()
    }

    pub(crate) fn rule_removal(&self, rule: RuleId) -> Option<Vec<TextEdit>> {
        edit::remove_item(self.mapping.rules_entry()?.value, self.mapping.rules[rule].item)
            .filter(|_| self.keeps_direction(rule, None))
    }

    /// Removes a rule that decides nothing.
    pub(crate) fn remove_idle_rule(&self, rule: RuleId) -> Option<Fix> {
        Some(
            self.mapping.fix(
                format!("Remove {} (reroutes nothing)", self.mapping.rules[rule].label()),
                self.rule_removal(rule)?,
            ),
        )
    }

    /// Removes whichever of two rules with the same conditions and outcome ranks worse.
    pub(crate) fn remove_duplicate(&self, earlier: RuleId, later: RuleId) -> Option<Fix> {
        let [first, second] = [earlier, later].map(|rule| self.router.logic(rule));
        let doomed = if second.order < first.order { earlier } else { later };
        self.remove_idle_rule(doomed).filter(|_| first.outcome == second.outcome).map(Fix::preferred)
    }
}

/// Whether an edit to `key` in `mapping` shows nowhere else.
pub(crate) fn is_private(mapping: Node<'_>, key: &str) -> bool {
    let is_shared = mapping.entry(key).is_some_and(|entry| !entry.merged && entry.value.is_aliased());
    !mapping.is_alias() && !mapping.is_aliased() && !is_shared
}

pub(crate) fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
