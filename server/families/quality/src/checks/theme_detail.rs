use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::pattern;
use kleene_syntax::quotations::{Quotes, quotations};

use crate::model::outline::Line;
use crate::model::pack::Pack;
use crate::model::words::FIGURE;
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A theme is only a list of points, or has nothing to support it.
    ///
    /// The reader cannot see why the theme holds, or what it looks like in practice.
    ///
    /// Each theme earns half of its part for sub-sections or labelled parts, and half for an example, a quotation,
    /// code, a table or a figure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ## Theme 1: Small batches
    /// - Release often.
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ## Theme 1: Small batches
    /// ### Evidence
    /// Daily releases cut recovery time by 40%.
    /// ```
    code: "quality/theme_detail",
    severity: Info,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Philosophy, Category::ThematicOrganization, 10, "Theme documentation")],
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.themes.is_empty() {
        return Assessment::moot("No theme is identified");
    }
    let support = pattern!(
        r"\b(for example|for instance|such as|e\.g)\b|\b(example|evidence|case study)s?\W*:.*\w|`[^`]+`|",
        FIGURE
    );
    let (mut defects, mut halves) = (Vec::new(), 0);
    for &theme in &pack.themes {
        let has_parts =
            theme.descendants().any(|part| !part.is_item() && !part.title().starts_with("source") && part.says(3));
        let is_shown = theme
            .lines()
            .iter()
            .any(|line| line.kind == LineKind::Row || pack.outline.text[line.span].starts_with('>'))
            || theme.code().next().is_some();
        let has_support = is_shown
            || theme.mentions(support)
            || theme.lines().iter().any(has_quotation)
            || theme.labelled(pattern!("example|evidence|case stud")).iter().any(|part| part.says(3));
        halves += usize::from(has_parts) + usize::from(has_support);
        let missing: Vec<&str> = [(has_parts, "sub-sections"), (has_support, "example, quotation or figure")]
            .into_iter()
            .filter(|(has, _)| !has)
            .map(|(_, what)| what)
            .collect();
        if !missing.is_empty() {
            defects.push(Defect::new(
                MINOR,
                theme.span(),
                format!("This theme has no {}", missing.join(" and no ")),
                "Develop it, and show the evidence",
            ));
        }
    }
    let all = pack.themes.len();
    Assessment::partly(
        halves as f64 / (2 * all) as f64,
        format!("{} of {all} themes have sub-sections and evidence", all - defects.len()),
        defects,
    )
}

fn has_quotation(line: &Line) -> bool {
    // Fewer characters between quotation marks are a term.
    const SHORTEST: usize = 15;
    quotations(&line.text, &[Quotes::Double]).iter().any(|quoted| line.text[quoted.range()].chars().count() >= SHORTEST)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn a_quotation_is_evidence_and_a_term_is_not() {
        check_points(
            &CHECK,
            2.5,
            r#"
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Theme 1: Small batches
#<^^^^^^^^^^^^^^^^^^^^^^^ info: has no sub-sections.
One team said “we ship before lunch”.
## Theme 2: Feedback
#<^^^^^^^^^^^^^^^^^^ info: no sub-sections and no example
Neither the "fast" nor the much discussed "slow" build.
"#,
        );
    }
}
