use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_permissions::opencode::{Fields, Sources};
use kleene_permissions::proof::is_no_wider;
use kleene_syntax::yaml::edit::replace_text;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::own_rules;

check! {
    /// An OpenCode agent writes `permissions`, so none of those rules apply.
    ///
    /// In its configuration, that keeps OpenCode from starting, and is an error. The key is `permission`. The fix is offered only if every rule in it denies and none replaces a switch
    /// under `tools`, since any other could widen access.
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
    code: "component/permissions_key",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        let Some(entry) = agent.entry("permissions") else { continue };
        let is_rules = entry.value.is_mapping() || entry.value.text().is_some();
        let only_denies = agent.get("permission").is_none()
            && is_rules
            && entry.value.leaves().all(|action| action.text() == Some("deny"))
            && is_no_wider(
                &own_rules(agent),
                &Sources::none()
                    .with_key("permissions")
                    .rules("", Some(Fields { path: &component.file.path, map: agent }))
                    .0,
            );
        let fix = only_denies.then(|| {
            Fix::new("Rename to `permission`")
                .preferred()
                .uncovering()
                .edit(&component.file.path, [replace_text(entry.key, "permission")])
        });
        let (severity, outcome) = match component.file.is_opencode_config() {
            true => (Severity::Error, "and does not start at all with it in its configuration"),
            false => (Severity::Warning, "so none of these rules apply"),
        };
        let message = format!("OpenCode does not read `permissions`, {outcome}. The key is `permission`.");
        sink.report(entry.key.span(), message).severity(severity).offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::fixed_agent;

    #[test]
    fn the_key_is_renamed_only_if_that_widens_nothing() {
        assert!(fixed_agent("permissions: {bash: deny}").unwrap().contains("permission: {bash: deny}"));
        for fields in [
            "permissions: {bash: allow}",
            "tools: {bash: false}\npermissions: {bash: {'rm *': deny}}",
            "permissions: []",
        ] {
            assert_eq!(fixed_agent(fields), None, "{fields}");
        }
    }
}
