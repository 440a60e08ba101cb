use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::{Line, Part, any_holds};
use crate::model::plan::{Plan, label, verification_name};
use crate::model::words::say_at_least;
use crate::scoring::assessment::{Assessment, Defect, MAJOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A step does not say how to tell that it worked.
    ///
    /// A step that failed goes unnoticed, and the next ones build on it.
    ///
    /// A step needs a label such as Verification, Validation, Test or Acceptance Criteria with something after it, or
    /// a sentence or comment that starts with "Verify". A section of that name in its phase serves too. Each step
    /// earns its part.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    ///
    /// **Verification**: `npm test` passes.
    /// ```
    code: "quality/verification",
    severity: Warning,
    reads: Plan,
    traits: &[Criterion::new(Rubric::Plan, Category::Completeness, 10, "Verification of each step")],
}

fn run(plan: &Plan<'_>) -> Assessment {
    if plan.steps.is_empty() {
        return Assessment::moot("There are no steps");
    }
    let mut phases: Vec<Part<'_>> = plan.steps.iter().filter_map(|step| step.ancestors().next()).collect();
    phases.dedup();
    phases.retain(|phase| phase.title().starts_with("phase") && phase.children().into_iter().any(is_check));
    let unverified = plan.steps.iter().filter(|&&step| !is_verified(step) && !any_holds(&phases, step.span()));
    let defects = unverified.map(|&step| {
        Defect::new(
            MAJOR,
            step.span(),
            format!("{} has no verification", label(step)),
            "Say what to run, and what it must show",
        )
    });
    Assessment::each_of(plan.steps.len(), "steps have a verification", defects)
}

fn is_check(part: Part<'_>) -> bool {
    verification_name().is_match(part.title()) && part.says(1)
}

fn is_verified(step: Part<'_>) -> bool {
    let sentence = pattern!(r"(^\W*|[.;#] +)(verify|confirm|validate|check that|verification)\b(.*)");
    let says_so = |line: &Line| {
        sentence.captures(line.value()).is_some_and(|found| say_at_least(2, found.get(3).map(|rest| rest.as_str())))
    };
    step.descendants().any(is_check) || step.lines().iter().any(says_so)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn each_verified_step_earns_its_part() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
Wrap `lookup`. Done when: a second call makes no request.
## Step 2: Expire prices
#<^^^^^^^^^^^^^^^^^^^^^^ warning: has no verification
Pass a lifetime.
",
        );
    }

    #[test]
    fn a_comment_in_code_may_verify() {
        let step = "# Implementation Plan\nResearchPack: none\n## Step 1: Bump\n```sh\ngit diff # Verify only one line differs\n```\n";
        assert!(!lost(step, &CHECK));
    }
}
