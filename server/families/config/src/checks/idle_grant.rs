use std::collections::BTreeSet;

use kleene_lint::{Severity, Sink, check};
use kleene_permissions::{Action, claude};
use kleene_project::hosts::tools::{CLAUDE_TOOLS, Tool, tools_in};
use kleene_project::plugin::plugin_name;
use kleene_syntax::pattern;
use kleene_syntax::wording::code;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A rule in the `allowed-tools` of a skill or a command is in a form that allows nothing.
    ///
    /// These are permission rules, read as those of the settings are. So `Write(notes/**)` and `Bash(git:*, npm:*)` do
    /// nothing, and Claude Code asks before each such call, or refuses it where nobody can be asked. There is one
    /// finding for a list, and no fix, since it would let more calls through. It is info if the list has the form that
    /// works too.
    ///
    /// A server's tool is `mcp__server__tool`, and not `server:tool`. That is info unless `.mcp.json` has the server.
    ///
    /// ```text bad
    /// //- .claude/commands/note.md
    /// ---
    /// allowed-tools: Write(notes/**)
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/commands/note.md
    /// ---
    /// allowed-tools: Edit(notes/**)
    /// ---
    /// ```
    code: "config/idle_grant",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::FrontMatter && !file.is_agent(),
}

const MOST_RELATED: usize = 20;

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let tools = file.fields().and_then(|fields| fields.get("allowed-tools")).map(tools_in).unwrap_or_default();
    check_server_tool(file, &tools, sink);
    let rules: Vec<String> = tools.iter().map(rule_of).collect();
    let listed: BTreeSet<&str> = rules.iter().map(|rule| rule.trim_end_matches("(*)")).collect();
    let is_listed =
        |rule: &str| listed.contains(rule) || rule.split_once('(').is_some_and(|(tool, _)| listed.contains(tool));
    let narrowed =
        tools.iter().zip(&rules).filter(|(tool, _)| tool.pattern.is_some() && CLAUDE_TOOLS.contains(&tool.name));
    let idle = narrowed.filter_map(|(tool, rule)| {
        let flaw = claude::flaw_of(Action::Allow, rule)?;
        let has_working = !flaw.working.is_empty() && flaw.working.iter().all(|it| is_listed(it));
        let is_minor = flaw.is_unsure || has_working || listed.contains(tool.name);
        Some((is_minor, tool.span, rule, flaw))
    });
    let idle: Vec<_> = idle.collect();
    let Some((is_minor, span, rule, flaw)) = idle.iter().min_by_key(|(is_minor, ..)| *is_minor) else { return };
    let advice = flaw.advice();
    let finding = sink.report(*span, format!("{} does not allow what it says: {}. {advice}", code(rule), flaw.reason));
    finding.severity(if *is_minor { Severity::Info } else { Severity::Warning });
    for (_, other, ..) in idle.iter().filter(|(_, other, ..)| other != span).take(MOST_RELATED) {
        finding.related(*other, "this one too");
    }
}

/// One finding for the list, on a name such as `server:tool`. It is info unless the project has that server.
fn check_server_tool(file: &ConfigFile<'_>, tools: &[Tool<'_>], sink: &mut Sink<'_>) {
    let form = pattern!(r"^((?-i:[a-z])[\w-]*)[:/]([\w-]+|\*)$");
    let mut named =
        tools.iter().filter(|it| !it.may_exist()).filter_map(|it| Some((it, form.captures(it.name)?.extract().1)));
    let Some((tool, [server, name])) = named.next() else { return };
    let servers = file.snapshot.sound_json(&file.base().join(".mcp.json"));
    let is_here = servers.is_some_and(|it| it.root().get("mcpServers").is_some_and(|all| all.get(server).is_some()));
    let prefix = if file.is_of_plugin() && is_here {
        format!("plugin_{}_", plugin_name(file.snapshot, file.base()))
    } else {
        String::new()
    };
    let message = format!(
        "Claude Code has no tool {}, so this allows nothing. A server's tool is written {}.",
        code(tool.name),
        code(format!("mcp__{prefix}{server}__{name}"))
    );
    sink.report(tool.span, message).severity(if is_here { Severity::Warning } else { Severity::Info });
}

fn rule_of(tool: &Tool<'_>) -> String {
    tool.pattern.map_or_else(|| tool.name.to_owned(), |pattern| format!("{}({pattern})", tool.name))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::expect;

    #[test]
    fn a_grant_is_read_as_a_rule_of_the_settings_is() {
        for (rules, words) in [
            ("Read, Write(a/**), Write(b/**)", "warning Write `Write(a/**)` does not allow"),
            ("Bash(git:*, npm:*)", "Write `Bash(git:*)` and `Bash(npm:*)`"),
            ("[Write(a/**), Edit(a/**)]", "info"),
            ("Write(a/**), Edit", "info"),
            ("Bash(a:*|b:*)", "Reword it"),
            ("Bash Bash(git :*)", "info"),
            ("Bash(git add:*), Write(*), Monitor(a), read", ""),
        ] {
            for path in ["commands/a.md", "skills/a/SKILL.md"] {
                expect(&CHECK, &format!("//- .claude/{path}\n---\nallowed-tools: {rules}\n---\n"), words);
            }
        }
    }

    #[test]
    fn another_hosts_skill_is_left_alone() {
        expect(&CHECK, "//- .codex/skills/a/SKILL.md\n---\nallowed-tools: Write(a/**)\n---\n", "");
    }

    #[test]
    fn a_servers_tool_has_one_form() {
        let skill = "//- .claude/skills/a/SKILL.md\n---\nallowed-tools: Read, db:Run, mcp__db__list\n---\n";
        expect(&CHECK, skill, "info db:Run");
        let servers = "//- .mcp.json\n{\"mcpServers\": {\"db\": {\"command\": \"db\"}}}\n";
        expect(&CHECK, &format!("{skill}{servers}"), "warning db:Run Claude Code has no tool `db:Run`");
    }
}
