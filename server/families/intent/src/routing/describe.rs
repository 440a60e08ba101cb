//! Routes and rankings in words, the same in messages, hovers and `kleene route`.

use std::fmt;

use kleene_project::paths::file_name;
use kleene_project::settings::{Direction, Engine};
use kleene_syntax::wording::{and, code, count, quoted};

use super::{Cause, Decision, Route, Routing, Sighting, Sign, Standing};
use crate::model::{FlagId, RuleId, Truth};

const MOST_CAUSES: usize = 5;

impl Routing {
    pub(crate) fn labels(&self, rules: &[RuleId]) -> String {
        // Only the few that are shown are ever formatted.
        and(rules.iter().map(|&rule| fmt::from_fn(move |f| f.write_str(&self.mapping.rules[rule].label()))))
    }

    pub(crate) fn flag_label(&self, flag: FlagId) -> String {
        code(&self.mapping.flags[flag].name.text)
    }

    /// What becomes of a request, to follow it in a sentence.
    pub(crate) fn fate(&self, route: &Route) -> String {
        match route.decision {
            Decision::Routed(outcome) => {
                format!("goes to {} by rule {}", self.mapping.outcomes[outcome], self.labels(&route.top[..1]))
            }
            Decision::Tie => format!("ties between {}", self.labels(&route.top)),
            Decision::Fallback(outcome) => format!("falls back to {}", self.mapping.outcomes[outcome]),
            Decision::Unrouted => "goes nowhere".to_owned(),
        }
    }

    /// Which word set a flag, as a sentence.
    pub(crate) fn describe_cause(&self, cause: &Cause<'_>) -> String {
        let seen = |sighting: &Sighting<'_>| match sighting.within {
            Some(word) => format!("{} in {}", quoted(sighting.keyword), quoted(word)),
            None => quoted(sighting.keyword),
        };
        let (by, flag) = (seen(&cause.by), self.flag_label(cause.flag));
        match (cause.truth, cause.overrides.as_ref().map(seen)) {
            (Truth::False, None) => format!("Negative keyword {by} makes {flag} F (false)."),
            (Truth::False, Some(other)) => format!("Negative keyword {by} makes {flag} F (false), overriding {other}."),
            (_, None) => format!("{by} makes {flag} T (true)."),
            (_, Some(other)) => format!("{by} makes {flag} T (true), overriding negative keyword {other}."),
        }
    }

    /// What is left to say once `set` flags are explained.
    pub(crate) fn describe_other_flags(&self, set: usize) -> Option<String> {
        match set {
            0 => Some("No keyword occurs, so every flag is U (unknown).".to_owned()),
            _ => (set < self.mapping.flags.len()).then(|| "The other flags are U (unknown).".to_owned()),
        }
    }

    /// Which word set each flag, short enough for a popup.
    pub(crate) fn describe_causes(&self, text: &str) -> String {
        let causes = self.causes(text);
        let named = causes.iter().take(MOST_CAUSES).map(|cause| self.describe_cause(cause));
        let more = (causes.len() > MOST_CAUSES)
            .then(|| format!("`kleene route` explains {}.", count(causes.len() - MOST_CAUSES, "more flag")));
        named.chain(more).chain(self.describe_other_flags(causes.len())).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn describe_priority(&self, rule: RuleId) -> String {
        self.mapping.rules[rule].priority.map_or("none".to_owned(), |priority| priority.to_string())
    }

    /// The first key of the ranking on which one contender is ahead of another.
    pub(crate) fn deciding_key(&self, ahead: &Standing, behind: &Standing) -> String {
        if self.engine() == Engine::FirstMatch {
            "its earlier place in the file".to_owned()
        } else if ahead.hard != behind.hard {
            format!("more hard matches ({} against {})", ahead.hard, behind.hard)
        } else if ahead.soft != behind.soft {
            format!("fewer soft matches ({} against {})", ahead.soft, behind.soft)
        } else {
            format!("priority ({} against {})", self.describe_priority(ahead.rule), self.describe_priority(behind.rule))
        }
    }

    /// What settled first place, as a sentence.
    pub(crate) fn describe_decision(&self, route: &Route, ranking: &[Standing]) -> String {
        let next = ranking.get(route.top.len()).filter(|standing| standing.place.is_some());
        match (route.decision, next) {
            (Decision::Tie, _) => "No key separates the rules in first place, and their outcomes differ.".to_owned(),
            (Decision::Routed(_), Some(next)) => format!("Decided by {}.", self.deciding_key(&ranking[0], next)),
            (Decision::Routed(_), None) => "No other rule contends.".to_owned(),
            (Decision::Fallback(_) | Decision::Unrouted, _) => "No rule contends.".to_owned(),
        }
    }

    pub(crate) fn describe_engine(&self) -> String {
        let inferred = if self.inference.is_some() { " (inferred from this file)" } else { "" };
        match (self.engine(), self.direction) {
            (Engine::FirstMatch, _) => {
                let name = |sign: &Sign| {
                    if sign.path == self.mapping.path { "this file" } else { file_name(&sign.path) }.to_owned()
                };
                let inferred = self.engine_sign.as_ref().map(|sign| format!(" (inferred from {})", name(sign)));
                format!(
                    "Engine `first-match`{}: the first rule that is fully met wins, and priority is not read.",
                    inferred.unwrap_or_default()
                )
            }
            (Engine::Ranked, Direction::Ignored) => "Engine `ranked`; priority is ignored.".to_owned(),
            (Engine::Ranked, direction) => format!("Engine `ranked`; priority is `{direction}`{inferred}."),
        }
    }

    /// The first flag of `rules` that a text sets only by accident.
    pub(crate) fn buried_keyword(&self, text: &str, rules: &[RuleId]) -> Option<Buried> {
        let (router, vocabulary) = (&self.router, &self.router.vocabulary);
        let found = vocabulary.find(text);
        let outer_of = |inner: usize| {
            found.iter().copied().find(|&outer| outer != inner && vocabulary.inside(outer).contains(&inner))
        };
        let wanted = rules
            .iter()
            .flat_map(|&rule| router.logic(rule).conditions.iter())
            .filter(|condition| condition.wants == Truth::True);
        wanted.copied().find_map(|condition| {
            let own = router.keywords_for(condition);
            let mut present = own.iter().copied().filter(|keyword| found.contains(keyword));
            let foreign_outer = |inner: usize| outer_of(inner).filter(|outer| !own.contains(outer));
            let inner = present.clone().next()?;
            let outer = foreign_outer(inner).filter(|_| present.all(|keyword| outer_of(keyword).is_some()))?;
            Some(Buried { flag: condition.flag, inner, outer })
        })
    }

    pub(crate) fn describe_buried(&self, buried: Buried) -> String {
        let word = |keyword: usize| quoted(self.router.vocabulary.written(keyword));
        format!("{} contains {}, a keyword of {}", word(buried.outer), word(buried.inner), self.flag_label(buried.flag))
    }

    /// "2 conditions".
    pub(crate) fn describe_size(&self, rule: RuleId) -> String {
        count(self.router.logic(rule).conditions.len(), "condition")
    }
}

/// A flag that is set only because its keyword `inner` lies inside another flag's keyword `outer`.
#[derive(Clone, Copy)]
pub(crate) struct Buried {
    pub(crate) flag: FlagId,
    pub(crate) inner: super::KeywordId,
    pub(crate) outer: super::KeywordId,
}
