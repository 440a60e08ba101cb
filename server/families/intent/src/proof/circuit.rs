//! Routing as a Boolean circuit, whose inputs say which keywords occur in the request.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use kleene_project::settings::Engine;
use rustc_hash::FxHashMap;

use super::{Budget, Exhausted};
use crate::model::{RuleId, Truth};
use crate::routing::{Condition, KeywordId, Place, Router, Vocabulary};

/// What a gate, a decision of the solver and a conflict cost, relative to looking at one rule.
const GATE_STEPS: usize = 10;
const DECISION_STEPS: usize = 5;
const CONFLICT_STEPS: usize = 200;

/// Charges the solver's work to the budget.
struct Meter<'a>(&'a Budget<'a>);

impl Callbacks for Meter<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            // Running out shows at the next decision.
            _ = self.0.spend(CONFLICT_STEPS);
        }
    }

    fn stop(&self) -> bool {
        self.0.spend(DECISION_STEPS).is_err()
    }
}

/// Only the keywords that have been asked about are inputs. All others are absent from the request.
pub(super) struct Circuit<'a> {
    solver: Solver<Meter<'a>>,
    budget: &'a Budget<'a>,
    vocabulary: &'a Vocabulary,
    pub(super) always: Lit,
    inputs: FxHashMap<KeywordId, Lit>,
    /// Equal gates are one gate, so that what two mappings share needs no proof.
    gates: FxHashMap<Vec<Lit>, Lit>,
}

impl<'a> Circuit<'a> {
    /// `vocabulary` must hold the keywords of every router that the circuit is used with.
    pub(super) fn new(vocabulary: &'a Vocabulary, budget: &'a Budget<'a>) -> Circuit<'a> {
        let mut solver = Solver::new(SolverOpts::default(), Meter(budget));
        let always = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![always]);
        Circuit { solver, budget, vocabulary, always, inputs: FxHashMap::default(), gates: FxHashMap::default() }
    }

    pub(super) fn require(&mut self, any_of: &[Lit]) {
        self.solver.add_clause_reuse(&mut any_of.to_vec());
    }

