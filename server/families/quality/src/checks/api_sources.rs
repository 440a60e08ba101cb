use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;

use crate::model::pack::Pack;
use crate::model::sources::within;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MAJOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// An API has no source URL.
    ///
    /// Without a source, nobody can tell a real API from one that a model made up.
    ///
    /// A source counts if it follows the API, has its name in the address, or serves its whole fence, table or section.
    /// It may be a reference to an address elsewhere, such as `[2]`. Each API earns its part. Where the pack cites its
    /// docs only as a whole, that is unsure. An endpoint that the project has yet to build needs no source.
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
    traits: Traits::new(&[
        Criterion::new(Rubric::Api, Category::Citation, 10, "A source for every API"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.apis.is_empty() {
        return without_apis(pack, "have a source in the pack's docs");
    }
    let citations = &pack.citations;
    let outcomes = pack.apis.iter().zip(citations).map(|(api, is_cited)| match is_cited {
        Verdict::Unmet if pack.own_code.is_some() => Outcome::Moot,
        Verdict::Unmet => {
            let fault = format!("{} has no source", code(&api.path));
            Outcome::Unmet(Defect::new(MAJOR, api.line.span, fault, "Add the URL of its section in the docs"))
        }
        _ => Outcome::Met,
    });
    let share = citations.iter().filter(|it| **it == Verdict::Unsure).count() as f64 / citations.len() as f64;
    let docs = within(&pack.urls, pack.outline.whole().extent()).next().filter(|_| share > 0.0);
    let doubt = docs.map(|url| Doubt { share, ..Doubt::new(url.span, "be the source of the APIs that cite none") });
    Assessment::each("APIs have a source", outcomes.chain(hollow_apis(pack))).doubting(doubt)
}

/// That there are too few APIs is for `key_apis` to say.
pub(super) fn hollow_apis(pack: &Pack<'_>) -> impl Iterator<Item = Outcome> {
    (0..pack.hollow_apis).map(|_| Outcome::Moot)
}

/// What is not a call has no signature to read, so all that shows is whether the pack cites anything.
pub(super) fn without_apis(pack: &Pack<'_>, may: &str) -> Assessment {
    let is_cited = within(&pack.urls, pack.outline.whole().extent()).next().is_some();
    match pack.possible_apis.first().filter(|_| is_cited) {
        Some(first) => Assessment::met("Names from code, and a source").doubting(Some(Doubt::new(first.span, may))),
        None => Assessment::moot("No API is documented"),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts, verdict};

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
            ("[2]", "1. https://tinylru.dev/api", true),
        ] {
            let text = format!("# ResearchPack: A\n## Key APIs\n- `lru.get(key: K): V` {mark}\n## Sources\n{entry}\n");
            assert_eq!(verdict(&text, &CHECK) != Met, is_lost, "{mark}");
        }
    }

    #[test]
    fn the_projects_own_endpoint_needs_no_source() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n- `lru.get(key: string): Row` https://tinylru.dev/get\n",
            &[
                (Met, "## New endpoint\n`GET /photos/{id}` returns the thumbnail."),
                (Unsure, "## Endpoints\n`GET /photos/{id}` returns the thumbnail."),
                (Unmet, "## More\n- `lru.put(key: string)`"),
            ],
        );
    }

    #[test]
    fn a_function_of_the_packs_own_program_needs_no_source() {
        let calls = ["open", "seek", "shut"].map(|it| format!("- `disk.{it}(slot)` https://disk.dev/{it}\n")).concat();
        let program = "```lua\nfunction game.load()\n  disk.open(1)\nend\nfunction game.draw() show() end\n```";
        check_verdicts(&CHECK, "# ResearchPack: A", &[(Met, &format!("## Calls\n{calls}## Whole\n{program}"))]);
    }
}
