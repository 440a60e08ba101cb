use kleene_lint::fix::Safety;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::yaml::edit::Value;

use super::ReportRow;
use crate::drafts::step::{Row, add_total};
use crate::model::gates::holdings;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::model::{FEATURE_KEYS, Id, Plan};

check! {
    /// A count in the plan that does not add up.
    ///
    /// Whoever tracks the work by these numbers may call it done with scenarios still to run.
    ///
    /// Each gate's `count` must be the length of its list, `summary.total_scenarios` the sum of the gates, and
    /// each `cumulative_scenarios` the running total. Recounting is a safe fix, unless a scenario is in no gate
    /// or in several: then the gates are the likelier fault, and no sum of them is offered. A plan that states no
    /// total is a warning, and a last step without its row in `summary.per_feature` an info. Both have a fix.
    ///
    /// ```yaml bad
    /// //- plan.yaml
    /// execution_order: [{ scenario_gate: { scenario_ids: [S1, S2], count: 2 } }]
    /// summary: { total_scenarios: 3 }
    /// ```
    ///
    /// ```yaml good
    /// //- plan.yaml
    /// execution_order: [{ scenario_gate: { scenario_ids: [S1, S2], count: 2 } }]
    /// summary: { total_scenarios: 2 }
    /// ```
    code: "design/V9",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("The plan's scenario counts add up", &[Artifact::Plan])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(plan) = set.plan.as_ref().filter(|plan| !plan.steps.is_empty()) else { return };
    let (summary, total) = (plan.root.entry("summary"), plan.stated_total());
    let sum: usize = plan.sizes().iter().sum();
    let is_in_order = set.scenarios.as_ref().zip(holdings(set)).is_none_or(|(scenarios, holdings)| {
        let is_held_once = scenarios.all.iter().all(|scenario| holdings.of(scenario.id.text).len() == 1);
        is_held_once && (plan.is_dag() || sum == scenarios.distinct().count())
    });
    if total.is_none() && (!plan.is_dag() || set.settings.is_strict()) {
        let message =
            "The plan has no `summary.total_scenarios`, so there is no total to hold the gates against. Add it.";
        let severity = if set.settings.is_strict() { Severity::Error } else { Severity::Warning };
        let edit = add_total(plan.root, sum).filter(|_| is_in_order && !plan.is_dag());
        let fix = edit.map(|edit| set.fix(Artifact::Plan, format!("Add `total_scenarios: {sum}`"), [edit]).safe());
        set.report(sink, summary.unwrap_or(plan.order).key, message).severity(severity).offer(fix);
    }
    let elsewhere = total.filter(|_| summary.is_some_and(|summary| summary.value.get("total_scenarios").is_none()));
    set.report_dialect(sink, elsewhere.map(|total| total.key), "summary.total_scenarios");

    for count in plan.counts((0, 0)).into_iter().filter(|count| !count.is_right()) {
        let is_sum =
            !plan.is_dag() && summary.is_some_and(|summary| summary.value.span().contains(count.stated.span()));
        count.report(set, sink, if is_in_order { Some(Safety::Safe) } else { (!is_sum).then_some(Safety::Unsafe) });
    }
    if is_in_order {
        check_last_row(set, sink, plan);
    }
}

/// Where the rows follow the steps and then stop, the next step lacks its row.
fn check_last_row(set: &Set<'_>, sink: &mut Sink<'_>, plan: &Plan<'_>) -> Option<()> {
    let rows = plan.rows()?.items().map(|row| Id::at(row, FEATURE_KEYS).map(|id| id.text));
    let place = rows.len();
    let are_in_step = rows.zip(&plan.steps).all(|(row, step)| row.is_some() && row == step.feature.map(|id| id.text));
    let step = plan.steps.get(place).filter(|_| are_in_step)?;
    let id = step.feature.filter(|id| plan.places_of(id.text) == [place])?;
    let sizes = plan.sizes();
    let row = Row {
        id: step.id.map(|id| Value::of(id.node)),
        feature: set.features.as_ref()?.get(id.text)?,
        size: sizes[place],
        total: sizes[..=place].iter().sum(),
        scope_items: step.node.entry_of(&["scope", "scope_items"]).map_or(0, |scope| scope.value.items().len()),
    };
    let fix = set.fix(Artifact::Plan, format!("Add a row for {}", id.label()), [row.add_to(plan)?]).preferred();
    let message =
        format!("`summary.per_feature` has no row for {}, so its running total stops short. Add one.", id.label());
    set.report(sink, id.node, message).severity(Severity::Info).data("feature", id.text).offer([fix]);
    Some(())
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::Safety;

    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_restored, edited, fix_titles, fixed, fixed_up_to};

    #[test]
    fn every_count_must_add_up() {
        let faults = [
            ((Plan, "total_scenarios: 4", "total_scenarios: 5"), "5"),
            ((Plan, "cumulative_scenarios: 3", "cumulative_scenarios: 1"), "1"),
            ((Plan, "      count: 2", "      count: 7"), "7"),
            ((Plan, "scenario_count: 2", "scenario_count: two"), "two"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn no_sum_is_offered_while_a_scenario_is_counted_twice() {
        let twice = (Plan, "[SC-LOAN-001]\n      count: 1", "[SC-LOAN-001, SC-FIND-001]\n      count: 2");
        assert_eq!(fix_titles(&CHECK, &edited(&[twice])), [""; 0]);
        assert_eq!(fix_titles(&CHECK, &edited(&[twice, (Plan, "summary:…", "")])), [""; 0]);
    }

    #[test]
    fn missing_totals_are_added() {
        check_restored(&[(Plan, "    - { sequence: 2…", "")]);
        let bare = edited(&[(Plan, "  per_feature:…", "")]);
        assert_eq!(fixed(&[(Plan, "\nsummary:…", "")]), bare);
        assert_eq!(fixed(&[(Plan, "summary:…", "summary: {}\n")]), bare);
    }

    #[test]
    fn a_safe_fix_does_not_recount_a_list_that_lost_an_id() {
        let lost = [(Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")];
        assert_eq!(fixed_up_to(Safety::Safe, &lost), edited(&lost));
        assert_eq!(fixed_up_to(Safety::Safe, &[(Plan, "      count: 2", "      count: 3")]), edited(&[]));
    }
}
