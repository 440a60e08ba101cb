use kleene_lint::check;
use kleene_syntax::pattern;

use crate::model::plan::Plan;
use crate::scoring::verdict::{MAJOR, Verdict, Wanted};

check! {
    /// A plan does not say when it is done.
    ///
    /// The work may stop too early, or go on past what was wanted.
    ///
    /// A section on success criteria, success metrics or the definition of done, outside the steps, needs four
    /// different words.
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
    /// ## Success metrics
    /// - Nine in ten lookups hit the cache.
    /// ```
    code: "quality/success_criteria",
    severity: Warning,
    reads: Plan,
}

const WANTED: Wanted = Wanted {
    severity: MAJOR,
    fault: "No success criteria are defined",
    remedy: "Say what must be true when the work is done",
    heading: "Success Criteria",
    skeleton: "- [what must be true]",
};

fn run(plan: &Plan<'_>) -> Verdict {
    let mut sections = plan.outline.sections(pattern!(
        r"\bsuccess\b|definition of done|done when|(acceptance|completion|exit) criteria|expected outcomes?"
    ));
    sections.retain(|section| !section.ancestors().any(|part| plan.is_in_step(part)));
    Verdict::any_of(plan.outline, &sections, &WANTED, |section| section.says(4))
}
