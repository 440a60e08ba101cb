use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;

use crate::model::pack::Pack;
use crate::model::sources::{SourceStanding, source_sections};
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MAJOR, MINOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack cites no source, or an address that is made up or second-hand.
    ///
    /// Its claims cannot be traced to anyone who would know.
    ///
    /// Whether an address answers cannot be settled offline. Each earns its part if it is well formed, is no
    /// placeholder such as `example.com`, and is not on a site where anyone may post. A pack with no source has a
    /// critical defect.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// Source: https://tinylru.dev/api
    /// ```
    code: "quality/urls",
    severity: Warning,
    reads: Pack,
    traits: &[
        Criterion::new(Rubric::Api, Category::Accuracy, 10, "Valid, official URLs").evidence_only(),
        Criterion::new(Rubric::Philosophy, Category::SourceQuality, 10, "Official sources").evidence_only(),
    ],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "No source is cited, so nothing here can be checked",
    remedy: "Add the addresses of the official docs",
    heading: "Sources",
    skeleton: "1. [title, section and version]: [URL]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.urls.is_empty() {
        let sections = source_sections(pack.outline);
        return match sections.iter().find(|section| section.items().iter().any(|item| item.says(3))) {
            Some(listed) => Assessment::failed(Defect::new(
                MAJOR,
                listed.span(),
                "No source has a URL, so a reader cannot look it up",
                "Add their addresses",
            )),
            None => Assessment::lacking(pack.outline, &sections, &WANTED),
        };
    }
    let has_any = pack.urls.iter().any(|url| url.standing != SourceStanding::Invalid);
    let defects = pack.urls.iter().filter_map(|url| match url.standing {
        SourceStanding::Plausible => None,
        SourceStanding::SecondHand => {
            Some(Defect::new(MINOR, url.span, "This is no official source", "Cite the maker's own docs"))
        }
        SourceStanding::Invalid => Some(Defect::new(
            if has_any { MAJOR } else { CRITICAL },
            url.span,
            format!("{} is malformed or a placeholder", code(url.text)),
            "Give the real address",
        )),
    });
    Assessment::each_of(pack.urls.len(), "URLs are well formed and may be official", defects)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_plausible_address_earns_its_part() {
        check_points(
            &CHECK,
            3.3,
            "
# ResearchPack: A
## Sources
- https://tinylru.dev/api
- https://medium.com/lru
# ^^^^^^^^^^^^^^^^^^^^^^ info: no official source
- https://example.com/lru
# ^^^^^^^^^^^^^^^^^^^^^^^ warning: malformed or a placeholder
",
        );
    }
}
