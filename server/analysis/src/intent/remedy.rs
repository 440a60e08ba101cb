//! Changes that send a request to the rule meant for it. Each is tried on the router before it is offered.

use kleene_syntax::TextEdit;
use kleene_syntax::yaml::edit;

use super::Context;
use super::model::{RuleId, Truth};
use super::proof::Budget;
use super::proof::diff::{Side, diff};
use super::routing::{Buried, Condition, Engine, Logic, Router, Routing, Verdict};
use crate::db::Snapshot;
use crate::fix::Fix;
use crate::wording::{and, quoted};

/// Past this many rules, working out what else a fix reroutes would cost more than the whole check.
const MOST_RULES_TO_COMPARE: usize = 100;
const COMPARISON_STEPS: usize = 2_000_000;
/// Other reroutings that a title gives an example of.
const MOST_EXAMPLES: usize = 2;
/// Rules of a tie that each get a fix of their own.
const MOST_PROMOTIONS: usize = 4;

pub(super) struct Remedy {
    /// What to do, starting in lower case.
    pub(super) advice: String,
    edits: Vec<TextEdit>,
    router: Router,
    request: String,
}

impl Routing {
    /// The changes to `rule` after which it alone decides where `request` goes.
    pub(super) fn remedies(&self, rule: RuleId, request: &str) -> Vec<Remedy> {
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
            route.top.contains(&rule) && route.verdict == Verdict::Routed(logic.outcome)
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
        let labels = and(unmet.iter().map(|condition| self.flag_label(condition.flag)));
        Some(Remedy {
            advice: format!(
                "drop the F condition{} on {labels} from {}",
                if unmet.len() > 1 { "s" } else { "" },
                self.mapping.rules[rule].label()
            ),
            edits: edit::remove_entries(self.mapping.conditions_node(rule)?, &names)?,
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
    pub(super) fn unbury(&self, buried: Buried, request: &str) -> Option<Remedy> {
        let router = self.router.with_negative_keyword(buried.flag, buried.outer);
        let (before, after) = (self.router.route(request), router.route(request));
        let is_mended = matches!(after.verdict, Verdict::Routed(_))
            && after.top != before.top
            && after.top.iter().all(|&rule| !self.mapping.rules[rule].is_catch_all());
        let keyword = router.vocabulary.written(buried.outer);
        Some(Remedy {
            advice: format!("make {} a negative keyword of {}", quoted(keyword), self.flag_label(buried.flag)),
            edits: vec![self.mapping.add_negative_keywords(buried.flag, &[keyword]).filter(|_| is_mended)?],
            request: request.to_owned(),
            router,
        })
    }
}

impl Context<'_> {
    /// The fixes for a tie on `request`: a negative keyword where one keyword hides in another, and a better priority for each rule.
    pub(super) fn tie_breakers(
        &self,
        tied: &[RuleId],
        request: &str,
    ) -> impl Fn(&Snapshot) -> Vec<Fix> + Send + Sync + use<> {
        let (routing, tied, request) = (self.routing.clone(), tied.to_vec(), request.to_owned());
        move |snapshot| {
            if routing.router.route(&request).verdict != Verdict::Tie {
                return Vec::new();
            }
            // The longer keyword was listed for its own flag, which shows what the author meant.
            let unburied = routing.buried_keyword(&request, &tied).and_then(|buried| routing.unbury(buried, &request));
            let promoted = tied.iter().take(MOST_PROMOTIONS).flat_map(|&rule| routing.remedies(rule, &request));
            let into_fix = |remedy: Remedy| remedy.into_fix(snapshot, &routing);
            unburied.map(into_fix).map(Fix::preferred).into_iter().chain(promoted.map(into_fix)).collect()
        }
    }
}

impl Remedy {
    pub(super) fn wins(&self, rule: RuleId) -> bool {
        self.router.route(&self.request).top.contains(&rule)
    }

    /// A fix whose title says where the request then goes, and what else is rerouted.
    pub(super) fn into_fix(self, snapshot: &Snapshot, routing: &Routing) -> Fix {
        let outcomes = &routing.mapping.outcomes;
        let destination = self
            .router
            .route(&self.request)
            .verdict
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
        let examples: Vec<String> = std::iter::once(self.request.clone()).chain(routing.plain_requests()).collect();
        let found = diff(sides, &examples, MOST_EXAMPLES + 1, &Budget::new(snapshot, COMPARISON_STEPS));
        let others: Vec<String> = found
            .differences
            .iter()
            .filter(|other| other.example != self.request)
            .map(|other| quoted(&other.example))
            .collect();
        match (others.is_empty(), found.is_complete) {
            (true, true) => "reroutes no other kind of request".to_owned(),
            (true, false) => "may reroute others".to_owned(),
            (false, true) => format!("also reroutes {}", and(others)),
            (false, false) => format!("also reroutes {} and more", others.join(", ")),
        }
    }
}
