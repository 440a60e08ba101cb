use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::Line;
use crate::model::pack::{Pack, questions_name};
use crate::model::words::say_at_least;
use crate::scoring::assessment::{Assessment, MINOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack names no decision that is still open.
    ///
    /// A choice that is not written down gets made in passing, and nobody is asked.
    ///
    /// A section on open questions needs a question, or an item that names a decision.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Open questions
    /// - Should prices expire after one minute or five?
    /// ```
    code: "quality/open_questions",
    severity: Info,
    reads: Pack,
    traits: &[
        Criterion::new(Rubric::Api, Category::Actionability, 5, "Open questions"),
        Criterion::new(Rubric::Philosophy, Category::ActionableInsights, 5, "Open questions"),
    ],
}

const WANTED: WantedSection = WantedSection {
    severity: MINOR,
    fault: "No open question is named",
    remedy: "List what the plan still has to decide",
    heading: "Open Questions",
    skeleton: "- [what is still to decide]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let sections = pack.outline.sections(questions_name());
    let asks = |line: &Line| line.text.contains('?') && say_at_least(3, [&*line.text]);
    Assessment::any_of(pack.outline, &sections, &WANTED, |section| {
        section.lines().iter().skip(usize::from(section.is_heading())).any(asks)
            || section.items().iter().any(|item| item.says(4))
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn none_is_no_question() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
## Open questions
#<^^^^^^^^^^^^^^^ info: No open question
None.
",
        );
    }

    #[test]
    fn an_item_may_name_a_decision() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
## Open questions
- Whether prices expire after one minute
",
        );
    }
}
