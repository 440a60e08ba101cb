use kleene_lint::complaint::Complaint;
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::{LOCAL_SERVER, REMOTE_SERVER, RESERVED_SERVERS};
use kleene_project::manifests::{PluginFolder, is_meant_as_plugin, plugin_manifest};
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::MANIFEST_FOLDER;
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use crate::model::file::{ConfigFile, Role};

check! {
    /// An MCP server is dropped for its shape, or is in a file where Claude Code looks for none.
    ///
    /// A project's servers go in `.mcp.json` at its root, under `mcpServers`. One with a `url` needs a `type`, and the
    /// values of `args`, `env` and `headers` must be texts. No finding shows a value of the last two. The names `workspace`,
    /// `computer-use` and `claude-in-chrome` are taken. A plugin's `.mcp.json` goes at its root, and not in `.claude-plugin`.
    ///
    /// Other hosts read an `.mcp.json` too. In a project that is set up only for those, this is info.
    ///
    /// ```text bad
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"url": "https://ledger.example/mcp"}}}
    /// ```
    ///
    /// ```text good
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"type": "http", "url": "https://ledger.example/mcp"}}}
    /// ```
    code: "config/mcp_server",
    severity: Error,
    reads: ConfigFile,
    when: |file| matches!(file.role, Role::Settings | Role::Servers | Role::StrayServers | Role::Manifest),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields() else { return };
    match (file.role, fields.entry("mcpServers")) {
        (Role::Servers | Role::Manifest, Some(servers)) => {
            servers.value.entries().for_each(|server| check_server(file, server, sink))
        }
        // A plugin's file may go without the key.
        (Role::Servers, None)
            if is_meant_as_plugin(file.snapshot, file.base()) && fields.entries().any(|it| is_server(&it)) =>
        {
            fields.entries().filter(is_server).for_each(|server| check_server(file, server, sink));
        }
        (Role::Servers, None) => {
            if let Some(first) =
                fields.entries().find(|it| is_server(it) || it.value.entries().any(|it| is_server(&it)))
            {
                sink.report(
                    first.key.span(),
                    "Claude Code reads servers only under `mcpServers`, so it starts none of these. Put them there.",
                );
            }
        }
        _ if file_name(folder_of(file.path)) == MANIFEST_FOLDER && file.role == Role::StrayServers => {
            report_misplaced_in_plugin(file, fields, sink)
        }
        (_, Some(servers)) => report_misplaced(file, servers, sink),
        (_, None) => {}
    }
}

fn report_misplaced(file: &ConfigFile<'_>, servers: Entry<'_>, sink: &mut Sink<'_>) {
    let proper = file.snapshot.sound_json(&file.base().join(".mcp.json"));
    let is_there = |name: &str| {
        proper.as_ref().is_some_and(|it| it.root().get("mcpServers").and_then(|all| all.get(name)).is_some())
    };
    if let Some(lost) = servers.value.entries().find(|server| !is_there(server.name())) {
        let message = format!(
            "Claude Code looks for no servers in this file, so there is no {}. Move them to `.mcp.json` at the project's root.",
            code(lost.name())
        );
        sink.report(servers.key.span(), message);
    }
}

