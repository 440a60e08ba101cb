use kleene_lint::check;
use kleene_syntax::wording::{code, count};

use crate::model::apis::api_sections;
use crate::model::pack::Pack;
use crate::scoring::verdict::{CRITICAL, Defect, MINOR, Verdict, Wanted};

check! {
    /// A pack documents fewer than three APIs.
    ///
    /// Whoever plans from it has to take the other calls from memory.
    ///
    /// An API is a call, a signature or an HTTP endpoint that starts a line, item or row in a section on APIs, or that
    /// is a heading. Each earns a third. With one or two, the defect is minor.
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
}

const LEAST: usize = 3;
const WANTED: Wanted = Wanted {
    severity: CRITICAL,
    fault: "No API is documented, so a plan has to guess its calls",
    remedy: "Give the signatures of at least three",
    heading: "Key APIs",
    skeleton: "- `[signature]`: [what it does]\n  - Source: [URL]",
};

fn run(pack: &Pack<'_>) -> Verdict {
    let Some(first) = pack.apis.first() else {
        return Verdict::lacking(pack.outline, &api_sections(pack.outline), &WANTED);
    };
    let found = count(pack.apis.len(), "API");
    let too_few =
        Defect::new(MINOR, first.line.span, format!("The pack documents only {found}"), "Document at least three");
    Verdict::at_least(LEAST, pack.apis.len(), format!("{found}, from {} on", code(&first.path)), too_few)
}
