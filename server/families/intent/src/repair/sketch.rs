//! A mapping with some changes, which routes without its text being read again.

use kleene_project::settings::Engine;
use kleene_syntax::words::fold;

use super::bench::{Bench, Request};
use crate::model::{FlagId, OutcomeId, RuleId, Truth};
use crate::routing::{Condition, Logic, Route, Router, infer};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    /// A keyword, or with F a negative one.
    Keyword {
        flag: FlagId,
        makes: Truth,
        word: Word,
    },
    Drop {
        rule: RuleId,
        flags: Vec<FlagId>,
    },
    /// Adds the condition that `flag` is F.
    Exclude {
        rule: RuleId,
        flag: FlagId,
    },
    Priority {
        rule: RuleId,
        to: f64,
    },
    Move {
        rule: RuleId,
        above: RuleId,
    },
    /// It gets the next free id. The name is without the file's prefix.
    Flag {
        name: String,
    },
    /// It gets the next free id, wants its flags T, and stands after `beside`, or under `first-match` above it.
    Rule {
        flags: Vec<FlagId>,
        outcome: OutcomeId,
        priority: Option<f64>,
        beside: Option<RuleId>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Word {
    pub(super) written: String,
    pub(super) folded: String,
}

impl Word {
    pub(super) fn new(written: &str) -> Word {
        Word { written: written.to_owned(), folded: fold(written) }
    }
}

#[derive(Clone)]
pub(crate) struct Sketch<'a> {
    pub(super) bench: &'a Bench,
    pub(super) changes: Vec<Change>,
    /// It has the changed rules, but not the new keywords.
    pub(super) router: Router,
    pub(super) priorities: Vec<Option<f64>>,
    /// The rules in the order of the file.
    pub(super) sequence: Vec<RuleId>,
    pub(super) next_flag: FlagId,
    /// The flags of the changed rules. A request that sets none of them, and has no new keyword, goes where it went.
    touched: Vec<FlagId>,
}

impl<'a> Sketch<'a> {
    pub(super) fn new(bench: &'a Bench) -> Sketch<'a> {
        let (router, rules) = (&bench.routing.router, &bench.routing.mapping.rules);
        // Undeclared flags have ids too.
        let used = (0..rules.len()).flat_map(|rule| router.logic(rule).conditions.iter().map(|it| it.flag + 1));
        Sketch {
            bench,
            changes: Vec::new(),
            router: router.clone(),
            priorities: rules.iter().map(|rule| rule.priority).collect(),
            sequence: (0..rules.len()).collect(),
            next_flag: used.fold(router.flags.len(), usize::max),
            touched: Vec::new(),
        }
    }

    pub(super) fn with(&self, changes: impl IntoIterator<Item = Change>) -> Sketch<'a> {
        let mut sketch = self.clone();
        changes.into_iter().for_each(|change| sketch.apply(change));
        sketch
    }

    fn apply(&mut self, change: Change) {
        match &change {
            Change::Keyword { .. } => {}
            Change::Flag { .. } => self.next_flag += 1,
            Change::Drop { rule, flags } => {
                self.edit_conditions(*rule, |all| all.retain(|it| !flags.contains(&it.flag)))
            }
            &Change::Exclude { rule, flag } => {
                self.edit_conditions(rule, |all| all.push(Condition { flag, wants: Truth::False }))
            }
            &Change::Priority { rule, to } => self.set_priority(rule, Some(to)),
            &Change::Move { rule, above } => {
                self.sequence.retain(|&other| other != rule);
                self.place(rule, Some(above));
            }
            Change::Rule { flags, outcome, priority, beside } => {
                let rule = self.router.rule_count();
                let conditions = flags.iter().map(|&flag| Condition { flag, wants: Truth::True }).collect();
                self.router.set_rule(rule, Logic { conditions, order: 0, outcome: *outcome });
                self.priorities.push(None);
                self.set_priority(rule, *priority);
                self.place(rule, *beside);
            }
        }
        self.changes.push(change);
    }

    fn touch(&mut self, rule: RuleId) {
        self.touched.extend(self.router.logic(rule).conditions.iter().map(|condition| condition.flag));
    }

    fn edit_conditions(&mut self, rule: RuleId, edit: impl FnOnce(&mut Vec<Condition>)) {
        self.touch(rule);
        let logic = self.router.logic(rule).clone();
        let mut conditions = logic.conditions.to_vec();
        edit(&mut conditions);
        self.router.set_rule(rule, Logic { conditions: conditions.into(), ..logic });
        self.touch(rule);
    }

    fn set_priority(&mut self, rule: RuleId, priority: Option<f64>) {
        self.touch(rule);
        self.priorities[rule] = priority;
        if self.router.engine == Engine::Ranked {
            self.router.set_order(rule, self.bench.routing.direction.order(priority));
        }
    }

    /// With no rule to stand beside, it goes last, but for the catch-alls.
    fn place(&mut self, rule: RuleId, beside: Option<RuleId>) {
        self.touch(rule);
        let is_ranked = self.router.engine == Engine::Ranked;
        let index = match beside {
            Some(beside) => self.sequence.iter().position(|&it| it == beside).map(|at| at + usize::from(is_ranked)),
            None => self.sequence.iter().position(|&it| self.router.logic(it).conditions.is_empty()),
        };
        self.sequence.insert(index.unwrap_or(self.sequence.len()), rule);
        if !is_ranked {
            self.sequence.iter().enumerate().for_each(|(order, &rule)| self.router.set_order(rule, order as i64));
        }
    }

    /// The new keywords.
    pub(super) fn words(&self) -> impl Iterator<Item = (FlagId, Truth, &Word)> {
        self.changes.iter().filter_map(|change| match change {
            Change::Keyword { flag, makes, word } => Some((*flag, *makes, word)),
            _ => None,
        })
    }

    /// The folded keywords, old and new, that make a flag T.
    pub(super) fn keywords_of(&self, flag: FlagId) -> impl Iterator<Item = &str> {
        let old = self.router.keywords_for(Condition { flag, wants: Truth::True });
        let new = self.words().filter(move |&(other, makes, _)| (other, makes) == (flag, Truth::True));
        old.iter().map(|&keyword| self.router.vocabulary.folded(keyword)).chain(new.map(|(.., word)| &*word.folded))
    }

    /// Where a request goes now, or `None` if no change bears on it.
    pub(super) fn rerouted(&self, request: &Request) -> Option<Route> {
        let state = &request.route.state;
        let matching = self.words().filter(|(.., word)| request.folded.contains(&word.folded));
        let mut set: Vec<(FlagId, Truth)> = matching.map(|(flag, makes, _)| (flag, makes)).collect();
        if set.is_empty() && !state.0.iter().any(|(flag, _)| self.touched.contains(flag)) {
            return None;
        }
        set.extend(&state.0);
        Some(self.router.route_state(self.router.settle(set)))
    }

    pub(super) fn route(&self, request: &Request) -> Route {
        self.rerouted(request).unwrap_or_else(|| request.route.clone())
    }

    /// Whether the priorities would still be read in the same direction. New rules stay within those that there are.
    pub(super) fn keeps_direction(&self) -> bool {
        let routing = &self.bench.routing;
        let rules = routing.mapping.rules.iter().zip(self.priorities.iter().copied());
        !routing.may_be_inferred || infer(rules).is_some() == routing.inference.is_some()
    }
}
