use kleene_lint::{Sink, check};
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::model::place::Kind;

check! {
    /// Preset: an agent may both write and delegate. Only a leaf may write.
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
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let Some(permission) = component.file.field("permission").filter(|_| component.kind() == Kind::Agent) else {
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
