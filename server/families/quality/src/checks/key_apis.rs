use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::{code, count};

use crate::model::pack::{KEY_APIS, Pack};
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, Doubt, MINOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack documents fewer than three APIs.
    ///
    /// Whoever plans from it has to take the other calls from memory.
    ///
    /// An API is a signature in any place, or a call or an HTTP endpoint that is listed as one or given with a source.
    /// Each earns a third if its name or its description says something particular. With one or two, the defect is
    /// minor. Other names from code, such as options, the calls of an example or a name that opens a
    /// paragraph, are unsure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Key APIs
    /// - `lru.get(key)`
    /// - `lru.put(key, value)`
    /// - `lru.clear()`
    /// ```
    code: "quality/key_apis",
    severity: Error,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Completeness, 10, "Three key APIs"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Apis,
    severity: CRITICAL,
    fault: "No API is documented, so a plan has to guess its calls",
    remedy: "Give the signatures of at least three",
    may: "document an API",
    heading: "Key APIs",
    skeleton: "- `[signature]`: [what it does]\n  - Source: [URL]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let (apis, others) = (&pack.apis, &pack.possible_apis);
    let Some(place) = apis.first().map(|api| api.line.span).or(others.first().map(|it| it.span)) else {
        return Assessment::lacking(pack.outline, &WANTED);
    };
    let unsure = KEY_APIS.saturating_sub(apis.len()).min(others.len());
    let found = count(apis.len() + unsure, "API");
    let evidence = apis.first().map_or(found.clone(), |first| format!("{found}, from {} on", code(&first.path)));
    let too_few = Defect::new(MINOR, place, format!("The pack documents only {found}"), "Document at least three");
    let doubt = others.first().filter(|_| unsure > 0).map(|first| Doubt::new(first.span, WANTED.may));
    Assessment::at_least(KEY_APIS, apis.len() + unsure, evidence, too_few)
        .doubting(doubt.map(|doubt| Doubt { share: unsure as f64 / KEY_APIS as f64, ..doubt }))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

    #[test]
    fn each_of_three_earns_its_part() {
        check_points(
            &CHECK,
            6.6,
            "
# ResearchPack: A
## Key APIs
- `lru.get(key)`
#<^^^^^^^^^^^^^^ info: only 2 APIs
- `lru.put(key, value)`
",
        );
    }

    #[test]
    fn an_endpoint_that_opens_a_section_has_the_source_of_that_section() {
        let section =
            |name| format!("## To {name}\n`POST /v2/{name}`\n\nTakes a number.\nDocs: https://sms.dev/{name}\n\n");
        let pack = format!("# ResearchPack: Texts\n{}", ["send", "poll", "cancel"].map(section).concat());
        check_verdicts(&CHECK, &pack, &[(Met, "<!-- kleene: type=api -->")]);
    }

    #[test]
    fn an_api_is_a_signature_anywhere_and_says_something() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n",
            &[
                (Met, "Call `get(key: string): Row`, `put(key: string, row: Row)` and `size(): number`."),
                (
                    Unsure,
                    "- `max_size` caps entries, evicting the oldest\n- `ttl` expires entries after seconds\n- `on_evict` receives each dropped entry",
                ),
                (
                    Unmet,
                    "## Key APIs\n- `doThing(input: any): any`\n- `doOther(input: any): any`\n- `process(data: any): any`",
                ),
            ],
        );
    }

    #[test]
    fn a_paragraph_that_starts_with_a_name_may_document_it() {
        let paragraphs = "**`feed`** takes rows, and throws on a duplicate.\n\n`lookup` ranks hits by prefix.\n\n\
            `Shelf.fromJSON` loads a frozen shelf from JSON.";
        check_verdicts(&CHECK, "# ResearchPack: A\n## On offer", &[(Unsure, paragraphs)]);
    }
}
