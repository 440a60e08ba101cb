use kleene_lint::check;
use kleene_syntax::wording::code;

use crate::model::plan::{Plan, file_sections};
use crate::scoring::verdict::{CRITICAL, Defect, MINOR, Verdict, Wanted};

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
}

const WANTED: Wanted = Wanted {
    severity: CRITICAL,
    fault: "No file changes are listed",
    remedy: "List each file, with its purpose",
    heading: "File Changes",
    skeleton: "- `[path]`: [purpose]",
};

fn run(plan: &Plan<'_>) -> Verdict {
    if plan.files.is_empty() {
        return Verdict::lacking(plan.outline, &file_sections(plan.outline), &WANTED);
    }
    let bare = plan.files.iter().filter(|file| !file.has_purpose);
    let defects = bare.map(|file| {
        Defect::new(MINOR, file.span, format!("{} has no purpose", code(file.path)), "Say what changes in it")
    });
    Verdict::each_of(plan.files.len(), "files have a purpose", defects)
}
