use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::pack::Pack;
use crate::scoring::assessment::{Assessment, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack has no complete code example.
    ///
    /// Signatures alone do not show how the calls fit together.
    ///
    /// A section on examples or usage needs two lines of code that are no comments.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Example
    /// ~~~js
    /// const lru = createLru(100)
    /// lru.put('a', 1)
    /// ~~~
    /// ```
    code: "quality/example",
    severity: Warning,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Api, Category::Completeness, 10, "A complete example")],
}

const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "There is no complete code example",
    remedy: "Add one that runs as it stands",
    heading: "Working Example",
    skeleton: "```\n[code that runs]\n```",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let sections = pack
        .outline
        .sections(pattern!(r"\b(examples?|usage|samples?|demo|walkthrough)\b|quick ?start|putting it|in practice"));
    Assessment::any_of(pack.outline, &sections, &WANTED, |section| section.code().count() > 1)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn comments_are_no_code() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
## Example
#<^^^^^^^^ warning: no complete code example
```js
// Make a cache
const lru = createLru(100)
```
",
        );
    }
}
