use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::{excerpt, quoted};
use kleene_syntax::yaml::edit::{Value, add_entry};
use kleene_syntax::yaml::{Entry, Node};

use super::ReportRow;
use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};
use crate::model::{Step, is_filled};
use crate::prose::is_among;
use crate::prose::outcomes::unobservable;

check! {
    /// A step of the plan, or its prerequisites, without an exit gate that can be observed.
    ///
    /// "Finish the code" and "all tests pass" say that work was done, not what it achieved. A gate fails if the subject
    /// or object of each clause is work, whatever that work is for; one clause that names an outcome is enough to pass.
    /// "Implement the search" is a warning, and any other order is an info. An opinion such as "The approach is sound",
    /// which has no value, no event and few of the product's words, is a warning. A word that the features use, such as
    /// "ticket" at a help desk, is not taken for work. A gate may be a string, or a `description` with `observable: true`.
    ///
    /// ```yaml bad
    /// //- plan.yaml
    /// prerequisites: { exit_gate: The service starts }
    /// execution_order: [{ exit_gate: All tests pass, scenario_gate: {} }]
    /// ```
    ///
    /// ```yaml good
    /// //- plan.yaml
    /// prerequisites: { exit_gate: The service starts }
    /// execution_order: [{ exit_gate: A reader finds a book by its title, scenario_gate: {} }]
    /// ```
    code: "design/V10",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Every step has an observable exit gate", &[Artifact::Plan])),
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(plan) = &set.plan else { return };
    plan.steps.iter().for_each(|step| check_step(set, sink, step));

    let prerequisites = plan.prerequisites();
    let has_gate = |step: &Step<'_>| step.node.get("exit_gate").is_some_and(is_filled);
    let section = plan.root.entry("prerequisites");
    if !prerequisites.iter().flat_map(Step::with_tasks).any(has_gate) {
        let fault = if section.is_some() {
            "The prerequisites have no `exit_gate`"
        } else {
            "The plan has no `prerequisites` with an `exit_gate`"
        };
        set.report(
            sink,
            section.unwrap_or(plan.order).key,
            format!(
                "{fault}, so nothing says when the first step may start. Say what can be seen once set-up is done."
            ),
        );
    } else {
        set.report_dialect(
            sink,
            section.filter(|section| section.value.is_sequence()).map(|section| section.key),
            "prerequisites.exit_gate",
        );
    }
}

fn check_step(set: &Set<'_>, sink: &mut Sink<'_>, step: &Step<'_>) {
    let label = step.label();
    let Some(gate) = step.node.entry("exit_gate") else {
        // In a group, the tasks carry the gates.
        step.tasks.iter().for_each(|task| check_step(set, sink, task));
        if step.tasks.is_empty() {
            set.report(
                sink,
                token_of(step.node),
                format!(
                    "There is no `exit_gate` for {label}, so nothing says when it is done. Say what can then be seen."
                ),
            );
        }
        return;
    };
    // Under whatever key it stands, the first sentence of a map describes the gate.
    let is_sentence = |value: &Node<'_>| value.leaves().any(|leaf| leaf.text().is_some_and(|text| text.contains(' ')));
    let other =
        || gate.value.entries().map(|entry| entry.value).find(is_sentence).filter(|_| !set.settings.is_strict());
    let description =
        if gate.value.is_mapping() { gate.value.get("description").or_else(other) } else { Some(gate.value) };
    let is_placeholder = |text: &str| text.starts_with('{') && text.ends_with('}');
    let Some(description) = description.filter(|&node| is_filled(node) && !node.text().is_some_and(is_placeholder))
    else {
        set.report(sink, gate.key, format!("The exit gate of {label} has no description, so nothing says when it is done. Say what can then be seen."));
        return;
    };
    let text = description.leaves().filter_map(|leaf| leaf.text()).collect::<Vec<_>>().join(". ");
    let severity = unobservable(&text, set.domain());
    if let Some(severity) = severity {
        let message = match severity {
            Severity::Info => format!(
                "The exit gate of {label}, {}, may name nothing that can be observed. If so, say what a user can then see or do.",
                quoted(excerpt(&text, 60))
            ),
            _ => format!(
                "The exit gate of {label} names only work to do or an opinion, so it can be met with nothing to show. Say what a user can then see or do."
            ),
        };
        set.report(sink, description, message).severity(severity);
    }
    check_observable(set, sink, gate, &label, severity.is_none_or(|it| it == Severity::Info));
}

/// Only a gate that `names_outcome` gets the fix that calls it observable.
fn check_observable(set: &Set<'_>, sink: &mut Sink<'_>, gate: Entry<'_>, label: &str, names_outcome: bool) {
    match gate.value.entry("observable") {
        Some(flag) if !flag.value.text().is_some_and(|text| is_among(text, "true yes")) => {
            set.report_part(sink, flag.key, flag.token(), format!("The exit gate of {label} is not marked observable. Describe an outcome that can be seen, and set this to `true`."));
        }
        Some(_) => {}
        None if gate.value.is_mapping() => {
            let handle = set.handle(gate.value);
            set.report(
                sink,
                gate.key,
                format!(
                    "The exit gate of {label} does not say `observable: true`. Add it, if its outcome can be seen."
                ),
            )
            .fixes(move |_| {
                let edit =
                    add_entry(handle.node(), "observable", &Value::Raw("true".into())).filter(|_| names_outcome)?;
                Some(handle.fix("Add `observable: true`", [edit]).preferred())
            });
        }
        None => set.report_dialect(sink, Some(gate.key), "{description, observable: true}"),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, check_only_finding, check_restored, edited, summary};

    #[test]
    fn a_gate_must_name_an_outcome_and_be_observable() {
        let faults = [
            (
                (Plan, "A loan that is nearly due sends one message.", "Finish the code; all 12 tests pass"),
                "Finish the code; all 12 tests pass",
            ),
            ((Plan, "observable: true", "observable: false"), "false"),
            ((Plan, "      observable: true\n", ""), "exit_gate"),
            ((Plan, "    exit_gate:\n      description: Any…    scenario_gate", ""), "F1"),
            ((Plan, "  exit_gate: The health page answers.\n", ""), "prerequisites"),
        ];
        check_faults(&CHECK, &[], &faults);
        let with = |gate| summary(&edited(&[(Plan, "A loan that is nearly due sends one message.", gate)]));
        assert_eq!(with("Make sure that all tests pass"), ["V10 error Make sure that all tests pass"]);
        assert_eq!(with("Build the reminder"), ["V10 warning Build the reminder"]);
        assert_eq!(with("Finish the code for the desk"), ["V10 error Finish the code for the desk"]);
        assert_eq!(with("Polish the page"), ["V10 info Polish the page"]);
        assert_eq!(with("Add button opens the book"), [""; 0]);
    }

    #[test]
    fn the_description_may_have_another_key() {
        assert_eq!(summary(&edited(&[(Plan, "description: A loan", "outcome: A loan")])), [""; 0]);
    }

    #[test]
    fn a_placeholder_is_no_description() {
        check_only_finding(
            (Plan, "A loan that is nearly due sends one message.", "'{outcome}'"),
            "V10 error exit_gate",
        );
    }

    #[test]
    fn the_fix_restores_the_clean_set() {
        check_restored(&[(Plan, "      observable: true\n", "")]);
    }
}
