use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::Statement;
use crate::model::pack::Pack;
use crate::model::shapes::YEAR;
use crate::model::sources::{edition, source_sections, work};
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, Defect, Doubt, MINOR, cite};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// Nothing says how current the sources are.
    ///
    /// Advice that is out of date looks the same as advice that still holds.
    ///
    /// A year earns the points beside a source or after a label, and a version beside a source. A year in any other place
    /// is unsure, and so is a version after a label.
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
    /// **Date range**: 2024 to 2026
    /// ```
    code: "quality/dates",
    severity: Info,
    reads: Pack,
    traits: Traits::new(&[
        Criterion::new(Rubric::Philosophy, Category::SourceQuality, 5, "Date/version info"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    let judge = |it: &Statement| {
        let is_cited = it.is_under(Topic::Sources) || it.text.contains("://") || work().is_match(&it.text);
        it.evidence(match it.is_code() {
            false if pattern!(YEAR).is_match(&it.text) => Verdict::sure_if(is_cited || !it.label.is_empty()),
            false if (is_cited || !it.label.is_empty()) && edition().is_match(&it.text) => Verdict::sure_if(is_cited),
            _ => Verdict::Unmet,
        })
    };
    match Evidence::best(pack.outline.statements.iter().map(judge)) {
        Some(date) => Assessment::met(cite(pack.outline, date.span)).doubting(Doubt::about(date, "date a source")),
        None => Assessment::failed(Defect::new(
            MINOR,
            source_sections(pack.outline).first().map_or(pack.outline.anchor(), |section| section.span()),
            "No source has a date or a version",
            "Say when each was published",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn sources_without_a_year_earn_nothing() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Sources
#<^^^^^^^^ info: No source has a date
- Accelerate
",
        );
    }

    #[test]
    fn one_year_is_enough() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Sources
- Accelerate (2018)
",
        );
    }
}
