use kleene_lint::check;
use kleene_syntax::pattern;

use crate::model::pack::Pack;
use crate::scoring::verdict::{MAJOR, Verdict, Wanted};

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
}

const WANTED: Wanted = Wanted {
    severity: MAJOR,
    fault: "There is no complete code example",
    remedy: "Add one that runs as it stands",
    heading: "Working Example",
    skeleton: "```\n[code that runs]\n```",
};

fn run(pack: &Pack<'_>) -> Verdict {
    let sections = pack
        .outline
        .sections(pattern!(r"\b(examples?|usage|samples?|demo|walkthrough)\b|quick ?start|putting it|in practice"));
    Verdict::any_of(pack.outline, &sections, &WANTED, |section| section.code().count() > 1)
}
