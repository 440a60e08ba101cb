use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::is_command;
use crate::model::pack::Pack;
use crate::scoring::assessment::{Assessment, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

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
    traits: &[Criterion::new(Rubric::Api, Category::Completeness, 10, "Setup steps")],
}

const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "No setup steps are given",
    remedy: "Add the commands and settings that get the library working",
    heading: "Setup",
    skeleton: "1. [install command]\n2. [configuration]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let sections = pack
        .outline
        .sections(pattern!(r"\bset(ting)?[ -]?up\b|\binstall(ation|ing)?\b|\bconfigur|getting started|quick ?start"));
    Assessment::any_of(pack.outline, &sections, &WANTED, |section| {
        section.lines().iter().any(is_command) || section.items().iter().filter(|item| item.says(3)).count() > 1
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn prose_alone_is_no_setup() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
## Setup
#<^^^^^^ warning: No setup steps
Get it from the usual place.
",
        );
    }

    #[test]
    fn two_items_serve_without_a_command() {
        check_points(
            &CHECK,
            10.0,
            "
# ResearchPack: A
## Setup
- Download the latest archive.
- Unpack it beside the service.
",
        );
    }
}
