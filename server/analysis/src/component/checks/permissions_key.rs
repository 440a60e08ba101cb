use kleene_syntax::yaml::edit::replace_text;

use crate::check::Sink;
use crate::component::Component;
use crate::fix::Fix;

check! {
    /// An OpenCode agent writes `permissions`, so none of those rules apply.
    ///
    /// The key is `permission`. The fix is offered only if every rule in it denies, since any other could widen access.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// permissions: { bash: deny }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: deny }
    /// ---
    /// ```
    "component/permissions_key", Warning
}

pub(super) fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        let Some(entry) = agent.entry("permissions") else { continue };
        let only_denies =
            agent.get("permission").is_none() && entry.value.leaves().all(|action| action.text() == Some("deny"));
        let fix = only_denies.then(|| {
            Fix::new("Rename to `permission`")
                .preferred()
                .uncovering()
                .edit(&component.file.path, [replace_text(entry.key, "permission")])
        });
        sink.report(
            entry.key.span(),
            "OpenCode does not read `permissions`, so none of these rules apply. The key is `permission`.",
        )
        .offer(fix);
    }
}
