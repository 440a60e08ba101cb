use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::english::Sense;
use kleene_syntax::{Span, pattern};

use crate::model::outline::{Statement, nearest, weighed};
use crate::model::pack::Pack;
use crate::model::shapes::has_sense;
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, MINOR, Wanted, cite};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack does not say how sure it is, or why.
    ///
    /// The reader cannot tell which findings to rely on, and which to check first.
    ///
    /// A level of confidence earns half, after a label or in a sentence. The rest is for a reason beside it that says
    /// something particular.
    /// A passage on confidence that names no level is unsure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// **Confidence**: high, since the maker's own docs cover every call.
    /// ```
    code: "quality/confidence",
    severity: Info,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Citation, 5, "Justified confidence"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Confidence,
    severity: MINOR,
    fault: "No confidence level is stated",
    remedy: "Say whether it is high, medium or low, and why",
    may: "say how sure the pack is",
    heading: "Confidence",
    skeleton: "[level, and why]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let states_one = |it: &&Statement| {
        let levels = pattern!(r"\b(high|medium|moderate|low)(ly)?\b|\d ?%|\d/\d|\b(confident|sure)\b");
        // A template lists all the levels.
        let is_a_template = it.text.split(['/', '|']).filter(|choice| levels.is_match(choice)).count() > 2;
        // "Make sure that" is about something else, unlike "I am sure" and "high confidence".
        let has_a_degree = || levels.find_iter(&it.text).any(|level| !Topic::Confidence.is_in(level.as_str()));
        let says_so = || Topic::Confidence.is_in(&it.text) && (has_sense(&it.text, Sense::Speaker) || has_a_degree());
        levels.is_match(&it.text) && !is_a_template && (it.is_under(Topic::Confidence) || says_so())
    };
    let stated: Vec<&Statement> = pack.outline.statements.iter().filter(states_one).collect();
    let Some(first) = stated.first() else {
        let in_other_words = weighed(3, pack.outline.statements.iter().filter(|it| it.is_under(Topic::Confidence)));
        return Assessment::by_best(pack.outline, &WANTED, [in_other_words.at_most(Verdict::Unsure)]);
    };
    let has_reason = |level: &&&Statement| {
        let end = pack.outline.holder_of(level).heading().extent().end().max(level.span.end());
        let near = nearest(pack.outline.statements_in(Span::new(level.span.start(), end))).iter();
        // A label of its own may give the reason straight after the level.
        let next = near.clone().find(|it| it.block != level.block).filter(|it| !it.label.is_empty());
        let is_beside = |it: &&Statement| {
            it.block == level.block || it.is_under(Topic::Confidence) || next.is_some_and(|next| next.block == it.block)
        };
        // A reason is about sources and checks, so it may well be in general words.
        let words: usize = near
            .filter(is_beside)
            .filter(|it| it.wording.is_plain() || it.wording.substance(1).is_possible())
            .map(|it| it.text.split(' ').count())
            .sum();
        words > LONGEST_LEVEL
    };
    match stated.iter().find(has_reason) {
        Some(level) => Assessment::met(cite(pack.outline, level.span)),
        None => {
            let place = pack.outline.holder_of(first).span();
            let defect = Defect::new(MINOR, place, "The confidence level has no reason", "Say what it rests on");
            Assessment::partly(0.5, "A level without a reason", [defect])
        }
    }
}

/// In words, with its label.
const LONGEST_LEVEL: usize = 5;

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn a_level_without_a_reason_earns_half() {
        check_points(
            &CHECK,
            2.5,
            "
# ResearchPack: A
**Confidence**: high
#<^^^^^^^^^^^^^^^^^^ info: has no reason
",
        );
    }

    #[test]
    fn the_label_may_follow_another_on_its_line() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
**Date**: May · **Confidence**: high, since the maker wrote every page
",
        );
    }
}
