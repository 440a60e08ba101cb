use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::words::words;

use crate::model::outline::{Part, Statement};
use crate::model::pack::Pack;
use crate::model::shapes::{CONDITION, is_inflected};
use crate::model::themes::has_name;
use crate::model::topic::{Topic, Topics};
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, Doubt, MINOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// No pattern is extracted, or one does not say when to use it.
    ///
    /// Research without patterns is hard to apply, and a pattern without its occasion gets used in the wrong place.
    ///
    /// Patterns are the parts called "Pattern 1" and so on, or the entries of a passage on patterns. Each earns half of
    /// its part for a particular description, and half for saying when to use it. Where nothing is called a pattern,
    /// other entries that say when to use them, or else the themes, may be the patterns, which is unsure.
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
    /// ## Pattern 1: Feature flags
    /// Ship unfinished work switched off. Use when a branch would live for days.
    /// ```
    code: "quality/patterns",
    severity: Error,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Philosophy, Category::ActionableInsights, 10, "Patterns extracted"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Patterns,
    severity: CRITICAL,
    fault: "No pattern is extracted",
    remedy: "Name each one, describe it, and say when to use it",
    may: "be the first of the patterns",
    heading: "Patterns",
    skeleton: "### Pattern 1: [name]\n\n[description]\n\n**When to use**: [situation]",
};

fn run<'a>(pack: &Pack<'a>) -> Assessment {
    let whole = pack.outline.whole();
    let says_when = |pattern: &Part<'_>| pattern.statements().iter().any(is_an_occasion);
    let in_sections = |section: Part<'a>| {
        // "The outbox pattern" is one, whatever it is divided into.
        let is_one =
            words(section.title()).last().is_some_and(|it| Topics::named(it).has(Topic::Patterns) && !is_inflected(it));
        Some(section.entries()).filter(|all| !all.is_empty() && !is_one).unwrap_or(vec![section])
    };
    let ways = [
        (whole.outermost(|part| part.numbered_kind() == Some("pattern")), true),
        (pack.outline.sections(Topic::Patterns).into_iter().flat_map(in_sections).collect(), true),
        (
            whole
                .outermost(|part| part.level() > 2 && (part.is_item() || !part.title().is_empty()) && says_when(&part)),
            false,
        ),
        (pack.themes.all.clone(), false),
    ];
    let described = |(mut patterns, are_certain): (Vec<Part<'a>>, bool)| {
        patterns.retain(|&pattern| has_name(pattern) && pattern.weighed(1).verdict.is_possible());
        (patterns.len() > usize::from(!are_certain)).then_some((patterns, are_certain))
    };
    let Some((patterns, are_certain)) = ways.into_iter().find_map(described) else {
        return Assessment::lacking(pack.outline, &WANTED);
    };
    let bare = patterns.iter().filter(|pattern| !says_when(pattern));
    let defects: Vec<Defect> = bare
        .map(|it| {
            Defect::new(
                MINOR,
                it.span(),
                "This pattern does not say when to use it",
                "Add the situation that calls for it",
            )
        })
        .collect();
    let (all, complete) = (patterns.len(), patterns.len() - defects.len());
    let evidence = format!("{complete} of {all} described patterns say when to use them");
    Assessment::partly((all + complete) as f64 / (2 * all) as f64, evidence, defects)
        .doubting((!are_certain).then(|| Doubt::new(patterns[0].span(), WANTED.may)))
}

fn is_an_occasion(statement: &Statement) -> bool {
    let occasion = pattern!(CONDITION, r"|\b(where|worth|suit(s|ed)|use cases?|applicab\w+|(use\w*|best|good) for)\b");
    (occasion.is_match(&statement.label) || occasion.is_match(&statement.text))
        && statement.wording.substance(1).is_possible()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn a_description_without_an_occasion_earns_half() {
        check_points(
            &CHECK,
            5.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Pattern 1: Feature flags
#<^^^^^^^^^^^^^^^^^^^^^^^^^ info: does not say when to use it
Ship unfinished work switched off.
",
        );
    }

    #[test]
    fn an_empty_cell_does_not_say_when_to_use_a_pattern() {
        let table = "# ResearchPack: Patterns\n## Patterns\n| Name | What | Use when |\n|-|-|-|\n| Retry | Try failed calls again |";
        assert!(!lost(&format!("{table} Faults are brief |"), &CHECK));
        assert!(lost(&format!("{table} |"), &CHECK));
    }
}
