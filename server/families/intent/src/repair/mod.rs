//! The smallest edit that makes a request arrive.
//!
//! Changes are tried on a [`Sketch`], against the requests that are known to work. The guard then judges the text of
//! the one that is chosen, as it does for every fix.

mod bench;
mod language;
pub(crate) mod lexicon;
mod new_rules;
mod search;
mod sketch;
mod steps;
#[cfg(test)]
mod tests;
mod write;

use std::mem::discriminant;
use std::path::Path;

pub(crate) use bench::{Aim, Bench, Goal};
use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_syntax::wording::{and, code, count, quoted};
pub(crate) use new_rules::{rule_for_skill, rules_for_flag};
use search::{Found, Search};
use sketch::{Change, Sketch};
use steps::Stray;
use write::Part;
pub(crate) use write::identifier;

use crate::model::RuleId;
use crate::proof::Budget;

/// For one request. It is some tens of milliseconds, and most searches take a hundredth of it.
const STEPS: usize = 1_000_000;
/// For the ways to let one rule win. Where there is none, all of it is spent.
const STEPS_FOR_CHOICES: usize = STEPS / 2;
/// For all the requests of one fix.
const STEPS_IN_ALL: usize = 10 * STEPS;
/// How much more than the cheapest a choice may cost.
const MOST_EXTRA_COST: usize = 20;
/// Of one fix. `--fix` comes back for the rest.
const MOST_GOALS: usize = 100;
const MOST_CLAUSES: usize = 2;

/// One fix for as many of some requests as can be brought home.
pub(crate) fn mend(snapshot: &Snapshot, mapping: &Path, requests: &[(String, Aim)]) -> Option<Fix> {
    mend_with(snapshot, mapping, requests, into_fix)
}

/// The same for a first mapping, whose workflow may have yet to get its branches.
pub(crate) fn mend_draft(snapshot: &Snapshot, mapping: &Path, requests: &[(String, Aim)]) -> Option<Fix> {
    mend_with(snapshot, mapping, requests, |sketch, mended| titled_fix(sketch, mended, describe))
}

fn mend_with(
    snapshot: &Snapshot,
    mapping: &Path,
    requests: &[(String, Aim)],
    finish: for<'a> fn(&Sketch<'a>, &[&'a Goal]) -> Option<Fix>,
) -> Option<Fix> {
    let bench = Bench::of(snapshot, mapping)?;
    let goals: Vec<Goal> = requests.iter().map(|(text, aim)| bench.goal(text, aim.clone())).collect();
    let (sketch, mended) = mend_all(snapshot, Sketch::new(&bench), Vec::new(), &goals);
    finish(&pruned(snapshot, sketch, &mended), &mended)
}

/// Mends each goal in turn, after those that the sketch has `mended`, and gives all that it then reaches.
fn mend_all<'a>(
    snapshot: &Snapshot,
    mut sketch: Sketch<'a>,
    mut mended: Vec<&'a Goal>,
    goals: &'a [Goal],
) -> (Sketch<'a>, Vec<&'a Goal>) {
    let in_all = Budget::new(snapshot, STEPS_IN_ALL);
    let goals = &goals[..goals.len().min(MOST_GOALS)];
    // A second pass, since what is done for one request can clear the way for another.
    for goal in goals.iter().chain(goals) {
        if mended.iter().any(|known| std::ptr::eq(*known, goal)) {
            continue;
        }
        mended.push(goal);
        if sketch.reaches(goal) {
            continue;
        }
        let pending: Vec<&Goal> = goals.iter().filter(|it| !std::ptr::eq(*it, goal) && !sketch.reaches(it)).collect();
        match harmless(Search::new(&sketch, &mended, &pending, &in_all.share(STEPS))) {
            Some(better) => sketch = better,
            None => _ = mended.pop(),
        }
    }
    (sketch, mended)
}

fn harmless<'a>(mut search: Search<'a, '_>) -> Option<Sketch<'a>> {
    search.find_map(|(found, _)| match found {
        Found::Harmless(sketch) => Some(sketch),
        Found::Breaking(_) => None,
    })
}

