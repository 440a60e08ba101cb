use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use rustc_hash::FxHashSet;

use crate::model::outline::{Part, Statement, any_holds, blocks, weighed};
use crate::model::pack::Pack;
use crate::model::substance::Wording;
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// Nothing says how the themes relate.
    ///
    /// The reader is left to work out where they support each other, and where they conflict.
    ///
    /// A passage on how the themes connect, combine or compare must say something particular. Any other passage that
    /// speaks of several themes at once is unsure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ## How the themes connect
    /// Small batches make feedback fast, and fast feedback keeps people willing to ship small batches daily.
    /// ```
    code: "quality/synthesis",
    severity: Warning,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Philosophy, Category::ThematicOrganization, 10, "Cross-synthesis"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Synthesis,
    severity: MAJOR,
    fault: "No section says how the themes relate",
    remedy: "Add a synthesis",
    may: "say how the themes relate",
    heading: "Synthesis",
    skeleton: "[how the themes build on each other]",
};
const LEAST_PARTICULARS: usize = 4;
/// A synthesis of more themes than this still names some of the first.
const MOST_THEMES: usize = 30;

fn run(pack: &Pack<'_>) -> Assessment {
    let themes = &pack.themes;
    let is_in_theme = |it: &Statement| any_holds(&themes.all, it.span);
    let called = pack.outline.statements.iter().filter(|it| it.is_under(Topic::Synthesis));
    // Inside a theme, a comparison may be about that theme alone.
    let (inside, outside): (Vec<&Statement>, Vec<&Statement>) = called.partition(|it| is_in_theme(it));
    let called = [weighed(LEAST_PARTICULARS, outside), weighed(LEAST_PARTICULARS, inside).at_most(Verdict::Unsure)];

    let name_of = |theme: &Part<'_>| Wording::of(if theme.title().is_empty() { theme.head() } else { theme.title() });
    let names: Vec<Wording> = themes.all.iter().take(MOST_THEMES).map(name_of).collect();
    // A theme speaks of itself, and what follows the themes need not repeat their names.
    let end = themes.all.last().map_or(usize::MAX, |last| last.extent().end());
    let least_named = |it: &Statement| match it.span.start() > end {
        true => 2 * usize::from(it.kind != LineKind::Prose),
        false => usize::from(is_in_theme(it)) + 2,
    };
    let relates = |block: &&[Statement]| {
        let said: FxHashSet<&str> = block.iter().flat_map(|it| &it.wording.particulars).map(String::as_str).collect();
        let named = names.iter().filter(|name| name.stems().any(|stem| said.contains(stem))).count();
        block[0].is_prose() && pack.is_unclaimed(&block[0]) && named >= least_named(&block[0])
    };
    let guesses =
        blocks(&pack.outline.statements).filter(|block| block.len() > 1 && block[0].label.is_empty()).filter(relates);
    let mut guesses: Vec<&[Statement]> = guesses.collect();
    guesses.sort_by_key(|block| block[0].span.start() < end);
    let guesses = guesses.into_iter().map(|block| weighed(6 * LEAST_PARTICULARS, block).at_most(Verdict::Unsure));
    Assessment::by_best(pack.outline, &WANTED, called.into_iter().chain(guesses))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts, lost};

    #[test]
    fn a_few_words_are_no_synthesis() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Synthesis
#<^^^^^^^^^^ warning: how the themes relate
They belong together.
",
        );
    }

    #[test]
    fn patterns_may_be_combined_or_compared() {
        let pattern =
            |number| format!("## Pattern {number}: Retry\nTry a failed call again soon.\n\nSources: Nygard; Fowler\n");
        let series = format!("# ResearchPack: Patterns\n{}{}## Team\nAda\n", pattern(1), pattern(2));
        let text = "Put the retry outside the breaker, so an open breaker ends retries, and keep bulkheads innermost.";
        for heading in ["Combining the patterns", "Comparison table"] {
            assert!(!lost(&format!("{series}## {heading}\n{text}\n"), &CHECK), "{heading}");
        }
    }

    #[test]
    fn a_passage_after_the_themes_may_relate_them() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n<!-- kleene: type=philosophy -->\n## Theme 1: Batches\nShip daily.\n## Theme 2: Feedback\nBuild fast.\n",
            &[
                (
                    Unsure,
                    "## So\nSlow reviews push authors to batch commits. Big batches frighten everyone but the expert, whose queue stalls merges.",
                ),
                (Unmet, "## Synthesis\nThe themes support each other in various meaningful ways."),
            ],
        );
    }
}
