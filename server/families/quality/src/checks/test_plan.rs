use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::Span;

use crate::model::outline::{Statement, nearest, weighed};
use crate::model::plan::Plan;
use crate::model::shapes::{foresees, runs_a_check, without_code};
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan does not say how the result will be tested.
    ///
    /// The work can then be called done without anyone having seen it run.
    ///
    /// A passage on tests must name particular cases. Cases that are given elsewhere, as in a step or in a
    /// passage with no known purpose, are unsure.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Completeness, 5, "Test plan"),
    ]),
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
            && Topic::Tests.is_in(&without_code(&it.text))
    };
    let cases = |it: &'a Statement| {
        let rest = Span::new(it.span.start(), plan.outline.holder_of(it).extent().end().max(it.span.end()));
        nearest(plan.outline.statements_in(rest)).iter()
    };
    let mentions = plan.outline.statements.iter().filter(is_on_tests);
    let likeliest =
        mentions.max_by_key(|it| (plan.steps.hold(it.span), cases(it).flat_map(|it| it.wording.stems()).count()));
    let guess = likeliest.map(|it| it.evidence(weighed(6, cases(it)).verdict.min(Verdict::Unsure)));
    let checks = weighed(6, plan.of_the_whole().filter(|it| it.is_under(Topic::Check)));
    let passages = plan.leftovers().iter().filter(|passage| may_tell_cases(passage));
    let passages = passages.map(|passage| weighed(8, passage.iter().copied())).chain([checks]);
    let passages = passages.map(|it| it.at_most(Verdict::Unsure));
    // Steps that each run their own tests, and say what those show, may add up to a plan.
    let runs_tests =
        |it: &&Statement| plan.steps.hold(it.span) && (it.is_under(Topic::Tests) || it.commands().any(runs_a_check));
    let runs: Vec<&Statement> = plan.outline.statements.iter().filter(runs_tests).collect();
    let runs = (runs.len() > 1).then(|| weighed(24, runs).at_most(Verdict::Unsure));
    Assessment::by_best(plan.outline, &WANTED, [called].into_iter().chain(passages).chain(guess).chain(runs))
}

/// Cases tell what happens. Risks tell what may, and a rollback gives commands.
fn may_tell_cases(passage: &[&Statement]) -> bool {
    let is_other = |it: &&Statement| foresees(&it.text) || it.is_code() || it.commands().next().is_some();
    let said = passage.iter().filter(|it| it.is_prose());
    (said.clone().count() > 1 || said.clone().any(|it| Topic::Tests.is_in(&it.text))) && !passage.iter().any(is_other)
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
    fn a_passage_that_names_a_file_of_tests_is_likelier_than_any_list() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
Wrap `lookup`.
## Net
`tests/reload.rs` renames, truncates and deletes it.
#<^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ info: may be the test plan
## Bats
- Watches run out → poll
- A reload races → swap a pointer
- A symlink moves → watch its folder
",
        );
    }

    #[test]
    fn cases_may_stand_in_a_paragraph_or_among_the_checks_of_the_whole() {
        let cases = "An old invitation still opens. German and French pages are untouched.";
        let plan = "# Implementation Plan\nResearchPack: none\n## Step 1: Add the cache\nWrap `lookup`.\n";
        for heading in ["Bench trials", "Regression checks"] {
            assert!(!lost(&format!("{plan}## {heading}\n{cases}\n"), &CHECK), "{heading}");
        }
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
