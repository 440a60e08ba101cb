use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;

use crate::model::plan::{Plan, file_sections};
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MINOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan does not list the files that it changes, or why.
    ///
    /// Nobody can judge the reach of the change before it is made.
    ///
    /// Each file that starts a line, item or row in a section on files earns its part if two words go with it.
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
    /// ## Files to modify
    /// - `src/prices.ts`: read through the cache
    /// ```
    code: "quality/file_changes",
    severity: Error,
    reads: Plan,
    traits: &[Criterion::new(Rubric::Plan, Category::Completeness, 10, "File changes with purposes")],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "No file changes are listed",
    remedy: "List each file, with its purpose",
    heading: "File Changes",
    skeleton: "- `[path]`: [purpose]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    if plan.files.is_empty() {
        return Assessment::lacking(plan.outline, &file_sections(plan.outline), &WANTED);
    }
    let bare = plan.files.iter().filter(|file| !file.has_purpose);
    let defects = bare.map(|file| {
        Defect::new(MINOR, file.span, format!("{} has no purpose", code(file.path)), "Say what changes in it")
    });
    Assessment::each_of(plan.files.len(), "files have a purpose", defects)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_file_with_a_purpose_earns_its_part() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Files to modify
- `src/prices.ts`: read through the cache
- `src/cache.ts`
#  ^^^^^^^^^^^^ info: has no purpose
",
        );
    }
}
