use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, TextEdit};
use rustc_hash::FxHashMap;

use super::ReportRow;
use crate::drafts::gate::{add_to_gate, drop_from_gate};
use crate::drafts::step::{add_to_step, drop_from_step, offer_step};
use crate::model::gates::{Holding, Holdings, holdings};
use crate::model::members::Artifact;
use crate::model::set::{NodeHandle, Set};
use crate::model::{Plan, Scenario, Scenarios};

check! {
    /// A scenario that is in no gate of the plan, or in several.
    ///
    /// In none, it is never run before the work is called done; in several, the totals count it twice. A
    /// `task_dag` has no scenario gates, so there `feature_gates` are judged. The fixes put a scenario in its
    /// feature's gate or drop it from another, and keep the counts true. If its feature has no step, the editor
    /// adds one.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }, { id: S2, feature_ref: F1 }]
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1, scenario_gate: { scenario_ids: [S1] } }]
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }, { id: S2, feature_ref: F1 }]
    /// //- plan.yaml
    /// execution_order: [{ feature_ref: F1, scenario_gate: { scenario_ids: [S1, S2] } }]
    /// ```
    code: "design/V11",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Every scenario is in exactly one gate", &[Artifact::Scenarios, Artifact::Plan])),
}

/// The most gates of one scenario that each get a fix.
const MOST_CHOICES: usize = 4;

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let (Some(scenarios), Some(plan), Some(holdings)) = (&set.scenarios, &set.plan, holdings(set)) else { return };
    let mut gates_by_feature: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, feature) in holdings.gates.iter().enumerate().filter_map(|(index, gate)| Some((index, gate.feature?))) {
        gates_by_feature.entry(feature).or_default().push(index);
    }
    let file = if plan.is_dag() { scenarios.root } else { plan.root };
    for scenario in scenarios.distinct() {
        let own: Vec<usize> = scenario
            .features
            .iter()
            .filter_map(|feature| gates_by_feature.get(feature.text))
            .flatten()
            .copied()
            .collect();
        match holdings.of(scenario.id.text) {
            [_] => {}
            [] => report_ungated(set, sink, &holdings, scenario, &own, set.handle(file)),
            several => report_repeated(set, sink, &holdings, scenario, several, &own, set.handle(file)),
        }
    }
}

/// `own` are the gates of the scenario's feature.
fn report_ungated(
    set: &Set<'_>,
    sink: &mut Sink<'_>,
    holdings: &Holdings<'_>,
    scenario: &Scenario<'_>,
    own: &[usize],
    file: NodeHandle,
) {
    let is_dag = set.plan.as_ref().is_some_and(Plan::is_dag);
    let gates = if is_dag {
        "entry of `feature_gates`".to_owned()
    } else {
        format!("scenario gate of {}", set.file_name(Artifact::Plan))
    };
    let advice = own.last().map_or("Add it to one.".to_owned(), |&gate| {
        format!("Add it to {} ({}).", holdings.gates[gate].label, set.cite(holdings.gates[gate].token))
    });
    let message = format!(
        "Scenario {} is in no {gates}, so the work can be called done without it. {advice}",
        scenario.id.label()
    );
    let finding = set
        .report(sink, scenario.id.node, message)
        .data("scenario", scenario.id.text)
        .data("gates", Vec::<String>::new());
    set.link(
        finding,
        holdings.gates[own.last().copied().unwrap_or(0)].token,
        if own.is_empty() { "the first gate" } else { "its feature's gate" },
    );

    if let ([], [feature]) = (own, &scenario.features[..]) {
        return offer_step(set, finding, feature.text);
    }
    let choices: Vec<(usize, String)> =
        own.iter().rev().take(MOST_CHOICES).map(|&gate| (gate, holdings.gates[gate].label.clone())).collect();
    let id = scenario.id.text.to_owned();
    finding.fixes(move |_| {
        let fix = |(gate, label): &(usize, String)| {
            let fix = file.fix(format!("Add {} to {label}", code(&id)), change_gate(file.node(), *gate, &id, None)?);
            Some(if choices.len() == 1 { fix.preferred() } else { fix })
        };
        choices.iter().filter_map(fix).collect::<Vec<Fix>>()
    });
}

