use kleene_lint::{Sink, check};
use kleene_project::manifests::plugin_manifest;
use kleene_project::plugin::plugin_name;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::ConfigFile;

check! {
    /// A plugin's hook matches the tools of the plugin's own MCP server by that server's name alone.
    ///
    /// Claude Code calls such a tool `mcp__plugin_PLUGIN_SERVER__TOOL`, so the hook never fires for it.
    ///
    /// ```text bad
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit"}
    /// //- .mcp.json
    /// {"mcpServers": {"ads": {"command": "serve"}}}
    /// //- hooks/hooks.json
    /// {"hooks": {"PreToolUse": [{"matcher": "mcp__ads__pay", "hooks": [{"type": "command", "command": "guard"}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit"}
    /// //- .mcp.json
    /// {"mcpServers": {"ads": {"command": "serve"}}}
    /// //- hooks/hooks.json
    /// {"hooks": {"PreToolUse": [{"matcher": "mcp__plugin_kit_ads__pay", "hooks": [{"type": "command", "command": "guard"}]}]}}
    /// ```
    code: "config/server_matcher",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks() && file.text.contains("mcp__") && file.is_of_plugin(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let [apart, manifest] =
        [file.base().join(".mcp.json"), plugin_manifest(file.base())].map(|it| file.snapshot.sound_json(&it));
    let apart = apart.as_ref().map(|it| it.root().get("mcpServers").unwrap_or(it.root()));
    let inline = manifest.as_ref().and_then(|it| it.root().get("mcpServers"));
    let servers = || apart.into_iter().chain(inline).flat_map(Node::entries);
    let plugin = plugin_name(file.snapshot, file.base());
    for matcher in file.groups().filter_map(|group| group.fields.get("matcher")) {
        // One that has both forms is meant for a user's own server of that name too.
        let Some(text) = matcher.text().filter(|text| !text.contains("plugin_")) else { continue };
        let Some(server) = servers().find(|it| text.contains(&format!("mcp__{}__", it.name()))) else {
            continue;
        };
        let (bare, full) = (format!("mcp__{}__", server.name()), format!("mcp__plugin_{plugin}_{}__", server.name()));
        let message = format!(
            "The tools of this plugin's server start with {}, so this hook never fires for them. Match that.",
            code(&full)
        );
        let edit = replace_text(matcher, &text.replace(&bare, &full));
        file.offer(sink.report(matcher.span(), message), format!("Change to {}", code(&full)), vec![edit], |it| {
            it.preferred()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect};

    fn matching(matcher: &str) -> String {
        let plugin =
            "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- .mcp.json\n{\"ads\": {\"command\": \"a\"}}\n";
        let group = format!(r#"{{"matcher": "{matcher}", "hooks": [{{"type": "command", "command": "guard"}}]}}"#);
        format!("{plugin}//- hooks/hooks.json\n{{\"hooks\": {{\"PreToolUse\": [{group}]}}}}\n")
    }

    #[test]
    fn the_fix_puts_the_plugin_before_its_server() {
        check_fix(&CHECK, "Change", &matching("Edit|mcp__ads__.*"), &matching("Edit|mcp__plugin_kit_ads__.*"));
    }

    #[test]
    fn another_server_or_both_forms_are_left_alone() {
        expect(&CHECK, &matching("mcp__mail__send"), "");
        expect(&CHECK, &matching("mcp__ads__pay|mcp__plugin_kit_ads__pay"), "");
    }

    #[test]
    fn a_server_in_the_manifest_has_the_same_prefix() {
        let inline =
            matching("mcp__mail__send").replace("\"kit\"", r#""kit", "mcpServers": {"mail": {"command": "a"}}"#);
        expect(&CHECK, &inline, "mcp__plugin_kit_mail__");
    }
}
