use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;

use crate::model::pack::Pack;
use crate::scoring::assessment::{Assessment, Defect, MAJOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// An API is named without its signature.
    ///
    /// Whoever calls it has to guess what it takes and what it returns.
    ///
    /// Whether a signature matches the official docs cannot be settled offline. Each API earns its part if it gives
    /// the types of its parameters or result, and has a source. An endpoint needs its request or response.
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
    traits: &[Criterion::new(Rubric::Api, Category::Accuracy, 15, "Exact signatures").evidence_only()],
}

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.apis.is_empty() {
        return Assessment::moot("No API is documented");
    }
    let sound = pack
        .apis
        .iter()
        .zip(super::api_sources::cited(pack))
        .filter(|(api, is_cited)| api.is_typed && *is_cited)
        .count();
    let defects = pack.apis.iter().filter(|api| !api.is_typed).map(|api| {
        Defect::new(
            MAJOR,
            api.line.span,
            format!("{} has no exact signature", code(&api.path)),
            "Give its parameter types and what it returns",
        )
    });
    Assessment::partly(
        sound as f64 / pack.apis.len() as f64,
        format!("{sound} of {} APIs have a full signature and a source", pack.apis.len()),
        defects,
    )
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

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
}
