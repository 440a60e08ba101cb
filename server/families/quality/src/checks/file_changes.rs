use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;

use crate::model::plan::Plan;
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, Doubt, MINOR, Outcome, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan does not list the files that it changes, or why.
    ///
    /// Nobody can judge the reach of the change before it is made.
    ///
    /// Each file of a list, a table or a passage on files earns its part if something particular is said of it. Files
    /// that are only named in the steps are unsure.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Completeness, 10, "File changes with purposes"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Files,
    severity: CRITICAL,
    fault: "No file changes are listed",
    remedy: "List each file, with its purpose",
    may: "stand for a list of the files that change",
    heading: "File Changes",
    skeleton: "- `[path]`: [purpose]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let first = plan.files.first().filter(|_| plan.lists_its_files || !WANTED.is_left_blank(plan.outline));
    let Some(first) = first else { return Assessment::lacking(plan.outline, &WANTED) };
    let outcomes = plan.files.iter().map(|file| {
        if file.has_purpose() {
            return Outcome::Met;
        }
        let fault = format!("{} has no purpose", code(file.path));
        Outcome::Unmet(Defect::new(MINOR, file.span, fault, "Say what changes in it"))
    });
    let doubt = (!plan.lists_its_files).then(|| Doubt::new(plan.outline.block_at(first.span.start()), WANTED.may));
    Assessment::each("files have a purpose", outcomes).doubting(doubt)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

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

    #[test]
    fn files_are_found_in_any_form() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n",
            &[
                (Met, "## What we touch\n`go.mod` gains the module, and `limit.go` gets the buckets."),
                (Met, "| Path | Why |\n|-|-|\n| `a.go` | Buckets |\n| `b.go` | New cases |"),
                (Unsure, "## Step 1: Add the cache\nWrap `lookup` in `src/prices.ts`."),
                (Unmet, "## Files\n- `src/app.js`: make the necessary changes"),
            ],
        );
    }

    #[test]
    fn a_script_that_is_run_is_not_changed() {
        let files = "## Where\n- `a.rs` rounds cents\n- `b.rs` drops stale rows\n## Then\n```sh\n./ship.sh\n```";
        check_verdicts(&CHECK, "# Implementation Plan: Prices\nResearchPack: none", &[(Met, files)]);
    }
}
