//! From a sketch to edits of the mapping's text, in its own style, and to words for them.

use kleene_project::settings::Engine;
use kleene_syntax::wording::{and, code, quoted};
use kleene_syntax::words::words;
use kleene_syntax::yaml::edit::{self, Value};
use kleene_syntax::{Span, Text, TextEdit};

use super::sketch::{Change, Sketch};
use crate::fixes::{is_private, unused_name};
use crate::model::{CONDITION_KEYS, FlagId, KEYWORDS_KEY, Mapping, NEGATIVE_KEY, RuleId, Truth};
use crate::routing::Condition;

/// One thing that a repair does.
pub(super) struct Part {
    /// It starts in lower case.
    pub(super) clause: String,
    /// What it adds or changes, and how many, for a title with no room for clauses.
    pub(super) noun: (&'static str, usize),
    pub(super) edits: Vec<TextEdit>,
}

struct Writer<'a> {
    sketch: &'a Sketch<'a>,
    mapping: &'a Mapping,
    /// By id. An undeclared flag has none.
    flags: Vec<Option<String>>,
    rules: Vec<String>,
}

impl Sketch<'_> {
    /// `None` where the text cannot be changed so, as when an alias would carry an edit elsewhere.
    pub(super) fn parts(&self) -> Option<Vec<Part>> {
        let writer = Writer::new(self);
        let mut parts = writer.keywords()?;
        parts.extend(writer.changed_rules()?);
        parts.extend(writer.placed_rules()?);
        carry_edits_along(&mut parts, writer.mapping.document.text());
        let mut spans: Vec<_> = parts.iter().flat_map(|part| &part.edits).map(|edit| edit.span).collect();
        spans.sort_unstable();
        spans.windows(2).all(|pair| pair[0].end() <= pair[1].start()).then_some(parts)
    }
}

/// Makes the edits inside a rule that is moved in the text that it takes along.
fn carry_edits_along(parts: &mut [Part], text: &Text) {
    for index in 0..parts.len() {
        let [insertion, removal] = &parts[index].edits[..] else { continue };
        let Some(at) = text[removal.span].find(insertion.text.trim_end()).filter(|_| !insertion.text.is_empty()) else {
            continue;
        };
        let moved = Span::at(removal.span.start() + at, insertion.text.trim_end().len());
        let (length, mut inner) = (insertion.text.len(), Vec::new());
        for (_, part) in parts.iter_mut().enumerate().filter(|(other, _)| *other != index) {
            let is_inside = |edit: &mut TextEdit| {
                moved.start() < edit.span.start()
                    && edit.span.start() < moved.end()
                    && edit.span.end() <= moved.start() + length
            };
            inner.extend(part.edits.extract_if(.., is_inside).map(|edit| {
                TextEdit::replace(Span::at(edit.span.start() - moved.start(), edit.span.len()), edit.text)
            }));
        }
        let insertion = &mut parts[index].edits[0];
        insertion.text = kleene_syntax::edit::apply(&insertion.text, &inner);
    }
}

/// What most flags of a mapping start with, such as `has_`.
fn flag_prefix(mapping: &Mapping) -> &str {
    let Some(middle) = mapping.flags.get(mapping.flags.len() / 2) else { return "has_" };
    let prefix = middle.name.text.find('_').map_or("", |end| &middle.name.text[..=end]);
    let sharing = mapping.flags.iter().filter(|flag| flag.name.text.starts_with(prefix)).count();
    if 2 * sharing > mapping.flags.len() { prefix } else { "" }
}

pub(crate) fn identifier(text: &str) -> String {
    words(text).collect::<Vec<_>>().join("_")
}

