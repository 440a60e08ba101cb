use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::plan::{Plan, as_a_check};
use crate::model::shapes::names_code;
use crate::model::steps::Step;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MAJOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A step does not say what changes, or where.
    ///
    /// Whoever carries it out has to guess where the change goes.
    ///
    /// Each step earns its part if it says where, with a file, a command or code, and what changes there. "Update
    /// `app.js` as needed" says only where. A step that is particular without naming any code is unsure. Its
    /// verification does not count.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Update the service
    /// Make it faster where needed.
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// ```
    code: "quality/vague_step",
    severity: Warning,
    reads: Plan,
    traits: Traits::new(&[
        Criterion::new(Rubric::Plan, Category::Clarity, 10, "Actionable steps"),
    ]),
}

/// Without a name from code, it takes this many particulars to tell what is meant.
const LEAST_IN_WORDS: usize = 4;

fn run(plan: &Plan<'_>) -> Assessment {
    if !plan.steps.all.iter().any(Step::has_text) {
        return Assessment::moot("There are no steps");
    }
    Assessment::each("steps are concrete", plan.steps.all.iter().map(judge))
}

fn judge(step: &Step<'_>) -> Outcome {
    let defect = |fault: &str| {
        Outcome::Unmet(Defect::new(
            MAJOR,
            step.span(),
            format!("{} {fault}", step.label()),
            "Say what changes, and where",
        ))
    };
    let says_where =
        step.work().any(|it| it.is_code() || names_code(&it.text) || as_a_check(it).verdict == Verdict::Met);
    match (says_where, step.substance(if says_where { 1 } else { LEAST_IN_WORDS })) {
        (true, Verdict::Met) => Outcome::Met,
        (true, Verdict::Unsure) | (false, Verdict::Met) => {
            Outcome::Unsure(Doubt::new(step.span(), "be exact enough to follow"))
        }
        (true, Verdict::Unmet) => defect("says nothing particular about what changes"),
        (false, _) => defect("names no file, command or code"),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

    #[test]
    fn a_command_in_its_verification_does_not_make_a_step_concrete() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
Wrap `lookup`.
## Step 2: Update the service
#<^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: names no file, command or code
Make it faster.

**Verification**: `npm test` passes.
",
        );
    }

    #[test]
    fn a_file_says_only_where() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n## Step 1: Do the work\n",
            &[
                (Met, "Wrap `lookup` in `src/prices.ts`."),
                (Unsure, "Announce the freeze in the support channel on Monday."),
                (Unmet, "Update `src/prices.ts` as appropriate."),
            ],
        );
    }
}
