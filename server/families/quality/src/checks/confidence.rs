use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use crate::model::outline::Part;
use crate::model::pack::Pack;
use crate::scoring::assessment::{Assessment, Defect, MINOR, WantedSection, cite};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack does not say how sure it is, or why.
    ///
    /// The reader cannot tell which findings to rely on, and which to check first.
    ///
    /// A level (high, medium, low or a percentage) after a label on confidence earns half, and a reason the rest.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// **Confidence**: high, since the maker's own docs cover every call.
    /// ```
    code: "quality/confidence",
    severity: Info,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Api, Category::Citation, 5, "Justified confidence")],
}

const WANTED: WantedSection = WantedSection {
    severity: MINOR,
    fault: "No confidence level is stated",
    remedy: "Say whether it is high, medium or low, and why",
    heading: "Confidence",
    skeleton: "[level, and why]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let labels =
        pack.outline.whole().labelled(pattern!(r"^((overall|research) )?confidence( (level|rating|assessment))?($|:)"));
    // A template lists all the levels.
    let is_stated = |label: &&Part<'_>| {
        label.mentions(pattern!(r"\b(high|medium|moderate|low)\b|\d%"))
            && !label.mentions(pattern!(r"high.*/.*medium.*/.*low"))
    };
    let stated: Vec<Part<'_>> = labels.iter().filter(is_stated).copied().collect();
    let Some(&first) = stated.first() else { return Assessment::lacking(pack.outline, &labels, &WANTED) };
    let reasons = pack.outline.whole().labelled(pattern!("^(justification|reason|rationale)"));
    let explained: FxHashSet<usize> = reasons
        .into_iter()
        .filter(|reason| reason.says(2))
        .flat_map(Part::ancestors)
        .map(|part| part.span().start())
        .collect();
    let has_reason = |label: Part<'_>| label.says(3) || explained.contains(&label.heading().span().start());
    match stated.into_iter().find(|&label| has_reason(label)) {
        Some(label) => Assessment::met(cite(pack.outline, label)),
        None => Assessment::partly(
            0.5,
            "A level without a reason",
            [Defect::new(MINOR, first.span(), "The confidence level has no reason", "Say what it rests on")],
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn a_level_without_a_reason_earns_half() {
        check_points(
            &CHECK,
            2.5,
            "
# ResearchPack: A
**Confidence**: high
#<^^^^^^^^^^^^^^^^^^ info: has no reason
",
        );
    }

    #[test]
    fn the_label_may_follow_another_on_its_line() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
**Date**: May · **Confidence**: high, since the maker wrote every page
",
        );
    }
}
