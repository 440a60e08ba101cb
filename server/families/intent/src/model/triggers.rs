//! The phrases that skills quote, whether each arrives, and the rules that are meant to take it.

use std::cmp::Reverse;

use kleene_project::phrases::Phrase;
use kleene_project::plugin::SkillFacts;
use kleene_syntax::words::name_parts;
use rustc_hash::FxHashSet;

use super::RuleId;
use super::targets::{SkillId, Targets};
use crate::routing::{Decision, Route, Routing};

/// A phrase that does not reach its skill.
pub(crate) struct Miss<'a> {
    pub(crate) phrase: &'a Phrase,
    pub(crate) route: Route,
    /// Another skill that quotes it too.
    pub(crate) rival: Option<SkillId>,
}

/// The phrases in double quotes, but for those that the description leaves to another skill.
pub(crate) fn phrases(skill: &SkillFacts) -> impl Iterator<Item = &Phrase> {
    skill.phrases.iter().filter(|phrase| skill.triggers.binary_search_by_key(&phrase.span, |it| it.span).is_ok())
}

pub(crate) fn arrives(routing: &Routing, targets: &Targets, route: &Route, skill: SkillId) -> bool {
    let Decision::Routed(outcome) = route.decision else { return false };
    let covers = targets.of(&routing.mapping.outcomes[outcome].action).skills.contains(&skill);
    covers && !routing.mapping.rules[route.top[0]].is_catch_all()
}

/// In written order, and each text once.
pub(crate) fn misses<'a>(routing: &Routing, targets: &'a Targets, skill: SkillId) -> Vec<Miss<'a>> {
    let (mut missed, mut seen) = (Vec::new(), FxHashSet::default());
    for phrase in phrases(&targets.skills()[skill]) {
        let route = routing.router.route(&phrase.text);
        if !arrives(routing, targets, &route, skill) && seen.insert(&phrase.text) {
            missed.push(Miss { phrase, route, rival: targets.other_claimant(skill, &phrase.text) });
        }
    }
    missed
}

/// A skill's name without the leading words that all of its plugin's skills share.
pub(crate) fn own_name(targets: &Targets, skill: SkillId) -> &str {
    let (skills, name) = (targets.skills(), &targets.skills()[skill].name);
    let is_shared = |prefix: &str| skills.len() > 1 && skills.iter().all(|skill| skill.name.starts_with(prefix));
    let ends = name.match_indices(['-', '_', ':']).map(|(at, _)| at + 1);
    &name[ends.filter(|&end| end < name.len() && is_shared(&name[..end])).max().unwrap_or(0)..]
}

/// The rules that were written for a skill, the plainest first. A workflow node may reach many skills, so that a rule
/// covers a skill does not yet make it that skill's.
pub(crate) fn home_rules(routing: &Routing, targets: &Targets, skill: SkillId) -> Vec<RuleId> {
    let (mapping, router) = (&routing.mapping, &routing.router);
    let own_words = name_parts(own_name(targets, skill));
    let likeness = |rule: RuleId| {
        let written = &mapping.rules[rule];
        let flags = router.logic(rule).wanted().filter_map(|flag| mapping.flags.get(flag)).map(|flag| &flag.name);
        let names: Vec<String> =
            flags.chain([&written.name, &written.action]).flat_map(|name| name_parts(&name.text)).collect();
        own_words.iter().filter(|word| names.contains(word)).count()
    };
    let tops: Vec<Vec<RuleId>> = phrases(&targets.skills()[skill]).map(|it| router.route(&it.text).top).collect();
    let phrases_taken = |rule: RuleId| tops.iter().filter(|top| top.contains(&rule)).count();
    let breadth = |rule: RuleId| targets.of(&mapping.rules[rule].action.text).skills.len();
    let mut rules = targets.rules_for(skill).to_vec();
    rules.retain(|&rule| router.logic(rule).wanted().next().is_some());
    rules.sort_by_cached_key(|&rule| {
        let is_lost = !targets.is_dispatched(&mapping.rules[rule].action.text);
        // Of the actions that lead to several skills, only a name or its phrases tell which is this one's.
        let doubt = (breadth(rule) > 1).then(|| (Reverse(likeness(rule)), phrases_taken(rule) == 0, breadth(rule)));
        (is_lost, doubt, router.logic(rule).wanted().count(), Reverse(phrases_taken(rule)), Reverse(likeness(rule)))
    });
    let Some(&first) = rules.first() else { return rules };
    let refines_first =
        |rule: RuleId| router.logic(first).wanted().all(|flag| router.logic(rule).wanted().any(|it| it == flag));
    rules.retain(|&rule| {
        mapping.rules[rule].action.text == mapping.rules[first].action.text
            && (breadth(rule) == 1 || refines_first(rule))
    });
    rules
}
