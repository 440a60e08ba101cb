use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::pattern;
use kleene_syntax::wording::count;
use rustc_hash::FxHashSet;

use crate::model::outline::{Line, Part};
use crate::model::plan::Plan;
use crate::model::words::say_at_least;
use crate::scoring::assessment::{Assessment, Defect, MAJOR, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan has fewer than three risks with a mitigation.
    ///
    /// A risk that nobody planned for is met halfway through the work, with no answer ready.
    ///
    /// Risks may be headings, items or rows. Each different mitigation earns a third: after a label or an arrow, in a
    /// column, or as an entry of a section on mitigations.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Risks
    /// | Risk | Mitigation |
    /// |---|---|
    /// | Stale prices | Expire them after a minute |
    /// | Memory grows | Cap the entries |
    /// | Cold start | Warm the top sellers |
    /// ```
    code: "quality/risks",
    severity: Warning,
    reads: Plan,
    traits: &[Criterion::new(Rubric::Plan, Category::Safety, 10, "Risk assessment")],
}

const LEAST: usize = 3;
const WANTED: WantedSection = WantedSection {
    severity: MAJOR,
    fault: "No risk is assessed with a mitigation",
    remedy: "Name three, and what guards against each",
    heading: "Risks",
    skeleton: "### Risk 1: [what could go wrong]\n\n**Mitigation**: [what guards against it]",
};
const MITIGATION: &str = r"mitigat\w*|countermeasures?|prevention|response|remedy|safeguards?|handling";

fn run(plan: &Plan<'_>) -> Assessment {
    let is_about_risks = |part: Part<'_>| {
        Some(part) != plan.outline.title()
            && pattern!(r"\brisks?\b|what (could|can) go wrong|failure modes|^mitigation").is_match(part.title())
    };
    let mut sections = plan.outline.whole().outermost(|part| {
        is_about_risks(part) && (part.is_section() || (part.title().starts_with("risks") && !part.is_item()))
    });
    sections.retain(|section| !plan.is_in_step(*section));
    let mut seen = FxHashSet::default();
    let mitigated: usize = sections.iter().map(|&section| mitigations(section, &mut seen)).sum();
    if mitigated == 0 {
        return Assessment::lacking(plan.outline, &sections, &WANTED);
    }
    let evidence = format!("{} with a mitigation", count(mitigated, "risk"));
    let too_few =
        Defect::new(MAJOR, sections[0].span(), format!("The plan has only {evidence}"), "Assess at least three");
    Assessment::at_least(LEAST, mitigated, evidence, too_few)
}

/// How many a section has that are not among those `seen` before.
fn mitigations<'a>(section: Part<'a>, seen: &mut FxHashSet<Vec<&'a str>>) -> usize {
    let name = pattern!("^(", MITIGATION, ")( strateg.*| plan)?$");
    let labelled = section.descendants().chain([section]).filter(|part| name.is_match(part.title()) && part.says(1));
    let entries = labelled.flat_map(|part| {
        let is_list = part.is_heading() && !part.ancestors().any(Part::is_entry);
        Some(part.children()).filter(|entries| is_list && !entries.is_empty()).unwrap_or(vec![part])
    });
    let by_label: Vec<Vec<&str>> =
        entries.map(|entry| entry.lines().iter().map(|line| line.text.trim()).collect()).collect();
    let mut column = None;
    let in_line = |line: &'a Line| match line.kind {
        LineKind::TableHead => {
            column = line.cells().position(|cell| pattern!(MITIGATION).is_match(cell));
            None
        }
        LineKind::Row => line.cells().nth(column?).filter(|cell| say_at_least(1, [*cell])),
        _ => Some(pattern!(r"(?:mitigat\w+|→|->)(.*)").captures(line.value())?.get(1)?.as_str())
            .filter(|rest| say_at_least(2, [*rest])),
    };
    let by_line: Vec<Vec<&str>> = section.lines().iter().filter_map(in_line).map(|text| vec![text]).collect();
    let found = if by_label.len() < by_line.len() { by_line } else { by_label };
    let before = seen.len();
    seen.extend(found);
    seen.len() - before
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn each_of_three_mitigations_earns_its_part() {
        check_points(
            &CHECK,
            6.6,
            "
# Implementation Plan: A
ResearchPack: none
## Risks
#<^^^^^^ warning: only 2 risks
| Risk | Mitigation |
|---|---|
| Stale `a \\| b` | Expire them |
| Memory grows | Cap the entries |
| Cold `c \\| d` | |
",
        );
    }

    #[test]
    fn a_label_after_the_risk_is_like_one_on_its_own_line() {
        for gap in [" ", "\n  - "] {
            let risks = ["retry", "cache", "alert"].map(|it| format!("- The feed may be down.{gap}Mitigation: {it}\n"));
            check_points(
                &CHECK,
                10.0,
                &format!("# Implementation Plan\nResearchPack: none\n## Risks\n{}", risks.concat()),
            );
        }
    }

    #[test]
    fn a_repeated_mitigation_counts_once() {
        let risks = "- Outage. Mitigation: watch it closely\n".repeat(3);
        assert!(lost(&format!("# Implementation Plan\nResearchPack: none\n## Risks\n{risks}"), &CHECK));
    }
}
