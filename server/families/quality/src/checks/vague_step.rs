use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::Part;
use crate::model::plan::{Plan, label, verification_name};
use crate::model::words::say_at_least;
use crate::scoring::assessment::{Assessment, Defect, MAJOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A step names no file, command or piece of code.
    ///
    /// Whoever carries it out has to guess where the change goes.
    ///
    /// A step's verification does not count. Each concrete step earns its part.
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
    traits: &[Criterion::new(Rubric::Plan, Category::Clarity, 10, "Actionable steps")],
}

fn run(plan: &Plan<'_>) -> Assessment {
    if !plan.steps.iter().any(|step| step.says(2)) {
        return Assessment::moot("There are no steps");
    }
    let vague = plan.steps.iter().filter(|&&step| !is_concrete(step));
    let defects = vague.map(|&step| {
        Defect::new(
            MAJOR,
            step.span(),
            format!("{} names no file, command or code", label(step)),
            "Say what changes, and where",
        )
    });
    Assessment::each_of(plan.steps.len(), "steps are concrete", defects)
}

fn is_concrete(step: Part<'_>) -> bool {
    let checks = step.labelled(verification_name());
    // A step that only runs checks has nothing else to name.
    let is_a_check = pattern!(r"\b(test|verif|validat)").is_match(step.title());
    let name = pattern!(r"`[^`]*\w[^`]*`|\w\w\.\pL\w{1,4}\b|\w/\w+/\w|\w\(\)|\pL_\pL|(?-i:\b[a-z]+[A-Z][a-z])");
    let own =
        step.lines().iter().filter(|line| is_a_check || !checks.iter().any(|check| check.extent().contains(line.span)));
    own.into_iter().any(|line| if line.is_code() { say_at_least(1, [&*line.text]) } else { name.is_match(&line.text) })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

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
}
