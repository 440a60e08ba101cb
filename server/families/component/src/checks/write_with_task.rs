use kleene_lint::{Sink, check};
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// An agent may both write and delegate. Only a leaf may write.
    ///
    /// When those who hand out work also change files, it is hard to tell who made a change or who checked it.
    ///
    /// Under `default` both must be allowed outright. Under `strict`, any allow in each counts.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// ---
    /// permission: { task: allow, write: allow }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// ---
    /// permission: { task: allow, write: { "docs/*": allow } }
    /// ---
    /// ```
    code: "component/write_with_task",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Critical, mender: Mender::Person },
    when: |component| component.kind() == ComponentKind::Agent,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let Some(permission) = component.file.field("permission") else {
        return;
    };
    let allows = |value: Node<'_>| value.text() == Some("allow");
    let granted = |key: &str| {
        permission.entry(key).filter(|entry| {
            allows(entry.value.get("*").unwrap_or(entry.value))
                || (component.is_strict() && entry.value.leaves().any(allows))
        })
    };
    if let Some((write, task)) = granted("write").zip(granted("task")) {
        sink.report(
            write.key.span(),
            "This agent may both write and delegate, which breaks the chain. Leave writing to a leaf.",
        )
        .related(task.key.span(), "it delegates");
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, check_changes};

    #[test]
    fn both_allowed_outright_is_found() {
        check_changes(&CHECK, &[(AGENT, "task: deny", "task: allow", "both write and delegate")]);
    }
}
