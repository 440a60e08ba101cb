//! Whether any text at all puts a rule in first place.
//!
//! The solver is first asked only for a request in which the rule contends. Whichever rules beat it
//! there become constraints, and it is asked again. So a proof involves only the rules that matter
//! to it, and "no such request" under some of the constraints holds under all of them.

use super::circuit::Circuit;
use super::{Budget, Exhausted};
use crate::model::RuleId;
use crate::routing::{KeywordId, Routing};

/// What starting a solver costs.
const SOLVER_STEPS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reach {
    /// This text puts the rule in first place, alone or shared.
    Wins(String),
    /// Proved: none does.
    Never,
    /// The steps ran out.
    Open,
    /// A condition cannot be understood, so nothing is claimed.
    Unjudged,
}

pub(crate) fn reach(routing: &Routing, rule: RuleId, budget: &Budget<'_>) -> Reach {
    if !routing.mapping.rules[rule].is_judgeable() {
        return Reach::Unjudged;
    }
    match search(routing, rule, budget) {
        Ok(Some(witness)) => Reach::Wins(witness),
        Ok(None) => Reach::Never,
        Err(Exhausted) => Reach::Open,
    }
}

fn search(routing: &Routing, rule: RuleId, budget: &Budget<'_>) -> Result<Option<String>, Exhausted> {
    let router = &routing.router;
    budget.spend(
        1 + router
            .logic(rule)
            .conditions
            .iter()
            .map(|&condition| 10 * router.keywords_for(condition).len())
            .sum::<usize>(),
    )?;
    let best_fit = routing.best_fit(rule);
    let state = router.state(best_fit);
    budget.spend(router.cost(&state))?;
    if router.route_state(state).top.contains(&rule) {
        return Ok(Some(best_fit.to_owned()));
    }

    budget.spend(SOLVER_STEPS)?;
    let mut circuit = Circuit::new(&router.vocabulary, budget);
    let own = circuit.places(router, rule)?;
    circuit.require(&own.iter().map(|&(_, reached)| reached).take(1).collect::<Vec<_>>());
    while let Some(keywords) = circuit.solve()? {
        let state = router.state_of(&keywords);
        budget.spend(router.cost(&state))?;
        let place = router.standing(rule, &state).place;
        let mut rivals = router.contenders(&state);
        rivals.retain(|rival| rival.place < place);
        if rivals.is_empty() {
            budget.spend(keywords.len() * router.cost(&state))?;
            let wins = |keywords: &[KeywordId]| router.route_state(router.state_of(keywords)).top.contains(&rule);
            return Ok(Some(router.vocabulary.shortest_text(keywords, wins)));
        }
        // A few at a time: where one rule is enough for a proof, the rest need never be encoded.
        rivals.sort_by_key(|rival| rival.place);
        for rival in rivals.iter().take(4) {
            for (place, reached) in circuit.places(router, rival.rule)? {
                let as_good = own.iter().find(|&&(own, _)| own <= place).map(|&(_, reached)| reached);
                circuit.require(&[!reached, as_good.unwrap_or(!circuit.always)]);
            }
        }
    }
    Ok(None)
}
