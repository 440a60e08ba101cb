use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::toml_files::SANDBOX;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::model::toml_file::TomlFile;

check! {
    /// An agent of Codex sets a sandbox or a server, which Codex takes only from the session that starts the agent.
    ///
    /// An agent with `sandbox_mode = "read-only"` writes files if its session may, and a server under its
    /// `mcp_servers` is never started. A wider sandbox does nothing either, but forbids nothing, so that is info.
    /// What the project's `.codex/config.toml` sets in the same way is left alone.
    ///
    /// ```text bad
    /// //- .codex/agents/scout.toml
    /// name = "scout"
    /// description = "Finds code."
    /// developer_instructions = "Search."
    /// sandbox_mode = "read-only"
    /// ```
    ///
    /// ```text good
    /// //- .codex/agents/scout.toml
    /// name = "scout"
    /// description = "Finds code."
    /// developer_instructions = "Search, and change no file."
    /// ```
    code: "component/inherited_setting",
    severity: Warning,
    reads: TomlFile,
    when: |file| file.place.host == Host::Codex && !file.is_astray(),
}

fn run(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields() else { return };
    let of_session = |key: &str| file.settings()?.get(key);
    // `component/toml_field` reports any other value.
    let sandbox = fields.entry("sandbox_mode").filter(|it| SANDBOX.takes(it.value));
    if let Some(sandbox) = sandbox.filter(|it| it.value.text() != of_session("sandbox_mode").and_then(Node::text)) {
        let (severity, outcome) = match sandbox.value.text() {
            Some("read-only") => (Severity::Warning, "so this agent may write wherever its session may"),
            _ => (Severity::Info, "and gives it that of its session"),
        };
        let message = format!(
            "Codex ignores an agent's `sandbox_mode`, {outcome}. Set it for the session in `.codex/config.toml`, or remove it."
        );
        sink.report(sandbox.span(), message).severity(severity).data("hosts", file.hosts());
    }
    let mut servers = fields.get("mcp_servers").into_iter().flat_map(Node::entries);
    let is_had = |name: &str| of_session("mcp_servers").is_some_and(|all| all.get(name).is_some());
    if let Some(server) = servers.find(|it| !is_had(it.name())) {
        let message = format!(
            "Codex ignores an agent's `mcp_servers`, so this does nothing for {}. Move it to `.codex/config.toml`.",
            code(server.name())
        );
        sink.report(server.key.span(), message).data("hosts", file.hosts());
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn it_is_no_loss_where_the_session_has_the_same() {
        let agent = "//- .codex/agents/a.toml\n";
        for (setting, mark) in [
            ("sandbox_mode = 'read-only'\n", "#<^^^^^^^^^^^^^^^^^^^^^^^^ warning: may write\n"),
            ("sandbox_mode = 'workspace-write'\n", "#<^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ info: that of its session\n"),
            ("[mcp_servers.db]\n", "#            ^^ warning: nothing for `db`\n"),
        ] {
            check(&CHECK, &format!("{agent}{setting}{mark}"));
            check(&CHECK, &format!("{agent}{setting}//- .codex/config.toml\n{setting}"));
        }
    }
}
