use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::library::pins_a_release;
use crate::model::outline::{Statement, weighed};
use crate::model::pack::Pack;
use crate::model::shapes::{code_spans, installs, is_command, only_looks, runs_a_check};
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack does not say how to install or configure its library.
    ///
    /// Whoever implements from it has to guess the package and its settings.
    ///
    /// A command that installs a package earns the points wherever it stands. So does a passage on setup with code or
    /// particular steps. Another command, a dependency or a variable that is named elsewhere is unsure.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Completeness, 10, "Setup steps"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Setup,
    severity: MAJOR,
    fault: "No setup steps are given",
    remedy: "Add the commands and settings that get the library working",
    may: "say how to set the library up",
    heading: "Setup",
    skeleton: "1. [install command]\n2. [configuration]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let statements = &pack.outline.statements;
    let by_shape = |it: &Statement| {
        // A command, a variable of the environment, or a line for a manifest.
        let sets_up = |code: &str| {
            (is_command(code) && !only_looks(code) && !runs_a_check(code))
                || pattern!(r"^(?-i:[A-Z]+_[A-Z_]+)($|=)").is_match(code)
                || (pins_a_release(code) && code.contains([' ', '"']))
        };
        it.weighed(1).at_most(match it.is_code() {
            _ if it.commands().any(installs) => Verdict::Met,
            true if only_looks(&it.text) => Verdict::Unmet,
            true if it.is_under(Topic::Setup) || pins_a_release(&it.text) => Verdict::Met,
            false if pack.is_unclaimed(it) && !it.is_under(Topic::Apis) && code_spans(&it.text).any(sets_up) => {
                Verdict::Unsure
            }
            _ => Verdict::Unmet,
        })
    };
    let called = weighed(4, statements.iter().filter(|it| it.is_under(Topic::Setup)));
    match Evidence::best(statements.iter().map(by_shape).chain([called])) {
        None if pack.own_code.is_some() => Assessment::moot("The pack is about the project's own code"),
        best => Assessment::by_best(pack.outline, &WANTED, best),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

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

    #[test]
    fn what_has_the_shape_of_setup_is_unsure_under_any_heading() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n<!-- kleene: type=api -->\n## Getting there\n",
            &[
                (Unsure, "- `board.py set-target esp32`"),
                (Unsure, "Put `implementation(\"org.lru:core:1.1.1\")` in the build file."),
                (Unmet, "Look with `git status`."),
            ],
        );
    }
}
