use rustc_hash::FxHashSet;

use crate::quality::outline::Part;
use crate::quality::pack::Pack;
use crate::quality::sources::{source_sections, within};
use crate::quality::verdict::{Defect, MINOR, Verdict};
use crate::wording::count;

check! {
    /// The research covers little of its topic.
    ///
    /// Half is for three themes of at least 20 different words each, and half for five different sources.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ```
    "quality/coverage", Info
}

const THEMES: usize = 3;
const WORDS: usize = 20;
const SOURCES: usize = 5;

pub(in crate::quality) fn judge(pack: &Pack<'_>) -> Verdict {
    let themes = pack.themes.iter().filter(|theme| theme.says(WORDS)).count();
    let listed = source_sections(pack.outline).into_iter().flat_map(Part::items).filter(|item| item.says(2)).count();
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
    Verdict::partly(share, evidence, (share < 1.0).then_some(defect))
}
