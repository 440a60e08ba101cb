//! The two engines.

use std::cmp::Reverse;
use std::sync::Arc;

use kleene_project::settings::{Direction, Engine};
use rustc_hash::FxHashMap;

use super::{KeywordId, Vocabulary};
use crate::model::{FlagId, Mapping, OutcomeId, RuleId, Token, Truth};

/// A condition other than `U`. An undeclared flag has an id past the declared ones, and is always U.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Condition {
    pub(crate) flag: FlagId,
    pub(crate) wants: Truth,
}

/// What routing needs of a rule.
#[derive(Clone)]
pub(crate) struct Logic {
    /// In written order.
    pub(crate) conditions: Arc<[Condition]>,
    /// The last key of the ranking, smaller first: priority, or under `first-match` the place in the file.
    pub(crate) order: i64,
    pub(crate) outcome: OutcomeId,
}

impl Logic {
    /// The flags that it wants T.
    pub(crate) fn wanted(&self) -> impl Iterator<Item = FlagId> + Clone {
        self.conditions.iter().filter(|condition| condition.wants == Truth::True).map(|condition| condition.flag)
    }

    /// Whether a state meets all of its T conditions.
    pub(crate) fn is_met(&self, state: &State) -> bool {
        self.wanted().all(|flag| state.of(flag) == Truth::True)
    }
}

#[derive(Clone, Default)]
pub(crate) struct FlagWords {
    pub(crate) positive: Vec<KeywordId>,
    pub(crate) negative: Vec<KeywordId>,
}

/// Cheap to clone, so that a fix can be tried on a copy.
#[derive(Clone)]
pub(crate) struct Router {
    pub(crate) engine: Engine,
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) flags: Arc<Vec<FlagWords>>,
    pub(crate) fallback: Option<OutcomeId>,
    rules: Arc<Vec<Logic>>,
    /// For each keyword, the flags that list it and what it makes them.
    effects: Arc<Vec<Vec<(FlagId, Truth)>>>,
    rules_by_flag: Arc<Vec<Vec<RuleId>>>,
    catch_alls: Arc<Vec<RuleId>>,
}

/// The flags that are not U, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State(pub(crate) Vec<(FlagId, Truth)>);

impl State {
    pub(crate) fn of(&self, flag: FlagId) -> Truth {
        self.0.binary_search_by_key(&flag, |&(flag, _)| flag).map_or(Truth::Unknown, |index| self.0[index].1)
    }
}

/// Smaller is better. Soft matches need no key: with equal hard matches, fewer conditions means fewer of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    hard: Reverse<usize>,
    effective: usize,
    order: i64,
}

/// How one rule fares in one state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub(crate) rule: RuleId,
    pub(crate) hard: usize,
    pub(crate) soft: usize,
    pub(crate) effective: usize,
    pub(crate) excluded_by: Option<FlagId>,
    /// `None` for a rule that does not contend.
    pub(crate) place: Option<Place>,
}

/// What becomes of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Routed(OutcomeId),
    Tie,
    Fallback(OutcomeId),
    Unrouted,
}

