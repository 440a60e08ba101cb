//! Which rules never decide, and whether a change lets more through.
//!
//! A few samples show of most rules that they are needed. Only the rest go to the automata. Every witness is put to
//! the evaluator before it is given out.

use kleene_project::hosts::Host;

use crate::pattern::Pattern;
use crate::regions::{Region, regions};
use crate::{Action, Call, Form, Rule, RuleSet, Scope, claude, strictness};

/// For one rule, and for all of a set. A step is one pattern on one sample, or on one byte in an automaton.
const STEPS_FOR_ONE: usize = 400_000;
const STEPS_FOR_ALL: usize = 8_000_000;
/// Each rule is held against every other in search of its rivals. This is enough for 5,000 rules.
const MOST_PAIRS: usize = 32_000_000;

#[derive(Debug, PartialEq)]
pub enum Fate {
    Needed,
    /// Every call that it covers gets another action, from these rules.
    Dead {
        by: Vec<usize>,
        witness: Call,
    },
    /// Without it, these rules would decide every call alike.
    Redundant {
        by: Vec<usize>,
        witness: Call,
    },
    /// The steps ran out, or its form is not one that the proofs cover.
    Unsure,
}

/// The fates of the rules that are `wanted`, by their places. All that are redundant can go together.
pub fn fates(set: &RuleSet, wanted: &dyn Fn(&Rule) -> bool, on_each: &dyn Fn()) -> Vec<(usize, Fate)> {
    let mut prover = Prover { set, is_dropped: vec![false; set.rules.len()], steps: STEPS_FOR_ALL, pairs: MOST_PAIRS };
    let mut order: Vec<usize> = (0..set.rules.len()).filter(|&index| wanted(&set.rules[index])).collect();
    // Of two that are alike, the one that the host would name stays.
    if set.host != Host::OpenCode {
        order.reverse();
    }
    let fate = |index: usize| {
        on_each();
        let fate = prover.fate(index);
        prover.is_dropped[index] = matches!(fate, Fate::Redundant { .. });
        (index, fate)
    };
    let mut fates: Vec<(usize, Fate)> = order.into_iter().map(fate).collect();
    fates.sort_by_key(|&(index, _)| index);
    fates
}

struct Prover<'a> {
    set: &'a RuleSet,
    is_dropped: Vec<bool>,
    steps: usize,
    pairs: usize,
}

impl Prover<'_> {
    fn fate(&mut self, index: usize) -> Fate {
        let (set, rule) = (self.set, &self.set.rules[index]);
        let Some(pairs) = self.pairs.checked_sub(set.rules.len()) else { return Fate::Unsure };
        self.pairs = pairs;
        let rivals = rivals_of(rule, &set.rules);
        let Some(steps) = self.steps.checked_sub(rivals.len()) else { return Fate::Unsure };
        self.steps = steps;
        if rivals.iter().any(|&rival| set.rules[rival].form == Form::Negation) || !claude::is_provable(set, rule) {
            return Fate::Unsure;
        }
        let sampled = |subject: String| {
            let matching = rivals.iter().copied().filter(|&rival| set.rules[rival].pattern.matches(&subject)).collect();
            Region { subject, matching }
        };
        let mut samples = Vec::new();
        for sample in rule.pattern.samples().map(sampled) {
            if self.is_needed_in(index, &sample) {
                return Fate::Needed;
            }
            samples.push(sample);
        }
        if !rule.pattern.is_open() {
            return self.without_use(index, &samples, &samples).unwrap_or(Fate::Unsure);
        }
        let mut steps = self.steps.min(STEPS_FOR_ONE);
        let all = regions_of(rule, &rivals.iter().map(|&rival| &set.rules[rival]).collect::<Vec<_>>(), &mut steps);
        self.steps -= self.steps.min(STEPS_FOR_ONE) - steps;
        let Some(mut all) = all else { return Fate::Unsure };
        all.iter_mut().flat_map(|region| &mut region.matching).for_each(|place| *place = rivals[*place]);
        if all.iter().any(|region| self.is_needed_in(index, region)) {
            return Fate::Needed;
        }
        self.without_use(index, &samples, &all).unwrap_or(Fate::Unsure)
    }

    fn action_in(&self, region: &Region) -> Option<Action> {
        self.set.winner(&region.subject, &region.matching).map(|winner| self.set.rules[winner].action)
    }

    /// The rule that would decide if this one went. One that may be missing where this one holds does not count.
    fn stand_in(&self, index: usize, region: &Region) -> Option<usize> {
        let (rules, is_ordered) = (&self.set.rules, self.set.host == Host::OpenCode);
        let stays =
            |&other: &usize| other != index && !self.is_dropped[other] && rules[other].scope <= rules[index].scope;
        let rest: Vec<usize> = region.matching.iter().copied().filter(stays).collect();
        self.set.winner(&region.subject, &rest).filter(|&other| !is_ordered || rules[other].scope == rules[index].scope)
    }

    fn is_needed_in(&self, index: usize, region: &Region) -> bool {
        let action = Some(self.set.rules[index].action);
        self.action_in(region) == action && self.stand_in(index, region).map(|it| self.set.rules[it].action) != action
    }

    fn without_use(&self, index: usize, samples: &[Region], all: &[Region]) -> Option<Fate> {
        let (set, action) = (self.set, Some(self.set.rules[index].action));
        let is_dead = all.iter().all(|region| self.action_in(region) != action);
        let other = |region: &Region| match is_dead {
            true => set.winner(&region.subject, &region.matching),
            false => self.stand_in(index, region).filter(|_| self.action_in(region) == action),
        };
        let witness = samples.iter().chain(all).filter(|region| other(region).is_some()).find_map(|region| {
            let call = set.call_for(&region.subject);
            let verdict = set.decide(&call);
            (verdict.matches.contains(&index) && (verdict.action != action) == is_dead).then_some(call)
        })?;
        let mut by: Vec<usize> = all.iter().filter_map(other).collect();
        by.sort_unstable();
        by.dedup();
        (!by.is_empty()).then_some(if is_dead { Fate::Dead { by, witness } } else { Fate::Redundant { by, witness } })
    }
}

