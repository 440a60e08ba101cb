//! Changes that send a request to the rule meant for it. Each is tried on the router before it is offered.

use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_project::settings::Engine;
use kleene_syntax::TextEdit;
use kleene_syntax::wording::{and, quoted};
use kleene_syntax::yaml::edit;

use super::is_private;
use crate::Context;
use crate::model::{CONDITION_KEYS, RuleId, Truth};
use crate::proof::Budget;
use crate::proof::diff::{Scope, Side, diff};
use crate::routing::{Buried, Condition, Decision, Logic, Router, Routing};

/// Past this many rules, working out what else a fix reroutes would cost more than the whole check.
const MOST_RULES_TO_COMPARE: usize = 100;
const COMPARISON_STEPS: usize = 2_000_000;
/// Other reroutings that a title gives an example of.
const MOST_EXAMPLES: usize = 2;
/// Rules of a tie that each get a fix of their own.
const MOST_PROMOTIONS: usize = 4;

pub(crate) struct Remedy {
    /// What to do, starting in lower case.
    pub(crate) advice: String,
    edits: Vec<TextEdit>,
    router: Router,
    request: String,
}

impl Routing {
    /// The changes to `rule` after which it alone decides where `request` goes.
    pub(crate) fn remedies(&self, rule: RuleId, request: &str) -> Vec<Remedy> {
        let state = self.router.state(request);
        let logic = self.router.logic(rule);
        let (unmet, met): (Vec<Condition>, Vec<Condition>) = logic
            .conditions
            .iter()
            .partition(|condition| condition.wants == Truth::False && state.of(condition.flag) != Truth::False);
        let unchanged = Remedy {
            advice: String::new(),
            edits: Vec::new(),
            router: self.router.clone(),
            request: request.to_owned(),
        };
        let loosened = self.drop_conditions(rule, &unmet, met, request);

        let works = |remedy: &Remedy| {
            let route = remedy.router.route(request);
            route.top.contains(&rule) && route.decision == Decision::Routed(logic.outcome)
        };
        let promoted = self.promote(rule, &unchanged).filter(works);
        let both = loosened
            .as_ref()
            .filter(|&remedy| promoted.is_none() && !works(remedy))
            .and_then(|remedy| self.promote(rule, remedy));
        [loosened, promoted, both].into_iter().flatten().filter(works).collect()
    }

    fn drop_conditions(&self, rule: RuleId, unmet: &[Condition], met: Vec<Condition>, request: &str) -> Option<Remedy> {
        let names = unmet
            .iter()
            .map(|condition| Some(self.mapping.flags.get(condition.flag)?.name.text.as_str()))
            .collect::<Option<Vec<&str>>>()?;
        if unmet.is_empty() || met.is_empty() {
            return None;
        }
        // An alias would carry the change to other rules, with which it was not tried.
        let node = self.mapping.rule_node(rule)?;
        let written =
            self.mapping.conditions_node(rule).filter(|_| CONDITION_KEYS.iter().all(|key| is_private(node, key)))?;
        let labels = and(unmet.iter().map(|condition| self.flag_label(condition.flag)));
        Some(Remedy {
            advice: format!(
                "drop the F condition{} on {labels} from {}",
                if unmet.len() > 1 { "s" } else { "" },
                self.mapping.rules[rule].label()
            ),
            edits: edit::remove_entries(written, &names)?,
            router: self.router.with_rule(rule, Logic { conditions: met.into(), ..self.router.logic(rule).clone() }),
            request: request.to_owned(),
        })
    }

    /// On top of `base`, ranks the rule ahead of the one that takes the request.
    fn promote(&self, rule: RuleId, base: &Remedy) -> Option<Remedy> {
        let rival = base.router.route(&base.request).top.into_iter().find(|&winner| winner != rule)?;
        let (mapping, label) = (&self.mapping, self.mapping.rules[rule].label());
        let (advice, edits, order) = match self.engine() {
            Engine::Ranked => {
                let priority = self
                    .direction
                    .better_than(mapping.rules[rival].priority)
                    .filter(|&priority| self.keeps_direction(rule, Some(priority)))?;
                (
                    format!("give {label} priority {priority}"),
                    vec![mapping.set_priority(rule, priority)?],
                    self.direction.order(Some(priority)),
                )
            }
            // Moving a rule takes all of its text, so it cannot be combined with an edit inside it.
            Engine::FirstMatch if !base.edits.is_empty() => return None,
            Engine::FirstMatch => {
                let edits = edit::move_item_up(
                    mapping.rules_entry()?.value,
                    mapping.rules[rule].item,
                    mapping.rules[rival].item,
                )?;
                (
                    format!("move {label} above {}", mapping.rules[rival].label()),
                    edits,
                    self.router.logic(rival).order - 1,
                )
            }
        };
        if base.edits.iter().any(|first| {
            edits.iter().any(|second| first.span.start() < second.span.end() && second.span.start() < first.span.end())
        }) {
            return None;
        }
        Some(Remedy {
            advice: if base.advice.is_empty() { advice } else { format!("{} and {advice}", base.advice) },
            edits: [base.edits.clone(), edits].concat(),
            router: base.router.with_rule(rule, Logic { order, ..base.router.logic(rule).clone() }),
            request: base.request.clone(),
        })
    }

