use crate::quality::outline::{Line, Part};
use crate::quality::plan::{Plan, label, verification_name};
use crate::quality::verdict::{Defect, MAJOR, Verdict};
use crate::quality::words::say_at_least;

check! {
    /// A step does not say how to tell that it worked.
    ///
    /// A step needs a label such as Verification, Validation, Test or Acceptance Criteria with something after it, or a
    /// sentence that starts with "Verify". A section of that name in its phase serves too. Each step earns its part.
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
    "quality/verification", Warning
}

pub(in crate::quality) fn judge(plan: &Plan<'_>) -> Verdict {
    if plan.steps.is_empty() {
        return Verdict::moot("There are no steps");
    }
    let unverified = plan.steps.iter().filter(|&&step| !is_verified(step));
    let defects = unverified.map(|&step| {
        Defect::new(
            MAJOR,
            step.span(),
            format!("{} has no verification", label(step)),
            "Say what to run, and what it must show",
        )
    });
    Verdict::each_of(plan.steps.len(), "steps have a verification", defects)
}

fn is_verified(step: Part<'_>) -> bool {
    let is_check = |part: &Part<'_>| verification_name().is_match(part.title()) && part.says(1);
    let sentence = pattern!(r"(^\W*|[.;] +)(verify|confirm|validate|check that|verification)\b(.*)");
    let says_so = |line: &Line| {
        sentence.captures(line.value()).is_some_and(|found| say_at_least(2, found.get(3).map(|rest| rest.as_str())))
    };
    let phase = step.ancestors().next().filter(|phase| phase.title().starts_with("phase"));
    step.descendants().any(|part| is_check(&part))
        || step.lines().iter().any(says_so)
        || phase.is_some_and(|phase| phase.children().iter().any(is_check))
}
