//! The cheapest changes that bring a request home, and break nothing.
//!
//! The search is best first. A sketch that reaches the goal but breaks a known request is not given up: that request
//! becomes the next to mend.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::bench::{Goal, Request};
use super::sketch::{Change, Sketch};
use super::steps::{Step, Stray};
use crate::model::Truth;
use crate::proof::{Budget, Exhausted};
use crate::routing::{Decision, Route, Router};

const MOST_STEPS_IN_A_ROW: usize = 4;
const MOST_SKETCHES: usize = 400;
/// What a sketch saves for each other goal that it happens to reach, and at most.
const BONUS: usize = 7;
const MOST_BONUS: usize = 21;
/// What it costs to send a plain request elsewhere that went where it should.
const SIDE_EFFECT: usize = 25;
/// Of the budget, for routing one request.
const ROUTE_STEPS: usize = 20;

/// What a sketch does besides reaching its goal.
pub(super) struct Effects<'a> {
    /// The first known request that it breaks.
    pub(super) broken: Option<&'a Goal>,
    /// Whether a rule loses every request that it was seen to win.
    pub(super) starves_a_rule: bool,
    /// The plain requests that were routed by a rule which they meet, and are not any more, or get another outcome.
    pub(super) rerouted: Vec<&'a Request>,
    /// How many of its new keywords would by themselves be a tie or a partial match.
    unsound_keywords: usize,
}

impl Effects<'_> {
    pub(super) fn is_harmless(&self) -> bool {
        self.broken.is_none() && !self.starves_a_rule
    }

    pub(super) fn cost(&self) -> usize {
        SIDE_EFFECT * (self.rerouted.len() + self.unsound_keywords)
    }
}

fn is_sound(router: &Router, route: &Route) -> bool {
    let fits = |&rule: &usize| !router.logic(rule).conditions.is_empty() && router.logic(rule).is_met(&route.state);
    matches!(route.decision, Decision::Routed(_)) && route.top.iter().any(fits)
}

impl<'a> Sketch<'a> {
    /// `mended` are the goals that it has reached.
    pub(super) fn effects(&self, mended: &[&'a Goal]) -> Effects<'a> {
        let (bench, old) = (self.bench, &self.bench.routing.router);
        let mut effects = Effects { broken: None, starves_a_rule: false, rerouted: Vec::new(), unsound_keywords: 0 };
        let mut won = vec![false; old.rule_count()];
        won.resize(self.router.rule_count(), true);
        let mut wins = vec![false; won.len()];
        let mut tally = |request: &Request, now: &Route| {
            request.route.top.iter().for_each(|&rule| won[rule] = true);
            now.top.iter().for_each(|&rule| wins[rule] = true);
        };
        for goal in mended.iter().copied().chain(&bench.known) {
            let rerouted = self.rerouted(&goal.request);
            let now = rerouted.as_ref().unwrap_or(&goal.request.route);
            tally(&goal.request, now);
            effects.broken = effects.broken.or((!bench.is_met(&goal.aim, now)).then_some(goal));
        }
        for probe in &bench.probes {
            let rerouted = self.rerouted(probe);
            tally(probe, rerouted.as_ref().unwrap_or(&probe.route));
            let is_worse = |now: Route| now.decision != probe.route.decision || !is_sound(&self.router, &now);
            let is_goal = || mended.iter().any(|goal| goal.request.folded == probe.folded);
            if rerouted.is_some_and(is_worse) && is_sound(old, &probe.route) && !is_goal() {
                effects.rerouted.push(probe);
            }
        }
        for (.., word) in self.words().filter(|&(_, makes, _)| makes == Truth::True) {
            effects.unsound_keywords +=
                usize::from(!is_sound(&self.router, &self.route(&bench.request(&word.written))));
        }
        effects.starves_a_rule = won.iter().zip(&wins).any(|(&won, &wins)| won && !wins);
        effects
    }

    pub(super) fn reaches(&self, goal: &Goal) -> bool {
        self.bench.is_home(&goal.aim, &self.route(&goal.request))
    }
}

struct Node<'a> {
    sketch: Rc<Sketch<'a>>,
    cost: usize,
    depth: usize,
    stage: Stage,
}

/// A node waits in the queue up to three times, so that the costly questions are asked of few.
enum Stage {
    /// These are yet to be made to its sketch.
    Proposed(Vec<Change>),
    Reached,
    Harmless,
}

pub(super) enum Found<'a> {
    Harmless(Sketch<'a>),
    /// It reaches the goal in one step, and makes no rule dead, but breaks a known request.
    Breaking(Sketch<'a>),
}

/// Yields solutions, the cheapest first, until the sketches or the steps run out.
pub(super) struct Search<'a, 'b> {
    /// The goal is the last. Those before it must stay reached.
    goals: &'b [&'a Goal],
    /// Goals that it is good to reach on the way.
    pending: &'b [&'a Goal],
    budget: &'b Budget<'b>,
    /// What the side effects of the sketch that it started from cost already.
    sunk: usize,
    nodes: Vec<Option<Node<'a>>>,
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    sketches: usize,
}

