use kleene_lint::check;

use crate::model::plan::Plan;
use crate::scoring::verdict::{MAJOR, Verdict, Wanted};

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
}

const WANTED: Wanted = Wanted {
    severity: MAJOR,
    fault: "There is no test plan",
    remedy: "Say which cases will be tested, and how",
    heading: "Test Plan",
    skeleton: "- [case, and what it must show]",
};

fn run(plan: &Plan<'_>) -> Verdict {
    Verdict::any_of(plan.outline, &plan.test_sections(), &WANTED, |section| section.says(4))
}