impl Decision {
    pub(crate) fn outcome(self) -> Option<OutcomeId> {
        match self {
            Decision::Routed(outcome) | Decision::Fallback(outcome) => Some(outcome),
            Decision::Tie | Decision::Unrouted => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Decision::Routed(_) => "routed",
            Decision::Tie => "tie",
            Decision::Fallback(_) => "fallback",
            Decision::Unrouted => "unrouted",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(crate) state: State,
    /// The rules in first place, in order.
    pub(crate) top: Vec<RuleId>,
    pub(crate) decision: Decision,
}

impl Router {
    pub(super) fn new(mapping: &Mapping, engine: Engine, direction: Direction) -> Router {
        let all_keywords = mapping.flags.iter().flat_map(|flag| flag.keywords.iter().chain(&flag.negative_keywords));
        let vocabulary = Vocabulary::new(all_keywords.map(|keyword| keyword.text.as_str()));
        let mut effects = vec![Vec::new(); vocabulary.len()];
        let mut flags = Vec::with_capacity(mapping.flags.len());
        for (id, flag) in mapping.flags.iter().enumerate() {
            let mut register = |keywords: &[Token], truth: Truth| -> Vec<KeywordId> {
                keywords
                    .iter()
                    .filter_map(|keyword| vocabulary.id(&keyword.text))
                    .inspect(|&keyword| effects[keyword].push((id, truth)))
                    .collect()
            };
            flags.push(FlagWords {
                positive: register(&flag.keywords, Truth::True),
                negative: register(&flag.negative_keywords, Truth::False),
            });
        }

        let mut unreadable: FxHashMap<(&str, Option<&str>), FlagId> = FxHashMap::default();
        let mut rules_by_flag = vec![Vec::new(); flags.len()];
        let mut rules = Vec::with_capacity(mapping.rules.len());
        for (id, rule) in mapping.rules.iter().enumerate() {
            let conditions = rule.effective().map(|written| match (written.flag, written.meaning) {
                (Some(flag), Some(wants)) => {
                    rules_by_flag[flag].push(id);
                    Condition { flag, wants }
                }
                (_, meaning) => {
                    let next = flags.len() + unreadable.len();
                    let key = (written.name.text.as_str(), meaning.is_none().then_some(written.value.text.as_str()));
                    Condition { flag: *unreadable.entry(key).or_insert(next), wants: meaning.unwrap_or(Truth::True) }
                }
            });
            let order = match engine {
                Engine::Ranked => direction.order(rule.priority),
                Engine::FirstMatch => id as i64,
            };
            rules.push(Logic { conditions: conditions.collect(), order, outcome: rule.outcome });
        }
        Router {
            engine,
            vocabulary: Arc::new(vocabulary),
            flags: Arc::new(flags),
            fallback: mapping.fallback.as_ref().map(|fallback| fallback.outcome),
            rules: Arc::new(rules),
            effects: Arc::new(effects),
            rules_by_flag: Arc::new(rules_by_flag),
            catch_alls: Arc::new(mapping.catch_alls().collect()),
        }
    }

    pub(crate) fn rule_count(&self) -> usize {
        self.rules.len()
    }

    pub(crate) fn logic(&self, rule: RuleId) -> &Logic {
        &self.rules[rule]
    }

    pub(crate) fn rules_using(&self, flag: FlagId) -> &[RuleId] {
        self.rules_by_flag.get(flag).map_or(&[], Vec::as_slice)
    }

    /// The keywords that can make a condition a hard match.
    pub(crate) fn keywords_for(&self, condition: Condition) -> &[KeywordId] {
        self.flags
            .get(condition.flag)
            .map_or(&[], |words| if condition.wants == Truth::True { &words.positive } else { &words.negative })
    }

    /// Changes a rule, or with the next id adds one. It must keep a condition.
    pub(crate) fn set_rule(&mut self, rule: RuleId, logic: Logic) {
        for &Condition { flag, .. } in logic.conditions.iter() {
            if self.rules_using(flag).binary_search(&rule).is_err() {
                let by_flag = Arc::make_mut(&mut self.rules_by_flag);
                by_flag.resize(by_flag.len().max(flag + 1), Vec::new());
                by_flag[flag].push(rule);
                by_flag[flag].sort_unstable();
            }
        }
        let rules = Arc::make_mut(&mut self.rules);
        if rule == rules.len() { rules.push(logic) } else { rules[rule] = logic }
    }

    pub(crate) fn set_order(&mut self, rule: RuleId, order: i64) {
        Arc::make_mut(&mut self.rules)[rule].order = order;
    }

    pub(crate) fn state(&self, text: &str) -> State {
        self.state_of(&self.vocabulary.find(text))
    }

    /// The state of a text in which exactly `keywords` occur.
    pub(crate) fn state_of(&self, keywords: &[KeywordId]) -> State {
        self.settle(keywords.iter().flat_map(|&keyword| &self.effects[keyword]).copied().collect())
    }

    /// The state in which keywords have had these effects.
    pub(crate) fn settle(&self, mut set: Vec<(FlagId, Truth)>) -> State {
        let stronger = if self.engine == Engine::Ranked { Truth::False } else { Truth::True };
        set.sort_unstable_by_key(|&(flag, truth)| (flag, truth != stronger));
        set.dedup_by_key(|&mut (flag, _)| flag);
        State(set)
    }

    /// The place of a rule that is not excluded and has `hard` hard matches, if it contends.
    pub(crate) fn place(&self, rule: RuleId, hard: usize) -> Option<Place> {
        let Logic { conditions, order, .. } = self.logic(rule);
        match self.engine {
            Engine::Ranked => (hard > 0 || conditions.is_empty()).then_some(Place {
                hard: Reverse(hard),
                effective: conditions.len(),
                order: *order,
            }),
            Engine::FirstMatch => {
                (hard == conditions.len()).then_some(Place { hard: Reverse(0), effective: 0, order: *order })
            }
        }
    }

    pub(crate) fn standing(&self, rule: RuleId, state: &State) -> Standing {
        let conditions = &self.logic(rule).conditions;
        let (mut hard, mut soft, mut excluded_by) = (0, 0, None);
        for condition in conditions.iter() {
            match state.of(condition.flag) {
                Truth::Unknown => soft += 1,
                truth if truth == condition.wants => hard += 1,
                _ => excluded_by = excluded_by.or(Some(condition.flag)),
            }
        }
        let place = self.place(rule, hard).filter(|_| excluded_by.is_none());
        Standing { rule, hard, soft, effective: conditions.len(), excluded_by, place }
    }

    /// Roughly the steps that routing a state takes.
    pub(crate) fn cost(&self, state: &State) -> usize {
        1 + self.catch_alls.len() + state.0.iter().map(|&(flag, _)| self.rules_using(flag).len()).sum::<usize>()
    }

    /// The rules that contend, in the order of the file. Only those that use a flag which is set are looked at.
    pub(crate) fn contenders(&self, state: &State) -> Vec<Standing> {
        let mut rules: Vec<RuleId> =
            state.0.iter().flat_map(|&(flag, _)| self.rules_using(flag)).chain(&*self.catch_alls).copied().collect();
        rules.sort();
        rules.dedup();
        rules.into_iter().map(|rule| self.standing(rule, state)).filter(|standing| standing.place.is_some()).collect()
    }

    /// Every rule: the contenders from first place down, then those short of a hard match, then the excluded.
    pub(crate) fn ranking(&self, state: &State) -> Vec<Standing> {
        let mut all: Vec<Standing> = (0..self.rules.len()).map(|rule| self.standing(rule, state)).collect();
        all.sort_by_key(|standing| {
            let among_the_rest = (
                standing.excluded_by.is_some(),
                Reverse(standing.hard),
                standing.soft,
                self.logic(standing.rule).order,
            );
            (standing.place.is_none(), standing.place, among_the_rest)
        });
        all
    }

    pub(crate) fn route(&self, text: &str) -> Route {
        self.route_state(self.state(text))
    }

    pub(crate) fn route_state(&self, state: State) -> Route {
        let contenders = self.contenders(&state);
        let best = contenders.iter().filter_map(|standing| standing.place).min();
        let top: Vec<RuleId> =
            contenders.iter().filter(|standing| standing.place == best).map(|standing| standing.rule).collect();
        let decision = match top.first().map(|&first| self.logic(first).outcome) {
            Some(outcome) if top.iter().all(|&rule| self.logic(rule).outcome == outcome) => Decision::Routed(outcome),
            Some(_) => Decision::Tie,
            None => self.fallback.map_or(Decision::Unrouted, Decision::Fallback),
        };
        Route { state, top, decision }
    }
}
