//! The phrases that miss their skill, as marks and as code actions, in the SKILL.md and in the mapping.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_lint::ide::InlayHint;
use kleene_lint::page::printable;
use kleene_lint::sifting::Sieve;
use kleene_syntax::Span;
use kleene_syntax::wording::{count, quoted};

use crate::checks::trigger_misroute::{Missed, own_goals};
use crate::context::{Context, MappingUnit};
use crate::fixes::guard::guarded;
use crate::model::RuleId;
use crate::model::targets::SkillId;
use crate::model::triggers::{Miss, home_rules, misses, phrases};
use crate::repair::{Aim, mend};
use crate::routing::Decision;

/// On a rule, how many of its missed phrases get a fix of their own.
const MOST_SINGLE_FIXES: usize = 3;

/// Whether a skill's misses are reported, which a setting or a directive may prevent.
fn is_reported(context: &Context<'_>, skill: SkillId) -> bool {
    let (snapshot, mapping) = (context.snapshot, &context.mapping().path);
    let mut sieve = Sieve::new(snapshot, &context.targets.skills()[skill].path);
    sieve.add(&[snapshot.get::<MappingUnit>(mapping).0.clone()]);
    sieve.finish().diagnostics.iter().any(|found| found.get::<Missed>().is_some())
}

/// The skills whose phrases miss, each with the rule that is meant for it.
fn missed_rules<'a>(context: &'a Context<'_>) -> impl Iterator<Item = (RuleId, SkillId)> + use<'a> {
    let unit = context.snapshot.get::<MappingUnit>(&context.mapping().path).0.clone();
    let skills: Vec<SkillId> = unit.findings.iter().filter_map(|it| it.get::<Missed>()).map(|it| it.skill).collect();
    let rules = skills.into_iter().filter(|&skill| is_reported(context, skill)).map(|skill| {
        let home = home_rules(&context.routing, &context.targets, skill);
        Some((*home.first().or(context.targets.rules_for(skill).first())?, skill))
    });
    rules.flatten().collect::<Vec<_>>().into_iter()
}

fn skill_at(context: &Context<'_>, path: &Path) -> Option<SkillId> {
    context.targets.skills().iter().position(|skill| skill.path == path).filter(|&skill| is_reported(context, skill))
}

pub(crate) fn hints_in_mapping(context: &Context<'_>) -> Vec<InlayHint> {
    let hint = |(rule, skill): (RuleId, SkillId)| {
        let label = match &misses(&context.routing, &context.targets, skill)[..] {
            [only] => format!("✗ misses {}", quoted(&only.phrase.text)),
            [first, others @ ..] => {
                format!("✗ misses {} and {}", quoted(&first.phrase.text), count(others.len(), "other"))
            }
            [] => return None,
        };
        Some(InlayHint { offset: context.rule(rule).name.span.end(), label: printable(&label).into_owned() })
    };
    missed_rules(context).filter_map(hint).collect()
}

pub(crate) fn hints_in_skill(context: &Context<'_>, path: &Path) -> Vec<InlayHint> {
    let Some(skill) = skill_at(context, path) else { return Vec::new() };
    let (missed, outcomes) = (misses(&context.routing, &context.targets, skill), &context.mapping().outcomes);
    let hints = phrases(&context.targets.skills()[skill]).filter_map(|phrase| {
        let label = match missed.iter().find(|miss| miss.phrase.text == phrase.text)?.route.decision {
            Decision::Routed(outcome) => format!("✗ goes to {}", outcomes[outcome].action),
            Decision::Tie => "✗ ties".to_owned(),
            Decision::Fallback(_) => "✗ falls back".to_owned(),
            Decision::Unrouted => "✗ goes nowhere".to_owned(),
        };
        Some(InlayHint { offset: phrase.span.end(), label: printable(&label).into_owned() })
    });
    hints.collect()
}

/// On a rule that is missed.
pub(crate) fn fixes_in_mapping(context: &Context<'_>, range: Span) -> Vec<Fix> {
    let here = missed_rules(context).filter(|&(rule, _)| context.rule(rule).span.meets(range));
    here.take(2).flat_map(|(_, skill)| fixes(context, skill, |_| true)).collect()
}

/// On a phrase that misses.
pub(crate) fn fixes_in_skill(context: &Context<'_>, path: &Path, range: Span) -> Vec<Fix> {
    let Some(skill) = skill_at(context, path) else { return Vec::new() };
    let here: Vec<_> = phrases(&context.targets.skills()[skill]).filter(|phrase| phrase.span.meets(range)).collect();
    fixes(context, skill, |miss| here.iter().any(|phrase| phrase.text == miss.phrase.text))
}

/// One for each of the `chosen` phrases, and one for all of the skill's.
fn fixes(context: &Context<'_>, skill: SkillId, is_chosen: impl Fn(&Miss<'_>) -> bool) -> Vec<Fix> {
    let (snapshot, path): (&Snapshot, &Path) = (context.snapshot, &context.mapping().path);
    let missed = misses(&context.routing, &context.targets, skill);
    let chosen = missed.iter().filter(|miss| is_chosen(miss)).take(MOST_SINGLE_FIXES);
    let mut goals: Vec<Vec<(String, Aim)>> =
        chosen.map(|miss| vec![(miss.phrase.text.clone(), Aim::Skill(skill))]).collect();
    if !goals.is_empty() && missed.len() > 1 {
        goals.insert(0, own_goals(&missed, skill));
    }
    guarded(snapshot, path, goals.iter().filter_map(|goals| mend(snapshot, path, goals)).collect())
}
