use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::pattern;
use rustc_hash::FxHashSet;

use crate::model::outline::{Line, Part};
use crate::model::pack::{Pack, has_name};
use crate::model::words::say_at_least;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MINOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// No pattern is extracted, or one does not say when to use it.
    ///
    /// Research without patterns is hard to apply, and a pattern without its occasion gets used in the wrong place.
    ///
    /// Patterns are the sections called "Pattern 1" and so on, or else the entries of a section on patterns. Each
    /// earns half of its part for a description, and half for saying when to use it.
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
    traits: &[Criterion::new(Rubric::Philosophy, Category::ActionableInsights, 10, "Patterns extracted")],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "No pattern is extracted",
    remedy: "Name each one, describe it, and say when to use it",
    heading: "Patterns",
    skeleton: "### Pattern 1: [name]\n\n[description]\n\n**When to use**: [situation]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let sections = pack.outline.sections(pattern!(r"\bpatterns?\b"));
    let mut patterns = pack.outline.whole().outermost(|part| pattern!(r"^pattern ?#?(\d|:)").is_match(part.title()));
    if patterns.is_empty() {
        patterns = sections.iter().flat_map(|&section| entries(section)).collect();
    }
    patterns.retain(|&pattern| has_name(pattern) && pattern.says(3));
    if patterns.is_empty() {
        return Assessment::lacking(pack.outline, &sections, &WANTED);
    }
    let when = pattern!(
        r"\b(when to|(use|apply|useful|choose)( it| this)? (when|for|if|where)|use cases?|best (for|when)|good for|suited|applicab\w+|applies (when|to))\b|^\W*when\b"
    );
    let mut column = None;
    let says_in_column = |line: &&Line| match line.kind {
        LineKind::TableHead => {
            column = line.cells().position(|cell| when.is_match(cell));
            false
        }
        LineKind::Row => say_at_least(1, column.and_then(|column| line.cells().nth(column))),
        _ => false,
    };
    let rows: FxHashSet<usize> = pack.outline.lines.iter().filter(says_in_column).map(|row| row.span.start()).collect();
    let says_when = |pattern: Part<'_>| {
        rows.contains(&pattern.span().start())
            || pattern.lines().iter().any(|line| when.is_match(line.value()))
            || pattern.labelled(when).iter().any(|label| label.says(2))
    };
    let bare = patterns.iter().filter(|&&pattern| !says_when(pattern));
    let defects = bare.map(|pattern| {
        Defect::new(
            MINOR,
            pattern.span(),
            "This pattern does not say when to use it",
            "Add the situation that calls for it",
        )
    });
    let assessment = Assessment::each_of(patterns.len(), "described patterns say when to use them", defects);
    Assessment { share: (1.0 + assessment.share) / 2.0, ..assessment }
}

/// A section on several patterns has them as sub-sections, or as named items or rows. Any other is one itself.
fn entries(section: Part<'_>) -> Vec<Part<'_>> {
    let called_pattern = section.outermost(|part| part.is_section() && part.title().ends_with(" pattern"));
    let (headed, others): (Vec<Part<'_>>, Vec<Part<'_>>) = section
        .children()
        .into_iter()
        .filter(|&part| has_name(part) && section.title().contains("patterns"))
        .partition(|part| part.is_section());
    [called_pattern, headed, others].into_iter().find(|entries| !entries.is_empty()).unwrap_or(vec![section])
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