fn report_repeated(
    set: &Set<'_>,
    sink: &mut Sink<'_>,
    holdings: &Holdings<'_>,
    scenario: &Scenario<'_>,
    held: &[Holding<'_>],
    own: &[usize],
    file: NodeHandle,
) {
    // It belongs in its feature's gate. If that leaves a choice, the choice is the author's.
    let mut rightful = held.iter().enumerate().filter(|(_, holding)| own.contains(&holding.gate));
    let keeper = rightful
        .next()
        .filter(|(_, first)| rightful.all(|(_, other)| other.gate == first.gate))
        .map(|(index, _)| index);
    let keeper = keeper.or(held.iter().all(|holding| holding.gate == held[0].gate).then_some(0));
    let at = usize::from(keeper.unwrap_or(0) == 0);

    let others = || held.iter().enumerate().filter(|&(index, _)| index != at).map(|(_, holding)| holding);
    let places =
        and(others().map(|holding| format!("{} ({})", holdings.gates[holding.gate].label, set.cite(holding.item))));
    let message = format!(
        "Scenario {} is also in {places}, so it is counted {} times. Keep it in one gate.",
        scenario.id.label(),
        held.len()
    );
    let labels: Vec<&str> = held.iter().map(|holding| holdings.gates[holding.gate].label.as_str()).collect();
    let finding = set.report(sink, held[at].item, message).data("scenario", scenario.id.text).data("gates", labels);
    others().take(10).for_each(|holding| _ = set.link(finding, holding.item, "also here"));
    set.link(finding, scenario.id.node, "the scenario");

    let droppable = held.iter().enumerate().filter(|&(index, _)| Some(index) != keeper).take(MOST_CHOICES);
    let choices: Vec<_> = droppable
        .map(|(index, holding)| {
            (
                holding.gate,
                holdings.gates[holding.gate].label.clone(),
                holding.item.span(),
                index == at && keeper.is_some(),
            )
        })
        .collect();
    let id = scenario.id.text.to_owned();
    finding.fixes(move |_| {
        let fixes = choices.iter().filter_map(|(gate, label, item, is_preferred)| {
            let fix = file
                .fix(format!("Drop {} from {label}", code(&id)), change_gate(file.node(), *gate, &id, Some(*item))?);
            Some(if *is_preferred { fix.preferred() } else { fix })
        });
        fixes.collect::<Vec<Fix>>()
    });
}

/// Adds `id` to a gate, or drops the item at `dropped` from it, and keeps the counts true.
/// `root` is the file that has the gates.
fn change_gate(root: Node<'_>, gate: usize, id: &str, dropped: Option<Span>) -> Option<Vec<TextEdit>> {
    if let Some(plan) = Plan::read(root) {
        return dropped.map_or_else(|| add_to_step(&plan, gate, id), |item| drop_from_step(&plan, gate, item));
    }
    let scenarios = Scenarios::read(root)?;
    let gate = scenarios.gates.get(gate)?;
    match dropped {
        Some(item) => drop_from_gate(&scenarios, gate, item),
        None => add_to_gate(&scenarios, gate, id, scenarios.get(id)?.automation()),
    }
}

#[cfg(test)]
mod tests {
    use kleene_lint::Severity;

    use super::CHECK;
    use crate::checks::wrong_plan_count;
    use crate::model::members::Artifact::*;
    use crate::testing::{Fixture, check_all, check_faults, check_restored, edited, fixed, summary};

    #[test]
    fn a_scenario_is_in_exactly_one_gate() {
        let faults = [
            ((Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]"), "SC-FIND-002"),
            ((Plan, "[SC-LOAN-001]", "[SC-LOAN-001, SC-FIND-001]"), "SC-FIND-001"),
            ((Plan, "[SC-LOAN-001]", "[SC-LOAN-001, SC-LOAN-001]"), "SC-LOAN-001"),
            ((Plan, "    scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary", ""), "SC-LOAN-002"),
        ];
        check_faults(&CHECK, &[&wrong_plan_count::CHECK], &faults);
    }

    #[test]
    fn a_task_dag_is_judged_on_the_feature_gates() {
        let dag = (
            Plan,
            "execution_order:…",
            "task_dag:\n  - { id: T1, tasks: [{ id: T2, exit_gate: A book is found }] }\n  - { id: T3, depends_on: [T2], tasks: [{ id: T4, exit_gate: A book is lent }] }\n",
        );
        check_all(&edited(&[dag]));
        let ungated =
            (Scenarios, "[SC-FIND-001, SC-FIND-002]\n    total_count: 2", "[SC-FIND-001]\n    total_count: 1");
        assert_eq!(summary(&edited(&[dag, ungated])), ["V11 error SC-FIND-002"]);
        assert_eq!(fixed(&[dag, ungated]), edited(&[dag]));
    }

    #[test]
    fn findings_link_the_other_side() {
        let found = Fixture::new(&edited(&[(Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")])).all_diagnostics();
        let ungated =
            found.iter().find(|found| found.code() == CHECK.code && found.severity() == Severity::Error).unwrap();
        assert_eq!(ungated.related[0].0.label(&Fixture::root()), "plan.yaml:14:5");
        assert!(ungated.message().contains("the gate of step `1` (`F1`) (plan.yaml line 14)"), "{}", ungated.message());
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[
            (Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]"),
            (Plan, "[SC-LOAN-001]\n      count: 1", "[SC-LOAN-001, SC-FIND-001]\n      count: 2"),
            (Plan, "    scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary", ""),
        ]);
    }
}
