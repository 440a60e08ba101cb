use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::plan::Plan;
use crate::scoring::assessment::{Assessment, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan does not say how the result will be tested.
    ///
    /// The work can then be called done without anyone having seen it run.
    ///
    /// A section on tests, outside the steps, needs four different words.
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

const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "There is no test plan",
    remedy: "Say which cases will be tested, and how",
    heading: "Test Plan",
    skeleton: "- [case, and what it must show]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    Assessment::any_of(plan.outline, &plan.test_sections(), &WANTED, |section| section.says(4))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{FILLERS, check_points, lost};

    #[test]
    fn the_tests_of_a_step_are_no_test_plan() {
        check_points(
            &CHECK,
            0.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
### Tests
A second lookup of one price makes no request.
## Test plan
#<^^^^^^^^^^ warning: no test plan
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
