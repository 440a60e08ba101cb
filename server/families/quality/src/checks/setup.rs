use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::{Statement, weighed};
use crate::model::pack::Pack;
use crate::model::shapes::{code_spans, installs, only_looks};
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack does not say how to install or configure its library.
    ///
    /// Whoever implements from it has to guess the package and its settings.
    ///
    /// A command that installs a package earns the points wherever it stands. So does a passage on setup with code or
    /// particular steps. A dependency or a setting that is named elsewhere is unsure.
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
        let declares = pattern!(
            r#"\b(install\w*|dependenc\w+|configure|export|enable)\b.*`|`.*\b(dependenc\w+|environment)\b|(\bset `|`)(?-i:[A-Z]+_[A-Z_]+)[=`]"#
        );
        let pins = pattern!(r#"\w["']?\s*[:=@>]\s*["']?[\^~v]?\d+\.\d+\.\d"#);
        let requires = |code: &str| code.contains(' ') && pattern!(r"\pL\w* v?\d+\.\d").is_match(code);
        it.weighed(1).at_most(match it.is_code() {
            _ if it.commands().any(installs) => Verdict::Met,
            true if only_looks(&it.text) => Verdict::Unmet,
            true if it.is_under(Topic::Setup) || pins.is_match(&it.text) => Verdict::Met,
            false
                if (declares.is_match(&it.text) || code_spans(&it.text).any(requires))
                    && !it.is_under(Topic::Checklist) =>
            {
                Verdict::Unsure
            }
            _ => Verdict::Unmet,
        })
    };
    let called = weighed(4, statements.iter().filter(|it| it.is_under(Topic::Setup)));
    Assessment::by_best(pack.outline, &WANTED, statements.iter().map(by_shape).chain([called]))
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
