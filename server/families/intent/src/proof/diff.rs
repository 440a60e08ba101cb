//! Which requests two mappings route differently.

use std::collections::BTreeMap;

use batsat::Lit;
use rustc_hash::FxHashMap;

use super::circuit::Circuit;
use super::{Budget, Exhausted};
use crate::model::Outcome;
use crate::routing::{KeywordId, Place, Route, Router, Vocabulary};

#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub(crate) router: &'a Router,
    pub(crate) outcomes: &'a [Outcome],
}

/// One pair of old and new result, with a request that has it.
pub(crate) struct Difference {
    pub(crate) example: String,
    pub(crate) old: Route,
    pub(crate) new: Route,
}

pub(crate) struct Diff {
    pub(crate) differences: Vec<Difference>,
    /// Whether it is proved that there is no other pair.
    pub(crate) is_complete: bool,
}

/// A result as far as a diff tells them apart. Reaching an outcome by a rule or by the fallback is all one.
#[derive(Clone, PartialEq, Eq)]
enum Class {
    /// The outcome in first place, if there is one.
    Exactly(Vec<usize>),
    /// All ties count as one result, since the sets that can tie grow exponentially.
    AnyTie,
}

/// Tries the texts of `examples` first, because they read best.
pub(crate) fn diff(sides: [Side<'_>; 2], examples: &[String], budget: &Budget<'_>) -> Diff {
    let mut ids: FxHashMap<&Outcome, usize> = FxHashMap::default();
    let shared_ids = sides.map(|side| {
        let shared = side.outcomes.iter().map(|outcome| {
            let next = ids.len();
            *ids.entry(outcome).or_insert(next)
        });
        shared.collect()
    });
    let mut search = Search { sides, shared_ids, outcome_count: ids.len(), pairs: Vec::new(), differences: Vec::new() };
    let is_complete = search.run(examples, budget).unwrap_or(false);
    Diff { differences: search.differences, is_complete }
}

struct Search<'a> {
    sides: [Side<'a>; 2],
    /// For each side, from its own ids of outcomes to ids that both share.
    shared_ids: [Vec<usize>; 2],
    outcome_count: usize,
    pairs: Vec<[Class; 2]>,
    differences: Vec<Difference>,
}

/// One side's result, as signals of the circuit.
struct Signals {
    /// For each outcome, whether the request goes to it or it is among those that tie.
    reaches: Vec<Lit>,
    is_tie: Lit,
}

impl Signals {
    /// The signals of which any one means another result than `class`.
    fn is_not(&self, class: &Class) -> Vec<Lit> {
        let Class::Exactly(outcomes) = class else { return vec![!self.is_tie] };
        self.reaches
            .iter()
            .enumerate()
            .map(|(id, &reaches)| if outcomes.contains(&id) { !reaches } else { reaches })
            .collect()
    }
}

impl Search<'_> {
    fn run(&mut self, examples: &[String], budget: &Budget<'_>) -> Result<bool, Exhausted> {
        for example in examples {
            budget.spend(self.sides.iter().map(|side| side.router.cost(&side.router.state(example))).sum())?;
            if self.pair_of(example).is_some_and(|pair| !self.pairs.contains(&pair)) {
                self.add(example.clone());
            }
        }
        let [old, new] = self.sides.map(|side| &*side.router.vocabulary);
        let joint = (!std::ptr::eq(old, new)).then(|| {
            Vocabulary::new([old, new].into_iter().flat_map(|words| (0..words.len()).map(|id| words.written(id))))
        });
        let vocabulary = joint.as_ref().unwrap_or(old);

        let mut circuit = Circuit::new(vocabulary, budget);
        let signals = [self.encode(&mut circuit, 0)?, self.encode(&mut circuit, 1)?];
        let mut changes = Vec::new();
        for (&before, &after) in signals[0].reaches.iter().zip(&signals[1].reaches) {
            changes.extend([circuit.and([before, !after])?, circuit.and([!before, after])?]);
        }
        circuit.require(&changes);
        let mut ruled_out = 0;
        loop {
            for pair in &self.pairs[ruled_out..] {
                circuit.require(&[signals[0].is_not(&pair[0]), signals[1].is_not(&pair[1])].concat());
            }
            ruled_out = self.pairs.len();
            let Some(keywords) = circuit.solve()? else { return Ok(true) };
            budget.spend(keywords.len() * self.sides[0].router.rule_count())?;
            let pair_of = |keywords: &[KeywordId]| self.pair_of(&vocabulary.text_of(keywords));
            let pair = pair_of(&keywords).ok_or(Exhausted)?;
            self.add(vocabulary.shortest_text(keywords, |keywords| pair_of(keywords).as_ref() == Some(&pair)));
        }
    }

    fn add(&mut self, example: String) {
        self.pairs.extend(self.pair_of(&example));
        let [old, new] = self.sides.map(|side| side.router.route(&example));
        self.differences.push(Difference { example, old, new });
    }

    /// The old and new result of a text, if they differ. Two ties differ when other outcomes tie.
    fn pair_of(&self, text: &str) -> Option<[Class; 2]> {
        let reached = [0, 1].map(|side| {
            let router = self.sides[side].router;
            let route = router.route(text);
            let own = route.top.iter().map(|&rule| router.logic(rule).outcome).chain(route.decision.outcome());
            let mut shared: Vec<usize> = own.map(|outcome| self.shared_ids[side][outcome]).collect();
            shared.sort_unstable();
            shared.dedup();
            shared
        });
        (reached[0] != reached[1])
            .then(|| reached.map(|outcomes| if outcomes.len() > 1 { Class::AnyTie } else { Class::Exactly(outcomes) }))
    }

    fn encode(&self, circuit: &mut Circuit<'_>, side: usize) -> Result<Signals, Exhausted> {
        let router = self.sides[side].router;
        let mut by_place: BTreeMap<Place, Vec<(usize, Lit)>> = BTreeMap::new();
        for rule in 0..router.rule_count() {
            for (place, reached) in circuit.places(router, rule)? {
                by_place.entry(place).or_default().push((self.shared_ids[side][router.logic(rule).outcome], reached));
            }
        }
        let mut ways = vec![Vec::new(); self.outcome_count];
        let mut taken = !circuit.always;
        for holders in by_place.values() {
            for &(outcome, reached) in holders {
                ways[outcome].push(circuit.and([reached, !taken])?);
            }
            taken = circuit.or(holders.iter().map(|&(_, reached)| reached).chain([taken]))?;
        }
        router.fallback.inspect(|&outcome| ways[self.shared_ids[side][outcome]].push(!taken));
        let reaches = ways.into_iter().map(|ways| circuit.or(ways)).collect::<Result<Vec<Lit>, Exhausted>>()?;
        Ok(Signals { is_tie: circuit.at_least(&reaches, 2)?[2], reaches })
    }
}