    pub(super) fn or(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Result<Lit, Exhausted> {
        let mut inputs: Vec<Lit> = inputs.into_iter().filter(|&input| input != !self.always).collect();
        self.budget.spend(GATE_STEPS + inputs.len())?;
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.contains(&self.always) || inputs.windows(2).any(|pair| pair[0] == !pair[1]) {
            return Ok(self.always);
        }
        match inputs[..] {
            [] => return Ok(!self.always),
            [only] => return Ok(only),
            _ => {}
        }
        if let Some(&output) = self.gates.get(&inputs) {
            return Ok(output);
        }
        let output = Lit::new(self.solver.new_var_default(), true);
        inputs.iter().for_each(|&input| self.require(&[!input, output]));
        self.require(&[&inputs[..], &[!output]].concat());
        self.gates.insert(inputs, output);
        Ok(output)
    }

    pub(super) fn and(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Result<Lit, Exhausted> {
        Ok(!self.or(inputs.into_iter().map(|input| !input))?)
    }

    /// Element `k` is true when at least `k` inputs are, up to `most`.
    pub(super) fn at_least(&mut self, inputs: &[Lit], most: usize) -> Result<Vec<Lit>, Exhausted> {
        let mut counts = vec![!self.always; most + 1];
        counts[0] = self.always;
        let possible = inputs.iter().filter(|&&input| input != !counts[0]).copied().collect::<Vec<_>>();
        for (seen, input) in possible.into_iter().enumerate() {
            for k in (1..=most.min(seen + 1)).rev() {
                let one_more = self.and([counts[k - 1], input])?;
                counts[k] = self.or([counts[k], one_more])?;
            }
        }
        Ok(counts)
    }

    fn input(&mut self, keyword: KeywordId) -> Result<Lit, Exhausted> {
        if let Some(&input) = self.inputs.get(&keyword) {
            return Ok(input);
        }
        // Shortest first, so that the keywords inside each one are inputs before it is.
        let mut inside = self.vocabulary.inside(keyword).to_vec();
        inside.retain(|inner| !self.inputs.contains_key(inner));
        inside.sort_by_key(|&inner| self.vocabulary.inside(inner).len());
        for new in inside {
            let implied = self.vocabulary.inside(new);
            self.budget.spend(GATE_STEPS + implied.len())?;
            let is_empty = self.vocabulary.written(new).is_empty();
            let input = if is_empty { self.always } else { Lit::new(self.solver.new_var_default(), true) };
            self.inputs.insert(new, input);
            for inner in implied.iter().filter(|&&inner| inner != new) {
                self.require(&[!input, self.inputs[inner]]);
            }
        }
        Ok(self.inputs[&keyword])
    }

    /// True when the request gives the condition's flag the value that it wants.
    fn meets(&mut self, router: &Router, condition: Condition) -> Result<Lit, Exhausted> {
        let mut any_keyword = |wants: Truth| {
            let keywords = router.keywords_for(Condition { wants, ..condition }).iter();
            let ids: Vec<KeywordId> =
                keywords.filter_map(|&keyword| self.vocabulary.id(router.vocabulary.written(keyword))).collect();
            let inputs = ids.into_iter().map(|id| self.input(id)).collect::<Result<Vec<Lit>, Exhausted>>()?;
            self.or(inputs)
        };
        let (positive, negative) = (any_keyword(Truth::True)?, any_keyword(Truth::False)?);
        match (router.engine, condition.wants) {
            (Engine::Ranked, Truth::True) => self.and([positive, !negative]),
            (Engine::Ranked, _) => Ok(negative),
            (Engine::FirstMatch, Truth::True) => Ok(positive),
            (Engine::FirstMatch, _) => self.and([negative, !positive]),
        }
    }

    /// The places that a rule can take, worst first, each with a signal for "this place or a better one".
    pub(super) fn places(&mut self, router: &Router, rule: RuleId) -> Result<Vec<(Place, Lit)>, Exhausted> {
        let conditions = &router.logic(rule).conditions;
        let hard = conditions
            .iter()
            .map(|&condition| self.meets(router, condition))
            .collect::<Result<Vec<Lit>, Exhausted>>()?;
        if router.engine == Engine::FirstMatch {
            let all = self.and(hard)?;
            return Ok(router.place(rule, conditions.len()).map(|place| (place, all)).into_iter().collect());
        }
        let opposite = |condition: &Condition| Condition {
            wants: if condition.wants == Truth::True { Truth::False } else { Truth::True },
            ..*condition
        };
        let against = conditions
            .iter()
            .map(|condition| self.meets(router, opposite(condition)))
            .collect::<Result<Vec<Lit>, Exhausted>>()?;
        let excluded = self.or(against)?;
        let mut places = Vec::new();
        for (count, reached) in self.at_least(&hard, hard.len())?.into_iter().enumerate() {
            if let Some(place) = router.place(rule, count).filter(|_| reached != !self.always) {
                places.push((place, self.and([reached, !excluded])?));
            }
        }
        Ok(places)
    }

    /// The keywords of some request that meets all requirements, or `None` if it is proved that there is none.
    pub(super) fn solve(&mut self) -> Result<Option<Vec<KeywordId>>, Exhausted> {
        let before = self.solver.num_propagations();
        let answer = self.solver.solve_limited(&[]);
        if answer == lbool::FALSE {
            return Ok(None);
        }
        self.budget.spend((self.solver.num_propagations() - before) as usize)?;
        if answer != lbool::TRUE {
            return Err(Exhausted);
        }
        let present = self.inputs.iter().filter(|&(_, &input)| self.solver.value_lit(input) == lbool::TRUE);
        Ok(Some(self.vocabulary.closure(&present.map(|(&keyword, _)| keyword).collect::<Vec<_>>())))
    }
}
