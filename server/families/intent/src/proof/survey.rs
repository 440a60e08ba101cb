//! Where every plain request goes, and whether each rule can win at all.

use std::path::Path;

use kleene_db::{Effort, Query, Snapshot};
use kleene_project::settings::Engine;

use super::reach::{Reach, reach};
use super::{Budget, Exhausted};
use crate::model::RuleId;
use crate::routing::{Route, Routing};

pub(crate) struct Request {
    pub(crate) text: String,
    pub(crate) route: Route,
    /// Where every rule in first place has an unmet T condition: the best contender with another outcome that has none.
    pub(crate) passed_over: Option<RuleId>,
}

/// Empty when a quick snapshot had to put it off.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) requests: Vec<Request>,
    /// Whether the steps ran out before every plain request was routed.
    pub(crate) skipped_requests: bool,
    pub(crate) reach: Vec<Reach>,
}

impl Query for Survey {
    fn compute(snapshot: &Snapshot, path: &Path) -> Survey {
        let Some(routing) = Routing::of(snapshot, path) else { return Survey::default() };
        let budget = Budget::by_effort(snapshot);
        let survey = Survey::new(&routing, &budget);
        if snapshot.effort() == Effort::Quick && !survey.is_complete() {
            snapshot.put_off();
            return Survey::default();
        }
        survey
    }
}

impl Survey {
    fn new(routing: &Routing, budget: &Budget<'_>) -> Survey {
        let mut survey = Survey::default();
        survey.skipped_requests = survey.route_plain_requests(routing, budget).is_err();
        let mut witnesses: Vec<Option<&Request>> = vec![None; routing.mapping.rules.len()];
        for request in &survey.requests {
            for &rule in &request.route.top {
                // The best example meets most of the rule, has no rival in first place, and does not look like a flag.
                let key = |request: &Request| {
                    (
                        routing.router.standing(rule, &request.route.state).soft,
                        request.route.top.len(),
                        request.text.starts_with('-'),
                    )
                };
                witnesses[rule] = witnesses[rule].filter(|&known| key(known) <= key(request)).or(Some(request));
            }
        }
        let reach_of = |(rule, witness): (RuleId, Option<&Request>)| match witness {
            Some(request) => Reach::Wins(request.text.clone()),
            None => reach(routing, rule, &budget.for_one_claim()),
        };
        let reach: Vec<Reach> = witnesses.into_iter().enumerate().map(reach_of).collect();
        for request in &mut survey.requests {
            request.passed_over = passed_over(routing, &request.route);
        }
        Survey { reach, ..survey }
    }

    fn route_plain_requests(&mut self, routing: &Routing, budget: &Budget<'_>) -> Result<(), Exhausted> {
        budget.spend(10 * (routing.router.vocabulary.len() + routing.mapping.rules.len()))?;
        for text in routing.plain_requests() {
            let state = routing.router.state(&text);
            budget.spend(2 * routing.router.cost(&state))?;
            self.requests.push(Request { text, route: routing.router.route_state(state), passed_over: None });
        }
        Ok(())
    }

    pub(crate) fn is_complete(&self) -> bool {
        !self.skipped_requests && !self.reach.contains(&Reach::Open)
    }

    pub(crate) fn is_shadowed(&self, rule: RuleId) -> bool {
        self.reach.get(rule) == Some(&Reach::Never)
    }

    pub(crate) fn witness(&self, rule: RuleId) -> Option<&str> {
        match self.reach.get(rule)? {
            Reach::Wins(text) => Some(text),
            _ => None,
        }
    }
}

fn passed_over(routing: &Routing, route: &Route) -> Option<RuleId> {
    let router = &routing.router;
    let is_met = |rule: RuleId| router.logic(rule).is_met(&route.state);
    if router.engine == Engine::FirstMatch || route.top.is_empty() || route.top.iter().any(|&rule| is_met(rule)) {
        return None;
    }
    let is_other =
        |rule: RuleId| route.top.iter().any(|&winner| router.logic(winner).outcome != router.logic(rule).outcome);
    let contenders = router.contenders(&route.state).into_iter();
    let fitting =
        contenders.filter(|standing| standing.effective > 0 && is_met(standing.rule) && is_other(standing.rule));
    fitting.min_by_key(|standing| standing.place).map(|standing| standing.rule)
}
