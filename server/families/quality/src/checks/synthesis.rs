use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::any_holds;
use crate::model::pack::{Pack, synthesis_name};
use crate::scoring::assessment::{Assessment, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// Nothing says how the themes relate.
    ///
    /// The reader is left to work out where they support each other, and where they conflict.
    ///
    /// A section on synthesis, or on how the themes connect, combine or compare, needs eight different words.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ## How the themes connect
    /// Small batches make feedback fast, and fast feedback keeps people willing to ship small batches daily.
    /// ```
    code: "quality/synthesis",
    severity: Warning,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Philosophy, Category::ThematicOrganization, 10, "Cross-synthesis")],
}

const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "No section says how the themes relate",
    remedy: "Add a synthesis",
    heading: "Synthesis",
    skeleton: "[how the themes build on each other]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let mut sections = pack.outline.sections(synthesis_name());
    // Inside a theme, a comparison is about that theme alone.
    sections.retain(|section| !section.title().contains("compar") || !any_holds(&pack.themes, section.span()));
    Assessment::any_of(pack.outline, &sections, &WANTED, |section| section.says(8))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn a_few_words_are_no_synthesis() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Synthesis
#<^^^^^^^^^^ warning: how the themes relate
They belong together.
",
        );
    }

    #[test]
    fn patterns_may_be_combined_or_compared() {
        let pattern =
            |number| format!("## Pattern {number}: Retry\nTry a failed call again soon.\n\nSources: Nygard; Fowler\n");
        let series = format!("# ResearchPack: Patterns\n{}{}## Team\nAda\n", pattern(1), pattern(2));
        let text = "Put the retry outside the breaker, so an open breaker ends retries, and keep bulkheads innermost.";
        for heading in ["Combining the patterns", "Comparison table"] {
            assert!(!lost(&format!("{series}## {heading}\n{text}\n"), &CHECK), "{heading}");
        }
    }
}