/// Without the changes that later ones have made needless.
fn pruned<'a>(snapshot: &Snapshot, mut sketch: Sketch<'a>, mended: &[&'a Goal]) -> Sketch<'a> {
    let most_cost = sketch.effects(mended).cost();
    for index in (0..sketch.changes.len()).rev() {
        snapshot.check_cancelled();
        // Later changes may know a new flag or rule by its number, and a new flag needs its keyword.
        let is_needed = match sketch.changes[index] {
            Change::Flag { .. } => true,
            Change::Keyword { flag, .. } => flag >= sketch.router.flags.len(),
            Change::Rule { ref flags, .. } => {
                flags.iter().any(|&flag| flag >= sketch.router.flags.len())
                    || sketch.changes[index + 1..].iter().any(|later| !matches!(later, Change::Keyword { .. }))
            }
            _ => false,
        };
        if is_needed {
            continue;
        }
        let mut others = sketch.changes.clone();
        others.remove(index);
        let smaller = Sketch::new(sketch.bench).with(others);
        if mended.iter().all(|goal| smaller.reaches(goal)) && smaller.keeps_direction() && smaller.parts().is_some() {
            let effects = smaller.effects(mended);
            if effects.is_harmless() && effects.cost() <= most_cost {
                sketch = smaller;
            }
        }
    }
    sketch
}

/// The different ways to let a rule take a request, the harmless and cheap ones first. None makes another rule dead, since the fix
/// for that one would undo it. Each that is harmless goes on to mend the `fellows`, which have the same fault.
pub(crate) fn ways_to_win(
    snapshot: &Snapshot,
    mapping: &Path,
    rule: RuleId,
    request: &str,
    fellows: &[String],
) -> Vec<Fix> {
    let Some(bench) = Bench::of(snapshot, mapping) else { return Vec::new() };
    let goal = bench.goal(request, Aim::Rule(rule));
    let fellows: Vec<Goal> = fellows.iter().map(|text| bench.goal(text, Aim::Rule(rule))).collect();
    let (goals, budget) = ([&goal], Budget::new(snapshot, STEPS_FOR_CHOICES));
    let (mut kinds, mut fixes, mut most_cost) = (Vec::new(), Vec::new(), usize::MAX);
    let mut solved: Vec<Vec<Change>> = Vec::new();
    for (found, cost) in Search::new(&Sketch::new(&bench), &goals, &[], &budget) {
        if cost > most_cost {
            break;
        }
        let (Found::Harmless(sketch) | Found::Breaking(sketch)) = &found;
        let kind = (discriminant(&found), sketch.changes.first().map(discriminant));
        let is_longer_way = solved.iter().any(|changes| changes.iter().all(|change| sketch.changes.contains(change)));
        // A whole new flag for another request is more than anyone expects of a fix for this one.
        let is_far_fetched = sketch.changes.iter().any(|change| matches!(change, Change::Flag { .. }));
        if kinds.contains(&kind) || is_longer_way || is_far_fetched {
            continue;
        }
        kinds.push(kind);
        let is_breaking = matches!(found, Found::Breaking(_));
        let (sketch, mended) = match found {
            Found::Harmless(sketch) => {
                most_cost = most_cost.min(cost + MOST_EXTRA_COST);
                solved.push(sketch.changes.clone());
                mend_all(snapshot, sketch, vec![&goal], &fellows)
            }
            Found::Breaking(sketch) => (sketch, vec![&goal]),
        };
        fixes.extend(into_fix(&sketch, &mended).map(|fix| (is_breaking, fix)));
    }
    fixes.sort_by_key(|&(is_breaking, _)| is_breaking);
    fixes.into_iter().map(|(_, fix)| fix).collect()
}

/// The first is preferred.
pub(crate) fn first_preferred(fixes: Vec<Fix>) -> Vec<Fix> {
    fixes.into_iter().enumerate().map(|(index, fix)| if index == 0 { fix.preferred() } else { fix }).collect()
}

/// A better priority for a rule that ties on a request, whatever that does to the others.
pub(crate) fn promotion(snapshot: &Snapshot, mapping: &Path, rule: RuleId, request: &str) -> Option<Fix> {
    let bench = Bench::of(snapshot, mapping)?;
    let (start, goal) = (Sketch::new(&bench), bench.goal(request, Aim::Rule(rule)));
    let sketch = start.with(Stray::new(&start, &goal).promotion(rule)?.changes);
    into_fix(&sketch, &[&goal]).filter(|_| sketch.reaches(&goal) && sketch.keeps_direction())
}

/// `None` if a request would go to an action that the workflow does not carry out. The branch has to come first.
fn into_fix<'a>(sketch: &Sketch<'a>, mended: &[&'a Goal]) -> Option<Fix> {
    let bench = sketch.bench;
    let mut outcomes = mended.iter().filter_map(|goal| sketch.route(&goal.request).decision.outcome());
    if outcomes.any(|it| bench.targets.lacks_branch(&bench.routing.mapping, &bench.outcomes[it].action)) {
        return None;
    }
    titled_fix(sketch, mended, describe)
}

/// Its title says what it does, where the requests then go, and which plain requests go elsewhere than they did.
fn titled_fix<'a>(sketch: &Sketch<'a>, mended: &[&'a Goal], describe: impl Fn(&[Part]) -> String) -> Option<Fix> {
    let parts = sketch.parts().filter(|parts| !parts.is_empty())?;
    let bench = sketch.bench;
    let action = |goal: &Goal| sketch.route(&goal.request).decision.outcome().map(|it| &bench.outcomes[it].action);
    let destination = action(mended.first()?);
    let changed =
        mended.iter().filter(|goal| action(goal) == destination && !bench.is_met(&goal.aim, &goal.request.route));
    // A stem is a request only for want of a real one.
    let is_any_typed = changed.clone().any(|goal| goal.is_typed);
    let requests: Vec<String> =
        changed.filter(|goal| goal.is_typed == is_any_typed).map(|goal| quoted(&goal.request.text)).collect();
    let verb = if requests.len() == 1 { "goes" } else { "go" };
    let destination = destination.map_or("nowhere".to_owned(), |action| format!("to {}", code(action)));
    let rerouted = sketch.effects(mended).rerouted;
    let also = match rerouted.is_empty() {
        true => String::new(),
        false => format!(" (also changes the route of {})", and(rerouted.iter().map(|probe| quoted(&probe.text)))),
    };
    let what = describe(&parts);
    let title = format!("{}{}: {} {verb} {destination}{also}", what[..1].to_uppercase(), &what[1..], and(&requests));
    Some(bench.routing.mapping.fix(title, parts.into_iter().flat_map(|part| part.edits)))
        .filter(|_| !requests.is_empty())
}

fn describe(parts: &[Part]) -> String {
    if parts.len() <= MOST_CLAUSES {
        return parts.iter().map(|part| part.clause.as_str()).collect::<Vec<_>>().join(", and ");
    }
    let mut nouns: Vec<(&str, usize)> = Vec::new();
    for &Part { noun: (noun, number), .. } in parts {
        match nouns.iter_mut().find(|(known, _)| *known == noun) {
            Some((_, total)) => *total += number,
            None => nouns.push((noun, number)),
        }
    }
    format!("add or change {}", and(nouns.into_iter().map(|(noun, number)| count(number, noun))))
}
