use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::plan::Plan;
use crate::scoring::assessment::{Assessment, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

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
    traits: &[Criterion::new(Rubric::Plan, Category::Clarity, 5, "Success criteria")],
}

const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "No success criteria are defined",
    remedy: "Say what must be true when the work is done",
    heading: "Success Criteria",
    skeleton: "- [what must be true]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let mut sections = plan.outline.sections(pattern!(
        r"\bsuccess\b|definition of done|done when|(acceptance|completion|exit) criteria|expected outcomes?"
    ));
    sections.retain(|section| !section.ancestors().any(|part| plan.is_in_step(part)));
    Assessment::any_of(plan.outline, &sections, &WANTED, |section| section.says(4))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{FILLERS, check_points, lost};

    #[test]
    fn four_words_are_enough() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Definition of done
Most lookups hit the cache.
",
        );
    }

    #[test]
    fn gaps_and_filler_earn_nothing() {
        for filler in FILLERS {
            assert!(
                lost(&format!("# Implementation Plan\nResearchPack: none\n## Success Criteria\n{filler}\n"), &CHECK),
                "{filler}"
            );
        }
    }
}
