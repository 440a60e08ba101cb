//! From YAML to the model. Every dialect is settled here.

use std::path::Path;
use std::sync::Arc;

use kleene_syntax::Span;
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::{Document, Entry, Node};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::*;

const MOST_RULES: usize = 20_000;
const MOST_FLAGS: usize = 5_000;
const RULE_KEYS: &[&str] = &["name", "condition", "conditions", "action", "priority", "params", "description"];

pub(crate) fn read(path: &Path, document: Arc<Document>) -> Mapping {
    let mapping = Mapping {
        path: path.to_owned(),
        document: document.clone(),
        is_usable: false,
        over_limit: None,
        faults: Vec::new(),
        flags: Vec::new(),
        rules: Vec::new(),
        names_in_malformed_rules: Vec::new(),
        has_malformed_catch_all: false,
        fallback: None,
        outcomes: Vec::new(),
        table: Vec::new(),
    };
    let mut reader = Reader { mapping, flag_ids: FxHashMap::default(), outcome_ids: FxHashMap::default() };
    reader.read(document.root());
    reader.mapping
}

struct Reader<'a> {
    mapping: Mapping,
    flag_ids: FxHashMap<&'a str, FlagId>,
    outcome_ids: FxHashMap<Outcome, OutcomeId>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, root: Node<'a>) {
        let flags = self.section(root, &[FLAGS_KEY], "a map of flags", Node::is_mapping);
        let rules = flags.and_then(|_| self.section(root, RULES_KEYS, "a list of rules", Node::is_sequence));
        let (Some(flags), Some(rules)) = (flags, rules) else { return };
        let sizes = [
            (flags, flags.value.entries().len(), MOST_FLAGS, "flags"),
            (rules, rules.value.items().len(), MOST_RULES, "rules"),
        ];
        if let Some((entry, size, most, what)) = sizes.into_iter().find(|&(_, size, most, _)| size > most) {
            let message =
                format!("This mapping is not checked: it has {size}, past the limit of {most} {what}. Split it.");
            self.mapping.over_limit = Some((entry.key.span(), message));
            return;
        }
        self.mapping.is_usable = true;
        self.report_both(root, RULES_KEYS);
        flags.value.entries().for_each(|flag| self.flag(flag));
        for (item, node) in rules.value.items().enumerate() {
            match self.rule(item, node) {
                Ok(rule) => self.mapping.rules.push(rule),
                Err(fault) => {
                    self.mapping.faults.push(fault);
                    self.mapping.has_malformed_catch_all |= self.is_catch_all(node);
                    let nested = node.entries().flat_map(|entry| entry.value.entries());
                    let keys = node.entries().chain(nested).map(|entry| entry.key);
                    self.mapping
                        .names_in_malformed_rules
                        .extend(node.leaves().chain(keys).filter_map(Node::text).map(str::to_owned));
                }
            }
        }
        self.fallback(root);
        let actions = root.get("actions").into_iter().flat_map(Node::entries);
        self.mapping.table = actions
            .map(|entry| TableAction {
                name: token(entry.key),
                skills: invoked_skills(entry.value).into_iter().map(token).collect(),
            })
            .collect();
    }

    fn fault(&mut self, span: Span, message: String) {
        self.mapping.faults.push(ShapeFault::new(span, message));
    }

    fn section(
        &mut self,
        root: Node<'a>,
        keys: &[&'static str],
        shape: &str,
        fits: fn(Node<'a>) -> bool,
    ) -> Option<Entry<'a>> {
        match root.entry_of(keys) {
            Some(entry) if fits(entry.value) => return Some(entry),
            Some(entry) => {
                let (name, found) = (code(entry.name()), entry.value.describe());
                self.fault(
                    entry.token(),
                    format!(
                        "{name} is {found}, so no request can be routed and nothing more is checked. Make it {shape}."
                    ),
                );
            }
            None => {
                let first = root.entries().next().map_or(root.first_line(), |entry| entry.key.span());
                let message = format!(
                    "This mapping has no `{}`, so no request can be routed and nothing more is checked.",
                    keys[0]
                );
                self.mapping.faults.push(missing_key(root, keys, first, &message, &format!("Add it, as {shape}.")));
            }
        }
        None
    }

    /// Two spellings of one key, of which only the first is read.
    fn report_both(&mut self, mapping: Node<'_>, keys: &[&str]) {
        if let (Some(_), Some(second)) = (mapping.entry(keys[0]), mapping.entry(keys[1])) {
            self.fault(
                second.key.span(),
                format!("`{}` is ignored, because `{}` is here too. Merge the two.", keys[1], keys[0]),
            );
        }
    }

    fn flag(&mut self, entry: Entry<'a>) {
        let faults = self.mapping.faults.len();
        let name = code(entry.name());
        if !entry.value.is_mapping() && !entry.value.is_null() {
            let found = entry.value.describe();
            self.fault(
                entry.token(),
                format!("Flag {name} is {found}, so no request can set it. Write it as `keywords: [...]`."),
            );
        }
        let [keywords, negative_keywords] = [KEYWORDS_KEY, NEGATIVE_KEY].map(|key| match entry.value.entry(key) {
            Some(list) => self.keywords(list),
            None => {
                let slip = misspelt(entry.value, &[key], &[KEYWORDS_KEY, NEGATIVE_KEY]);
                self.mapping.faults.extend(slip.map(|(span, meant)| {
                    let message =
                        format!("Flag {name} has no such key, so these words are ignored. Did you mean `{meant}`?");
                    ShapeFault { span, message, meant: Some(meant) }
                }));
                Vec::new()
            }
        });
        self.flag_ids.insert(entry.name(), self.mapping.flags.len());
        let is_malformed = self.mapping.faults.len() > faults;
        self.mapping.flags.push(Flag { name: token(entry.key), keywords, negative_keywords, is_malformed });
    }

    fn keywords(&mut self, list: Entry<'_>) -> Vec<Token> {
        if !list.value.is_sequence() && !list.value.is_null() {
            let found = list.value.describe();
            self.fault(
                list.token(),
                format!(
                    "`{}` is {found}, so it may be read letter by letter or not at all. Make it a list.",
                    list.name()
                ),
            );
            return list.value.text().map(|_| token(list.value)).into_iter().collect();
        }
        let mut keywords = Vec::with_capacity(list.value.items().len());
        for item in list.value.items() {
            match item.text() {
                Some(_) if item.span().is_empty() => {
                    let dash = Span::new(item.span().start() - 1, item.span().start());
                    self.fault(dash, "This item has no keyword. If it starts with `#`, put it in quotes.".to_owned());
                }
                Some("") => {
                    self.fault(
                        item.span(),
                        "An empty keyword occurs in every request, so it always sets its flag. Remove it.".to_owned(),
                    );
                    keywords.push(token(item));
                }
                Some(_) => keywords.push(token(item)),
                // YAML reads a bare `?` as the start of a map.
                None if &self.mapping.document.text()[item.span()] == "?" => {
                    keywords.push(Token { text: "?".into(), span: item.span() })
                }
                None => self.fault(
                    item.first_line(),
                    format!("This keyword reads as {}, so it never matches. Put it in quotes.", item.describe()),
                ),
            }
        }
        keywords
    }

    fn rule(&mut self, item: usize, node: Node<'a>) -> Result<Rule, ShapeFault> {
        let first = node.entries().next().map_or(node.first_line(), |entry| entry.token());
        if !node.is_mapping() {
            let message = format!(
                "This rule is {}, so it is left out. Write it as a map with `name`, `condition` and `action`.",
                node.describe()
            );
            return Err(ShapeFault::new(first, message));
        }
        let name = required_name(node, "name", "This rule", first)?;
        let owner = format!("Rule {}", code(&name.text));
        let action = required_name(node, "action", &owner, name.span)?;
        let conditions = self.conditions_entry(node, &owner, name.span)?;
        let priority = priority(node, &owner)?;
        for key in ["priority", "params"].into_iter().filter(|key| node.entry(key).is_none()) {
            self.mapping.faults.extend(misspelt(node, &[key], &[]).map(|(span, meant)| {
                let message = format!("{owner} has no such key, so its value is ignored.{}", did_you_mean(Some(meant)));
                ShapeFault { span, message, meant: Some(meant) }
            }));
        }
        let written = conditions.into_iter().flat_map(|entry| entry.value.entries());
        Ok(Rule {
            item,
            span: node.span(),
            outcome: self.outcome(&action, node.get("params")),
            name,
            action,
            priority,
            conditions: written.map(|entry| self.condition(entry)).collect(),
            uses_plural_key: conditions.is_some_and(|entry| entry.name() == "conditions"),
        })
    }

    fn conditions_entry(&mut self, rule: Node<'a>, owner: &str, name: Span) -> Result<Option<Entry<'a>>, ShapeFault> {
        let conditions = rule.entry_of(CONDITION_KEYS);
        match conditions {
            Some(entry) if !entry.value.is_mapping() && !entry.value.is_null() => {
                let message = format!(
                    "{owner} is left out, because its conditions are {}. Write them as a map, such as `has_help: T`.",
                    entry.value.describe()
                );
                return Err(ShapeFault::new(entry.token(), message));
            }
            None if misspelt(rule, CONDITION_KEYS, &[]).is_some() => {
                let message = format!("{owner} has no conditions under this key, so it is left out.");
                return Err(missing_key(rule, CONDITION_KEYS, name, &message, ""));
            }
            _ => self.report_both(rule, CONDITION_KEYS),
        }
        self.misplaced_conditions(rule, owner).map_or(Ok(conditions), Err)
    }

    /// Conditions beside their key or under another one. Without them the rule would take requests that it is not meant for.
    fn misplaced_conditions(&self, rule: Node<'_>, owner: &str) -> Option<ShapeFault> {
        let is_condition = |entry: &Entry<'_>| {
            self.flag_ids.contains_key(entry.name()) && matches!(entry.value.text(), Some("T" | "F"))
        };
        let written = rule.entry_of(CONDITION_KEYS);
        let mut others = rule.entries().filter(|entry| !RULE_KEYS.contains(&entry.name()));
        if let Some(entry) = others.clone().find(is_condition) {
            let key = written.map_or(CONDITION_KEYS[0], |entry| entry.name());
            let message = format!(
                "{owner} is left out, because {} is not among its conditions. Put it under `{key}:`.",
                code(entry.name())
            );
            return Some(ShapeFault::new(entry.key.span(), message));
        }
        let entry =
            others.find(|entry| written.is_none() && entry.value.entries().any(|entry| is_condition(&entry)))?;
        let meant = Some(CONDITION_KEYS[0]);
        let message = format!("{owner} has no conditions under this key, so it is left out.{}", did_you_mean(meant));
        Some(ShapeFault { span: entry.key.span(), message, meant })
    }

    /// Whether a malformed rule was plainly meant to have no conditions.
    fn is_catch_all(&self, rule: Node<'_>) -> bool {
        let is_empty = |node: Node<'_>| {
            node.is_null() || (node.text().is_none() && node.leaves().all(|value| value.text() == Some("U")))
        };
        match rule.entry_of(CONDITION_KEYS) {
            Some(conditions) => is_empty(conditions.value) && self.misplaced_conditions(rule, "").is_none(),
            None => rule.entry("action").is_some() && rule.entries().all(|entry| RULE_KEYS.contains(&entry.name())),
        }
    }

    fn condition(&self, entry: Entry<'_>) -> WrittenCondition {
        let written = entry.value.text().unwrap_or(&self.mapping.document.text()[entry.value.first_line()]);
        WrittenCondition {
            name: token(entry.key),
            flag: self.flag_ids.get(entry.name()).copied(),
            value: Token { text: written.to_owned(), span: entry.token() },
            meaning: entry.value.text().and_then(meaning),
        }
    }

    fn fallback(&mut self, root: Node<'_>) {
        let written = FALLBACK_KEYS.iter().filter_map(|key| root.entry(key));
        for entry in written {
            let action = entry.value.get("action").unwrap_or(entry.value);
            if action.filled_text().is_some() {
                let action = token(action);
                self.mapping.fallback =
                    Some(Fallback { outcome: self.outcome(&action, entry.value.get("params")), action });
                return;
            }
            if let Some((span, meant)) = misspelt(entry.value, &["action"], &[]) {
                let message = "The fallback has no `action`, so it is left out. Did you mean `action`?".to_owned();
                self.mapping.faults.push(ShapeFault { span, message, meant: Some(meant) });
            }
        }
    }

    fn outcome(&mut self, action: &Token, params: Option<Node<'_>>) -> OutcomeId {
        let params =
            params.map(json).filter(|params| params.as_object().is_none_or(|map| !map.is_empty())).unwrap_or_default();
        let outcomes = &mut self.mapping.outcomes;
        *self.outcome_ids.entry(Outcome { action: action.text.clone(), params }).or_insert_with_key(|outcome| {
            outcomes.push(outcome.clone());
            outcomes.len() - 1
        })
    }
}

