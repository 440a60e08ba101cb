//! A rule for a skill or a flag that has none. It is offered only if it wins the requests that it is for.

use std::cmp::Reverse;
use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_syntax::wording::code;
use kleene_syntax::words::{fold, name_parts};

use super::search::Search;
use super::sketch::{Change, Sketch, Word};
use super::{Aim, Bench, Goal, STEPS, harmless, into_fix, mend_all, titled_fix};
use crate::model::targets::{SkillId, TargetKind};
use crate::model::triggers::{own_name, phrases};
use crate::model::{FlagId, OutcomeId, Truth};
use crate::proof::Budget;

const MOST_ACTIONS: usize = 3;

/// A rule for the skill's own words, and whatever else its phrases need.
pub(crate) fn rule_for_skill(snapshot: &Snapshot, mapping: &Path, skill: SkillId) -> Option<Fix> {
    let bench = Bench::of(snapshot, mapping)?;
    let (start, facts) = (Sketch::new(&bench), bench.targets.skills().get(skill)?);
    let outcome = bench.homes[skill].outcome.filter(|&it| bench.targets.is_dispatched(&bench.outcomes[it].action))?;
    let (flag, words, declaration) = match unused_flag_for(&start, skill) {
        Some((flag, keyword)) => (flag, vec![keyword], Vec::new()),
        None => new_flag_for(&start, skill),
    };
    let start = start.with(declaration.into_iter().chain([lone_rule(&start, flag, outcome)]));

    let own = phrases(facts).filter(|phrase| bench.targets.other_claimant(skill, &phrase.text).is_none());
    let new_rule = || Aim::Rule(bench.routing.mapping.rules.len());
    let of_words = words[1..].iter().map(|word| bench.goal(word, new_rule()));
    let goals: Vec<Goal> = own.map(|phrase| bench.goal(&phrase.text, Aim::Skill(skill))).chain(of_words).collect();
    let first = bench.goal(&words[0], new_rule());
    let sketch = harmless(Search::new(&start, &[&first], &[], &Budget::new(snapshot, STEPS)))?;
    let (sketch, mended) = mend_all(snapshot, sketch, vec![&first], &goals);
    titled_fix(&sketch, &mended, |_| format!("add a rule for {}", code(&facts.name)))
}

/// A flag that no rule uses and that is more like this skill than any other, with its plainest keyword.
fn unused_flag_for(sketch: &Sketch<'_>, skill: SkillId) -> Option<(FlagId, String)> {
    let router = &sketch.router;
    let is_its_own = |&flag: &FlagId| {
        let own = likeness(sketch, flag, skill);
        (0..sketch.bench.homes.len()).all(|other| other == skill || likeness(sketch, flag, other) < own) && own > 0
    };
    let flag = (0..router.flags.len()).filter(|&flag| router.rules_using(flag).is_empty()).find(is_its_own)?;
    Some((flag, router.vocabulary.written(router.plainest_keyword(flag)?).to_owned()))
}

/// A flag with the skill's own words, which no working request holds, and the changes that declare it.
fn new_flag_for(sketch: &Sketch<'_>, skill: SkillId) -> (FlagId, Vec<String>, Vec<Change>) {
    let (bench, flag) = (sketch.bench, sketch.next_flag);
    let is_free = |word: &String| {
        let folded = fold(word);
        sketch.router.vocabulary.id(word).is_none() && !bench.known.iter().any(|it| it.request.folded.contains(&folded))
    };
    let mut words: Vec<String> = bench.lexicon.keywords_for(skill).into_iter().filter(is_free).collect();
    if words.is_empty() {
        words.push(bench.targets.skills()[skill].name.to_lowercase());
    }
    let mut changes = vec![Change::Flag { name: own_name(&bench.targets, skill).to_owned() }];
    changes.extend(words.iter().map(|word| Change::Keyword { flag, makes: Truth::True, word: Word::new(word) }));
    (flag, words, changes)
}

fn likeness(sketch: &Sketch<'_>, flag: FlagId, skill: SkillId) -> usize {
    let name = name_parts(&sketch.bench.routing.mapping.flags[flag].name.text);
    sketch.bench.lexicon.likeness(skill, &name, &sketch.keywords_of(flag).collect::<Vec<_>>())
}

/// A rule that wants a flag T, for each of the actions that suit it best.
pub(crate) fn rules_for_flag(snapshot: &Snapshot, mapping: &Path, flag: FlagId) -> Vec<Fix> {
    let Some(bench) = Bench::of(snapshot, mapping) else { return Vec::new() };
    let (start, router) = (Sketch::new(&bench), &bench.routing.router);
    let Some(keyword) = router.plainest_keyword(flag) else { return Vec::new() };
    let goal = bench.goal(router.vocabulary.written(keyword), Aim::Rule(router.rule_count()));
    let fix = |outcome: OutcomeId| {
        let start = start.with([lone_rule(&start, flag, outcome)]);
        into_fix(&harmless(Search::new(&start, &[&goal], &[], &Budget::new(snapshot, STEPS)))?, &[&goal])
    };
    suitable_outcomes(&start, flag).into_iter().take(MOST_ACTIONS).filter_map(fix).collect()
}

fn lone_rule(sketch: &Sketch<'_>, flag: FlagId, outcome: OutcomeId) -> Change {
    Change::Rule { flags: vec![flag], outcome, priority: sketch.priority_for_new_rule(&[]), beside: None }
}

/// By how like a skill the flag is, and by where the flags beside it lead.
fn suitable_outcomes(sketch: &Sketch<'_>, flag: FlagId) -> Vec<OutcomeId> {
    const NEIGHBOUR: usize = 4;
    let (bench, router) = (sketch.bench, &sketch.router);
    let mut scores = vec![0; bench.outcomes.len()];
    for (skill, home) in bench.homes.iter().enumerate() {
        home.outcome.inspect(|&it| scores[it] = scores[it].max(1 + likeness(sketch, flag, skill)));
    }
    for neighbour in [flag.wrapping_sub(1), flag + 1] {
        let lone = router.rules_using(neighbour).iter().find(|&&rule| router.logic(rule).wanted().eq([neighbour]));
        lone.inspect(|&&rule| scores[router.logic(rule).outcome] += NEIGHBOUR);
    }
    let is_usable = |&outcome: &OutcomeId| {
        let (targets, action) = (&bench.targets, &bench.outcomes[outcome].action);
        let names_something = !bench.covered[outcome].is_empty()
            || !targets.is_certain()
            || targets.of(action).kind != TargetKind::Missing;
        scores[outcome] > 0 && names_something && targets.is_dispatched(action)
    };
    let mut outcomes: Vec<OutcomeId> = (0..scores.len()).filter(is_usable).collect();
    outcomes.sort_by_key(|&outcome| Reverse(scores[outcome]));
    outcomes
}
