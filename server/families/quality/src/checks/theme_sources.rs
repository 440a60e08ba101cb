use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use crate::model::outline::Part;
use crate::model::pack::Pack;
use crate::model::sources::within;
use crate::scoring::assessment::{Assessment, Defect, MAJOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A theme rests on fewer than two sources.
    ///
    /// One source may be one author's opinion, and nothing shows whether others agree.
    ///
    /// A source is an address, a numbered reference such as `[2]`, or a name after a `Source` label. Each theme with
    /// two different ones earns its part.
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
    traits: &[Criterion::new(Rubric::Philosophy, Category::SourceQuality, 5, "Multiple sources per theme")],
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.themes.is_empty() {
        return Assessment::moot("No theme is identified");
    }
    let narrow = pack.themes.iter().map(|&theme| (theme, sources_in(pack, theme))).filter(|(_, sources)| *sources < 2);
    let defects = narrow.map(|(theme, sources)| {
        Defect::new(
            MAJOR,
            theme.span(),
            format!("This theme cites {}", ["no source", "only one source"][sources]),
            "Cite at least two",
        )
    });
    Assessment::each_of(pack.themes.len(), "themes cite two sources or more", defects)
}

pub(super) fn sources_in(pack: &Pack<'_>, part: Part<'_>) -> usize {
    let mut sources: FxHashSet<&str> = within(&pack.urls, part.extent()).map(|url| url.text).collect();
    let reference = pattern!(r"\[\^?\d+\]");
    sources.extend(
        part.lines()
            .iter()
            .filter(|line| !line.is_code())
            .flat_map(|line| reference.find_iter(&line.text))
            .map(|found| found.as_str()),
    );
    let labelled =
        part.labelled(pattern!("^sources?$")).into_iter().filter(|label| !label.mentions(pattern!(r"://|\[\^?\d+\]")));
    // A label runs on to the next one, but only a list under an empty label is still its sources.
    let lines = labelled.flat_map(|label| {
        label.lines().iter().take(if label.lines()[0].value().trim().is_empty() { usize::MAX } else { 1 })
    });
    let names = lines.flat_map(|line| pattern!(r"\([^)]*\)|[;,+]| & ").split(line.value()));
    sources.extend(names.map(str::trim).filter(|name| name.contains(char::is_alphabetic)));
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
}
