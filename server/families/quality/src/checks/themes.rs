use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::Part;
use crate::model::pack::Pack;
use crate::model::themes::has_name;
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MAJOR, Outcome, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// Philosophy or pattern research has no clear themes.
    ///
    /// Findings that are not grouped are hard to compare, and hard to plan from.
    ///
    /// Themes are the parts called "Theme 1" and so on, or those under a heading for themes, or else the pack's main
    /// sections, rows or paragraphs. Each earns its part if it has a name and says something particular. It takes two
    /// to be organised by theme.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Philosophy, Category::ThematicOrganization, 10, "Clear themes"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Themes,
    severity: CRITICAL,
    fault: "No theme is identified",
    remedy: "Group the findings under descriptive headings",
    may: "be a theme",
    heading: "Theme 1: [name]",
    skeleton: "[findings, examples and sources]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let themes = &pack.themes.all;
    let has_text = |theme: Part<'_>| theme.statements().iter().any(|it| !it.is_heading());
    let has_substance = |theme: Part<'_>| theme.weighed(4).verdict.is_possible();
    if !themes.iter().any(|&theme| has_substance(theme)) {
        return Assessment::lacking(pack.outline, &WANTED);
    }
    let defect =
        |theme: &Part<'_>, fault: &str, remedy: &str| Outcome::Unmet(Defect::new(MAJOR, theme.span(), fault, remedy));
    let outcomes = themes.iter().map(|theme| match has_name(*theme) && has_text(*theme) {
        true if has_substance(*theme) => Outcome::Met,
        // That is for `theme_detail` to say.
        true => Outcome::Moot,
        false => defect(theme, "This theme lacks a descriptive name or any text", "Say what it is about"),
    });
    let alone =
        (themes.len() == 1).then(|| defect(&themes[0], "There is only one theme", "Split the findings by subject"));
    Assessment::each("themes have a name and text", outcomes.chain(alone))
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

    #[test]
    fn a_short_list_of_principles_does_not_stand_for_the_sections() {
        let section =
            |name: &str| format!("## {name}\n{}\n", "Teams that release daily recover in 10 minutes. ".repeat(4));
        let start = "# ResearchPack: A\n<!-- kleene: type=philosophy -->\n";
        let principles = "**Principles**:\n- Be simple\n- Be open\n";
        check_points(&CHECK, 10.0, &format!("{start}{}{}{principles}", section("Batches"), section("Feedback")));
    }
}
