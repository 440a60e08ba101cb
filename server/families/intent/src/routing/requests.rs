//! Texts that a person might really type, made of a mapping's own keywords.

use std::cmp::Reverse;

use kleene_syntax::words::fold;
use rustc_hash::FxHashSet;

use super::{KeywordId, Router, Routing};
use crate::model::{FlagId, RuleId, Truth};

/// Past this many conditions, a rule's best fit takes each flag's plainest keyword without weighing the others.
const MOST_WEIGHED_CONDITIONS: usize = 32;

impl Router {
    /// The keyword that makes a flag T and leaves the fewest flags other than U.
    pub(crate) fn plainest_keyword(&self, flag: FlagId) -> Option<KeywordId> {
        let states = self
            .flags
            .get(flag)?
            .positive
            .iter()
            .map(|&keyword| (keyword, self.state_of(self.vocabulary.inside(keyword))));
        states
            .filter(|(_, state)| state.of(flag) == Truth::True)
            .min_by_key(|(_, state)| state.0.len())
            .map(|(keyword, _)| keyword)
    }

    pub(super) fn best_fit(&self, rule: RuleId) -> String {
        let conditions = &self.logic(rule).conditions;
        if conditions.len() > MOST_WEIGHED_CONDITIONS {
            let wanted = conditions.iter().filter(|condition| condition.wants == Truth::True);
            return self
                .vocabulary
                .text_of(&wanted.filter_map(|condition| self.plainest_keyword(condition.flag)).collect::<Vec<_>>());
        }
        let fit = |keywords: &[KeywordId]| {
            let state = self.state_of(&self.vocabulary.closure(keywords));
            let standing = self.standing(rule, &state);
            // A text that excludes the rule is taken only where the rule's own keywords leave no other.
            (keywords.is_empty(), standing.excluded_by.is_some(), Reverse(standing.hard), state.0.len())
        };
        let mut chosen: Vec<KeywordId> = Vec::new();
        for &condition in conditions.iter() {
            let with = |keyword: &KeywordId| [&chosen[..], &[*keyword]].concat();
            let options = std::iter::once(chosen.clone()).chain(self.keywords_for(condition).iter().map(with));
            chosen = options.min_by_key(|keywords| fit(keywords)).unwrap_or_default();
        }
        self.vocabulary.text_of(&chosen)
    }
}

impl Routing {
    /// The plain requests: each positive keyword alone, then each rule's own phrase.
    pub(crate) fn plain_requests(&self) -> Vec<String> {
        let router = &self.router;
        let plainest: Vec<Option<KeywordId>> =
            (0..router.flags.len()).map(|flag| router.plainest_keyword(flag)).collect();
        let phrases = (0..router.rule_count()).map(|rule| {
            let wanted = router.logic(rule).conditions.iter().filter(|condition| condition.wants == Truth::True);
            let keywords = wanted.filter_map(|condition| *plainest.get(condition.flag)?);
            keywords.map(|keyword| router.vocabulary.written(keyword)).collect::<Vec<_>>().join(" ")
        });
        let keywords = self.mapping.flags.iter().flat_map(|flag| &flag.keywords).map(|keyword| keyword.text.clone());
        let mut seen = FxHashSet::default();
        keywords.chain(phrases).filter(|text| !text.is_empty() && seen.insert(fold(text))).collect()
    }
}
