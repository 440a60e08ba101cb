use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;

use crate::model::outline::Statement;
use crate::model::plan::Plan;
use crate::model::shapes::duration;
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, Defect, MINOR, Outcome, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan does not say how long it takes.
    ///
    /// Nobody can weigh the cost of the work, or notice that it overruns.
    ///
    /// A duration is an estimate if a label, a column or its sentence says so, or if it stands in the title of a step.
    /// One for the whole earns all the points. Otherwise each step with one earns its part, and any other duration in a
    /// step is unsure.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Clarity, 5, "Time estimates"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Time,
    severity: MINOR,
    fault: "There is no time estimate",
    remedy: "Estimate each step, or the whole",
    may: "be an estimate",
    heading: "Timeline",
    skeleton: "[duration]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let is_of_the_whole = |it: &&Statement| {
        !it.topics.has_any(&[Topic::Rollback, Topic::Risks]) && !plan.steps.hold(it.span) || is_a_total(&it.text)
    };
    let totals = plan.outline.statements.iter().filter(is_of_the_whole).map(as_an_estimate);
    let total = Evidence::best(totals.filter(|it| it.verdict == Verdict::Met));
    let estimates: Vec<Option<Evidence>> =
        plan.steps.all.iter().map(|step| Evidence::best(step.statements.iter().map(as_an_estimate))).collect();
    let found = || estimates.iter().flatten();
    let are_a_habit = found().any(|it| it.verdict == Verdict::Met) || 2 * found().count() > estimates.len();
    if total.is_some() || !are_a_habit {
        return Assessment::by_best(plan.outline, &WANTED, total);
    }
    let outcomes = plan.steps.all.iter().zip(&estimates).map(|(step, &estimate)| {
        let defect = || Defect::new(MINOR, step.span(), format!("{} has no time estimate", step.label()), "Add one");
        Outcome::of(estimate, WANTED.may, defect)
    });
    Assessment::each("steps have an estimate", outcomes)
}

fn as_an_estimate(statement: &Statement) -> Evidence {
    let text = &statement.text;
    let is_in_a_column =
        statement.is_under(Topic::Time) && !statement.label.is_empty() && text.starts_with(char::is_numeric);
    let is_called_so = |found: regex::Match<'_>| {
        // It is set apart, stands alone, or is said to be what the work takes.
        let lead = pattern!(r"\b(takes?|allow|budget|estimat\w+|effort|about|roughly)\W+(\w+\W+){0,2}$|[(\[~—–-] ?$");
        lead.is_match(&text[..found.start()])
            || found.len() == text.trim_end_matches(|c: char| !c.is_alphanumeric()).len()
    };
    statement.evidence(match !statement.is_code() && (is_in_a_column || duration().is_match(text)) {
        true => Verdict::sure_if(
            statement.is_under(Topic::Time)
                || statement.is_heading()
                || is_a_total(text)
                || duration().find_iter(text).any(is_called_so),
        ),
        false => Verdict::Unmet,
    })
}

fn is_a_total(text: &str) -> bool {
    pattern!(r"\b(total|in all|of work)\b").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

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

    #[test]
    fn a_word_in_the_title_hides_no_section() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Real-Time Prices\nResearchPack: none\n",
            &[
                (Met, "## Timeline\n**Total Estimated Time**: 2 hours"),
                (Met, "The whole job should take about two hours."),
                (Unmet, "Prices expire after 5 minutes and are read again."),
            ],
        );
    }
}
