use kleene_lint::check;
use kleene_syntax::pattern;

use crate::model::outline::is_command;
use crate::model::pack::Pack;
use crate::scoring::verdict::{MAJOR, Verdict, Wanted};

check! {
    /// A pack does not say how to install or configure its library.
    ///
    /// Whoever implements from it has to guess the package and its settings.
    ///
    /// A section on setup, installation or configuration needs code, a command in a code span, or two items.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Setup
    /// Run `npm install tinylru`.
    /// ```
    code: "quality/setup",
    severity: Warning,
    reads: Pack,
}

const WANTED: Wanted = Wanted {
    severity: MAJOR,
    fault: "No setup steps are given",
    remedy: "Add the commands and settings that get the library working",
    heading: "Setup",
    skeleton: "1. [install command]\n2. [configuration]",
};

fn run(pack: &Pack<'_>) -> Verdict {
    let sections = pack
        .outline
        .sections(pattern!(r"\bset(ting)?[ -]?up\b|\binstall(ation|ing)?\b|\bconfigur|getting started|quick ?start"));
    Verdict::any_of(pack.outline, &sections, &WANTED, |section| {
        section.lines().iter().any(is_command) || section.items().iter().filter(|item| item.says(3)).count() > 1
    })
}
