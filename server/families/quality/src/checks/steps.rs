use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::plan::{Plan, label};
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan has no sequence of steps, or one of them is empty.
    ///
    /// Whoever implements it has to decide what to do, and in which order.
    ///
    /// Steps are headings or bold paragraphs called "Step 1" or "Task 1", numbered headings under phases, phases, or
    /// the entries of a section on steps. Each that says something earns its part.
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
    traits: &[Criterion::new(Rubric::Plan, Category::Completeness, 10, "Step-by-step sequence")],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "There are no implementation steps",
    remedy: "Break the work into numbered steps",
    heading: "Implementation Steps",
    skeleton: "### Step 1: [action]\n\n[what to change, and where]\n\n**Verification**: [command and result]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    if !plan.steps.iter().any(|step| step.says(2)) {
        return Assessment::lacking(plan.outline, &plan.steps, &WANTED);
    }
    let empty = plan.steps.iter().filter(|step| !step.says(2));
    let defects =
        empty.map(|&step| Defect::new(MAJOR, step.span(), format!("{} is empty", label(step)), "Say what to do"));
    Assessment::each_of(plan.steps.len(), "steps say what to do", defects)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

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
}
