use kleene_lint::check;

use crate::model::outline::Part;
use crate::model::pack::{Pack, checklists};
use crate::scoring::verdict::{MAJOR, Verdict, Wanted};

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
}

const WANTED: Wanted = Wanted {
    severity: MAJOR,
    fault: "There is no implementation checklist",
    remedy: "List the concrete next steps",
    heading: "Implementation Checklist",
    skeleton: "- [ ] [first thing to do]\n- [ ] [next thing to do]",
};

fn run(pack: &Pack<'_>) -> Verdict {
    let is_task = |part: &Part<'_>| (part.is_item() || part.is_section()) && part.says(2);
    Verdict::any_of(pack.outline, &checklists(pack.outline), &WANTED, |section| {
        section.descendants().filter(is_task).count() > 1
    })
}
