use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::{code, count};

use crate::model::apis::api_sections;
use crate::model::pack::Pack;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MINOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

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
    traits: &[Criterion::new(Rubric::Api, Category::Completeness, 10, "Three key APIs")],
}

const LEAST: usize = 3;
const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "No API is documented, so a plan has to guess its calls",
    remedy: "Give the signatures of at least three",
    heading: "Key APIs",
    skeleton: "- `[signature]`: [what it does]\n  - Source: [URL]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let Some(first) = pack.apis.first() else {
        return Assessment::lacking(pack.outline, &api_sections(pack.outline), &WANTED);
    };
    let found = count(pack.apis.len(), "API");
    let too_few =
        Defect::new(MINOR, first.line.span, format!("The pack documents only {found}"), "Document at least three");
    Assessment::at_least(LEAST, pack.apis.len(), format!("{found}, from {} on", code(&first.path)), too_few)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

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
}
