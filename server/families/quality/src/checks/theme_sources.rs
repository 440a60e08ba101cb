use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use crate::model::outline::Part;
use crate::model::pack::Pack;
use crate::model::shapes::proper_names;
use crate::model::sources::{mark, within, work};
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MAJOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A theme rests on fewer than two sources.
    ///
    /// One source may be one author's opinion, and nothing shows whether others agree.
    ///
    /// A source is an address, a numbered reference such as `[2]`, a name with a year, a line of a file, or a name
    /// after a `Source` label. Each theme with two different ones earns its part. Other proper names may be sources,
    /// and are unsure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ## Theme 1: Small batches
    /// Source: Accelerate
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ## Theme 1: Small batches
    /// Sources: Accelerate; The Phoenix Project
    /// ```
    code: "quality/theme_sources",
    severity: Warning,
    reads: Pack,
    traits: Traits::new(&[
        Criterion::new(Rubric::Philosophy, Category::SourceQuality, 5, "Multiple sources per theme"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.themes.all.is_empty() {
        return Assessment::moot("No theme is identified");
    }
    let judge = |&theme: &Part<'_>| match sources_in(pack, theme) {
        2.. => Outcome::Met,
        found if found + names_in(theme).min(NAMES_OF_TWO) / 2 > 1 => {
            Outcome::Unsure(Doubt::new(theme.span(), "name two sources"))
        }
        found => {
            let fault = format!("This theme cites {}", ["no source", "only one source"][found]);
            Outcome::Unmet(Defect::new(MAJOR, theme.span(), fault, "Cite at least two"))
        }
    };
    Assessment::each("themes cite two sources or more", pack.themes.all.iter().map(judge))
}

/// A source mostly has two words with capitals: an author and a title.
const NAMES_OF_TWO: usize = 4;

/// The different words with a capital inside a sentence.
fn names_in(theme: Part<'_>) -> usize {
    let prose = theme.statements().iter().filter(|it| it.is_prose() && !it.is_under(Topic::Sources));
    prose.flat_map(|it| proper_names(&it.text)).collect::<FxHashSet<_>>().len()
}

pub(super) fn sources_in(pack: &Pack<'_>, part: Part<'_>) -> usize {
    let mut sources: FxHashSet<&str> = within(&pack.urls, part.extent()).map(|url| url.text).collect();
    for statement in part.statements().iter().filter(|it| it.is_prose() && !it.text.contains("://")) {
        let known = sources.len();
        let references = mark().find_iter(&statement.text).chain(work().find_iter(&statement.text));
        sources.extend(references.map(|found| found.as_str()));
        if sources.len() == known && statement.is_under(Topic::Sources) && statement.wording.stems().next().is_some() {
            let names = pattern!(r"^[^:]*:|\([^)]*\)|[;,+]| & ").split(&statement.text);
            sources.extend(names.map(str::trim).filter(|name| name.contains(char::is_alphabetic)));
        }
    }
    sources.len()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn each_theme_with_two_sources_earns_its_part() {
        check_points(
            &CHECK,
            2.5,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Theme 1: Small batches
Sources: Accelerate; The Phoenix Project
## Theme 2: Feedback
#<^^^^^^^^^^^^^^^^^^ warning: only one source
Source: Accelerate
",
        );
    }

    #[test]
    fn a_section_beside_numbered_patterns_is_no_theme() {
        let pattern =
            |number| format!("## Pattern {number}: Retry\nTry a failed call again soon.\n\nSources: Nygard; Fowler\n");
        let series = format!("# ResearchPack: Patterns\n{}{}## Team\nAda\n", pattern(1), pattern(2));
        assert!(!lost(&series, &CHECK));
    }

    #[test]
    fn sections_after_those_with_roman_numerals_are_no_themes() {
        let themes =
            "## I. Symptoms\nPage on errors [1], not on load [2].\n## II. Budgets\nSpend outages [1] at a rate [2].\n";
        let pack = format!(
            "# ResearchPack: Paging\n<!-- kleene: type=philosophy -->\n{themes}## Moves worth stealing\nAdd probes.\n"
        );
        assert!(!crate::testing::lost(&pack, &CHECK));
    }
}
