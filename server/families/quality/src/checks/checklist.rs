use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::Part;
use crate::model::pack::{Pack, checklists};
use crate::scoring::assessment::{Assessment, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack does not say what to do with its findings.
    ///
    /// Whoever plans from it has to work out the next steps again.
    ///
    /// A checklist, or a section of action items, next steps or recommendations, needs two items.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Next steps
    /// - Put the cache before the price lookup.
    /// - Log the hit rate.
    /// ```
    code: "quality/checklist",
    severity: Warning,
    reads: Pack,
    traits: &[
        Criterion::new(Rubric::Api, Category::Actionability, 5, "Implementation checklist"),
        Criterion::new(Rubric::Philosophy, Category::ActionableInsights, 15, "Implementation checklist"),
    ],
}

const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "There is no implementation checklist",
    remedy: "List the concrete next steps",
    heading: "Implementation Checklist",
    skeleton: "- [ ] [first thing to do]\n- [ ] [next thing to do]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let is_task = |part: &Part<'_>| (part.is_item() || part.is_section()) && part.says(2);
    Assessment::any_of(pack.outline, &checklists(pack.outline), &WANTED, |section| {
        section.descendants().filter(is_task).count() > 1
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn one_item_is_no_checklist() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
## Next steps
#<^^^^^^^^^^^ warning: no implementation checklist
- Log the hit rate.
",
        );
    }

    #[test]
    fn it_is_worth_more_in_philosophy_research() {
        check_points(
            &CHECK,
            15.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Next steps
- Log the hit rate.
- Cap the entries.
",
        );
    }
}
