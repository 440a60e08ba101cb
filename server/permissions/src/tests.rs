//! The proofs against brute force, on random rules over so few words that every short call can be tried.

use std::path::Path;

use fastrand::Rng;
use kleene_syntax::{Text, json};
use serde_json::{Value, json};

use crate::opencode::{Fields, Sources};
use crate::proof::{Fate, fates, is_no_wider};
use crate::{Action, Call, RuleSet, Scope, claude, strictness};

const SEEDS: u64 = 150;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn joined(rng: &mut Rng, words: &[&str], separator: &str) -> String {
    (0..rng.usize(1..3)).map(|_| pick(rng, words)).collect::<Vec<_>>().join(separator)
}

fn for_claude(rng: &mut Rng) -> RuleSet {
    let mut lists = json!({"allow": [], "ask": [], "deny": []});
    for _ in 0..rng.usize(2..8) {
        let rule = match rng.u8(..10) {
            0 => pick(rng, &["Bash", "Edit", "Read"]).to_owned(),
            1..6 => format!("Bash({}{})", joined(rng, &["a", "a", "b", "*"], " "), pick(rng, &["", "*", " *", ":*"])),
            _ => format!(
                "{}({}{})",
                pick(rng, &["Read", "Edit"]),
                pick(rng, &["", "/"]),
                joined(rng, &["a", "b", "*", "**", "a*", "?"], "/")
            ),
        };
        lists[Action::ALL[rng.usize(..3)].name()].as_array_mut().unwrap().push(rule.into());
    }
    let document = json::Document::parse(&Text::new(json!({"permissions": lists}).to_string()));
    claude::rules_of(Path::new("/p"), [(Path::new("/p/settings.json"), document.root())])
}

fn for_opencode(rng: &mut Rng) -> RuleSet {
    let mut permission = json!({});
    for _ in 0..rng.usize(2..8) {
        let (action, tool) =
            (Value::from(Action::ALL[rng.usize(..3)].name()), pick(rng, &["bash", "bash", "bash", "edit", "*"]));
        match &mut permission[tool] {
            rules if rng.u8(..6) > 0 && !rules.is_string() => {
                rules[format!("{}{}", joined(rng, &["a", "a", "b", "*", "?"], " "), pick(rng, &["", "*", " *"]))] =
                    action;
            }
            rules => *rules = action,
        }
    }
    let document = json::Document::parse(&Text::new(json!({"permission": permission}).to_string()));
    Sources::none().rules("", Some(Fields { path: Path::new("a.md"), map: document.root() })).0
}

fn all_calls(is_claude: bool) -> Vec<Call> {
    let up_to_three = |separator: &'static str| {
        let words = ["a", "b", "ab", "c"];
        let longer = |shorter: &[String]| {
            shorter.iter().flat_map(|it| words.map(|word| format!("{it}{separator}{word}"))).collect::<Vec<_>>()
        };
        let one = words.map(str::to_owned).to_vec();
        let two = longer(&one);
        [longer(&two), two, one].concat()
    };
    let tools: &[(&str, &str)] = if is_claude {
        &[("Bash", " "), ("Read", "/"), ("Edit", "/")]
    } else {
        &[("bash", " "), ("edit", " "), ("task", " ")]
    };
    let calls = |&(tool, separator): &(&'static str, &'static str)| {
        up_to_three(separator).into_iter().map(move |it| Call::new(tool, &it))
    };
    tools.iter().flat_map(calls).collect()
}

fn without(set: &RuleSet, gone: &[usize]) -> RuleSet {
    let kept = set.rules.iter().enumerate().filter(|(index, _)| !gone.contains(index));
    RuleSet { rules: kept.map(|(_, rule)| rule.clone()).collect(), ..set.clone() }
}

fn each_set(mut test: impl FnMut(u64, &RuleSet, &[Call])) {
    for (is_claude, calls) in [true, false].map(|it| (it, all_calls(it))) {
        for seed in 0..SEEDS {
            let rng = &mut Rng::with_seed(seed);
            test(seed, &if is_claude { for_claude(rng) } else { for_opencode(rng) }, &calls);
        }
    }
}

#[test]
fn a_rule_is_called_dead_or_redundant_only_if_it_is_and_every_witness_holds() {
    let (mut dead, mut redundant, mut unsure, mut all) = (0, 0, 0, 0);
    each_set(|seed, set, calls| {
        let verdicts: Vec<_> = calls.iter().map(|call| set.decide(call)).collect();
        let mut gone = Vec::new();
        for (index, fate) in fates(set, &|rule| rule.scope != Scope::BuiltIn, &|| {}) {
            let (rule, action) = (&set.rules[index].text, Some(set.rules[index].action));
            all += 1;
            match fate {
                Fate::Dead { witness, .. } => {
                    let verdict = set.decide(&witness);
                    assert!(verdict.matches.contains(&index) && verdict.action != action, "seed {seed}: {rule}");
                    assert!(
                        verdicts.iter().all(|it| !it.matches.contains(&index) || it.action != action),
                        "seed {seed}: {rule}"
                    );
                    dead += 1;
                }
                Fate::Redundant { witness, .. } => {
                    assert!(set.decide(&witness).matches.contains(&index), "seed {seed}: {rule}");
                    assert_eq!(without(set, &[index]).decide(&witness).action, action, "seed {seed}: {rule}");
                    gone.push(index);
                    redundant += 1;
                }
                Fate::Unsure => unsure += 1,
                Fate::Needed => {}
            }
        }
        let rest = without(set, &gone);
        assert!(calls.iter().zip(&verdicts).all(|(call, it)| rest.decide(call).action == it.action), "seed {seed}");
    });
    assert!(
        dead > all / 20 && redundant > all / 20 && unsure < all / 50,
        "{dead} dead, {redundant} redundant, {unsure} unsure of {all}"
    );
}

#[test]
fn a_change_is_called_no_wider_only_if_it_is() {
    let mut counts = [0, 0];
    each_set(|seed, set, calls| {
        let fewer = without(set, &[set.rules.len().saturating_sub(1 + seed as usize % 2)]);
        for (old, new) in [(set, &fewer), (&fewer, set)] {
            let is_proved = is_no_wider(old, new);
            let is_wider = |call: &Call| strictness(new.decide(call).action) < strictness(old.decide(call).action);
            assert!(!is_proved || !calls.iter().any(is_wider), "seed {seed}");
            counts[usize::from(is_proved)] += 1;
        }
    });
    assert!(counts.iter().all(|&count| count > SEEDS / 2), "{counts:?}");
}