impl<'a, 'b> Search<'a, 'b> {
    pub(super) fn new(
        start: &Sketch<'a>,
        goals: &'b [&'a Goal],
        pending: &'b [&'a Goal],
        budget: &'b Budget<'b>,
    ) -> Self {
        let sunk = if start.changes.is_empty() { 0 } else { start.effects(goals).cost() };
        let mut search =
            Search { goals, pending, budget, sunk, nodes: Vec::new(), queue: BinaryHeap::new(), sketches: 0 };
        search.push(0, Node { sketch: Rc::new(start.clone()), cost: 0, depth: 0, stage: Stage::Proposed(Vec::new()) });
        search
    }

    fn push(&mut self, key: usize, node: Node<'a>) {
        self.queue.push(Reverse((key, self.nodes.len())));
        self.nodes.push(Some(node));
    }

    fn expand(&mut self, node: &Node<'a>, stray: &Goal) {
        if node.depth == MOST_STEPS_IN_A_ROW {
            return;
        }
        for Step { cost, changes } in Stray::new(&node.sketch, stray).steps() {
            let (sketch, cost, depth) = (node.sketch.clone(), node.cost + cost, node.depth + 1);
            self.push(cost, Node { sketch, cost, depth, stage: Stage::Proposed(changes) });
        }
    }

    fn advance(&mut self, key: usize, mut node: Node<'a>) -> Result<Option<Found<'a>>, Exhausted> {
        let bench = node.sketch.bench;
        match std::mem::replace(&mut node.stage, Stage::Harmless) {
            Stage::Proposed(changes) => {
                self.sketches += 1;
                self.budget.spend(node.sketch.router.rule_count() + ROUTE_STEPS * (5 + self.pending.len()))?;
                node.sketch = Rc::new(node.sketch.with(changes));
                match self.goals.last().filter(|goal| !node.sketch.reaches(goal)) {
                    Some(goal) => self.expand(&node, goal),
                    None => {
                        let bonus = BONUS * self.pending.iter().filter(|goal| node.sketch.reaches(goal)).count();
                        self.push(node.cost + MOST_BONUS.saturating_sub(bonus), Node { stage: Stage::Reached, ..node });
                    }
                }
            }
            Stage::Reached if node.sketch.keeps_direction() && node.sketch.parts().is_some() => {
                self.budget.spend(ROUTE_STEPS * (bench.known.len() + bench.probes.len()))?;
                let effects = node.sketch.effects(self.goals);
                match effects.broken {
                    _ if effects.is_harmless() => self.push(key + effects.cost().saturating_sub(self.sunk), node),
                    Some(broken) => {
                        self.expand(&node, broken);
                        let is_plain = node.depth == 1 && !effects.starves_a_rule;
                        return Ok(is_plain.then(|| Found::Breaking(Rc::unwrap_or_clone(node.sketch))));
                    }
                    None => {}
                }
            }
            Stage::Reached => {}
            Stage::Harmless => return Ok(Some(Found::Harmless(Rc::unwrap_or_clone(node.sketch)))),
        }
        Ok(None)
    }
}

impl<'a> Iterator for Search<'a, '_> {
    /// With its cost.
    type Item = (Found<'a>, usize);

    fn next(&mut self) -> Option<(Found<'a>, usize)> {
        while let Some(Reverse((key, index))) = self.queue.pop() {
            let node = self.nodes[index].take()?;
            if self.sketches >= MOST_SKETCHES && matches!(node.stage, Stage::Proposed(_)) {
                continue;
            }
            if let Some(found) = self.advance(key, node).ok()? {
                return Some((found, key));
            }
        }
        None
    }
}
