use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::{Statement, weighed};
use crate::model::plan::Plan;
use crate::model::shapes::{foresees, limit, runs_a_check, tells_when_done};
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan does not say when it is done.
    ///
    /// The work may stop too early, or go on past what was wanted.
    ///
    /// A passage on success, or a sentence such as "We are done when…", must say something that can be checked. A limit
    /// that is stated elsewhere, such as "under 100 ms", is unsure, and so is a last passage with no known purpose.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Success metrics
    /// - Nine in ten lookups hit the cache.
    /// ```
    code: "quality/success_criteria",
    severity: Warning,
    reads: Plan,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Clarity, 5, "Success criteria"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Success,
    severity: MAJOR,
    fault: "No success criteria are defined",
    remedy: "Say what must be true when the work is done",
    may: "say when the work is done",
    heading: "Success Criteria",
    skeleton: "- [what must be true]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let called = weighed(2, plan.of_the_whole().filter(|it| it.is_under(Topic::Success)));
    let of_steps = plan.outline.statements.iter().filter(|it| it.is_under(Topic::Success) && plan.steps.hold(it.span));
    let by_shape = |it: &Statement| {
        let is_of_the_whole = plan.is_unclaimed(it)
            || (it.is_under(Topic::Check) && !plan.steps.hold(it.span) && !it.is_under(Topic::Rollback));
        it.weighed(3).at_most(match it.is_prose() {
            true if tells_when_done(&it.text) => Verdict::sure_if(!plan.steps.hold(it.span)),
            true if is_of_the_whole && limit().is_match(&it.text) => Verdict::Unsure,
            _ => Verdict::Unmet,
        })
    };
    let guesses = [weighed(6, of_steps)].into_iter().chain(ending(plan)).map(|it| it.at_most(Verdict::Unsure));
    let sentences = plan.outline.statements.iter().rev().map(by_shape);
    Assessment::by_best(plan.outline, &WANTED, [called].into_iter().chain(guesses).chain(sentences))
}

/// A plan mostly ends with what is to hold at the end. That has no command, and is no guess at what may happen.
fn ending(plan: &Plan<'_>) -> Option<Evidence> {
    let (passage, end) = (plan.leftovers().last()?, plan.outline.statements.last()?);
    let is_other = |it: &&Statement| it.is_code() || foresees(&it.text) || it.commands().any(|it| !runs_a_check(it));
    let is_the_ending = passage.last()?.span == end.span && !passage.iter().any(is_other);
    is_the_ending.then(|| weighed(6, passage.iter().copied()))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{FILLERS, check_points, check_verdicts, lost};

    #[test]
    fn four_words_are_enough() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Definition of done
Most lookups hit the cache.
",
        );
    }

    #[test]
    fn gaps_and_filler_earn_nothing() {
        for filler in FILLERS {
            assert!(
                lost(&format!("# Implementation Plan\nResearchPack: none\n## Success Criteria\n{filler}\n"), &CHECK),
                "{filler}"
            );
        }
    }

    #[test]
    fn the_end_may_be_told_in_a_sentence() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n## Step 1: Add the cache\nWrap `lookup` in `src/prices.ts`.\n",
            &[
                (Met, "## Pub\nWe are done when nine in ten lookups hit the cache."),
                (Unsure, "## Pub\nCheckout latency stays under 200 ms on Friday."),
                (Unsure, "## Outcome\nAn edit takes effect within one second, with no dropped request."),
                (Unmet, "## Success Criteria\n- The feature works well and delivers value."),
            ],
        );
    }
}
