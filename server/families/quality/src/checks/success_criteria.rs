use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::{Statement, weighed};
use crate::model::plan::Plan;
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan does not say when it is done.
    ///
    /// The work may stop too early, or go on past what was wanted.
    ///
    /// A passage on success, or a sentence such as "We are done when…", must say something that can be checked. A limit
    /// that is stated elsewhere, such as "under 100 ms", is unsure.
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
    traits: &[Criterion::new(Rubric::Plan, Category::Clarity, 5, "Success criteria")],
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
    let of_steps =
        weighed(6, plan.outline.statements.iter().filter(|it| it.is_under(Topic::Success) && plan.steps.hold(it.span)));
    let by_shape = |it: &Statement| {
        let ends_the_work =
            pattern!(r"\b(done|finished|complete|success\w*|succeeded)\W+(when|once|if|means|is|looks)\b");
        let has_a_limit =
            pattern!(r"\b(under|below|within|at (most|least)|than) \W?\d|[<>≤≥] ?\d|\b(must|zero|never)\b");
        let is_at_the_end = plan.steps.all.last().is_some_and(|last| last.extent.contains(it.span))
            && it.text.contains(char::is_numeric);
        let is_a_check = it.is_under(Topic::Check) && !plan.steps.hold(it.span) && !it.is_under(Topic::Rollback);
        let is_of_the_whole = plan.is_unclaimed(it) || is_a_check || is_at_the_end;
        it.weighed(3).at_most(match it.is_prose() {
            true if ends_the_work.is_match(&it.text) => Verdict::sure_if(!plan.steps.hold(it.span)),
            true if has_a_limit.is_match(&it.text) && is_of_the_whole && it.wording.substance(3) == Verdict::Met => {
                Verdict::Unsure
            }
            _ => Verdict::Unmet,
        })
    };
    // A plan mostly ends with what is to hold at the end.
    let ends_the_plan = |passage: &Vec<&Statement>| {
        plan.outline.statements.last().is_some_and(|last| passage.iter().any(|it| it.span == last.span))
    };
    let ending = plan
        .leftovers()
        .last()
        .filter(|it| ends_the_plan(it) && it.iter().all(|it| !it.is_code() && !it.text.contains("if ")));
    let ending = ending
        .filter(|it| it.iter().any(|it| it.text.contains(char::is_numeric)))
        .map(|it| weighed(6, it.iter().copied()).at_most(Verdict::Unsure));
    let sentences = plan.outline.statements.iter().rev().map(by_shape);
    Assessment::by_best(
        plan.outline,
        &WANTED,
        [called, of_steps.at_most(Verdict::Unsure)].into_iter().chain(ending).chain(sentences),
    )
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
                (Unmet, "## Success Criteria\n- The feature works well and delivers value."),
            ],
        );
    }
}
