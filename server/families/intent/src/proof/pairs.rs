//! How the conditions of two rules relate, for the checks that compare rules in pairs.

use std::cmp::Ordering;

use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_lint::{Finding, Sink};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::details::{Rules, Witness};
use crate::model::RuleId;
use crate::repair::promotion;
use crate::routing::{Condition, Decision};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Identical,
    /// The conditions of `broad` are a proper subset of those of `specific`.
    Subset {
        broad: RuleId,
        specific: RuleId,
    },
    /// Each has a condition that the other lacks, and none contradict.
    Compatible,
    Contradictory,
}

/// Each rule's conditions by flag.
pub(crate) struct Pairs(Vec<Vec<Condition>>);

impl Pairs {
    pub(crate) fn new(context: &Context<'_>) -> Pairs {
        let router = &context.routing.router;
        let sorted = |rule: RuleId| {
            let mut conditions = router.logic(rule).conditions.to_vec();
            conditions.sort_unstable();
            conditions
        };
        Pairs((0..router.rule_count()).map(sorted).collect())
    }

    pub(crate) fn overlap(&self, a: RuleId, b: RuleId) -> Overlap {
        let (mut left, mut right, mut shared) = (&self.0[a][..], &self.0[b][..], 0);
        while let (Some(ours), Some(theirs)) = (left.first(), right.first()) {
            match ours.flag.cmp(&theirs.flag) {
                Ordering::Less => left = &left[1..],
                Ordering::Greater => right = &right[1..],
                Ordering::Equal if ours.wants != theirs.wants => return Overlap::Contradictory,
                Ordering::Equal => (left, right, shared) = (&left[1..], &right[1..], shared + 1),
            }
        }
        match (shared == self.0[a].len(), shared == self.0[b].len()) {
            (true, true) => Overlap::Identical,
            (true, false) => Overlap::Subset { broad: a, specific: b },
            (false, true) => Overlap::Subset { broad: b, specific: a },
            (false, false) => Overlap::Compatible,
        }
    }
}

impl Context<'_> {
    /// Calls `visit` with every pair, the earlier rule first.
    pub(crate) fn for_all_pairs(&self, mut visit: impl FnMut(RuleId, RuleId, Overlap)) {
        let pairs = Pairs::new(self);
        for later in 0..pairs.0.len() {
            self.snapshot.check_cancelled();
            (0..later).for_each(|earlier| visit(earlier, later, pairs.overlap(earlier, later)));
        }
    }

    /// Calls `visit` with every pair that has the same conditions, without looking at the others.
    pub(crate) fn for_identical_pairs(&self, mut visit: impl FnMut(RuleId, RuleId)) {
        let pairs = Pairs::new(self);
        let mut groups: FxHashMap<&[Condition], Vec<RuleId>> = FxHashMap::default();
        for (later, conditions) in pairs.0.iter().enumerate() {
            self.snapshot.check_cancelled();
            let group = groups.entry(conditions).or_default();
            group.iter().for_each(|&earlier| visit(earlier, later));
            group.push(later);
        }
    }

    /// Calls `visit` with every broad rule and each rule whose conditions properly include its own.
    pub(crate) fn for_subset_pairs(&self, mut visit: impl FnMut(RuleId, RuleId)) {
        let (pairs, router) = (Pairs::new(self), &self.routing.router);
        let conditional: Vec<RuleId> = (0..pairs.0.len()).filter(|&rule| !pairs.0[rule].is_empty()).collect();
        for (broad, conditions) in pairs.0.iter().enumerate() {
            self.snapshot.check_cancelled();
            let declared = conditions.iter().filter(|condition| condition.flag < router.flags.len());
            let candidates =
                declared.map(|condition| router.rules_using(condition.flag)).min_by_key(|rules| rules.len());
            for &specific in candidates.unwrap_or(&conditional) {
                if pairs.overlap(broad, specific) == (Overlap::Subset { broad, specific }) {
                    visit(broad, specific);
                }
            }
        }
    }

    /// Whether two rules do the same. The source compares only their actions.
    pub(crate) fn have_same_outcome(&self, a: RuleId, b: RuleId) -> bool {
        let (a, b) = (self.rule(a), self.rule(b));
        if self.is_strict { a.action.text == b.action.text } else { a.outcome == b.outcome }
    }

    pub(crate) fn have_same_priority(&self, a: RuleId, b: RuleId) -> bool {
        self.routing.priority_order(a) == self.routing.priority_order(b)
    }

    /// "`name` (line 12)".
    pub(crate) fn cite(&self, rule: RuleId) -> String {
        format!("{} (line {})", self.rule(rule).label(), self.mapping().line_of(self.rule(rule).name.span))
    }

    /// Reports on the name of `rule`, with a link to `other`.
    pub(crate) fn report_pair<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        rule: RuleId,
        other: RuleId,
        witness: &str,
        message: String,
    ) -> &'s mut Finding {
        sink.report(self.rule(rule).name.span, message)
            .related(self.rule(other).name.span, format!("rule {}", self.rule(other).label()))
            .data("rule", self.rule(rule).name.text.as_str())
            .detail(Rules::new(self.mapping().names(&[rule.min(other), rule.max(other)])))
            .detail(Witness::new(witness))
    }

    /// The fixes that give either of two rules the better priority. Which should win is the author's choice.
    pub(crate) fn promotions(
        &self,
        tied: &[RuleId; 2],
        request: &str,
    ) -> impl Fn(&Snapshot) -> Vec<Fix> + Send + Sync + use<> {
        let (routing, tied, request) = (self.routing.clone(), *tied, request.to_owned());
        move |snapshot| {
            let is_tie = routing.router.route(&request).decision == Decision::Tie;
            let promote = |&rule: &RuleId| promotion(snapshot, &routing.mapping.path, rule, &request);
            tied.iter().filter(|_| is_tie).filter_map(promote).collect()
        }
    }

    /// A text that fits both rules.
    pub(crate) fn example_for_both(&self, a: RuleId, b: RuleId) -> String {
        format!("{} {}", self.routing.best_fit(a), self.routing.best_fit(b))
    }
}
