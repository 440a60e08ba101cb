use kleene_lint::{Severity, Sink, check};
use kleene_permissions::Action;
use kleene_permissions::opencode::Access;
use kleene_syntax::wording::code;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::{pattern_maps, rules_in_project};

check! {
    /// A permission only allows, so it restricts nothing.
    ///
    /// OpenCode allows what no pattern matches. An allow-list starts with `"*": deny` or `"*": ask`, and under
    /// the preset only with the latter. An allow is left alone where it may be an exception to the project's config,
    /// or to the built-in `plan` or `explore`. For a tool that changes nothing by itself, such as `skill` or `webfetch`,
    /// the list may only approve some calls beforehand, and is info.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: { "git *": allow } }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { "*": deny, bash: { "git *": allow } }
    /// ---
    /// ```
    code: "component/allow_only",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
}

/// These ask by default, at least for some patterns, or do nothing at all.
const EXEMPT: [&str; 4] = ["external_directory", "doom_loop", "read", "write"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    // The preset forbids a broad deny.
    let start = if component.file.place.is_in_preset { "`\"*\": ask`" } else { "`\"*\": deny` or `\"*\": ask`" };
    for agent in component.file.opencode_agents() {
        for tool in pattern_maps(agent).filter(|tool| !EXEMPT.contains(&tool.name()) && tool.value.entries().len() > 0)
        {
            let only_allows = tool.value.entries().all(|rule| rule.value.text() == Some("allow"));
            let is_meant_for_all = tool.value.entries().any(|rule| matches!(rule.name(), "*" | "**" | "**/*"));
            let allows_all = || {
                let access =
                    Access::of(&rules_in_project(component.snapshot, component.file, Some(agent)), tool.name());
                access.otherwise == Action::Allow && access.exceptions.iter().all(|it| it.1 == Action::Allow)
            };
            if only_allows && !is_meant_for_all && allows_all() {
                let finding = sink.report(tool.key.span(), format!("{} only allows, and OpenCode allows the rest by default, so this restricts nothing. Start it with {start}.", code(tool.name())));
                if !["bash", "edit"].contains(&tool.name()) && !component.file.place.is_in_preset {
                    finding.severity(Severity::Info);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, after, check, check_changes};

    #[test]
    fn an_allow_list_needs_something_to_be_an_exception_to() {
        check(
            &CHECK,
            r#"
//- .opencode/agent/a.md
---
permission:
  bash: { "git *": allow }
# ^^^^ warning: restricts nothing
  edit: { "*": ask, "*.md": allow }
  webfetch: { "docs.*": allow }
  skill: { ship: allow }
# ^^^^^ info: restricts nothing
---
//- opencode.json
{"permission": {"webfetch": "deny"}}
"#,
        );
    }

    #[test]
    fn the_advice_under_the_preset_is_one_that_the_preset_accepts() {
        check_changes(&CHECK, &[(AGENT, "bash: ask", "bash: {ls: allow}", "Start it with `\"*\": ask`.")]);
        assert!(after(AGENT, "bash: ask", "bash: {'*': ask, ls: allow}", AGENT.0).is_empty());
    }
}
