use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::plan::Plan;
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, Doubt, MAJOR, Outcome, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan has no sequence of steps, or one of them is empty.
    ///
    /// Whoever implements it has to decide what to do, and in which order.
    ///
    /// The steps are the series of headings, labels, items, rows or paragraphs that reads most like work. Each that
    /// says something particular earns its part. One word is too little, unless the step names a file or code, or the
    /// plan uses that word elsewhere. A series that is neither in a stated order nor called steps is unsure.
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
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// ```
    code: "quality/steps",
    severity: Error,
    reads: Plan,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Completeness, 10, "Step-by-step sequence"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Steps,
    severity: CRITICAL,
    fault: "There are no implementation steps",
    remedy: "Break the work into numbered steps",
    may: "be the first of the steps",
    heading: "Implementation Steps",
    skeleton: "### Step 1: [action]\n\n[what to change, and where]\n\n**Verification**: [command and result]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let steps = &plan.steps.all;
    if !steps.iter().any(|step| step.has_text()) {
        return Assessment::lacking(plan.outline, &WANTED);
    }
    let outcomes = steps.iter().map(|step| match step.has_text() {
        true if step.substance(1).is_possible() => Outcome::Met,
        // That is for `vague_step` to say.
        true => Outcome::Moot,
        false => {
            Outcome::Unmet(Defect::new(MAJOR, step.span(), format!("{} is empty", step.label()), "Say what to do"))
        }
    });
    let doubt = (!plan.steps.are_certain).then(|| Doubt::new(steps[0].span(), WANTED.may));
    Assessment::each("steps say what to do", outcomes).doubting(doubt)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

    #[test]
    fn an_empty_step_earns_nothing() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
Wrap `lookup` in `src/prices.ts`.
## Step 2: Tidy
#<^^^^^^^^^^^^^ warning: is empty
",
        );
    }

    #[test]
    fn one_word_that_never_comes_up_again_is_no_work() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n## Step 1: Begin",
            &[
                (Unmet, "Do the groundwork."),
                (Met, "Add the queue.\n## Tests\nThe queue drains."),
                (Met, "Add the queue to `jobs.rs`."),
            ],
        );
    }
}
