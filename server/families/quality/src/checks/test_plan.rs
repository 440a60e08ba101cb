use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::{Span, pattern};

use crate::model::outline::{Statement, nearest, weighed};
use crate::model::plan::Plan;
use crate::model::shapes::without_code;
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan does not say how the result will be tested.
    ///
    /// The work can then be called done without anyone having seen it run.
    ///
    /// A passage on tests must name particular cases. Cases that are given elsewhere, as in a step, are unsure.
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
    /// ## Testing strategy
    /// A second lookup of one price makes no request.
    /// ```
    code: "quality/test_plan",
    severity: Warning,
    reads: Plan,
    traits: &[Criterion::new(Rubric::Plan, Category::Completeness, 5, "Test plan")],
}

const WANTED: Wanted = Wanted {
    topic: Topic::Tests,
    severity: MAJOR,
    fault: "There is no test plan",
    remedy: "Say which cases will be tested, and how",
    may: "be the test plan",
    heading: "Test Plan",
    skeleton: "- [case, and what it must show]",
};

fn run<'a>(plan: &Plan<'a>) -> Assessment {
    let called = weighed(2, plan.of_the_whole().filter(|it| it.is_under(Topic::Tests)));
    let checks_a_step = |it: &Statement| plan.steps.hold(it.span) && it.is_under(Topic::Check);
    let is_on_tests = |it: &&Statement| {
        !it.is_code()
            && !it.topics.has_any(&[Topic::Rollback, Topic::Risks, Topic::Files])
            && plan.outline.holder_of(it).level() > 1
            && !checks_a_step(it)
            && pattern!(r"\b(tests?|cases?|specs?|asserts?|covers)\b").is_match(&without_code(&it.text))
    };
    let cases = |it: &'a Statement| {
        let rest = Span::new(it.span.start(), plan.outline.holder_of(it).extent().end().max(it.span.end()));
        nearest(plan.outline.statements_in(rest)).iter()
    };
    let mentions = plan.outline.statements.iter().filter(is_on_tests);
    let likeliest =
        mentions.max_by_key(|it| (plan.steps.hold(it.span), cases(it).flat_map(|it| it.wording.stems()).count()));
    let guess = likeliest.map(|it| it.evidence(weighed(6, cases(it)).verdict.min(Verdict::Unsure)));
    let lists = plan.leftovers().iter().filter(|passage| is_a_list_of_cases(passage));
    let lists = lists.map(|passage| weighed(8, passage.iter().copied()).at_most(Verdict::Unsure));
    // Steps that each run their own tests, and say what those show, may add up to a plan.
    let runs_tests = |it: &&Statement| {
        plan.steps.hold(it.span) && (it.is_under(Topic::Tests) || it.commands().any(|command| command.contains("test")))
    };
    let runs: Vec<&Statement> = plan.outline.statements.iter().filter(runs_tests).collect();
    let runs = (runs.len() > 1).then(|| weighed(24, runs).at_most(Verdict::Unsure));
    Assessment::by_best(plan.outline, &WANTED, [called].into_iter().chain(lists).chain(guess).chain(runs))
}

/// Cases tell what happens. Risks tell what may, and a rollback gives commands.
fn is_a_list_of_cases(passage: &[&Statement]) -> bool {
    let is_other = |it: &&Statement| pattern!(r"\b(may|might|could|would|if|so)\b").is_match(&it.text) || it.is_code();
    let entries = passage.iter().filter(|it| matches!(it.kind, LineKind::Item | LineKind::Row));
    entries.count() > 2 && !passage.iter().any(is_other)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{FILLERS, check_points, lost};

    #[test]
    fn the_tests_of_a_step_may_be_the_test_plan() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
Test that a second lookup of one price makes no request.
#<^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ info: may be the test plan
",
        );
    }

    #[test]
    fn gaps_and_filler_earn_nothing() {
        for filler in FILLERS {
            assert!(
                lost(&format!("# Implementation Plan\nResearchPack: none\n## Test Plan\n{filler}\n"), &CHECK),
                "{filler}"
            );
        }
    }
}