/// Those that may match what a rule matches, itself among them.
fn rivals_of(rule: &Rule, rules: &[Rule]) -> Vec<usize> {
    (0..rules.len()).filter(|&other| rules[other].pattern.may_overlap(&rule.pattern)).collect()
}

/// Each region's matches are places in `rivals`.
fn regions_of(rule: &Rule, rivals: &[&Rule], steps: &mut usize) -> Option<Vec<Region>> {
    // A subject that some rule names in full is decided otherwise than those around it.
    let exact = rivals.iter().filter_map(|it| match &it.form {
        Form::Exact(subject) if it.pattern.is_open() => Some(Pattern::of(subject)),
        _ => None,
    });
    let exact: Vec<Pattern> = exact.collect();
    let others: Vec<&Pattern> = rivals.iter().map(|it| &it.pattern).chain(&exact).collect();
    let domain = match rule.pattern.prefix().starts_with(claude::FILE) {
        true => r"(?-u)[^\x00]+\x00[.~]?(?:/[^/\x00]+)+",
        false => r"(?-u)[^\x00]+\x00(?:[^ \x00](?:[^\x00]*[^ \x00])?)?",
    };
    let mut found = regions(&rule.pattern, domain, &others, steps)?;
    found.iter_mut().for_each(|region| region.matching.retain(|&place| place < rivals.len()));
    Some(found)
}

/// Whether it is proved that `new` lets no call through more easily than `old`.
pub fn is_no_wider(old: &RuleSet, new: &RuleSet) -> bool {
    let is_same = |(one, other): &(&Rule, &Rule)| {
        (one.action, &one.form, one.pattern.regex()) == (other.action, &other.form, other.pattern.regex())
    };
    let start = old.rules.iter().zip(&new.rules).take_while(is_same).count();
    let end = old.rules[start..].iter().rev().zip(new.rules[start..].iter().rev()).take_while(is_same).count();
    let mut changed = [old, new].into_iter().flat_map(|set| &set.rules[start..set.rules.len() - end]);
    let mut steps = STEPS_FOR_ALL;
    changed.all(|rule| {
        let [before, after] = [old, new].map(|set| rivals_of(rule, &set.rules));
        let rivals: Vec<&Rule> =
            before.iter().map(|&it| &old.rules[it]).chain(after.iter().map(|&it| &new.rules[it])).collect();
        let holds = |region: &Region| {
            let (in_old, in_new) = region.matching.split_at(region.matching.partition_point(|&it| it < before.len()));
            let in_old: Vec<usize> = in_old.iter().map(|&place| before[place]).collect();
            let in_new: Vec<usize> = in_new.iter().map(|&place| after[place - before.len()]).collect();
            strictness(new.verdict(&region.subject, in_new).action)
                >= strictness(old.verdict(&region.subject, in_old).action)
        };
        rivals.iter().all(|rival| rival.form != Form::Negation)
            && regions_of(rule, &rivals, &mut steps).is_some_and(|all| all.iter().all(holds))
    })
}

/// The project's denials of some patterns that an agent's catch-all takes back: each denial, the catch-all and a witness.
pub fn denials_taken_back(set: &RuleSet) -> Vec<(usize, usize, Call)> {
    let is_denial =
        |rule: &Rule| rule.scope == Scope::Project && rule.action == Action::Deny && rule.form == Form::Usual;
    let denials = (0..set.rules.len()).filter(|&index| is_denial(&set.rules[index]));
    let taken_back = denials.filter_map(|denial| {
        let call = set.examples(denial).next()?;
        let matches = set.decide(&call).matches;
        let (winner, before) = (*matches.first()?, matches.iter().find(|&&it| set.rules[it].scope != Scope::Narrow)?);
        let Rule { scope, action, form, .. } = &set.rules[winner];
        (*before == denial && (*scope, *action) == (Scope::Narrow, Action::Allow) && *form != Form::Usual)
            .then_some((denial, winner, call))
    });
    taken_back.collect()
}

/// The one catch-all of OpenCode, written beside a rule, that leaves it nothing to decide.
pub fn canceller(set: &RuleSet, rule: usize, by: &[usize]) -> Option<usize> {
    let own = &set.rules[rule];
    let covers = |other: &usize| set.rules[*other].form == Form::CatchAll && set.rules[*other].path == own.path;
    by.iter().copied().rfind(covers).filter(|_| set.host == Host::OpenCode)
}

/// Each such catch-all, with the rules that it cancels and a witness for the first.
pub fn cancellations(set: &RuleSet) -> Vec<(usize, Vec<usize>, Call)> {
    let mut found: Vec<(usize, Vec<usize>, Call)> = Vec::new();
    for (rule, fate) in fates(set, &|rule| rule.scope != Scope::BuiltIn, &|| {}) {
        let Fate::Dead { by, witness } = fate else { continue };
        let Some(wildcard) = canceller(set, rule, &by) else { continue };
        match found.iter_mut().find(|it| it.0 == wildcard) {
            Some((_, cancelled, _)) => cancelled.push(rule),
            None => found.push((wildcard, vec![rule], witness)),
        }
    }
    found
}