fn report_misplaced_in_plugin(file: &ConfigFile<'_>, fields: Node<'_>, sink: &mut Sink<'_>) {
    fn servers_of(fields: Node<'_>) -> Node<'_> {
        fields.get("mcpServers").unwrap_or(fields)
    }
    let Some(plugin) = PluginFolder::at(file.snapshot, file.base()) else { return };
    let proper = file.snapshot.sound_json(&file.base().join(".mcp.json"));
    let is_there = |name: &str| {
        is_in_manifest(file, name) || proper.as_ref().is_some_and(|it| servers_of(it.root()).get(name).is_some())
    };
    if let Some(lost) = servers_of(fields).entries().find(|server| is_server(server) && !is_there(server.name())) {
        let message = format!(
            "Claude Code looks for no servers in this file, so there is no {}. Move it to the plugin's root, or name it under `mcpServers` in `plugin.json`.",
            code(lost.name())
        );
        let has_others = plugin.is_unreadable || plugin.descriptions.iter().any(|it| !it.servers.is_empty());
        sink.report(lost.key.span(), message).severity(if has_others { Severity::Info } else { Severity::Error });
    }
}

fn is_server(entry: &Entry<'_>) -> bool {
    entry.value.get("command").or(entry.value.get("url")).is_some()
}

/// A server in a plugin's manifest takes the place of its namesake in the plugin's `.mcp.json`.
fn is_in_manifest(file: &ConfigFile<'_>, server: &str) -> bool {
    let manifest = file.snapshot.sound_json(&plugin_manifest(file.base()));
    manifest.is_some_and(|it| it.root().get("mcpServers").and_then(|all| all.get(server)).is_some())
}

fn check_server(file: &ConfigFile<'_>, server: Entry<'_>, sink: &mut Sink<'_>) {
    let (fields, kind) = (server.value, server.value.get("type").and_then(Node::text));
    // A note, as JSON has no comments.
    if fields.text().is_some() && server.name().starts_with(['_', '$', '/']) {
        return;
    }
    if file.role == Role::Servers && is_in_manifest(file, server.name()) {
        return;
    }
    if RESERVED_SERVERS.contains(&server.name()) && !is_meant_as_plugin(file.snapshot, file.base()) {
        let message =
            format!("Claude Code keeps the name {} for itself, and drops this server. Rename it.", code(server.name()));
        sink.report(server.key.span(), message);
        return;
    }
    let loss = if file.role == Role::Manifest { "loads nothing of the plugin" } else { "drops the server" };
    let is_for_address = |entry: &Entry<'_>| entry.name().to_lowercase().ends_with("url");
    if let Some(address) = fields.entries().find(is_for_address).filter(|_| !is_server(&server)) {
        let message = format!(
            "Claude Code takes no address from {}, and {loss}. Call it `url`, beside a `type` such as `http`.",
            code(address.name())
        );
        sink.report(address.key.span(), message);
        return;
    }
    let is_remote = fields.get("command").is_none() && fields.get("url").is_some()
        || kind.is_some_and(|it| REMOTE_SERVER.field("type").is_some_and(|shape| shape.words().contains(&it)));
    let shape = if is_remote { &REMOTE_SERVER } else { &LOCAL_SERVER };
    let Some(mismatch) = shape.mismatches_of(server).into_iter().next() else { return };
    let Complaint { span, fault, advice, fix } = Complaint::of(file.path, &mismatch);
    let report = format!("{fault} Claude Code {loss}.");
    if is_remote && kind.is_none() {
        // Each key is followed by what stands before the first: a space, or a line end with its indentation.
        let first = fields.entries().next().map_or(fields.span().start() + 1, |it| it.key.span().start());
        let gap = Some(&file.text.as_str()[fields.span().start() + 1..first]).filter(|gap| gap.contains('\n'));
        let (field, choice) = match fields.get("url").and_then(Node::text) {
            Some(url) if url.starts_with("ws") => (r#""type": "ws""#, ""),
            _ => (r#""type": "http""#, r#", or `"sse"` for an older server"#),
        };
        let edits = vec![TextEdit::insert(first, format!("{field},{}", gap.unwrap_or(" ")))];
        let finding = sink.report(span, format!("{report} Add `{field}`{choice}."));
        file.offer(finding, format!("Add `{field}`"), edits, |fix| fix);
    } else {
        sink.report(span, format!("{report} {advice}")).offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, expect, said};

    #[test]
    fn a_value_under_env_or_headers_is_never_shown() {
        for server in
            [r#"{"command": "a", "env": {"PIN": 4711}}"#, r#"{"type": "http", "url": "a", "headers": "Bearer 4711"}"#]
        {
            let said = said(&CHECK, &format!("//- .mcp.json\n{{\"mcpServers\": {{\"a\": {server}}}}}\n"));
            assert!(said.contains("drops the server") && !said.contains("4711"), "{said}");
        }
    }

    #[test]
    fn a_server_in_the_settings_is_lost_unless_the_right_file_has_it_too() {
        let servers = "{\"mcpServers\": {\"a\": {\"command\": \"a\"}}}\n";
        expect(&CHECK, &format!("{SETTINGS}{servers}"), "there is no `a`");
        expect(&CHECK, &format!("{SETTINGS}{servers}//- .mcp.json\n{servers}"), "");
    }

    #[test]
    fn the_form_of_another_host_is_info_in_a_project_of_that_host() {
        let servers =
            "//- .mcp.json\n{\"servers\": {\"a\": {\"command\": \"a\"}}}\n//- .github/copilot-instructions.md\n";
        expect(&CHECK, servers, "info");
        expect(&CHECK, &format!("{servers}//- CLAUDE.md\n"), "error");
    }

    #[test]
    fn the_servers_of_a_manifest_count_wherever_it_keeps_them() {
        let (manifest, servers) = ("//- .claude-plugin/plugin.json\n", r#"{"a": {"url": "b"}}"#);
        expect(
            &CHECK,
            &format!("{manifest}{{\"name\": \"kit\", \"mcpServers\": {servers}}}\n"),
            "nothing of the plugin",
        );
        let listed =
            format!("{manifest}{{\"name\": \"kit\", \"mcpServers\": \"./cfg/m.json\"}}\n//- cfg/m.json\n{servers}\n");
        expect(&CHECK, &listed, "drops the server");
    }

    #[test]
    fn the_type_gets_a_line_of_its_own_among_lines() {
        let servers =
            |keys: &str| format!("//- .mcp.json\n{{\"mcpServers\": {{\"a\": {{\n  {keys}\"url\": \"b\"\n}}}}}}\n");
        crate::testing::check_fix(&CHECK, "Add", &servers(""), &servers("\"type\": \"http\",\n  "));
    }

    #[test]
    fn a_server_that_the_manifest_replaces_is_not_missed() {
        let files = |name: &str| {
            let manifest = format!(r#"{{"name": "kit", "mcpServers": {{"{name}": {{"command": "a"}}}}}}"#);
            let servers = r#"{"mcpServers": {"a": {"url": "https://a.example"}}}"#;
            format!("//- .claude-plugin/plugin.json\n{manifest}\n//- .mcp.json\n{servers}\n")
        };
        crate::testing::expect(&CHECK, &files("a"), "");
        crate::testing::expect(&CHECK, &files("b"), "drops the server");
    }

    #[test]
    fn below_the_root_a_file_is_claude_codes_only_in_its_project_or_plugin() {
        let servers = "//- .git\n//- CLAUDE.md\n//- kit/.mcp.json\n{\"servers\": {\"a\": {\"command\": \"a\"}}}\n";
        for (sign, severity) in
            [("plugin.json", "info"), ("CLAUDE.md", "error"), (".claude-plugin/plugin.json", "error")]
        {
            crate::testing::expect(&CHECK, &format!("{servers}//- kit/{sign}\n{{}}\n"), severity);
        }
    }

    #[test]
    fn a_plugins_file_lies_at_its_root_unless_the_manifest_names_it() {
        let servers = "{\"mcpServers\": {\"a\": {\"command\": \"a\"}}}\n";
        let files =
            format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n//- .claude-plugin/.mcp.json\n{servers}");
        expect(&CHECK, &files, "error");
        expect(&CHECK, &format!("{files}//- .mcp.json\n{servers}"), "");
        expect(&CHECK, &files.replace("\"kit\"", r#""kit", "mcpServers": "./.claude-plugin/.mcp.json""#), "");
    }

    #[test]
    fn a_name_of_the_hosts_own_is_free_in_a_plugin() {
        let servers = "//- .mcp.json\n{\"mcpServers\": {\"workspace\": {\"command\": \"a\"}}}\n";
        expect(&CHECK, servers, "Rename it");
        expect(&CHECK, &format!("{servers}//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n"), "");
    }

    #[test]
    fn the_advice_for_an_address_fits_it() {
        let server = |fields: &str| format!("//- .mcp.json\n{{\"mcpServers\": {{\"a\": {{{fields}}}}}}}\n");
        expect(&CHECK, &server(r#""serverUrl": "https://a.example""#), "Call it `url`");
        expect(&CHECK, &server(r#""url": "wss://a.example""#), r#""type": "ws""#);
    }
}
