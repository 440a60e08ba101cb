use kleene_lint::check;

use crate::model::outline::any_holds;
use crate::model::pack::{Pack, synthesis_name};
use crate::scoring::verdict::{MAJOR, Verdict, Wanted};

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
}

const WANTED: Wanted = Wanted {
    severity: MAJOR,
    fault: "No section says how the themes relate",
    remedy: "Add a synthesis",
    heading: "Synthesis",
    skeleton: "[how the themes build on each other]",
};

fn run(pack: &Pack<'_>) -> Verdict {
    let mut sections = pack.outline.sections(synthesis_name());
    // Inside a theme, a comparison is about that theme alone.
    sections.retain(|section| !section.title().contains("compar") || !any_holds(&pack.themes, section.span()));
    Verdict::any_of(pack.outline, &sections, &WANTED, |section| section.says(8))
}
