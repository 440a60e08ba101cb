use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;

use super::api_sources::{hollow_apis, without_apis};
use crate::model::apis::Api;
use crate::model::pack::Pack;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MAJOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// An API is named without its signature.
    ///
    /// Whoever calls it has to guess what it takes and what it returns.
    ///
    /// Whether a signature matches the official docs cannot be settled offline. Each API earns its part if it gives the
    /// types of its parameters or result, in code or in words, and has a source. An endpoint needs its request or
    /// response. Parameters without types are unsure, since some languages have none.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Key APIs
    /// - `lru.get()` reads a value.
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Key APIs
    /// - `lru.get(key: string): Value`
    /// ```
    code: "quality/signatures",
    severity: Warning,
    reads: Pack,
    traits: Traits::new(&[
        Criterion::new(Rubric::Api, Category::Accuracy, 15, "Exact signatures").evidence_only(),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.apis.is_empty() {
        return without_apis(pack, "give an exact signature");
    }
    let judge = |(api, is_cited): (&Api<'_>, &Verdict)| {
        if !api.is_typed && (!api.has_parameters || api.is_elided) {
            let fault = format!("{} has no exact signature", code(&api.path));
            Outcome::Unmet(Defect::new(MAJOR, api.line.span, fault, "Give its parameter types and what it returns"))
        } else if !is_cited.is_possible() {
            Outcome::Moot
        } else if api.is_typed {
            Outcome::Met
        } else {
            Outcome::Unsure(Doubt::new(api.line.span, "give an exact signature"))
        }
    };
    let outcomes = pack.apis.iter().zip(&pack.citations).map(judge).chain(hollow_apis(pack));
    Assessment::each("APIs have a full signature and a source", outcomes)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn one_real_api_among_hollow_ones_earns_a_third() {
        let apis = "- `lru.get(key: string): Row`\n- `doThing(input: any): any`\n- `process(data: any): any`";
        check_points(&CHECK, 5.0, &format!("# ResearchPack: A\n## Key APIs\nhttps://tinylru.dev/api\n\n{apis}\n"));
    }

    #[test]
    fn each_typed_api_with_a_source_earns_its_part() {
        check_points(
            &CHECK,
            7.5,
            "
# ResearchPack: A
## Key APIs
From https://tinylru.dev/api
- `lru.get(key: string): Value`
- `lru.clear()`
#<^^^^^^^^^^^^^ warning: `lru.clear` has no exact signature
",
        );
    }

    #[test]
    fn dots_in_place_of_the_parameters_are_no_signature() {
        let pack = "# ResearchPack: Caching\n## Key APIs\n- `lru.get(...)` reads a price. https://lru.dev/docs#get\n";
        assert!(crate::testing::lost(pack, &CHECK));
    }
}
