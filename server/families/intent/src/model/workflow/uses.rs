//! Each place at which a workflow compares the matched action, sets it, or does something else with it.

use kleene_syntax::words::is_name_part;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, pattern};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Literal;
use super::expression::{Mention, alternatives, mentions, negates_group, reference, results};
use super::fields::{Assignment, Fields, assignments, is_matched_action};
use super::keys::{
    CASE, CASES, CONDITION, FIELD, OPERAND, OPERATOR, OTHERWISE, PROSE, SWITCH, THEN, is_for_failure, is_one_of,
};

/// A value with its key, or an item of a list.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) key: Option<Node<'a>>,
    pub(super) value: Node<'a>,
    pub(super) is_in_flow: bool,
}

/// A comparison of the action with some literals, and where it leads.
pub(super) struct Test<'a> {
    pub(super) literals: Vec<Literal>,
    /// The values in the arm that those actions take.
    pub(super) taken: Vec<Node<'a>>,
    /// The values in the arm that other actions take.
    pub(super) passed: Vec<Node<'a>>,
    /// The name of the workflow's node that it is in.
    pub(super) node: Option<&'a str>,
    /// Where it is written with its arms, if it asks nothing else.
    pub(super) plain: Option<Slot<'a>>,
}

pub(super) struct Uses<'a> {
    pub(super) nodes: FxHashMap<&'a str, Node<'a>>,
    pub(super) tests: Vec<Test<'a>>,
    /// The literals that are assigned to the action, and the words that may be literals.
    pub(super) without_branch: Vec<Literal>,
    /// Whether the action is used in a way that is not understood, such as to name a skill.
    pub(super) is_unsure: bool,
    fields: Fields<'a>,
    understood: FxHashSet<Span>,
}

/// The condition that a place is in.
#[derive(Clone, Copy)]
struct Guard<'a> {
    owner: Slot<'a>,
    is_negated: bool,
    is_compound: bool,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    slot: Slot<'a>,
    /// The nearest key above.
    key: &'a str,
    /// The key at the top of the file.
    section: &'a str,
    node: Option<&'a str>,
    guard: Option<Guard<'a>>,
}

