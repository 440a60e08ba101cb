//! What every search in one mapping starts from.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_syntax::words::fold;
use serde_json::Value;

use super::lexicon::Lexicon;
use crate::Context;
use crate::expectations::is_target;
use crate::model::targets::{DELEGATE, SkillId, Targets};
use crate::model::triggers::{arrives, home_rules, phrases};
use crate::model::{Outcome, OutcomeId, RuleId};
use crate::routing::{Decision, Route, Routing};

/// Where a request is to go.
#[derive(Clone, Debug)]
pub(crate) enum Aim {
    Skill(SkillId),
    /// The target of an `# expect:` line.
    Test(String),
    /// This rule is to be in first place, and in no tie.
    Rule(RuleId),
}

/// A request, with where it goes in the mapping as it is written.
#[derive(Clone)]
pub(super) struct Request {
    pub(super) text: String,
    pub(super) folded: String,
    pub(super) route: Route,
}

#[derive(Clone)]
pub(crate) struct Goal {
    pub(super) request: Request,
    pub(super) aim: Aim,
    /// Whether a person wrote the text. One that is made of keywords has no new word to offer.
    pub(super) is_typed: bool,
}

/// The rules that are meant for a request, the plainest first, and the outcome that a new one would get.
#[derive(Clone, Default)]
pub(super) struct Home {
    pub(super) rules: Vec<RuleId>,
    pub(super) outcome: Option<OutcomeId>,
}

pub(crate) struct Bench {
    pub(super) routing: Arc<Routing>,
    pub(super) targets: Arc<Targets>,
    pub(super) lexicon: Lexicon,
    /// The mapping's own, then one for each skill that has none.
    pub(super) outcomes: Vec<Outcome>,
    /// For each outcome, the skills that it covers.
    pub(super) covered: Vec<Vec<SkillId>>,
    pub(super) homes: Vec<Home>,
    /// The requests that are known to work, and must go on working.
    pub(super) known: Vec<Goal>,
    /// The plain requests and the rules' witnesses, which show what else a change does.
    pub(super) probes: Vec<Request>,
}

struct Prepared(Option<Arc<Bench>>);

impl Query for Prepared {
    fn compute(snapshot: &Snapshot, path: &Path) -> Prepared {
        let context = Context::new(snapshot, path).filter(|context| context.mapping().is_usable);
        Prepared(context.map(|context| Arc::new(Bench::new(&context))))
    }
}

impl Bench {
    /// `None` for a mapping that cannot route.
    pub(crate) fn of(snapshot: &Snapshot, path: &Path) -> Option<Arc<Bench>> {
        snapshot.get::<Prepared>(path).0.clone()
    }

    fn new(context: &Context<'_>) -> Bench {
        let (routing, targets, mapping) = (&context.routing, &context.targets, context.mapping());
        let mut bench = Bench {
            routing: routing.clone(),
            targets: targets.clone(),
            lexicon: Lexicon::new(context.snapshot, targets),
            outcomes: mapping.outcomes.clone(),
            covered: mapping.outcomes.iter().map(|outcome| targets.of(&outcome.action).skills.clone()).collect(),
            homes: Vec::new(),
            known: Vec::new(),
            probes: Vec::new(),
        };
        for (skill, facts) in targets.skills().iter().enumerate() {
            context.snapshot.check_cancelled();
            let rules = home_rules(routing, targets, skill);
            let outcome = rules.first().map(|&rule| mapping.rules[rule].outcome).or_else(|| bench.add_outcome(skill));
            bench.homes.push(Home { rules, outcome });
            let goals = phrases(facts).map(|phrase| bench.goal(&phrase.text, Aim::Skill(skill)));
            let working: Vec<Goal> = goals.filter(|it| arrives(routing, targets, &it.request.route, skill)).collect();
            bench.known.extend(working);
        }
        for test in mapping.expectations().flatten() {
            let goal = bench.goal(&test.request, Aim::Test(test.target.text.clone()));
            bench.known.extend(test.holds(routing, &goal.request.route).then_some(goal));
        }
        let plain = context.survey.requests.iter().map(|request| request.text.as_str());
        let witnesses = (0..mapping.rules.len()).filter_map(|rule| context.survey.witness(rule));
        let mut texts: Vec<&str> = plain.chain(witnesses).collect();
        texts.sort_by_key(|text| (text.len(), *text));
        texts.dedup();
        Bench { probes: texts.into_iter().map(|text| bench.request(text)).collect(), ..bench }
    }

