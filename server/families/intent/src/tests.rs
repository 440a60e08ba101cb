//! Every proof against brute force, on small random mappings whose keywords overlap.
//!
//! The oracle shares no code with the router: it follows the manual's words, on real texts.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::testing::Fixture;

/// They lie inside each other, and two of them joined by a space make a third.
const WORDS: [&str; 8] = ["a", "b", "ab", "abc", "bc", "c d", "d", "C"];

#[derive(Clone, Debug)]
struct Model {
    first_match: bool,
    direction: &'static str,
    flags: Vec<(Vec<&'static str>, Vec<&'static str>)>,
    rules: Vec<Rule>,
    fallback: Option<u8>,
}

#[derive(Clone, Debug)]
struct Rule {
    /// One for each flag; those past the model's flags are not written.
    wants: Vec<Option<bool>>,
    priority: Option<i8>,
    action: u8,
}

fn rule() -> impl Strategy<Value = Rule> {
    let want = prop_oneof![5 => Just(None), 3 => Just(Some(true)), 1 => Just(Some(false))];
    (prop::collection::vec(want, 5), prop::option::of(-1..2_i8), 0..3_u8).prop_map(|(wants, priority, action)| Rule {
        wants,
        priority,
        action,
    })
}

fn model() -> impl Strategy<Value = Model> {
    let words = |count| prop::collection::vec(prop::sample::select(&WORDS[..]), count);
    let flags = prop::collection::vec((words(0..3), words(0..2)), 1..=5);
    let direction = prop::sample::select(&["lower-wins", "higher-wins", "ignored"][..]);
    (any::<bool>(), direction, flags, prop::collection::vec(rule(), 0..7), prop::option::of(0..3_u8)).prop_map(
        |(first_match, direction, flags, rules, fallback)| Model { first_match, direction, flags, rules, fallback },
    )
}

/// Every subset of the words, kept apart. No other text has another set of keywords.
fn all_texts() -> impl Iterator<Item = String> {
    (0..1 << WORDS.len()).map(|set| {
        WORDS
            .iter()
            .enumerate()
            .filter(|(bit, _)| set >> bit & 1 == 1)
            .map(|(_, word)| *word)
            .collect::<Vec<_>>()
            .join("|")
    })
}

impl Model {
    fn yaml(&self) -> String {
        let engine = if self.first_match { "first-match" } else { "ranked" };
        let mut yaml = format!("# kleene: engine={engine} priority={}\nintent_flags:\n", self.direction);
        for (id, (positive, negative)) in self.flags.iter().enumerate() {
            yaml += &format!("  f{id}: {{ keywords: {positive:?}, negative_keywords: {negative:?} }}\n");
        }
        yaml += if self.rules.is_empty() { "rules: []\n" } else { "rules:\n" };
        for (id, rule) in self.rules.iter().enumerate() {
            let conditions: Vec<String> = self
                .conditions(rule)
                .map(|(flag, wants)| format!("f{flag}: {}", if wants { 'T' } else { 'F' }))
                .collect();
            let priority = rule.priority.map(|priority| format!(", priority: {priority}")).unwrap_or_default();
            yaml += &format!(
                "  - {{ name: r{id}, condition: {{ {} }}, action: x{}{priority} }}\n",
                conditions.join(", "),
                rule.action
            );
        }
        yaml + &self.fallback.map(|action| format!("fallback_action: x{action}\n")).unwrap_or_default()
    }

    fn conditions(&self, rule: &Rule) -> impl Iterator<Item = (usize, bool)> {
        rule.wants.iter().take(self.flags.len()).enumerate().filter_map(|(flag, wants)| Some((flag, (*wants)?)))
    }

    fn top(&self, text: &str) -> Vec<usize> {
        let occurs = |words: &[&str]| words.iter().any(|word| text.to_lowercase().contains(&word.to_lowercase()));
        let value = |flag: usize| match (occurs(&self.flags[flag].0), occurs(&self.flags[flag].1)) {
            (true, true) => Some(self.first_match),
            (false, false) => None,
            (positive, _) => Some(positive),
        };
        let key = |id: usize| {
            let rule = &self.rules[id];
            let hard = self.conditions(rule).filter(|&(flag, wants)| value(flag) == Some(wants)).count() as i32;
            let soft = self.conditions(rule).filter(|&(flag, _)| value(flag).is_none()).count() as i32;
            let effective = self.conditions(rule).count() as i32;
            let priority = match self.direction {
                "lower-wins" => rule.priority.unwrap_or(99),
                "higher-wins" => rule.priority.map_or(99, |priority| -priority),
                _ => 0,
            };
            match self.first_match {
                true => (hard == effective).then_some((id as i32, 0, 0, 0)),
                false => (hard + soft == effective && (hard > 0 || effective == 0))
                    .then_some((-hard, soft, effective, priority)),
            }
        };
        let best = (0..self.rules.len()).filter_map(key).min();
        (0..self.rules.len()).filter(|&id| best.is_some() && key(id) == best).collect()
    }

