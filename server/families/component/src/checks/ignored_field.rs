use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::model::place::{Host, Kind};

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
}

const ELSEWHERE: &[(&str, &str)] = &[
    ("mode", "It is OpenCode's; remove it"),
    ("permission", "Use `tools` or `disallowedTools`"),
    ("allowed-tools", "For an agent it is called `tools`"),
];
const NOT_IN_PLUGINS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let is_claude_agent = component.kind() == Kind::Agent && file.place.host != Host::OpenCode && file.name().is_some();
    for entry in file.fields().filter(|_| is_claude_agent).into_iter().flat_map(Node::entries) {
        let name = code(entry.name());
        if let Some((_, advice)) = ELSEWHERE.iter().find(|(key, _)| *key == entry.name()) {
            sink.report(entry.key.span(), format!("Claude Code ignores an agent's {name}. {advice}."));
        } else if file.place.host == Host::ClaudePlugin && NOT_IN_PLUGINS.contains(&entry.name()) {
            sink.report(
                entry.key.span(),
                format!(
                    "Claude Code ignores {name} in a plugin's agent. Remove it, or move the agent to `.claude/agents`."
                ),
            );
        }
    }
}
