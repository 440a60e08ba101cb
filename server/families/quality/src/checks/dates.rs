use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::pack::Pack;
use crate::model::sources::{lines_of, source_sections};
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// Nothing says how current the sources are.
    ///
    /// Advice that is out of date looks the same as advice that still holds.
    ///
    /// A year, a version or "as of" beside a source, or after a label for the date, earns the points.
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
    traits: &[Criterion::new(Rubric::Philosophy, Category::SourceQuality, 5, "Date/version info")],
}

fn run(pack: &Pack<'_>) -> Assessment {
    let labels = pack
        .outline
        .whole()
        .labelled(pattern!(r"^sources?$|\b(date|dates|published|updated|timestamp|researched|generated|compiled)\b"));
    let sections = source_sections(pack.outline);
    let mut lines = sections.iter().chain(&labels).flat_map(|part| part.lines()).chain(lines_of(&pack.urls));
    let dated = lines.find(|line| pattern!(r"\b(19|20)\d\d\b|\bv\d+\.\d|version \d").is_match(&line.text));
    match dated.or_else(|| {
        pack.outline
            .lines
            .iter()
            .find(|line| pattern!(r"\bas of\b.{0,20}\d|^[^:]{1,30}:\W*\d{4}-\d\d-\d\d").is_match(&line.text))
    }) {
        Some(line) => Assessment::met(format!("Dated at line {}", pack.outline.text.line_of(line.span.start()) + 1)),
        None => Assessment::failed(Defect::new(
            MINOR,
            sections.first().map_or(pack.outline.anchor(), |section| section.span()),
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