    fn actions(&self, text: &str) -> BTreeSet<u8> {
        let top = self.top(text);
        top.iter().map(|&id| self.rules[id].action).chain(self.fallback.filter(|_| top.is_empty())).collect()
    }

    fn gap_count(&self) -> usize {
        let excludes_all = |state: usize| {
            let value = |flag: usize| [None, Some(true), Some(false)][state / 3_usize.pow(flag as u32) % 3];
            self.rules.iter().all(|rule| self.conditions(rule).any(|(flag, wants)| value(flag) == Some(!wants)))
        };
        (1..3_usize.pow(self.flags.len() as u32))
            .filter(|&state| self.fallback.is_none() && excludes_all(state))
            .count()
    }
}

fn rule_ids(names: &Value) -> Vec<usize> {
    let names = names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice);
    names.iter().map(|name| name.as_str().unwrap()[1..].parse().unwrap()).collect()
}

/// The old and new result of a text, if they differ.
fn change(old: &Model, new: &Model, text: &str) -> Option<[String; 2]> {
    let class = |actions: BTreeSet<u8>| if actions.len() > 1 { "tie".to_owned() } else { format!("{actions:?}") };
    (old.actions(text) != new.actions(text)).then(|| [class(old.actions(text)), class(new.actions(text))])
}

fn diff(old: &str, new: &str) -> kleene_lint::report::Report {
    let fixture = Fixture::new(&format!("//- old.yaml\n{old}//- new.yaml\n{new}"));
    crate::route_diff(&fixture.snapshot(), &Fixture::path("old.yaml"), &Fixture::path("new.yaml")).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn shadowed_rules_gap_counts_and_witnesses_match_brute_force(model in model()) {
        let found = Fixture::new(&model.yaml()).diagnostics("intent-mapping.yaml");
        let winners: BTreeSet<usize> = all_texts().flat_map(|text| model.top(&text)).collect();
        let (mut shadowed, mut gaps) = (Vec::new(), 0);
        for finding in &found {
            let data = finding.data();
            let witness = || data["witness"].as_str().unwrap();
            match finding.check().name() {
                "shadowed_rule" => {
                    shadowed.extend(rule_ids(&data["rule"]));
                    prop_assert_eq!(model.top(witness()), rule_ids(&data["taken_by"]));
                }
                "unhandled_combination" | "unhandled_combinations" => gaps = data["count"].as_str().unwrap().parse().unwrap(),
                "ambiguous_match" => prop_assert!(model.top(witness()) == rule_ids(&data["rules"]) && model.actions(witness()).len() > 1),
                "partial_match_wins" => prop_assert_eq!(model.top(witness()), rule_ids(&data["rules"])),
                "priority_conflict" => prop_assert!(rule_ids(&data["rules"]).iter().all(|id| model.top(witness()).contains(id) == winners.contains(id))),
                "fallback_present" => prop_assert!(model.actions(witness()).is_empty()),
                name => prop_assert!(!["analysis_incomplete", "internal_error"].contains(&name), "{}", finding.message()),
            }
        }
        prop_assert_eq!(shadowed, (0..model.rules.len()).filter(|id| !winners.contains(id)).collect::<Vec<_>>());
        prop_assert_eq!(gaps, model.gap_count());
        let listed = found.iter().filter(|finding| finding.check().name() == "unhandled_combination").count();
        prop_assert_eq!(listed, if gaps <= 20 { gaps } else { 0 });
    }

    #[test]
    fn route_agrees_with_the_oracle(model in model(), text in "[abcdABC |]{0,8}") {
        let route = crate::route(&Fixture::new(&model.yaml()).snapshot(), &Fixture::path("intent-mapping.yaml"), &text).unwrap();
        prop_assert_eq!(rule_ids(&route.data["top"]), model.top(&text));
    }

    #[test]
    fn route_diff_lists_exactly_the_pairs_that_some_text_has(old in model(), other in model(), mutation in 0..5) {
        let new = match mutation {
            0 => Model { rules: old.rules.iter().rev().cloned().collect(), ..old.clone() },
            1 => Model { rules: old.rules.iter().skip(1).chain(other.rules.first()).cloned().collect(), ..old.clone() },
            2 => Model { flags: old.flags.iter().skip(1).chain(other.flags.first()).cloned().collect(), ..old.clone() },
            3 => Model { first_match: other.first_match, direction: other.direction, ..old.clone() },
            _ => other,
        };
        let report = diff(&old.yaml(), &new.yaml());
        let expected: BTreeSet<[String; 2]> = all_texts().filter_map(|text| change(&old, &new, &text)).collect();
        let examples = report.data["differences"].as_array().unwrap().iter().map(|difference| difference["example"].as_str().unwrap());
        let mut listed: Vec<[String; 2]> = examples.map(|example| change(&old, &new, example).unwrap()).collect();
        listed.sort();
        prop_assert_eq!(report.passed, expected.is_empty());
        prop_assert_eq!(listed, expected.into_iter().collect::<Vec<_>>());
    }
}
