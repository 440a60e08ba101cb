use kleene_lint::{Sink, check};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::{describe, own_access};

check! {
    /// `permission.write` does nothing. In OpenCode, `edit` governs writing.
    ///
    /// It is reported where `edit` says something else, so that the agent's access is not what it seems.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { write: deny }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { edit: deny, write: deny }
    /// ---
    /// ```
    code: "component/permission_write",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        let Some(write) = agent.get("permission").and_then(|permission| permission.entry("write")) else { continue };
        let [meant, real] = ["write", "edit"].map(|tool| own_access(agent, tool));
        if meant != real {
            sink.report(write.key.span(), format!("OpenCode ignores `write`. `edit` governs writing, and here it says {}. Put these rules under `edit`.", describe(&real)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn write_is_found_only_where_edit_differs() {
        check(
            &CHECK,
            r#"
//- .opencode/agent/a.md
---
permission: { edit: ask, write: deny }
#                        ^^^^^ warning: here it says ask
---
//- .opencode/agent/b.md
---
permission: { edit: deny, write: deny }
---
"#,
        );
    }
}
