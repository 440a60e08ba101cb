use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;
use kleene_syntax::words::{is_name_part, runs, words};
use rustc_hash::FxHashSet;

use crate::model::plan::{ListedFile, Plan};
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A listed file is named in no step.
    ///
    /// Either a step is missing, or the plan changes more than it needs to.
    ///
    /// Whether fewer files would do cannot be settled from the plan. Each listed file earns its part if a step or the
    /// test plan names it, or its folder.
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
    traits: &[Criterion::new(Rubric::Plan, Category::Safety, 5, "Minimal changes").evidence_only()],
}

fn run(plan: &Plan<'_>) -> Assessment {
    if plan.files.is_empty() || plan.steps.is_empty() {
        return Assessment::moot("There are no files and steps to compare");
    }
    let work: Vec<String> = plan.work().map(|line| line.text.to_lowercase()).collect();
    let named: FxHashSet<&str> = work.iter().flat_map(|line| runs(line, is_name_part)).collect();
    let is_needed = |file: &ListedFile<'_>| {
        let path = file.path.to_lowercase();
        let mut segments = path.rsplit('/').filter(|segment| !segment.is_empty());
        let stem = segments.next().and_then(|name| name.split('.').find(|piece| !piece.is_empty())).unwrap_or_default();
        named.contains(stem) || stem.contains('*') || words(stem).all(|word| named.contains(word))
    };
    let idle = plan.files.iter().filter(|file| !is_needed(file));
    let defects = idle.map(|file| {
        Defect::new(
            MINOR,
            file.span,
            format!("No step names {}", code(file.path)),
            "Add the step that changes it, or drop the file",
        )
    });
    Assessment::each_of(plan.files.len(), "files are named by a step", defects)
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
