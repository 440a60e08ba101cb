//! The edits that could bring one request nearer to its aim, each with what it costs the reader of the mapping.

use kleene_project::settings::{Direction, Engine};

use super::bench::{Aim, Goal, Home};
use super::sketch::{Change, Sketch, Word};
use crate::model::targets::SkillId;
use crate::model::triggers::own_name;
use crate::model::{FlagId, RuleId, Truth};
use crate::routing::{Condition, Route};

/// A negative keyword for a word that only happens to hold a keyword, as "latest" holds "test".
const UNBURY: usize = 8;
const KEYWORD: usize = 10;
const PRIORITY: usize = 11;
/// On top of that, for each rule that was ahead on purpose and is overtaken.
const OVERTAKE: usize = 7;
const MOVE: usize = 12;
/// Of conditions that no request can meet.
const DROP_IDLE: usize = 12;
const NEGATIVE_KEYWORD: usize = 15;
const DROP: usize = 17;
const RULE: usize = 26;
const CONDITION: usize = 40;
/// On top of a rule.
const FLAG: usize = 20;
/// On top of a keyword, for a flag that is only a part of its rule, and so may mean something else.
const PART_OF_RULE: usize = 14;

/// How many parts of a phrase are tried as a keyword.
const MOST_WORDS: usize = 5;

pub(super) struct Step {
    pub(super) cost: usize,
    pub(super) changes: Vec<Change>,
}

impl Step {
    fn one(cost: usize, change: Change) -> Step {
        Step { cost, changes: vec![change] }
    }
}

/// A request that does not go where it should.
pub(super) struct Stray<'a> {
    sketch: &'a Sketch<'a>,
    goal: &'a Goal,
    route: Route,
    home: Home,
}

