use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::Part;
use crate::model::pack::{Pack, has_name};
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// Philosophy or pattern research has no clear themes.
    ///
    /// Findings that are not grouped are hard to compare, and hard to plan from.
    ///
    /// Themes are the sections called "Theme 1" and so on, or else those under a heading for themes, or else the main
    /// sections. Each earns its part if it has a descriptive name and some text. It takes two to be organised by
    /// theme.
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
    /// ## Theme 1: Small batches
    /// Teams that release daily recover faster from faults.
    /// ## Theme 2: Fast feedback
    /// A slow build hides which commit broke it.
    /// ```
    code: "quality/themes",
    severity: Error,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Philosophy, Category::ThematicOrganization, 10, "Clear themes")],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "No theme is identified",
    remedy: "Group the findings under descriptive headings",
    heading: "Theme 1: [name]",
    skeleton: "[findings, examples and sources]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let has_text = |theme: Part<'_>| theme.says(5);
    if !pack.themes.iter().any(|&theme| has_text(theme)) {
        return Assessment::lacking(pack.outline, &pack.themes, &WANTED);
    }
    let unclear = pack.themes.iter().filter(|&&theme| !has_name(theme) || !has_text(theme));
    let defects = unclear.map(|theme| {
        Defect::new(MAJOR, theme.span(), "This theme lacks a descriptive name or any text", "Say what it is about")
    });
    let alone = (pack.themes.len() == 1)
        .then(|| Defect::new(MAJOR, pack.themes[0].span(), "There is only one theme", "Split the findings by subject"));
    Assessment::each_of(pack.themes.len().max(2), "themes have a name and text", defects.chain(alone))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn one_theme_earns_half() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Theme 1: Small batches
#<^^^^^^^^^^^^^^^^^^^^^^^ warning: only one theme
Teams that release daily recover faster from faults.
",
        );
    }
}
