use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::Part;
use crate::model::plan::{Plan, label, rollback_name};
use crate::scoring::assessment::{Assessment, Defect, MINOR, WantedSection, cite};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan does not say how long it takes.
    ///
    /// Nobody can weigh the cost of the work, or notice that it overruns.
    ///
    /// A duration under a heading or label for time or effort, outside the steps, earns all the points. Otherwise each
    /// step with one earns its part.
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
    /// **Estimated effort**: 3 hours
    /// ```
    code: "quality/time_estimates",
    severity: Info,
    reads: Plan,
    traits: &[Criterion::new(Rubric::Plan, Category::Clarity, 5, "Time estimates")],
}

const WANTED: WantedSection = WantedSection {
    severity: MINOR,
    fault: "There is no time estimate",
    remedy: "Estimate each step, or the whole",
    heading: "Timeline",
    skeleton: "[duration]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let duration = pattern!(
        r"\b(\d[\d.]*|an?|one|two|three|four|five|half a)[ +-]*(m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|sprints?)\b"
    );
    let name = pattern!(r"\b(time|timeline|effort|estimat\w+|duration|schedule)\b");
    let is_elsewhere =
        |part: Part<'_>| plan.is_in_step(part) || (part.level() > 1 && rollback_name().is_match(part.title()));
    let labels = plan.outline.whole().labelled(name);
    let is_total = |label: &&Part<'_>| {
        label.title().contains("total")
            || (!is_elsewhere(**label) && !label.ancestors().any(is_elsewhere) && Some(**label) != plan.outline.title())
    };
    if let Some(&total) = labels.iter().filter(is_total).find(|label| label.mentions(duration)) {
        return Assessment::met(cite(plan.outline, total));
    }
    let has_one = |step: Part<'_>| {
        duration.is_match(step.head()) || step.labelled(name).iter().any(|label| label.mentions(duration))
    };
    if !plan.steps.iter().any(|&step| has_one(step)) {
        return Assessment::lacking(plan.outline, &plan.outline.sections(pattern!("^timeline")), &WANTED);
    }
    let defects = plan
        .steps
        .iter()
        .filter(|&&step| !has_one(step))
        .map(|&step| Defect::new(MINOR, step.span(), format!("{} has no time estimate", label(step)), "Add one"));
    Assessment::each_of(plan.steps.len(), "steps have an estimate", defects)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn without_a_total_each_step_earns_its_part() {
        check_points(
            &CHECK,
            2.5,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache (2 hours)
## Step 2: Expire prices
#<^^^^^^^^^^^^^^^^^^^^^^ info: has no time estimate
",
        );
    }
}
