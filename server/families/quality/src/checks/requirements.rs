use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::quoted;
use kleene_syntax::{Span, pattern};
use rustc_hash::FxHashSet;

use crate::model::outline::Part;
use crate::model::pack::checklists;
use crate::model::pairing::Research;
use crate::model::plan::Plan;
use crate::model::words::{say_at_least, stems};
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// Something that the pack asks for is in no step.
    ///
    /// The plan can be carried out in full and still leave that need unmet.
    ///
    /// What the user wanted cannot be settled from the files. The pack's goal and each item of its checklist earn
    /// their part if half of their words are in the plan's steps or tests.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// //- ResearchPack.md
    /// # ResearchPack: tinylru
    /// ## Checklist
    /// - Export hit counters to monitoring.
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`, and export its hit counters to monitoring.
    /// //- ResearchPack.md
    /// # ResearchPack: tinylru
    /// ## Checklist
    /// - Export hit counters to monitoring.
    /// ```
    code: "quality/requirements",
    severity: Info,
    reads: Plan,
    traits: &[Criterion::new(Rubric::Plan, Category::Alignment, 5, "Requirements addressed").evidence_only()],
}

const MOST_NAMED: usize = 3;

fn run(plan: &Plan<'_>) -> Assessment {
    let (path, pack) = match plan.research {
        Research::Pack(path, pack) => (path, pack),
        Research::Waived => return Assessment::met("The plan says that it has no pack"),
        Research::Missing(_) => return Assessment::moot("No research pack is found"),
    };
    if !plan.steps.iter().any(|step| step.says(2)) {
        return Assessment::moot("There are no steps");
    }
    let goal = pack.whole().labelled(pattern!("^(research )?(goal|objective|purpose)$")).into_iter().next();
    let goal = goal
        .and_then(|goal| goal.lines().iter().find(|line| say_at_least(2, [line.value()])))
        .map(|line| (line.value(), line.span));
    let items = checklists(pack).into_iter().flat_map(Part::items).map(|item| (item.head(), item.span()));
    let wanted: Vec<(&str, Span)> = goal.into_iter().chain(items).collect();

    let done: FxHashSet<String> = plan.work().flat_map(|line| stems(&line.text)).collect();
    let is_found = |text: &str| 2 * stems(text).filter(|stem| done.contains(stem)).count() >= stems(text).count();
    let missing: Vec<&(&str, Span)> = wanted.iter().filter(|(text, _)| !is_found(text)).collect();
    let found = wanted.len() - missing.len();
    let defects = missing.iter().take(MOST_NAMED).map(|(text, span)| Defect {
        related: Some((path.clone(), *span, "what the pack asks for")),
        ..Defect::new(
            MINOR,
            plan.steps[0].span(),
            format!("No step seems to cover the pack's {}", quoted(text.trim())),
            "Add one that does",
        )
    });
    match wanted.len() {
        0 => Assessment::met("The pack states no goal or checklist"),
        all => Assessment::partly(
            found as f64 / all as f64,
            format!("{found} of {all} points of the pack's goal and checklist are among the steps"),
            defects,
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_point_of_the_checklist_earns_its_part() {
        check_points(
            &CHECK,
            2.5,
            "
# Implementation Plan: A
Based on: ResearchPack.md
## Step 1: Add the cache
#<^^^^^^^^^^^^^^^^^^^^^^ info: Export hit counters
Wrap the price lookup.
//- ResearchPack.md
# ResearchPack: A
## Checklist
- Cache the price lookup.
- Export hit counters.
",
        );
    }
}