/// The text under a key that every rule needs. If the key is missing, the fault is at `otherwise_at`.
fn required_name(rule: Node<'_>, key: &'static str, owner: &str, otherwise_at: Span) -> Result<Token, ShapeFault> {
    let Some(entry) = rule.entry(key) else {
        let message = format!("{owner} has no `{key}`, so it is left out.");
        return Err(missing_key(rule, &[key], otherwise_at, &message, "Add one."));
    };
    if entry.value.filled_text().is_some() {
        return Ok(token(entry.value));
    }
    let found = if entry.value.text().is_some() { "empty" } else { entry.value.describe() };
    let message = format!("{owner} is left out, because its `{key}` is {found}. Write a name there.");
    Err(ShapeFault::new(entry.token(), message))
}

fn priority(rule: Node<'_>, owner: &str) -> Result<Option<f64>, ShapeFault> {
    let Some(entry) = rule.entry("priority").filter(|entry| !entry.value.is_null()) else { return Ok(None) };
    entry.value.number().map(Some).ok_or_else(|| {
        let message =
            format!("{owner} is left out, because its priority is {}. Write a number.", entry.value.describe());
        ShapeFault::new(entry.token(), message)
    })
}

fn token(node: Node<'_>) -> Token {
    Token { text: node.text().unwrap_or_default().to_owned(), span: node.span() }
}

