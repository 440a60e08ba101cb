//! Routes and rankings in words, the same in messages, hovers and `kleene route`.

use std::fmt;

use kleene_lint::page::Page;
use kleene_project::settings::{Direction, Engine};
use kleene_syntax::wording::{and, code, count, quoted};

use super::{Decision, Route, Routing, Standing, State};
use crate::model::{FlagId, RuleId, Truth};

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

    /// "`has_a` = T and `has_b` = F".
    pub(crate) fn describe_flags(&self, state: &State) -> String {
        and(state.0.iter().map(|&(flag, truth)| format!("{} = {truth}", self.flag_label(flag))))
    }

    pub(crate) fn describe_state(&self, text: &str, state: &State) -> String {
        match state.0.len() {
            0 => format!("{} leaves every flag U.", quoted(text)),
            set if set == self.mapping.flags.len() => format!("{} gives {}.", quoted(text), self.describe_flags(state)),
            _ => format!("{} gives {}; the other flags are U.", quoted(text), self.describe_flags(state)),
        }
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
                "Engine `first-match`: the first rule that is fully met wins, and priority is not read.".to_owned()
            }
            (Engine::Ranked, Direction::Ignored) => "Engine `ranked`; priority is ignored.".to_owned(),
            (Engine::Ranked, direction) => format!("Engine `ranked`; priority is `{direction}`{inferred}."),
        }
    }

    /// The top of a ranking as a table of at most `most` rows, among which `shown` always is.
    pub(crate) fn ranking_table(&self, page: &mut Page, ranking: &[Standing], most: usize, shown: Option<RuleId>) {
        let mut indices: Vec<usize> = (0..ranking.len().min(most)).collect();
        if let Some(index) =
            ranking.iter().position(|standing| Some(standing.rule) == shown).filter(|&index| index >= most)
        {
            indices.splice(most.saturating_sub(1).., [index]);
        }
        let row = |index: usize| {
            let standing = &ranking[index];
            let place = standing
                .place
                .map(|place| ranking.partition_point(|other| other.place.is_some_and(|other| other < place)) + 1);
            let marker = if Some(standing.rule) == shown {
                "> "
            } else if shown.is_some() {
                "  "
            } else {
                ""
            };
            let mut row = vec![
                format!("{marker}{}", place.map_or("-".to_owned(), |place| place.to_string())),
                self.mapping.rules[standing.rule].name.text.clone(),
            ];
            match standing.excluded_by {
                Some(flag) => row.push(format!("excluded by {}", self.mapping.flags[flag].name.text)),
                None => row.extend([
                    standing.hard.to_string(),
                    standing.soft.to_string(),
                    standing.effective.to_string(),
                    self.describe_priority(standing.rule),
                ]),
            }
            if standing.place.is_none() && standing.excluded_by.is_none() {
                row.push(if standing.hard == 0 { "no hard match" } else { "not fully met" }.to_owned());
            }
            row
        };
        let rows: Vec<Vec<String>> = indices.into_iter().map(row).collect();
        // The last column, for why a rule does not contend, is there only when it is used.
        let header = ["place", "rule", "hard", "soft", "effective", "priority", ""];
        let columns = rows.iter().map(Vec::len).fold(header.len() - 1, usize::max);
        page.table(&header[..columns], rows);
    }

    /// A request with its state, its fate and the top of its ranking.
    pub(crate) fn explain(&self, page: &mut Page, text: &str, most_rows: usize, shown: Option<RuleId>) {
        let route = self.router.route(text);
        let ranking = self.router.ranking(&route.state);
        page.paragraph(format!(
            "{} It {}. {}",
            self.describe_state(text, &route.state),
            self.fate(&route),
            self.describe_decision(&route, &ranking)
        ));
        self.ranking_table(page, &ranking, most_rows, shown);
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
