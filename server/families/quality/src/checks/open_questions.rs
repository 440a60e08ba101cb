use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::english::Class;

use crate::model::outline::Statement;
use crate::model::pack::Pack;
use crate::model::shapes::{classes_in, is_an_order};
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, MINOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack names no decision that is still open.
    ///
    /// A choice that is not written down gets made in passing, and nobody is asked.
    ///
    /// A particular question earns the points wherever it stands, as does an item of a passage on what is still open.
    /// "Is there anything else?" asks nothing. A sentence that only says that something is undecided is unsure.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Actionability, 5, "Open questions"),
        Criterion::new(Rubric::Philosophy, Category::ActionableInsights, 5, "Open questions"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Questions,
    severity: MINOR,
    fault: "No open question is named",
    remedy: "List what the plan still has to decide",
    may: "name an open decision",
    heading: "Open Questions",
    skeleton: "- [what is still to decide]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let judge = |it: &Statement| {
        let is_open = || Topic::Questions.is_in(&it.text) && !is_an_order(&it.text);
        it.weighed(2).at_most(match it.is_prose() {
            true if it.is_under(Topic::Questions) => Verdict::Met,
            true if it.text.trim_end_matches(['*', '_']).ends_with('?') => {
                // A decision is for someone to make, or is between alternatives.
                let is_a_choice = |class| matches!(class, Some(Class::Modal | Class::Person | Class::Coordinator));
                Verdict::sure_if(classes_in(&it.text).any(is_a_choice))
            }
            true if pack.is_unclaimed(it) && is_open() => Verdict::Unsure,
            // A question as a heading is mostly answered below it.
            false if it.is_heading() && it.is_under(Topic::Questions) && it.text.ends_with('?') => Verdict::Met,
            _ => Verdict::Unmet,
        })
    };
    Assessment::by_best(pack.outline, &WANTED, pack.outline.statements.iter().map(judge))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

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

    #[test]
    fn a_question_may_stand_anywhere() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n",
            &[
                (Met, "Should prices expire after one minute or five?"),
                (Unsure, "Nobody has said whether prices expire at midnight."),
                (Unmet, "## Open questions\n- Is there anything that we have missed?"),
            ],
        );
    }
}