    /// An outcome for a skill, named as the mapping names the others, unless the workflow would not dispatch it.
    fn add_outcome(&mut self, skill: SkillId) -> Option<OutcomeId> {
        let (mapping, targets) = (&self.routing.mapping, &self.targets);
        let name = &targets.skills()[skill].name;
        let entries = mapping.table.iter().filter(
            |entry| matches!(&entry.skills[..], [invoked] if targets.skill_named(&invoked.text) == Some(skill)),
        );
        let is_delegated = |outcome: &Outcome| {
            outcome.action.strip_prefix(DELEGATE).is_some_and(|name| targets.skill_named(name).is_some())
        };
        let delegated = mapping.outcomes.iter().any(is_delegated).then(|| format!("{DELEGATE}{name}"));
        let mut actions = entries
            .map(|entry| entry.name.text.clone())
            .chain(delegated)
            .chain(targets.action_for(skill).map(str::to_owned));
        let outcome = Outcome { action: actions.find(|action| targets.is_dispatched(action))?, params: Value::Null };
        Some(self.outcomes.iter().position(|known| *known == outcome).unwrap_or_else(|| {
            self.outcomes.push(outcome);
            self.covered.push(vec![skill]);
            self.outcomes.len() - 1
        }))
    }

    pub(super) fn request(&self, text: &str) -> Request {
        Request { text: text.to_owned(), folded: fold(text), route: self.routing.router.route(text) }
    }

    pub(crate) fn goal(&self, text: &str, aim: Aim) -> Goal {
        Goal { request: self.request(text), is_typed: !matches!(aim, Aim::Rule(_)), aim }
    }

    pub(super) fn home(&self, aim: &Aim) -> Home {
        let (mapping, router) = (&self.routing.mapping, &self.routing.router);
        let target = match aim {
            Aim::Skill(skill) => return self.homes[*skill].clone(),
            Aim::Rule(rule) => return Home { rules: vec![*rule], outcome: None },
            Aim::Test(target) => target,
        };
        let is_named = |&rule: &RuleId| {
            let written = &mapping.rules[rule];
            (written.action.text == *target || written.name.text == *target) && !written.is_catch_all()
        };
        let mut rules: Vec<RuleId> = (0..mapping.rules.len()).filter(is_named).collect();
        rules.sort_by_key(|&rule| router.logic(rule).wanted().count());
        let of_rules = rules.iter().map(|&rule| mapping.rules[rule].outcome);
        let outcome = of_rules.chain(0..self.outcomes.len()).find(|&outcome| self.outcomes[outcome].action == *target);
        Home { rules, outcome: outcome.filter(|_| self.targets.is_dispatched(target)) }
    }

    pub(super) fn is_met(&self, aim: &Aim, route: &Route) -> bool {
        let rules = &self.routing.mapping.rules;
        match (aim, route.decision) {
            (Aim::Test(target), _) => is_target(target, route, &self.outcomes, rules),
            (Aim::Rule(rule), Decision::Routed(_)) => route.top.contains(rule),
            (Aim::Skill(skill), Decision::Routed(outcome)) => {
                self.covered[outcome].contains(skill) && rules.get(route.top[0]).is_none_or(|rule| !rule.is_catch_all())
            }
            _ => false,
        }
    }

    /// Whether a request is not only met, but by the action that was written for its skill.
    pub(super) fn is_home(&self, aim: &Aim, route: &Route) -> bool {
        let action = |outcome: Option<OutcomeId>| outcome.map(|outcome| &self.outcomes[outcome].action);
        self.is_met(aim, route)
            && !matches!(aim, Aim::Skill(skill) if action(self.homes[*skill].outcome) != action(route.decision.outcome()))
    }
}
