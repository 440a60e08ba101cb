use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::Span;
use kleene_syntax::wording::code;

use crate::model::apis::{Api, api_sections};
use crate::model::outline::{Part, any_holds};
use crate::model::pack::Pack;
use crate::model::sources::{references, within};
use crate::scoring::assessment::{Assessment, Defect, MAJOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// An API has no source URL.
    ///
    /// Without a source, nobody can tell a real API from one that a model made up.
    ///
    /// A source counts if it follows the API, or serves its whole fence, table or section. It may be a reference to
    /// an address elsewhere, such as `[2]`. Each API earns its part.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Key APIs
    /// - `lru.get(key: string): Value`
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Key APIs
    /// - `lru.get(key: string): Value` (https://tinylru.dev/api#get)
    /// ```
    code: "quality/api_sources",
    severity: Warning,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Api, Category::Citation, 10, "A source for every API")],
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.apis.is_empty() {
        return Assessment::moot("No API is documented");
    }
    let bare = pack.apis.iter().zip(cited(pack)).filter(|(_, is_cited)| !is_cited);
    let defects = bare.map(|(api, _)| {
        Defect::new(
            MAJOR,
            api.line.span,
            format!("{} has no source", code(&api.path)),
            "Add the URL of its section in the docs",
        )
    });
    Assessment::each_of(pack.apis.len(), "APIs have a source", defects)
}

/// For each API, whether it has a source.
pub(super) fn cited(pack: &Pack<'_>) -> Vec<bool> {
    let references = references(pack.outline, &pack.urls);
    let urls = |start: usize, end: usize| {
        let end = end.max(start);
        let referred = references.partition_point(|&at| at < end) - references.partition_point(|&at| at < start);
        within(&pack.urls, Span::new(start, end)).count() + referred
    };
    let section_of = |api: &Api<'_>| pack.outline.part_of(api.line).heading();
    let listed = api_sections(pack.outline);
    let mut cited = Vec::new();
    for group in pack.apis.chunk_by(|a, b| section_of(a) == section_of(b)) {
        let (section, first) = (section_of(&group[0]), group[0].line.span.start());
        let extent = section.extent();
        let above = section.ancestors().filter(|above| any_holds(&listed, above.span()));
        let is_introduced = above.flat_map(Part::lead).any(|line| urls(line.span.start(), line.span.end()) > 0)
            || (group[0].line.fence.is_none() && urls(extent.start(), first) > 0);
        let in_section = urls(extent.start(), extent.end());
        let is_last = urls(group[group.len() - 1].line.span.end(), extent.end()) == 1;
        let serves_all = is_introduced
            || in_section >= group.len()
            || (in_section == 1 && (is_last || urls(extent.start(), first) == 1));
        let mut starts = group.iter().map(|api| api.line.span.start()).skip(1).chain([extent.end()]);
        for fence in group.chunk_by(|a, b| a.line.fence.is_some() && a.line.fence == b.line.fence) {
            let ends: Vec<usize> = starts.by_ref().take(fence.len()).collect();
            let start = fence[0].line.fence.as_ref().map_or(fence[0].line.span.start(), |fence| fence.start);
            let serves_fence = urls(start, ends[ends.len() - 1]) == 1;
            cited.extend(
                fence
                    .iter()
                    .zip(ends)
                    .map(|(api, end)| serves_all || serves_fence || urls(api.line.span.start(), end) > 0),
            );
        }
    }
    cited
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn each_api_with_a_source_earns_its_part() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
## Key APIs
- `lru.get(key)` https://tinylru.dev/get
- `lru.clear()`
#<^^^^^^^^^^^^^ warning: `lru.clear` has no source
",
        );
    }

    #[test]
    fn a_source_may_be_cited_by_reference() {
        for (mark, entry, is_lost) in [
            ("[docs][lru]", "[lru]: https://tinylru.dev/get", false),
            ("[^a]", "[^a]: https://tinylru.dev/get", false),
            ("[1]", "1. Manual\n   - https://tinylru.dev/get", false),
            ("[2]", "1. https://tinylru.dev/get", true),
        ] {
            let text = format!("# ResearchPack: A\n## Key APIs\n- `lru.get(key: K): V` {mark}\n## Sources\n{entry}\n");
            assert_eq!(lost(&text, &CHECK), is_lost, "{mark}");
        }
    }
}
