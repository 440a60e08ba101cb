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

/// A flag with the skill's own words, a rule for it, and whatever else its phrases need.
pub(crate) fn rule_for_skill(snapshot: &Snapshot, mapping: &Path, skill: SkillId) -> Option<Fix> {
    let bench = Bench::of(snapshot, mapping)?;
    let (start, facts) = (Sketch::new(&bench), bench.targets.skills().get(skill)?);
    let is_free = |word: &String| {
        bench.routing.router.vocabulary.id(word).is_none()
            && !bench.known.iter().any(|it| it.request.folded.contains(&fold(word)))
    };
    let mut words: Vec<String> = bench.lexicon.keywords_for(skill).into_iter().filter(is_free).collect();
    if words.is_empty() {
        words.push(facts.name.to_lowercase());
    }
    let is_dispatched = |&outcome: &OutcomeId| bench.targets.is_dispatched(&bench.outcomes[outcome].action);
    let flag = start.next_flag;
    let keywords = words.iter().map(|word| Change::Keyword { flag, makes: Truth::True, word: Word::new(word) });
    let declaration = Change::Flag { name: own_name(&bench.targets, skill).to_owned() };
    let rule = lone_rule(&start, flag, bench.homes[skill].outcome.filter(is_dispatched)?);
    let start = start.with(std::iter::once(declaration).chain(keywords).chain([rule]));

    let own = phrases(facts).map(|phrase| &phrase.text).filter(|text| bench.targets.other_claimant(skill, text).is_none());
    let goals: Vec<Goal> = own.chain(&words[1..]).map(|text| bench.goal(text, Aim::Skill(skill))).collect();
    let first = bench.goal(&words[0], Aim::Rule(bench.routing.mapping.rules.len()));
    let sketch = harmless(Search::new(&start, &[&first], &[], &Budget::new(snapshot, STEPS)))?;
    let (sketch, mut mended) = mend_all(snapshot, sketch, vec![&first], &goals);
    // The title names phrases before stems.
    mended.rotate_left(1);
    titled_fix(&sketch, &mended, |_| format!("add a rule for {}", code(&facts.name)))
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
    let name = name_parts(&bench.routing.mapping.flags[flag].name.text);
    let keywords: Vec<&str> = sketch.keywords_of(flag).collect();
    let mut scores = vec![0; bench.outcomes.len()];
    for (skill, home) in bench.homes.iter().enumerate() {
        home.outcome.inspect(|&it| scores[it] = scores[it].max(1 + bench.lexicon.likeness(skill, &name, &keywords)));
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
