use kleene_lint::check;
use kleene_syntax::wording::code;

use crate::model::pack::Pack;
use crate::scoring::verdict::{Defect, MAJOR, Verdict};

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
}

fn run(pack: &Pack<'_>) -> Verdict {
    if pack.apis.is_empty() {
        return Verdict::moot("No API is documented");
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
    Verdict::partly(
        sound as f64 / pack.apis.len() as f64,
        format!("{sound} of {} APIs have a full signature and a source", pack.apis.len()),
        defects,
    )
}
