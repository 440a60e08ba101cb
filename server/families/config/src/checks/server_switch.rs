use kleene_lint::{Sink, check};
use kleene_project::manifests::is_meant_as_plugin;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use crate::model::file::{ConfigFile, Role};

check! {
    /// An MCP server is switched off with a key that Claude Code does not read, so it starts all the same.
    ///
    /// Other hosts take `"disabled": true` or `"enabled": false`. Claude Code leaves out a project's server only if its
    /// settings list it under `disabledMcpjsonServers`.
    ///
    /// ```text bad
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"command": "ledger-mcp", "disabled": true}}}
    /// ```
    ///
    /// ```text good
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"command": "ledger-mcp", "disabled": true}}}
    /// //- .claude/settings.json
    /// {"disabledMcpjsonServers": ["ledger"]}
    /// ```
    code: "config/server_switch",
    severity: Warning,
    reads: ConfigFile,
    when: |file| matches!(file.role, Role::Servers | Role::Manifest) && file.text.contains("abled"),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let is_off = |it: &Entry<'_>| {
        matches!((it.name(), it.value.text()), ("disabled", Some("true")) | ("enabled", Some("false")))
    };
    for server in file.servers() {
        let Some(switch) = server.value.entries().find(is_off) else { continue };
        let advice = match is_meant_as_plugin(file.snapshot, file.base()) {
            true => "Remove the server.",
            false if is_off_in_settings(file, server.name()) => continue,
            false => "List it under `disabledMcpjsonServers` in the settings, or remove it.",
        };
        let message =
            format!("Claude Code ignores {}, and starts {}. {advice}", code(switch.name()), code(server.name()));
        sink.report(switch.key.span(), message);
    }
}

fn is_off_in_settings(file: &ConfigFile<'_>, server: &str) -> bool {
    let paths = ["settings.json", "settings.local.json"].map(|name| file.base().join(".claude").join(name));
    paths.iter().filter_map(|path| file.snapshot.sound_json(path)).any(|settings| {
        let mut names = settings.root().get("disabledMcpjsonServers").into_iter().flat_map(Node::items);
        names.any(|name| name.text() == Some(server))
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::expect;

    #[test]
    fn only_a_switch_that_is_off_is_missed() {
        for (switch, words) in
            [(r#""enabled": false"#, "ignores `enabled`"), (r#""enabled": true"#, ""), (r#""disabled": false"#, "")]
        {
            let servers = format!(r#"{{"mcpServers": {{"a": {{"command": "a", {switch}}}}}}}"#);
            expect(&CHECK, &format!("//- .mcp.json\n{servers}\n"), words);
        }
    }
}