impl<'a> Writer<'a> {
    fn new(sketch: &'a Sketch<'a>) -> Writer<'a> {
        let mapping = &sketch.bench.routing.mapping;
        let mut flags: Vec<Option<String>> = mapping.flags.iter().map(|flag| Some(flag.name.text.clone())).collect();
        let mut rules: Vec<String> = mapping.rules.iter().map(|rule| rule.name.text.clone()).collect();
        let prefix = flag_prefix(mapping);
        let new_flags = sketch.changes.iter().filter(|change| matches!(change, Change::Flag { .. })).count();
        flags.resize(sketch.next_flag - new_flags, None);
        for change in &sketch.changes {
            match change {
                Change::Flag { name } => {
                    let is_named =
                        |name: &str| mapping.rules.iter().flat_map(|it| &it.conditions).any(|it| it.name.text == name);
                    let is_taken = |name: &str| flags.iter().flatten().any(|it| it == name) || is_named(name);
                    let stem = Some(identifier(name)).filter(|stem| !stem.is_empty()).unwrap_or("keyword".to_owned());
                    flags.push(Some(unused_name(&format!("{prefix}{stem}"), is_taken)));
                }
                Change::Rule { flags: wanted, .. } => {
                    let names = wanted.iter().filter_map(|&flag| flags[flag].as_deref());
                    let stems: Vec<&str> = names.map(|name| name.strip_prefix(prefix).unwrap_or(name)).collect();
                    rules.push(unused_name(&stems[..stems.len().min(2)].join("_with_"), |name| {
                        rules.iter().any(|it| it == name)
                    }));
                }
                _ => {}
            }
        }
        Writer { sketch, mapping, flags, rules }
    }

    fn flag(&self, flag: FlagId) -> Option<&str> {
        self.flags[flag].as_deref()
    }

    fn new_words(&self, flag: FlagId, truth: Truth) -> Vec<&'a str> {
        let own = self.sketch.words().filter(|&(other, makes, _)| (other, makes) == (flag, truth));
        own.map(|(.., word)| word.written.as_str()).collect()
    }

    fn keywords(&self) -> Option<Vec<Part>> {
        let mut flags: Vec<FlagId> = self.sketch.words().map(|(flag, ..)| flag).collect();
        flags.sort_unstable();
        flags.dedup();
        let mut parts = Vec::new();
        for (truth, key, noun) in
            [(Truth::True, KEYWORDS_KEY, "keyword"), (Truth::False, NEGATIVE_KEY, "negative keyword")]
        {
            for &flag in flags.iter().filter(|&&flag| flag < self.mapping.flags.len()) {
                let words = self.new_words(flag, truth);
                if !words.is_empty() {
                    let clause =
                        format!("add {} to the {noun}s of {}", and(words.iter().map(quoted)), code(self.flag(flag)?));
                    let edits = vec![self.mapping.add_keywords(flag, key, &words)?];
                    parts.push(Part { clause, noun: (noun, words.len()), edits });
                }
            }
        }
        for &flag in flags.iter().filter(|&&flag| flag >= self.mapping.flags.len()) {
            parts.push(self.new_flag(flag)?);
        }
        Some(parts)
    }

    fn new_flag(&self, flag: FlagId) -> Option<Part> {
        let (all, name) = (self.mapping.flags_entry()?.value, self.flag(flag)?);
        let lists = [(KEYWORDS_KEY, Truth::True), (NEGATIVE_KEY, Truth::False)]
            .map(|(key, truth)| (key, self.new_words(flag, truth)));
        let filled = lists.iter().filter(|(_, words)| !words.is_empty());
        let mut value = Value::map(
            filled.map(|(key, words)| (*key, Value::List(words.iter().copied().map(Value::text).collect()))),
        );
        if let Some(model) = all.entries().rfind(|entry| entry.value.entry(KEYWORDS_KEY).is_some()) {
            value = value.styled_like(model.value);
        }
        let clause = format!("add the flag {} for {}", code(name), and(lists[0].1.iter().map(quoted)));
        Some(Part { clause, noun: ("flag", 1), edits: vec![edit::add_entry(all, name, &value)?] })
    }

    fn changed_rules(&self) -> Option<Vec<Part>> {
        let (old, new) = (&self.sketch.bench.routing.router, &self.sketch.router);
        let mut parts = Vec::new();
        for (id, rule) in self.mapping.rules.iter().enumerate() {
            if old.logic(id).conditions != new.logic(id).conditions {
                parts.extend(self.changed_conditions(id)?);
            }
            if let Some(priority) = self.sketch.priorities[id].filter(|&priority| Some(priority) != rule.priority) {
                let clause = format!("give {} priority {priority}", rule.label());
                parts.push(Part {
                    clause,
                    noun: ("priority", 1),
                    edits: vec![self.mapping.set_priority(id, priority)?],
                });
            }
        }
        Some(parts)
    }

    fn changed_conditions(&self, rule: RuleId) -> Option<Vec<Part>> {
        let [old, new] = [&self.sketch.bench.routing.router, &self.sketch.router].map(|it| &it.logic(rule).conditions);
        let dropped: Vec<&str> =
            old.iter().filter(|it| !new.contains(it)).map(|it| self.flag(it.flag)).collect::<Option<_>>()?;
        let (node, label) = (self.mapping.rule_node(rule)?, self.mapping.rules[rule].label());
        let written =
            self.mapping.conditions_node(rule).filter(|_| CONDITION_KEYS.iter().all(|key| is_private(node, key)))?;
        let mut parts = Vec::new();
        if !dropped.is_empty() {
            let ending = if dropped.len() > 1 { "s" } else { "" };
            let clause = format!("drop the F condition{ending} on {} from {label}", and(dropped.iter().map(code)));
            parts.push(Part {
                clause,
                noun: ("condition", dropped.len()),
                edits: edit::remove_entries(written, &dropped)?,
            });
        }
        for added in new.iter().filter(|it| !old.contains(it)) {
            let name = self.flag(added.flag)?;
            let edit = edit::set_entry(written, name, &Value::text("F").styled_like(written.entries().next()?.value))?;
            let clause = format!("add the condition {} to {label}", code(format!("{name}: F")));
            parts.push(Part { clause, noun: ("condition", 1), edits: vec![edit] });
        }
        Some(parts)
    }

    /// The rules that are moved or new, each beside one that stays where it is.
    fn placed_rules(&self) -> Option<Vec<Part>> {
        let (sketch, written) = (self.sketch, &self.mapping.rules);
        let is_moved = |rule: RuleId| {
            sketch.changes.iter().any(|it| matches!(it, Change::Move { rule: moved, .. } if *moved == rule))
        };
        let stays = |&&rule: &&RuleId| rule < written.len() && !is_moved(rule);
        let list = self.mapping.rules_entry()?.value;
        let mut parts = Vec::new();
        for (index, &rule) in sketch.sequence.iter().enumerate().filter(|(_, rule)| !stays(rule)) {
            let (previous, next) =
                (sketch.sequence[..index].iter().rfind(stays), sketch.sequence[index..].iter().find(stays));
            if rule < written.len() {
                let edits = edit::move_item_up(list, written[rule].item, written[*next?].item)?;
                let clause = format!(
                    "move {} above {}",
                    written[rule].label(),
                    code(&self.rules[*sketch.sequence.get(index + 1)?])
                );
                parts.push(Part { clause, noun: ("move", 1), edits });
                continue;
            }
            let value = self.new_rule(rule, previous.or(next).copied())?;
            let edit = match (previous, next) {
                (_, Some(&next)) if previous.is_none() || sketch.router.engine == Engine::FirstMatch => {
                    edit::insert_item(list, written[next].item, &value)
                }
                (Some(&previous), _) => edit::insert_item_after(list, written[previous].item, &value),
                // Two rules that were each made the first of the list would lack a comma between them.
                (None, _) => edit::add_items(list, &[value]).filter(|_| sketch.sequence.len() == 1),
            };
            parts.push(Part {
                clause: format!("add the rule {}", code(&self.rules[rule])),
                noun: ("rule", 1),
                edits: vec![edit?],
            });
        }
        Some(parts)
    }

    /// Written as `model` is.
    fn new_rule(&self, rule: RuleId, model: Option<RuleId>) -> Option<Value> {
        let (logic, mapping) = (self.sketch.router.logic(rule), self.mapping);
        let condition = |it: &Condition| Some((self.flag(it.flag)?, Value::text(it.wants.to_string())));
        let key = CONDITION_KEYS[usize::from(mapping.rules.iter().any(|rule| rule.uses_plural_key))];
        let mut entries = vec![
            ("name", Value::text(&self.rules[rule])),
            (key, Value::map(logic.conditions.iter().map(condition).collect::<Option<Vec<_>>>()?)),
            ("action", Value::text(&self.sketch.bench.outcomes[logic.outcome].action)),
        ];
        entries.extend(self.sketch.priorities[rule].map(|priority| ("priority", Value::Raw(priority.to_string()))));
        if !self.sketch.bench.outcomes[logic.outcome].params.is_null() {
            let same = mapping.rules.iter().position(|rule| rule.outcome == logic.outcome)?;
            entries.push(("params", Value::of(mapping.rule_node(same)?.get("params")?)));
        }
        let has_conditions = |&rule: &RuleId| !mapping.rules[rule].is_catch_all();
        let model = model.into_iter().chain(0..mapping.rules.len()).find(has_conditions);
        Some(match model.and_then(|model| mapping.rule_node(model)) {
            Some(model) => Value::map(entries).styled_like(model),
            None => Value::map(entries),
        })
    }
}
