use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;
use kleene_syntax::words::name_parts;
use rustc_hash::FxHashSet;

use crate::model::files::ListedFile;
use crate::model::plan::Plan;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MINOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A listed file is named in no step.
    ///
    /// Either a step is missing, or the plan changes more than it needs to.
    ///
    /// Whether fewer files would do cannot be settled from the plan. Each listed file earns its part if a step or the
    /// test plan names it. It is unsure if they only speak of what it is for.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Files to modify
    /// - `src/legacy.ts`: tidy the imports
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Files to modify
    /// - `src/prices.ts`: add the cache
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// ```
    code: "quality/minimal_changes",
    severity: Info,
    reads: Plan,
    traits: Traits::new(&[
        Criterion::new(Rubric::Plan, Category::Safety, 5, "Minimal changes").evidence_only(),
    ]),
}

fn run(plan: &Plan<'_>) -> Assessment {
    if plan.files.is_empty() || !plan.steps.all.iter().any(|step| step.substance(1).is_possible()) {
        return Assessment::moot("There are no files and steps to compare");
    }
    let named: FxHashSet<String> = plan.work().flat_map(|it| name_parts(&it.text)).collect();
    let spoken_of: FxHashSet<&str> = plan.work().flat_map(|it| it.wording.stems()).collect();
    let judge = |file: &ListedFile<'_>| {
        let name = file.path.rsplit('/').find(|segment| !segment.is_empty()).unwrap_or_default();
        let stem = name.split('.').find(|piece| !piece.is_empty()).unwrap_or_default();
        let purpose: Vec<&str> = file.purpose.iter().flat_map(|it| it.wording.stems()).collect();
        if name_parts(stem).iter().all(|word| named.contains(word)) {
            Outcome::Met
        } else if 3 * purpose.iter().filter(|stem| spoken_of.contains(*stem)).count() > purpose.len() {
            Outcome::Unsure(Doubt::new(file.span, "be changed by a step that does not name it"))
        } else {
            let fault = format!("No step names {}", code(file.path));
            Outcome::Unmet(Defect::new(MINOR, file.span, fault, "Add the step that changes it, or drop the file"))
        }
    };
    Assessment::each("files are named by a step", plan.files.iter().map(judge))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_file_that_a_step_names_earns_its_part() {
        check_points(
            &CHECK,
            2.5,
            "
# Implementation Plan: A
ResearchPack: none
## Files to modify
- `src/price-list.ts`: add the cache
- `src/legacy.ts`: tidy the imports
#  ^^^^^^^^^^^^^ info: No step names
## Step 1: Add the cache
Wrap `lookup` in `price-list.ts`.
",
        );
    }
}