impl<'a> Place<'a> {
    fn of_item(self, value: Node<'a>) -> Place<'a> {
        let list = self.slot.value;
        let guard = self.guard.map(|it| Guard { is_compound: it.is_compound || list.items().len() > 1, ..it });
        Place { slot: Slot { key: None, value, is_in_flow: list.is_flow() }, guard, ..self }
    }

    fn of_entry(self, entry: Entry<'a>) -> Place<'a> {
        let (map, key) = (self.slot.value, entry.name());
        let opened = Guard { owner: self.slot, is_negated: false, is_compound: false };
        let is_not = |word: &str| matches!(word, "not" | "none_of" | "unless");
        let flips = is_not(key) || (self.guard.is_some() && map.get("type").and_then(Node::text).is_some_and(is_not));
        let guard = self.guard.or(is_one_of(CONDITION, key).then_some(opened));
        Place {
            slot: Slot { key: Some(entry.key), value: entry.value, is_in_flow: map.is_flow() },
            key,
            section: if self.section.is_empty() { key } else { self.section },
            node: self.node.or((self.section == "nodes").then_some(key)),
            guard: guard.map(|it| Guard { is_negated: it.is_negated != flips, ..it }),
        }
    }
}

impl<'a> Uses<'a> {
    pub(super) fn of(root: Node<'a>) -> Uses<'a> {
        let nodes = root.get("nodes").into_iter().flat_map(Node::entries).map(|it| (it.name(), it.value)).collect();
        let (tests, without_branch, understood) = Default::default();
        let mut uses = Uses { nodes, tests, without_branch, is_unsure: false, fields: Fields::of(root), understood };
        let slot = Slot { key: None, value: root, is_in_flow: false };
        let mut pending = vec![Place { slot, key: "", section: "", node: None, guard: None }];
        while let Some(place) = pending.pop() {
            let value = place.slot.value;
            if value.is_mapping() {
                uses.read_map(place);
            } else if !uses.understood.contains(&value.span()) {
                uses.read_text(place);
            }
            pending.extend(value.items().rev().map(|item| place.of_item(item)));
            pending.extend(value.entries().rev().map(|entry| place.of_entry(entry)));
        }
        uses
    }

    fn read_map(&mut self, place: Place<'a>) {
        let map = place.slot.value;
        let sets = if place.guard.is_none() { assignments(place.key, map) } else { Vec::new() };
        if !sets.is_empty() {
            return sets.iter().for_each(|assignment| self.read_assignment(assignment));
        }
        for entry in map.entries().filter(|entry| !is_one_of(PROSE, entry.name()) && entry.name() != "type") {
            let named = entry.value.text().and_then(reference).filter(|path| self.fields.holds_either(path));
            let is_field = self.fields.holds_action(entry.name());
            match (named, named.and_then(|_| cases_of(map))) {
                (Some(path), Some(cases)) if self.fields.holds_action(path) && is_one_of(SWITCH, entry.name()) => {
                    self.understood.insert(entry.value.span());
                    self.read_cases(place.of_entry(cases));
                }
                (Some(path), _) if is_one_of(FIELD, entry.name()) => self.read_comparison(place, entry.value, path),
                (None, _) if is_field && place.guard.is_some() => {
                    let literals = self.literals(entry.value);
                    self.add_test(place, literals, false, map.entries().len() == 1);
                }
                (None, _) if is_matched_action(entry.name()) || (is_field && place.section == "initial_state") => {
                    self.read_assignment(&Assignment { field: entry.key, source: Some(entry.value) });
                }
                _ => {}
            }
        }
    }

    fn read_assignment(&mut self, assignment: &Assignment<'a>) {
        self.understood.insert(assignment.field.span());
        let target = assignment.target();
        let Some(source) = assignment.source.filter(|_| self.fields.holds_either(target)) else { return };
        if assignment.copied().is_some_and(|path| self.fields.holds_either(path)) {
            self.understood.insert(source.span());
        }
        if self.fields.holds_action(target) {
            let text = source.filled_text().unwrap_or_default();
            let parts = std::iter::once(Span::at(0, text.len())).chain(results(text));
            self.without_branch.extend(parts.filter_map(|part| literal(source, part)));
        }
    }

    /// As in `{ field: matched_action, operator: equals, value: ship }` or `{ field: matched_action, in: [ship] }`.
    fn read_comparison(&mut self, place: Place<'a>, field: Node<'a>, path: &str) {
        let map = place.slot.value;
        let written = map.entry_of(OPERATOR).and_then(|entry| entry.value.text()).unwrap_or("equals");
        let (operator, operand) = match map.entries().find(|entry| negation_of(entry.name()).is_some()) {
            Some(entry) => (entry.name(), Some(entry.value)),
            None => (written, map.entry_of(OPERAND).map(|entry| entry.value)),
        };
        match (operand.filter(|it| !it.is_null()), negation_of(operator)) {
            (Some(operand), Some(is_negated)) if self.fields.holds_action(path) => {
                let literals = self.literals(operand);
                self.add_test(place, literals, is_negated, true);
            }
            (None, Some(_)) if operand.is_some() => {}
            _ if pattern!("null|empty|exists|defined|present|(is|flag|not)_set").is_match(operator) => {}
            _ => self.is_unsure = true,
        }
        self.understood.insert(field.span());
    }

    fn read_cases(&mut self, place: Place<'a>) {
        let cases = place.slot.value;
        let keyed = cases.entries().map(|entry| (entry.key, place.of_entry(entry).slot));
        let listed = cases.items().filter_map(|item| Some((item.entry_of(CASE)?.value, place.of_item(item).slot)));
        for (label, slot) in keyed.chain(listed) {
            if label.text().is_some_and(|text| is_one_of(OTHERWISE, text)) {
                continue;
            }
            let literals = self.literals(label);
            let mut taken = steering(slot.value);
            taken.retain(|value| !label.span().contains(value.span()));
            self.tests.push(Test { literals, taken, passed: Vec::new(), node: place.node, plain: Some(slot) });
        }
        let is_labelled = |item: Node<'_>| item.entry_of(CASE).or(item.entry_of(OTHERWISE)).is_some();
        // Only the last case can do without a label.
        self.is_unsure |= !cases.items().rev().skip(1).all(is_labelled);
    }

    fn read_text(&mut self, place: Place<'a>) {
        let scalar = place.slot.value;
        let steers =
            |text: &&str| !is_one_of(PROSE, place.key) && place.key != "type" && !self.nodes.contains_key(text);
        let Some(text) = scalar.text().filter(steers) else { return };
        let is_whole_condition = is_one_of(CONDITION, place.key) || matches!(place.key, "expression" | "not");
        let found = mentions(text, &self.fields, place.guard.is_some() && is_whole_condition);
        let (mut equal, mut unequal, mut comparisons) = (Vec::new(), Vec::new(), 0);
        for mention in found {
            match mention {
                Mention::Compared { literals, is_negated } => {
                    comparisons += 1;
                    let parts = literals.into_iter().filter(|part| !part.is_empty());
                    if is_negated { &mut unequal } else { &mut equal }.extend(parts);
                }
                Mention::ComparedWithWord(word) => {
                    self.is_unsure = true;
                    self.without_branch.extend(literal(scalar, word));
                }
                Mention::Presence => {}
                Mention::Other => self.is_unsure = true,
            }
        }
        for (parts, is_negated) in [(equal, false), (unequal, true)].into_iter().filter(|it| !it.0.is_empty()) {
            let literals: Vec<Literal> = parts.iter().filter_map(|&part| literal(scalar, part)).collect();
            let is_turned = negates_group(text);
            self.is_unsure |= literals.len() < parts.len() || (is_turned && alternatives(text) != Some(1));
            self.add_test(place, literals, is_negated != is_turned, alternatives(text) == Some(comparisons));
        }
    }

    /// One name, or a list of them.
    fn literals(&mut self, operand: Node<'a>) -> Vec<Literal> {
        let written: Vec<Node<'a>> = operand.leaves().filter(|leaf| leaf.filled_text().is_some()).collect();
        let whole = |leaf: &Node<'a>| literal(*leaf, Span::at(0, leaf.text()?.len()));
        let literals: Vec<Literal> = written.iter().filter_map(whole).collect();
        self.is_unsure |= literals.len() < written.len() || operand.is_mapping();
        if operand.is_mapping() { Vec::new() } else { literals }
    }

    fn add_test(&mut self, place: Place<'a>, literals: Vec<Literal>, is_negated: bool, is_plain: bool) {
        if literals.is_empty() {
            return;
        }
        // Without a key for the condition, its parts stand beside the arms.
        let guard = place.guard.unwrap_or(Guard { owner: place.slot, is_negated: false, is_compound: false });
        let (mut taken, mut passed) = arms(guard.owner.value);
        if taken.is_empty() && passed.is_empty() {
            // The result is kept for later, so the branch is somewhere after this node.
            self.is_unsure = true;
            taken = place.node.map(|name| steering(self.nodes[name])).unwrap_or_default();
        } else if is_negated != guard.is_negated {
            std::mem::swap(&mut taken, &mut passed);
        }
        let plain = (is_plain && !guard.is_compound).then_some(guard.owner);
        self.tests.push(Test { literals, taken, passed, node: place.node, plain });
    }
}

fn cases_of(map: Node<'_>) -> Option<Entry<'_>> {
    let is_two_way = |cases: Node<'_>| cases.entries().any(|entry| is_one_of(THEN, entry.name()));
    map.entry_of(CASES).filter(|it| it.value.text().is_none() && !is_two_way(it.value))
}

/// Whether an operator holds for all but its operands. `None` if it is no test of equality.
fn negation_of(operator: &str) -> Option<bool> {
    let equality = pattern!(
        r"^(?:state_|field_|value_)?(?:(not[_ ]?)?(?:equals?|eq|in|is|one_of|check)|(ne|neq|!==?)|===?|conditional)$"
    );
    equality.captures(operator).map(|found| found.get(1).or(found.get(2)).is_some())
}

fn literal(scalar: Node<'_>, part: Span) -> Option<Literal> {
    let text = &scalar.text()?[part];
    let is_name = !text.is_empty() && text.chars().all(|c| is_name_part(c) || matches!(c, ':' | '.' | '/'));
    is_name.then(|| Literal { text: text.to_owned(), span: scalar.span_of(part) })
}

/// The values that can say what happens next.
fn steering(node: Node<'_>) -> Vec<Node<'_>> {
    node.keyed_leaves().filter(|(key, _)| !is_one_of(PROSE, key) && *key != "type").map(|(_, leaf)| leaf).collect()
}

/// The values that count when a map's condition holds, and those that count when it does not.
fn arms(owner: Node<'_>) -> (Vec<Node<'_>>, Vec<Node<'_>>) {
    let is_no_arm = |key: &str| {
        [PROSE, CONDITION, FIELD, OPERATOR, OPERAND].iter().any(|keys| is_one_of(keys, key))
            || negation_of(key).is_some()
            || is_for_failure(key)
    };
    let branches = owner.entry_of(&["branches", "next", "transitions"]).filter(|entry| entry.value.is_mapping());
    let (mut then, mut otherwise) = (Vec::new(), Vec::new());
    for entry in branches.map_or(owner, |entry| entry.value).entries().filter(|entry| !is_no_arm(entry.name())) {
        if is_one_of(OTHERWISE, entry.name()) { &mut otherwise } else { &mut then }.extend(steering(entry.value));
    }
    (then, otherwise)
}