    /// Keeps a flag from being set by its keyword inside another, if `request` is then routed by a rule.
    /// The other's fellow keywords that go the same way are dealt with too.
    pub(crate) fn unbury(&self, buried: Buried, request: &str) -> Option<Remedy> {
        let (old, vocabulary) = (&self.router, &self.router.vocabulary);
        let before = old.route(request);
        let fellows = old.state_of(&[buried.outer]).0.into_iter().flat_map(|(flag, _)| &old.flags[flag].positive);
        let mut keywords = vec![buried.outer];
        for &fellow in fellows.filter(|fellow| !old.flags[buried.flag].positive.contains(fellow)) {
            let route = old.route(vocabulary.written(fellow));
            let is_covered = keywords.iter().any(|keyword| vocabulary.inside(fellow).contains(keyword));
            keywords.extend(
                (route.top == before.top && route.state.of(buried.flag) == Truth::True && !is_covered)
                    .then_some(fellow),
            );
        }
        let router = old.with_negative_keywords(buried.flag, &keywords);
        let after = router.route(request);
        let is_mended = matches!(after.decision, Decision::Routed(_))
            && after.top != before.top
            && !self.mapping.rules[after.top[0]].is_catch_all();
        let words: Vec<&str> = keywords.iter().map(|&keyword| vocabulary.written(keyword)).collect();
        Some(Remedy {
            advice: format!(
                "add {} to the negative keywords of {}",
                and(words.iter().map(quoted)),
                self.flag_label(buried.flag)
            ),
            edits: vec![self.mapping.add_negative_keywords(buried.flag, &words).filter(|_| is_mended)?],
            request: request.to_owned(),
            router,
        })
    }
}

impl Context<'_> {
    /// The fixes for a tie on `request`: a negative keyword where one keyword hides in another, and a better priority for each rule.
    /// Which rule should win is the author's choice, so none is preferred.
    pub(crate) fn tie_breakers(
        &self,
        tied: &[RuleId],
        request: &str,
    ) -> impl Fn(&Snapshot) -> Vec<Fix> + Send + Sync + use<> {
        let (routing, tied, request) = (self.routing.clone(), tied.to_vec(), request.to_owned());
        move |snapshot| {
            if routing.router.route(&request).decision != Decision::Tie {
                return Vec::new();
            }
            let unburied = routing.buried_keyword(&request, &tied).and_then(|buried| routing.unbury(buried, &request));
            let promoted = tied.iter().take(MOST_PROMOTIONS).flat_map(|&rule| routing.remedies(rule, &request));
            unburied.into_iter().chain(promoted).map(|remedy| remedy.into_fix(snapshot, &routing)).collect()
        }
    }
}

impl Remedy {
    pub(crate) fn wins(&self, rule: RuleId) -> bool {
        self.router.route(&self.request).top.contains(&rule)
    }

    /// A fix whose title says where the request then goes, and what else is rerouted.
    pub(crate) fn into_fix(self, snapshot: &Snapshot, routing: &Routing) -> Fix {
        let outcomes = &routing.mapping.outcomes;
        let destination = self
            .router
            .route(&self.request)
            .decision
            .outcome()
            .map(|outcome| outcomes[outcome].to_string())
            .unwrap_or_default();
        let advice = self.advice[..1].to_uppercase() + &self.advice[1..];
        let title = format!(
            "{advice}: {} goes to {destination} ({})",
            quoted(&self.request),
            self.side_effects(snapshot, routing)
        );
        routing.mapping.fix(title, self.edits)
    }

    fn side_effects(&self, snapshot: &Snapshot, routing: &Routing) -> String {
        if routing.mapping.rules.len() > MOST_RULES_TO_COMPARE {
            return "`kleene route-diff` shows what else it reroutes".to_owned();
        }
        let sides = [&routing.router, &self.router].map(|router| Side { router, outcomes: &routing.mapping.outcomes });
        let mixed = (0..routing.mapping.rules.len()).map(|rule| format!("{} {}", self.request, routing.best_fit(rule)));
        let examples: Vec<String> =
            std::iter::once(self.request.clone()).chain(routing.plain_requests()).chain(mixed).collect();
        let found = diff(sides, &examples, Scope::First(MOST_EXAMPLES + 1), &Budget::new(snapshot, COMPARISON_STEPS));
        let others: Vec<String> = found
            .differences
            .iter()
            .filter(|other| other.example != self.request)
            .map(|other| quoted(&other.example))
            .collect();
        match (others.is_empty(), found.is_complete) {
            (true, true) if found.differences.is_empty() => "reroutes nothing".to_owned(),
            (true, true) => "reroutes only requests like it".to_owned(),
            (true, false) => "may reroute others".to_owned(),
            (false, true) => format!("also reroutes {}", and(others)),
            (false, false) => format!("also reroutes {} and more", others.join(", ")),
        }
    }
}
