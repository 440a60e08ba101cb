//! Edits that several checks offer.

mod pin;
pub(crate) mod remedy;

use kleene_lint::fix::Fix;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::Value;
use kleene_syntax::yaml::{Node, edit};
use kleene_syntax::{Span, TextEdit};

use crate::model::read::misspelt;
use crate::model::targets::{SkillId, Targets};
use crate::model::{FALLBACK_KEYS, FlagId, Mapping, RuleId, Truth};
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

    pub(crate) fn add_negative_keywords(&self, flag: FlagId, keywords: &[&str]) -> Option<TextEdit> {
        let node = self.flag_node(flag).filter(|&node| is_private(node, "negative_keywords"))?;
        let values: Vec<Value> = keywords.iter().map(|&keyword| Value::text(keyword)).collect();
        match node.entry("negative_keywords") {
            Some(list) if list.merged => None,
            Some(list) => edit::add_items(list.value, &values),
            None => edit::add_entry(node, "negative_keywords", &Value::List(values)),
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

    /// Adds a flag and a rule for a skill. The keywords are the skill's own words: its quoted phrases, or else the end of its name.
    pub(crate) fn add_rule_for(&self, targets: &Targets, skill: SkillId) -> Option<Fix> {
        let (mapping, facts) = (&self.mapping, &targets.skills()[skill]);
        let word = distinct_ending(targets, &facts.name);
        let stem = word.replace(|c: char| !c.is_alphanumeric(), "_");
        let flag = unused_name(&format!("has_{stem}"), |name| mapping.flags.iter().any(|flag| flag.name.text == name));
        let name = unused_name(&stem, |name| mapping.rules.iter().any(|rule| rule.name.text == name));
        let phrases = facts.phrases.iter().map(|phrase| Value::text(&phrase.text));
        let keywords =
            if facts.phrases.is_empty() { vec![Value::text(word.replace('-', " "))] } else { phrases.collect() };
        let declaration =
            edit::add_entry(mapping.flags_entry()?.value, &flag, &Value::map([("keywords", Value::List(keywords))]))?;

        let key = if mapping.rules.iter().any(|rule| rule.uses_plural_key) { "conditions" } else { "condition" };
        let condition = Value::map([(flag.as_str(), Value::Raw(Truth::True.to_string()))]);
        let rule = Value::map([("name", Value::text(name)), (key, condition), ("action", Value::text(&facts.name))]);
        let rules = mapping.rules_entry()?.value;
        // Before a catch-all, after which `first-match` would never reach it.
        let addition = match mapping.catch_alls().next() {
            Some(catch_all) => edit::insert_item(rules, mapping.rules[catch_all].item, &rule),
            None => edit::add_items(rules, &[rule]),
        };
        Some(mapping.fix(format!("Add a rule for {}", code(&facts.name)), [declaration, addition?]))
    }
}

/// Whether an edit to `key` in `mapping` shows nowhere else.
pub(crate) fn is_private(mapping: Node<'_>, key: &str) -> bool {
    let is_shared = mapping.entry(key).is_some_and(|entry| !entry.merged && entry.value.is_aliased());
    !mapping.is_alias() && !mapping.is_aliased() && !is_shared
}

/// A skill's name without the leading words that all of its plugin's skills share.
fn distinct_ending<'a>(targets: &Targets, name: &'a str) -> &'a str {
    let is_shared = |prefix: &str| {
        targets.skills().len() > 1 && targets.skills().iter().all(|skill| skill.name.starts_with(prefix))
    };
    let ends = name.match_indices('-').map(|(at, _)| at + 1).filter(|&end| end < name.len() && is_shared(&name[..end]));
    &name[ends.max().unwrap_or(0)..]
}

pub(crate) fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