/// What a condition's value stands for, however it is spelt.
fn meaning(written: &str) -> Option<Truth> {
    let is_one_of = |words: &[&str]| words.iter().any(|word| written.trim().eq_ignore_ascii_case(word));
    [
        (Truth::True, &["t", "true", "yes", "y", "on", "1"][..]),
        (Truth::False, &["f", "false", "no", "n", "off", "0"]),
        (Truth::Unknown, &["u", "unknown", "null", "~"]),
    ]
    .into_iter()
    .find_map(|(truth, words)| is_one_of(words).then_some(truth))
}

/// A key that looks like a slip for one of `keys`, and is not one of `others`.
pub(crate) fn misspelt(mapping: Node<'_>, keys: &[&'static str], others: &[&str]) -> Option<(Span, &'static str)> {
    let unknown = mapping
        .entries()
        .filter(|entry| !others.contains(&entry.name()) && !keys.contains(&entry.name()) && entry.name() != "actions");
    unknown.filter_map(|entry| Some((entry.key.span(), nearest(entry.name(), keys.iter().copied())?))).next()
}

fn missing_key(
    mapping: Node<'_>,
    keys: &[&'static str],
    otherwise_at: Span,
    message: &str,
    advice: &str,
) -> ShapeFault {
    match misspelt(mapping, keys, RULES_KEYS) {
        Some((span, meant)) => {
            ShapeFault { span, message: format!("{message}{}", did_you_mean(Some(meant))), meant: Some(meant) }
        }
        None => ShapeFault::new(otherwise_at, format!("{message} {advice}")),
    }
}

/// The skills that an entry of `actions:` names, as `invoke_skill: name` or `type: invoke_skill` with `skill: name`.
pub(crate) fn invoked_skills(node: Node<'_>) -> Vec<Node<'_>> {
    let is_typed = node.get("type").and_then(Node::text) == Some("invoke_skill");
    let direct = node
        .get("invoke_skill")
        .map(|value| value.get("skill").unwrap_or(value))
        .or(node.get("skill").filter(|_| is_typed));
    match direct.filter(|name| name.filled_text().is_some()) {
        Some(name) => vec![name],
        None => node.items().chain(node.entries().map(|entry| entry.value)).flat_map(invoked_skills).collect(),
    }
}

/// `params` in a form that is equal however they are ordered or quoted.
fn json(node: Node<'_>) -> Value {
    match node.text() {
        Some(_) if node.is_null() => Value::Null,
        Some(text) => text.into(),
        None if node.is_sequence() => node.items().map(json).collect(),
        None => {
            let mut entries: Vec<Entry<'_>> = node.entries().collect();
            entries.sort_by_key(Entry::name);
            entries.iter().map(|entry| (entry.name(), json(entry.value))).collect()
        }
    }
}
