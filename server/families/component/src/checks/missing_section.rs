use kleene_lint::{Sink, check};
use kleene_syntax::pattern;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A command or a workflow lacks one of its sections, or a workflow's steps are not numbered.
    ///
    /// A model that follows the file has to make up the missing part, or the order.
    ///
    /// A command has Usage, Workflow and Examples. A workflow has Purpose, Prerequisites, Steps, Completion Criteria
    /// and Error Handling. Under `default`, a tag such as `<process>` counts as its section.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// //- src/workflows/ship.md
    /// # Ship
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// //- src/workflows/ship.md
    /// # Ship
    /// ## Purpose
    /// Publish a release.
    /// ## Prerequisites
    /// The tests pass.
    /// ## Steps
    /// 1. Push a tag.
    /// ## Completion Criteria
    /// The release is listed.
    /// ## Error Handling
    /// Delete the tag.
    /// ```
    code: "component/missing_section",
    severity: Warning,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Agent },
}

/// Each with the tags that stand for it.
const COMMAND: &[(&str, &str)] =
    &[("Usage", "usage"), ("Workflow", "process execution_flow"), ("Examples", "examples example")];
const WORKFLOW: &[(&str, &str)] = &[
    ("Purpose", "purpose"),
    ("Prerequisites", "entry_check"),
    ("Steps", "execution_flow process"),
    ("Completion Criteria", "success_criteria"),
    ("Error Handling", "error_handling deviation_handling recovery_protocol"),
];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let sections = match component.kind() {
        ComponentKind::Command => COMMAND,
        ComponentKind::Workflow => WORKFLOW,
        _ => return,
    };
    let Some(markdown) = component.snapshot.markdown(&file.path) else { return };
    for (section, tags) in sections {
        let stem = section.trim_end_matches('s').to_lowercase();
        let is_headed = markdown.headings.iter().any(|heading| heading.text.to_lowercase().contains(&stem));
        let is_tagged = !component.is_strict() && tags.split(' ').any(|tag| file.body().contains(&format!("<{tag}>")));
        if !is_headed && !is_tagged {
            sink.report(
                file.anchor(),
                format!(
                    "This {} has no {section} section, which the preset requires. Add it.",
                    component.kind().name()
                ),
            )
            .data("section", *section);
        } else if *section == "Steps"
            && !pattern!(r"(?m)\b(step|phase) \d|(^|\r)[#* ]*\d+[.)] |<step").is_match(file.body())
        {
            sink.report(file.anchor(), "This workflow's steps are not numbered. Give them an order.")
                .data("section", *section);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{COMMAND, WORKFLOW, check_changes};

    #[test]
    fn each_section_is_needed() {
        check_changes(
            &CHECK,
            &[
                (COMMAND, "## Usage", "", "no Usage"),
                (COMMAND, "<process>", "", "no Workflow"),
                (COMMAND, "## Examples", "", "no Examples"),
                (WORKFLOW, "## Purpose", "", "no Purpose"),
                (WORKFLOW, "<entry_check>", "", "no Prerequisites"),
                (WORKFLOW, "## Steps", "", "no Steps"),
                (WORKFLOW, "1. Go", "Go", "not numbered"),
                (WORKFLOW, "## Completion Criteria", "", "no Completion"),
                (WORKFLOW, "<recovery_protocol>", "", "no Error Handling"),
            ],
        );
    }
}
