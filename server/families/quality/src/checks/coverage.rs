use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::count;
use rustc_hash::FxHashSet;

use crate::model::outline::Part;
use crate::model::pack::Pack;
use crate::model::sources::{source_sections, within};
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// The research covers little of its topic.
    ///
    /// A decision that rests on a few themes and sources can miss the better choice.
    ///
    /// Half is for three themes that are told in particulars, and half for five different sources.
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
    /// Teams that release daily recover faster from faults, because each change is small enough to read, test
    /// and undo within one hour by whoever wrote it, while the details are still fresh in their mind.
    /// ## Theme 2: Fast feedback
    /// A slow build hides which commit broke it, so developers move on, forget their reasons and later spend
    /// whole afternoons searching through unrelated changes for the cause.
    /// Quick tests point straight at the faulty line.
    /// ## Theme 3: Shared ownership
    /// People who run their own service in production see how it fails, and they design the next version with
    /// clearer logs, safer defaults and fewer manual steps. Nobody wants to be woken twice by one alarm.
    /// ## Sources
    /// - Accelerate, by Forsgren, Humble and Kim
    /// - Continuous Delivery, by Humble and Farley
    /// - The Phoenix Project, by Kim, Behr and Spafford
    /// - Release It!, by Nygard
    /// - Site Reliability Engineering, by Beyer and others
    /// ```
    code: "quality/coverage",
    severity: Info,
    reads: Pack,
    traits: Traits::new(&[
        Criterion::new(Rubric::Philosophy, Category::DepthAndCoverage, 10, "Comprehensive coverage"),
    ]),
}

const THEMES: usize = 3;
const PARTICULARS: usize = 8;
const SOURCES: usize = 5;

fn run(pack: &Pack<'_>) -> Assessment {
    let themes = pack.themes.all.iter().filter(|theme| theme.weighed(PARTICULARS).verdict == Verdict::Met).count();
    let listed = source_sections(pack.outline)
        .into_iter()
        .flat_map(Part::items)
        .filter(|item| item.weighed(1).verdict.is_possible())
        .count();
    let addresses: FxHashSet<&str> = within(&pack.urls, pack.outline.whole().extent()).map(|url| url.text).collect();
    // A listed source mostly has an address and a reference too, and counts once.
    let sources = match addresses.len().max(listed) {
        0 => super::theme_sources::sources_in(pack, pack.outline.whole()),
        sources => sources,
    };
    let evidence = format!("{} in depth, and {}", count(themes, "theme"), count(sources, "source"));
    let share = (themes.min(THEMES) as f64 / THEMES as f64 + sources.min(SOURCES) as f64 / SOURCES as f64) / 2.0;
    let defect = Defect::new(
        MINOR,
        pack.outline.anchor(),
        format!("The coverage is thin: {evidence}"),
        "Develop at least three themes from five sources",
    );
    Assessment::partly(share, evidence, (share < 1.0).then_some(defect))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_source_earns_a_tenth() {
        check_points(
            &CHECK,
            2.0,
            "
# ResearchPack: A
#<^^^^^^^^^^^^^^^ info: 0 themes in depth, and 2 sources
<!-- kleene: type=philosophy -->
See https://dora.dev and https://sre.google.
",
        );
    }
}
