use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::pattern;
use kleene_syntax::quotations::{Quotes, quotations};

use crate::model::outline::{Part, Statement, blocks, weighed};
use crate::model::pack::Pack;
use crate::model::shapes::{YEAR, figure};
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A theme is only a list of points, or has nothing to support it.
    ///
    /// The reader cannot see why the theme holds, or what it looks like in practice.
    ///
    /// Each theme earns half of its part for being developed, in sub-sections, labelled parts or several paragraphs,
    /// and half for an example, a quotation, code, a table or a figure.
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
    traits: Traits::new(&[
        Criterion::new(Rubric::Philosophy, Category::ThematicOrganization, 10, "Theme documentation"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    let themes = &pack.themes.all;
    if themes.is_empty() {
        return Assessment::moot("No theme is identified");
    }
    let (mut defects, mut halves) = (Vec::new(), 0);
    for &theme in themes {
        let has_support = theme.statements().iter().any(|it| is_support(pack, it));
        let wanted = [(is_developed(theme), "sub-sections"), (has_support, "example, quotation or figure")];
        let missing: Vec<&str> = wanted.into_iter().filter(|(has, _)| !has).map(|(_, what)| what).collect();
        halves += wanted.len() - missing.len();
        if !missing.is_empty() {
            let fault = format!("This theme has no {}", missing.join(" and no "));
            defects.push(Defect::new(MINOR, theme.span(), fault, "Develop it, and show the evidence"));
        }
    }
    let evidence =
        format!("{} of {} themes have sub-sections and evidence", themes.len() - defects.len(), themes.len());
    Assessment::partly(halves as f64 / (2 * themes.len()) as f64, evidence, defects)
}

fn is_developed(theme: Part<'_>) -> bool {
    /// A theme without parts is developed if it has this many particulars.
    const IN_ONE_PIECE: usize = 22;
    let says_something = |part: Part<'_>| !part.topics().has(Topic::Sources) && part.weighed(3).verdict.is_possible();
    let paragraphs = blocks(theme.statements()).filter(|block| {
        block[0].kind == LineKind::Prose
            && !block[0].is_under(Topic::Sources)
            && weighed(8, *block).verdict == Verdict::Met
    });
    theme.descendants().any(|part| !part.title().is_empty() && says_something(part))
        || paragraphs.count() > 1
        || theme.weighed(IN_ONE_PIECE).verdict == Verdict::Met
}

fn is_support(pack: &Pack<'_>, statement: &Statement) -> bool {
    // Fewer characters between quotation marks are a term.
    const SHORTEST_QUOTATION: usize = 15;
    let text = &statement.text;
    let is_shown = matches!(statement.kind, LineKind::Row | LineKind::Code)
        || pack.outline.text.as_str()[statement.block..].starts_with('>');
    let is_an_instance = statement.is_under(Topic::Example)
        || Topic::Example.is_in(text)
        || text.contains('`')
        || pattern!(YEAR).is_match(text)
        || figure().is_match(text)
        || quotations(text, &[Quotes::Double]).iter().any(|it| text[it.range()].chars().count() >= SHORTEST_QUOTATION);
    (is_shown || is_an_instance)
        && !statement.is_heading()
        && !statement.is_under(Topic::Sources)
        && statement.wording.substance(2).is_possible()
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
