//! Whether a key that Claude Code ignores in a plugin's agent would have changed anything.

use kleene_permissions::{Program, programs};
use kleene_project::hosts::settings::{TOOL_EVENTS, is_list_of_names};
use kleene_project::hosts::tools::{CLAUDE_TOOLS, denied_by, is_same_tool, tools_in};
use kleene_syntax::pattern;
use kleene_syntax::yaml::{Entry, Node};
use regex::Regex;

/// Whether the agent would do the same if the key were read.
pub(crate) fn is_idle(key: &str, value: Node<'_>, agent: Node<'_>) -> bool {
    let tools = Tools::of(agent);
    match key {
        _ if value.leaves().all(Node::is_null) => true,
        "permissionMode" => !governs_a_tool(value.text(), &tools),
        "mcpServers" => !value.is_mapping() && has_servers_anyway(value, &tools),
        "hooks" => only_prints(value) || (value.is_mapping() && !value.entries().any(|event| may_fire(event, &tools))),
        _ => false,
    }
}

/// Those of an agent of Claude Code.
pub(crate) struct Tools<'a> {
    /// With `None`, the agent has all that are not denied.
    listed: Option<Vec<&'a str>>,
    denied: Vec<&'a str>,
}

impl<'a> Tools<'a> {
    pub(crate) fn of(agent: Node<'a>) -> Tools<'a> {
        let listed: Vec<&str> = agent.get("tools").into_iter().flat_map(tools_in).map(|it| it.name).collect();
        Tools {
            listed: Some(listed).filter(|names| !names.is_empty() && !names.contains(&"*")),
            denied: agent.get("disallowedTools").into_iter().flat_map(denied_by).map(|it| it.name).collect(),
        }
    }

    fn may_have(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.listed.as_ref().is_none_or(|names| names.iter().any(|name| is_wanted(name) && !self.denied.contains(name)))
    }

    /// The name of a server in a list stands for all its tools.
    pub(crate) fn may_have_named(&self, tool: &str) -> bool {
        let is_it = |name: &str| {
            is_same_tool(name, tool) || (name.starts_with("mcp__") && tool.starts_with(name.trim_end_matches('*')))
        };
        !self.denied.iter().any(|name| is_same_tool(name, tool)) && self.may_have(is_it)
    }
}

pub(crate) fn governs_a_tool(mode: Option<&str>, tools: &Tools<'_>) -> bool {
    match mode {
        Some("default") => false,
        Some("plan") => tools
            .may_have(|name| !CLAUDE_TOOLS.contains(&name) || pattern!("bash|edit|^write|agent|task").is_match(name)),
        Some("acceptEdits") => tools.may_have(|name| pattern!("edit|^write").is_match(name)),
        _ => true,
    }
}

/// A server that is only named must be set up elsewhere, and then an agent has it unless its `tools` leave it out.
fn has_servers_anyway(servers: Node<'_>, tools: &Tools<'_>) -> bool {
    let is_had = |server: &str| {
        tools.may_have(|name| name.starts_with("mcp__") && format!("{name}__").contains(&format!("_{server}__")))
    };
    let mut named = servers.items().chain(servers.text().map(|_| servers));
    named.all(|server| server.text().is_some_and(is_had))
}

fn may_fire(event: Entry<'_>, tools: &Tools<'_>) -> bool {
    let matches_a_tool = |group: Node<'_>| {
        let Some(matcher) = group.get("matcher").and_then(Node::filled_text) else { return true };
        if is_list_of_names(matcher) {
            return matcher.split(['|', ',']).any(|tool| tools.may_have_named(tool.trim()));
        }
        let expression = Regex::new(matcher);
        let is_of_server = |name: &str| name.starts_with("mcp__") && matcher.contains("mcp");
        tools.may_have(|name| is_of_server(name) || expression.as_ref().map_or(true, |it| it.is_match(name)))
    };
    !TOOL_EVENTS.contains(&event.name()) || !event.value.is_sequence() || event.value.items().any(matches_a_tool)
}

fn only_prints(hooks: Node<'_>) -> bool {
    let commands = hooks.keyed_leaves().filter(|(key, _)| ["command", "prompt", "url"].contains(key));
    let commands: Vec<&str> = commands.filter_map(|(_, command)| command.text()).collect();
    let is_print =
        |command: &str| programs(command).is_some_and(|all| !all.is_empty() && all.iter().all(does_nothing_else));
    !commands.is_empty() && commands.into_iter().all(is_print)
}

/// Printed JSON does more, since that is how a hook gives its decision.
fn does_nothing_else(program: &Program) -> bool {
    match program.words.first().map(String::as_str) {
        Some("echo" | "printf") => program.outputs.is_empty() && !pattern!(r#"\{\s*\\?""#).is_match(&program.text),
        _ => ["true", "exit 0"].contains(&program.text.as_str()),
    }
}
