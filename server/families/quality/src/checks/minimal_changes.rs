use kleene_lint::check;
use kleene_syntax::wording::code;
use kleene_syntax::words::{is_name_part, runs, words};
use rustc_hash::FxHashSet;

use crate::model::plan::{File, Plan};
use crate::scoring::verdict::{Defect, MINOR, Verdict};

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
}

fn run(plan: &Plan<'_>) -> Verdict {
    if plan.files.is_empty() || plan.steps.is_empty() {
        return Verdict::moot("There are no files and steps to compare");
    }
    let work: Vec<String> = plan.work().map(|line| line.text.to_lowercase()).collect();
    let named: FxHashSet<&str> = work.iter().flat_map(|line| runs(line, is_name_part)).collect();
    let is_needed = |file: &File<'_>| {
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
    Verdict::each_of(plan.files.len(), "files are named by a step", defects)
}
