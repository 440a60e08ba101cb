use kleene_lint::{Sink, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::own_access;
use crate::model::place::ComponentKind;

check! {
    /// An agent's permissions contradict the role in its name.
    ///
    /// Others trust the name, and give the agent work that it cannot do or access that it should not have.
    ///
    /// A coordinator delegates and cannot write. A validator is read-only. A builder is a leaf.
    ///
    /// ```text bad
    /// //- src/agents/idumb-validator.md
    /// ---
    /// permission: { edit: allow }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-validator.md
    /// ---
    /// permission: { edit: deny }
    /// ---
    /// ```
    code: "component/role",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::High, mender: Mender::Person },
    when: |component| component.kind() == ComponentKind::Agent,
}

/// A role, a tool, whether it must be able to use it, and the fault.
const RULES: [(&str, &str, bool, &str); 4] = [
    ("coordinator", "task", true, "cannot delegate. Allow its children under `task`"),
    ("coordinator", "edit", false, "can write files. Deny `edit`"),
    ("validator", "edit", false, "can write files. Deny `edit`"),
    ("builder", "task", false, "can delegate. Deny `task`"),
];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some((name, fields)) = file.name().zip(file.fields()) else {
        return;
    };
    for (role, tool, _, fault) in RULES.into_iter().filter(|&(role, tool, is_needed, _)| {
        name.ends_with(role) && own_access(fields, tool).is_possible() != is_needed
    }) {
        let span = fields
            .get("permission")
            .and_then(|permission| permission.entry(tool))
            .map_or(file.anchor(), |entry| entry.key.span());
        sink.report(span, format!("This {role} {fault}."));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, check_changes};

    #[test]
    fn each_role_has_its_rules() {
        check_changes(
            &CHECK,
            &[
                (AGENT, "mode: all", "mode: all\nname: idumb-validator", "validator can write"),
                (AGENT, "mode: all", "mode: all\nname: a-coordinator", "cannot delegate"),
                (AGENT, "mode: all", "mode: all\nname: a-coordinator", "coordinator can write"),
                (AGENT, "permission:\n  task: deny", "name: a-builder\npermission:\n  task: ask", "can delegate"),
            ],
        );
    }
}