impl<'a> Stray<'a> {
    pub(super) fn new(sketch: &'a Sketch<'a>, goal: &'a Goal) -> Stray<'a> {
        let mut home = sketch.bench.home(&goal.aim);
        let new_rules = sketch.bench.routing.mapping.rules.len()..sketch.router.rule_count();
        home.rules.extend(new_rules.filter(|&rule| Some(sketch.router.logic(rule).outcome) == home.outcome));
        home.rules.sort_by_key(|&rule| sketch.router.logic(rule).wanted().count());
        Stray { sketch, goal, route: sketch.route(&goal.request), home }
    }

    pub(super) fn steps(&self) -> Vec<Step> {
        let router = &self.sketch.router;
        let is_met = |&rule: &RuleId| {
            router.logic(rule).wanted().next().is_some() && router.logic(rule).is_met(&self.route.state)
        };
        let met: Vec<RuleId> = self.home.rules.iter().copied().filter(is_met).take(2).collect();
        if self.home.rules.is_empty() && self.home.outcome.is_none() {
            return self.negative_keywords(None);
        }
        if met.is_empty() {
            return [self.keywords(), self.looser_rules(), self.new_flags()].into_iter().flatten().collect();
        }
        // Where two requests set the same flags, only a new flag can tell them apart.
        let mut steps = self.new_flags();
        for rule in met {
            steps.extend(self.drops(rule));
            steps.extend(self.promotion(rule));
            steps.extend(self.negative_keywords(Some(rule)));
            steps.extend(self.exclusion(rule));
            let mut flags: Vec<FlagId> = router.logic(rule).wanted().collect();
            flags.extend(
                self.rival_flags().into_iter().filter(|flag| !router.logic(rule).wanted().any(|it| it == *flag)),
            );
            steps.extend(self.new_rule(flags, Some(rule)).map(|change| Step::one(RULE, change)));
        }
        steps
    }

    /// The parts of the request that could be a keyword.
    fn words(&self) -> Vec<(Word, usize)> {
        let bench = self.sketch.bench;
        let skills: &[SkillId] = match (&self.goal.aim, self.home.outcome) {
            (Aim::Skill(skill), _) => std::slice::from_ref(skill),
            (_, Some(outcome)) => &bench.covered[outcome],
            (_, None) => &[],
        };
        let mut words =
            if self.goal.is_typed { bench.lexicon.parts_of(&self.goal.request.text, skills) } else { Vec::new() };
        // To share a keyword with another flag would only make a new tie.
        words.retain(|(word, _)| {
            word.folded == self.goal.request.folded || bench.routing.router.vocabulary.id(&word.folded).is_none()
        });
        words.truncate(MOST_WORDS);
        words
    }

    /// The rules with the fewest T conditions, each with those that the request meets and those that it does not.
    fn plainest(&self) -> impl Iterator<Item = (RuleId, Vec<FlagId>, Vec<FlagId>)> {
        let wanted = |rule: RuleId| self.sketch.router.logic(rule).wanted();
        let rules =
            self.home.rules.iter().filter(move |&&rule| wanted(rule).count() == wanted(self.home.rules[0]).count());
        rules.take(2).map(move |&rule| {
            let (met, unmet) = wanted(rule).partition(|&flag| self.route.state.of(flag) == Truth::True);
            (rule, met, unmet)
        })
    }

    /// For the one flag that a rule lacks.
    fn keywords(&self) -> Vec<Step> {
        let is_ranked = self.sketch.router.engine == Engine::Ranked;
        let mut steps = Vec::new();
        for (rank, (_, met, unmet)) in self.plainest().enumerate() {
            let [flag] = unmet[..] else { continue };
            if !self.is_declared(flag) || (is_ranked && self.route.state.of(flag) == Truth::False) {
                continue;
            }
            // What sets the rule's other flags is no word for this one.
            let is_apart = |word: &Word| {
                !met.iter().flat_map(|&other| self.sketch.keywords_of(other)).any(|it| word.folded.contains(it))
            };
            let base = KEYWORD + rank + if met.is_empty() { 0 } else { PART_OF_RULE };
            let words = self.words().into_iter().filter(|(word, _)| is_apart(word));
            steps.extend(
                words.map(|(word, cost)| Step::one(base + cost, Change::Keyword { flag, makes: Truth::True, word })),
            );
        }
        steps
    }

    /// A rule that asks only for the part of another that the request meets.
    fn looser_rules(&self) -> Vec<Step> {
        let partly_met = self.plainest().filter(|(_, met, _)| !met.is_empty() && self.goal.is_typed);
        partly_met.filter_map(|(rule, met, _)| Some(Step::one(RULE, self.new_rule(met, Some(rule))?))).collect()
    }

    fn is_declared(&self, flag: FlagId) -> bool {
        flag < self.sketch.router.flags.len() || self.sketch.words().any(|(other, ..)| other == flag)
    }

    fn new_flags(&self) -> Vec<Step> {
        let flag = self.sketch.next_flag;
        let step = |(word, cost): (Word, usize)| {
            let rule = self.new_rule(vec![flag], self.home.rules.last().copied())?;
            let name = match self.goal.aim {
                Aim::Skill(skill) => own_name(&self.sketch.bench.targets, skill),
                Aim::Test(_) | Aim::Rule(_) => &word.written,
            };
            let name = Change::Flag { name: name.to_owned() };
            Some(Step {
                cost: FLAG + RULE + cost,
                changes: vec![name, Change::Keyword { flag, makes: Truth::True, word }, rule],
            })
        };
        self.words().into_iter().filter_map(step).collect()
    }

    /// The rules in first place that are not meant for the request.
    fn rivals(&self) -> impl Iterator<Item = RuleId> {
        self.route.top.iter().copied().filter(|rule| !self.home.rules.contains(rule))
    }

    /// The flags that put those rules there.
    fn rival_flags(&self) -> Vec<FlagId> {
        let wanted = self.rivals().flat_map(|rival| self.sketch.router.logic(rival).wanted());
        let mut flags: Vec<FlagId> = wanted.filter(|&flag| self.route.state.of(flag) == Truth::True).collect();
        flags.sort_unstable();
        flags.dedup();
        flags
    }

    /// A rule that wants these flags, beside its `own` kind, or under `first-match` above its rival.
    fn new_rule(&self, flags: Vec<FlagId>, own: Option<RuleId>) -> Option<Change> {
        let router = &self.sketch.router;
        let beside = if router.engine == Engine::Ranked { own } else { self.rivals().next() };
        // Better than the broader rules', as their reader would expect.
        let is_broader = |&rule: &RuleId| {
            let conditions = &router.logic(rule).conditions;
            !conditions.is_empty() && conditions.iter().all(|condition| flags.contains(&condition.flag))
        };
        let priority =
            self.sketch.priority_for_new_rule(&self.rivals().chain(own).filter(is_broader).collect::<Vec<_>>());
        let bench = self.sketch.bench;
        let outcome =
            self.home.outcome.filter(|&outcome| bench.targets.is_dispatched(&bench.outcomes[outcome].action))?;
        Some(Change::Rule { flags, outcome, priority, beside })
    }

    /// Of the F conditions that the request does not meet: those that none can, and all.
    fn drops(&self, rule: RuleId) -> Vec<Step> {
        let router = &self.sketch.router;
        let is_unmet = |it: &&Condition| it.wants == Truth::False && self.route.state.of(it.flag) != Truth::False;
        let unmet: Vec<&Condition> = router.logic(rule).conditions.iter().filter(is_unmet).collect();
        let idle: Vec<FlagId> =
            unmet.iter().filter(|it| router.keywords_for(***it).is_empty()).map(|it| it.flag).collect();
        let all: Vec<FlagId> = unmet.iter().map(|it| it.flag).filter(|_| idle.len() < unmet.len()).collect();
        let options = [(DROP_IDLE, idle), (DROP, all)].into_iter().filter(|(_, flags)| !flags.is_empty());
        options.map(|(cost, flags)| Step::one(cost, Change::Drop { rule, flags })).collect()
    }

    /// A better priority, or an earlier place.
    pub(super) fn promotion(&self, rule: RuleId) -> Option<Step> {
        let (router, state) = (&self.sketch.router, &self.route.state);
        let rival = self.route.top.iter().copied().find(|&other| other != rule)?;
        let [own, theirs] = [rule, rival].map(|rule| router.standing(rule, state));
        own.place.filter(|_| own.effective > 0)?;
        if router.engine == Engine::FirstMatch {
            return Some(Step::one(MOVE, Change::Move { rule, above: rival }));
        }
        let to = self.sketch.bench.routing.direction.better_than(self.sketch.priorities[rival])?;
        let overtaken = (0..router.rule_count()).map(|other| router.logic(other)).filter(|other| {
            other.conditions.len() == own.effective
                && (router.logic(rival).order..router.logic(rule).order).contains(&other.order)
        });
        ((own.hard, own.effective) == (theirs.hard, theirs.effective))
            .then(|| Step::one(PRIORITY + OVERTAKE * overtaken.count().min(3), Change::Priority { rule, to }))
    }

    /// For the flags that favour a rival or exclude the rule. Under `first-match` a keyword would override them.
    fn negative_keywords(&self, rule: Option<RuleId>) -> Vec<Step> {
        let (sketch, router) = (self.sketch, &self.sketch.router);
        let own: Vec<FlagId> = rule.iter().flat_map(|&rule| router.logic(rule).wanted()).collect();
        let mut flags = self.rival_flags();
        flags.extend(rule.and_then(|rule| router.standing(rule, &self.route.state).excluded_by));
        flags.retain(|flag| !own.contains(flag) && router.engine == Engine::Ranked);
        let occurs = |keyword: &&str| self.goal.request.folded.contains(keyword);
        let own_keywords = own.iter().flat_map(|&flag| sketch.keywords_of(flag)).filter(occurs);
        let mut words: Vec<(Word, usize)> = own_keywords.map(|keyword| (sketch.as_written(keyword), 0)).collect();
        words.extend(self.words().into_iter().take(2).map(|(word, cost)| (word, cost + 1)));

        let mut steps = Vec::new();
        for flag in flags {
            for (word, cost) in &words {
                // It would cancel that keyword for good.
                if sketch.keywords_of(flag).any(|keyword| keyword.contains(&word.folded)) {
                    continue;
                }
                let unburies = *cost == 0 && sketch.keywords_of(flag).filter(occurs).all(|it| word.folded.contains(it));
                let change = Change::Keyword { flag, makes: Truth::False, word: word.clone() };
                steps.push(Step::one(if unburies { UNBURY } else { NEGATIVE_KEYWORD + cost }, change));
            }
        }
        steps
    }

    /// Keeps a rival out whenever the rule's own flag is T.
    fn exclusion(&self, rule: RuleId) -> Option<Step> {
        let router = &self.sketch.router;
        let rival = self.rivals().find(|&rival| !router.logic(rival).conditions.is_empty())?;
        let flag = router
            .logic(rule)
            .wanted()
            .find(|&flag| router.logic(rival).conditions.iter().all(|it| it.flag != flag))?;
        (router.engine == Engine::Ranked).then(|| Step::one(CONDITION, Change::Exclude { rule: rival, flag }))
    }
}

impl Sketch<'_> {
    fn as_written(&self, folded: &str) -> Word {
        let vocabulary = &self.router.vocabulary;
        let new = || self.words().map(|(.., word)| word).find(|word| word.folded == folded).cloned();
        vocabulary
            .id(folded)
            .map(|id| Word::new(vocabulary.written(id)))
            .or_else(new)
            .unwrap_or_else(|| Word::new(folded))
    }

    /// Better than that of the `broader` rules, or with none the most usual one.
    pub(super) fn priority_for_new_rule(&self, broader: &[RuleId]) -> Option<f64> {
        let routing = &self.bench.routing;
        let all: Vec<f64> = self.priorities.iter().flatten().copied().collect();
        let best = broader
            .iter()
            .filter_map(|&rule| self.priorities[rule])
            .min_by_key(|&it| routing.direction.order(Some(it)));
        let Some(best) = best.filter(|_| routing.direction != Direction::Ignored) else {
            let usual = all.iter().copied().max_by_key(|&priority| all.iter().filter(|&&it| it == priority).count());
            return usual.filter(|_| 2 * all.len() > self.priorities.len());
        };
        // The largest and the smallest priority are what the direction is inferred from.
        let is_inside =
            |new: &f64| !routing.may_be_inferred || (all.iter().any(|it| it < new) && all.iter().any(|it| it > new));
        routing.direction.better_than(Some(best)).filter(is_inside).or(Some(best))
    }
}
