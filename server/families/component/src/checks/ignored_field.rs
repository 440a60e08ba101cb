use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::{ComponentHost, ComponentKind};

check! {
    /// An agent has a field that its host ignores.
    ///
    /// Claude Code reads no `mode`, `permission` or `allowed-tools` of an agent, and in a plugin no `hooks`,
    /// `mcpServers` or `permissionMode`. What such a field was to forbid is allowed.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// permission: { edit: deny }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// disallowedTools: Edit, Write
    /// ---
    /// ```
    code: "component/ignored_field",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Agent && component.file.place.host != ComponentHost::OpenCode,
}

const ELSEWHERE: &[(&str, &str)] = &[
    ("mode", "It is OpenCode's; remove it"),
    ("permission", "Use `tools` or `disallowedTools`"),
    ("allowed-tools", "For an agent it is called `tools`"),
];
const NOT_IN_PLUGINS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    // Without a name, the file is documentation.
    for entry in file.fields().filter(|_| file.name().is_some()).into_iter().flat_map(Node::entries) {
        let name = code(entry.name());
        if let Some((_, advice)) = ELSEWHERE.iter().find(|(key, _)| *key == entry.name()) {
            sink.report(entry.key.span(), format!("Claude Code ignores an agent's {name}. {advice}."));
        } else if file.place.host == ComponentHost::ClaudePlugin && NOT_IN_PLUGINS.contains(&entry.name()) {
            sink.report(
                entry.key.span(),
                format!(
                    "Claude Code ignores {name} in a plugin's agent. Remove it, or move the agent to `.claude/agents`."
                ),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn a_plugins_agent_loses_more_fields() {
        check(
            &CHECK,
            r#"
//- .claude-plugin/plugin.json
{"name": "kit"}
//- agents/a.md
---
name: a
permissionMode: plan
#<^^^^^^^^^^^^ warning: in a plugin's agent
---
//- .claude/agents/b.md
---
name: b
permissionMode: plan
allowed-tools: Read
#<^^^^^^^^^^^ warning: it is called `tools`
---
"#,
        );
    }
}
