use kleene_lint::{Sink, check};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;
use kleene_syntax::words::runs;
use kleene_syntax::yaml::quoted_if_needed;

use super::ReportRow;
use crate::model::gates::ScenarioFinder;
use crate::model::members::Artifact;
use crate::model::plan::GATE_LISTS;
use crate::model::set::Set;
use crate::model::{Id, is_filled};

check! {
    /// A description where a scenario gate of the plan should have only an id.
    ///
    /// Those who implement the plan are not meant to see what the scenarios test. `exit_criteria` is prose by design.
    ///
    /// ```yaml bad
    /// //- plan.yaml
    /// execution_order: [{ scenario_gate: { scenario_ids: [A reader finds a book by its title] } }]
    /// ```
    ///
    /// ```yaml good
    /// //- plan.yaml
    /// execution_order: [{ scenario_gate: { scenario_ids: [SC-FIND-001] } }]
    /// ```
    code: "design/V7",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Scenario gates hold only ids", &[Artifact::Plan])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(plan) = &set.plan else { return };
    set.report_dialect(
        sink,
        plan.steps.iter().find_map(|step| Some(step.gate()?.value.entry_of(&GATE_LISTS[1..])?.key)),
        "scenario_ids",
    );
    let named = set.scenarios.as_ref().map(ScenarioFinder::new);
    for step in plan.steps.iter().flat_map(|step| step.with_tasks()) {
        let Some(gate) = step.gate() else { continue };
        let prose = Some(gate.value).filter(|&gate| Id::of(gate).is_some_and(|text| !text.is_bare()));
        let list = step.gate_list().map(|list| list.span());
        let beside = gate
            .value
            .entries()
            .filter(|entry| ["scenarios", "descriptions", "titles"].contains(&entry.name()) && is_filled(entry.value))
            .filter(|entry| Some(entry.value.span()) != list)
            .map(|entry| entry.key);
        for item in step
            .gate_items()
            .into_iter()
            .filter(|&item| !Id::of(item).is_some_and(|id| id.is_bare()))
            .chain(prose)
            .chain(beside)
        {
            let meant = named.as_ref().and_then(|named| named.scenario_in(item));
            let advice = meant
                .map_or("List only ids, under `scenario_ids`.".to_owned(), |id| format!("Write just {}.", code(id)));
            let finding = set.report(
                sink,
                item,
                format!(
                    "The gate of {} has more than an id here, which shows implementers what is tested. {advice}",
                    step.label()
                ),
            );
            let Some((id, scenario)) =
                meant.zip(set.scenarios.as_ref()).and_then(|(id, scenarios)| Some((id, scenarios.get(id)?)))
            else {
                continue;
            };
            // Where one item names several scenarios, keeping only the first would lose the others.
            let names_more = item
                .leaves()
                .filter_map(|leaf| leaf.text())
                .flat_map(|text| runs(text, |c| !" ,;".contains(c)))
                .any(|word| word != id && set.scenarios.as_ref().is_some_and(|all| all.get(word).is_some()));
            let fix = set
                .handle(item)
                .fix(format!("Change to {}", code(id)), [TextEdit::replace(item.span(), quoted_if_needed(id))])
                .preferred();
            set.link(finding, scenario.id.node, "the scenario").fixes(move |_| (!names_more).then(|| fix.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_all, check_faults, check_restored, edited};

    #[test]
    fn a_gate_holds_nothing_but_ids() {
        let description = "Two readers ask for the last copy and only one gets it.";
        let faults = [
            ((Plan, "[SC-LOAN-001]", "[SC-LOAN-001 last copy]"), "SC-LOAN-001 last copy"),
            ((Plan, "[SC-LOAN-001]", "[Two readers ask for the last copy and only one gets it.]"), description),
            ((Plan, "[SC-LOAN-001]", "[{ id: SC-LOAN-001, title: Race }]"), "{ id: SC-LOAN-001, title: Race }"),
        ];
        check_faults(&CHECK, &[], &faults);
    }

    #[test]
    fn a_gate_of_bare_ids_is_read_whatever_holds_them() {
        for gate in ["scenario_gate: { scenarios: [SC-LOAN-002] }\n", "scenario_gate: SC-LOAN-002\n"] {
            check_all(&edited(&[(Plan, "scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary", gate)]));
        }
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Plan, "[SC-LOAN-001]", "[SC-LOAN-001 last copy]")]);
    }
}
