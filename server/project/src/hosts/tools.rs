//! The names of the hosts' tools, and the lists in which they are written.

use kleene_syntax::wording::nearest;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use super::Host;
use super::abilities::Ability;
use super::shape::Shape;

/// Any other name of their form may be a newer tool.
pub const CLAUDE_TOOLS: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "NotebookEdit",
    "Read",
    "Skill",
    "Task",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "Write",
];

/// Others that its package names, or that it lists at its start. Which of them a user has depends on much.
const RARER_CLAUDE_TOOLS: &str = "Artifact BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree \
    ExitPlanMode ExitWorktree KillBash KillShell LSP ListAgents ListMcpResourcesTool Monitor PowerShell \
    PushNotification ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage StructuredOutput \
    TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete ToolSearch Workflow";

/// Those of earlier versions, which many lists still have.
pub const FORMER_CLAUDE_TOOLS: &[&str] = &["LS", "MultiEdit", "NotebookRead", "SlashCommand", "TodoRead", "View"];

/// Words that people write in place of a list, and that only look like the names of tools.
const PLAIN_WORDS: &[&str] = &["All", "Any", "Available", "Default", "Everything", "Full", "No", "None", "Tools"];

/// The keys of OpenCode's `permission`. A project may add tools of its own.
pub const OPENCODE_TOOLS: &str =
    "bash edit read glob grep list task skill webfetch websearch todowrite external_directory";

/// Whether Claude Code has, or may come to have, a tool of this name. Its own are words with capitals.
pub fn may_be_claude_tool(name: &str) -> bool {
    let is_own = name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    is_own || name == "*" || name.starts_with("mcp__")
}

/// `Task` is another name of `Agent`.
pub fn is_same_tool(one: &str, other: &str) -> bool {
    one == other || [one, other].iter().all(|name| ["Agent", "Task"].contains(name))
}

/// The tool that a name spells in another letter case, or with separators.
pub fn respelt(name: &str) -> Option<&'static str> {
    let letters = name.replace(['_', '-'], "");
    CLAUDE_TOOLS.iter().copied().find(|tool| *tool != name && tool.eq_ignore_ascii_case(&letters))
}

/// The tool that a name is a slip for. One that is much longer or shorter may be a newer tool.
pub fn mistyped(name: &str) -> Option<&'static str> {
    let slip = || nearest(name, CLAUDE_TOOLS.iter().copied()).filter(|it| it.len().abs_diff(name.len()) <= 1);
    (!CLAUDE_TOOLS.contains(&name)).then(|| respelt(name).or_else(slip)).flatten()
}

/// Only letters that are swapped, doubled or left out count, since `MCPSearch` is a tool as much as `WebSearch` is.
pub fn is_slip_for(name: &str, tool: &str) -> bool {
    let has_its_letters = name.to_lowercase().chars().all(|c| tool.to_lowercase().contains(c));
    name.len() > 3 && name.len().abs_diff(tool.len()) <= 1 && has_its_letters && nearest(name, [tool]).is_some()
}

/// The tool that a name in the form of Claude Code's own is a slip for, or is another host's name for.
pub fn stands_for(name: &str) -> Option<&'static str> {
    let has_stray_letter = |tool: &str| name.strip_prefix(tool).is_some_and(|rest| rest.len() == 1);
    let slip = || CLAUDE_TOOLS.iter().copied().find(|tool| is_slip_for(name, tool) || has_stray_letter(tool));
    let counterpart = || Some(Ability::named(name)?.name_in(Host::ClaudeCode));
    (may_be_claude_tool(name) && !CLAUDE_TOOLS.contains(&name)).then(|| slip().or_else(counterpart)).flatten()
}

/// A tool in a list, such as `Bash(git log *)`.
#[derive(Clone, Copy)]
pub struct Mention {
    pub name: Span,
    pub pattern: Option<Span>,
}

/// Claude Code ends a name only at a comma or a space outside parentheses, and so not at the end of a line.
pub fn mentions(text: &str) -> Vec<Mention> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    for (at, mark) in text.match_indices([',', ' ', '(', ')']).chain([(text.len(), "")]) {
        match mark {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            "," | " " if depth > 0 => {}
            _ => {
                let written = text[start..at].trim_start();
                found.extend(mention(written.trim_end(), at - written.len()));
                start = at + mark.len();
            }
        }
    }
    found
}

fn mention(written: &str, start: usize) -> Option<Mention> {
    let parts = written.strip_suffix(')').and_then(|it| it.split_once('('));
    let name = parts.map_or(written, |(name, _)| name);
    let pattern = parts.map(|(_, pattern)| Span::at(start + name.len() + 1, pattern.len()));
    (!name.is_empty()).then(|| Mention { name: Span::at(start, name.len()), pattern })
}

/// A name in an agent's `tools` or `disallowedTools`.
pub struct Tool<'a> {
    pub name: &'a str,
    pub span: Span,
    /// The `rm *` of `Bash(rm *)`.
    pub pattern: Option<&'a str>,
}

impl Tool<'_> {
    /// Whether it has the form of one of Claude Code's own, but is none that Kleene knows.
    pub fn is_unheard_of(&self) -> bool {
        let is_known = CLAUDE_TOOLS.contains(&self.name) || RARER_CLAUDE_TOOLS.split(' ').any(|it| it == self.name);
        self.may_exist() && self.name.starts_with(char::is_uppercase) && !is_known
    }

    pub fn may_exist(&self) -> bool {
        let is_ruled_out = FORMER_CLAUDE_TOOLS.contains(&self.name) || PLAIN_WORDS.contains(&self.name);
        may_be_claude_tool(self.name) && !is_ruled_out && !self.name.contains(['\n', '\t', ';', '('])
    }
}

pub fn names_a_claude_tool(list: Node<'_>) -> bool {
    tools_in(list).iter().any(|tool| CLAUDE_TOOLS.contains(&tool.name))
}

/// What an agent's `disallowedTools` forbid. A `*` among them voids them all.
pub fn denied_by(list: Node<'_>) -> Vec<Tool<'_>> {
    Some(tools_in(list)).filter(|tools| tools.iter().all(|tool| tool.name != "*")).unwrap_or_default()
}

/// Copilot CLI splits a text at commas alone, and an item of a list not at all.
pub fn copilot_tools_in(list: Node<'_>) -> Vec<Tool<'_>> {
    let items = list.items().filter_map(|item| {
        let name = item.text()?;
        Some(Tool { name, span: item.span_of(Span::at(0, name.len())), pattern: None })
    });
    let text = list.filled_text().unwrap_or_default();
    let names: Vec<Span> = pattern!(r"[^,\s]([^,]*[^,\s])?").find_iter(text).map(|it| it.range().into()).collect();
    let parts = names.iter().zip(list.spans_of(&names));
    items.chain(parts.map(|(&name, span)| Tool { name: &text[name], span, pattern: None })).collect()
}

/// It reads a text or the texts in a list, and finds no tool in anything else.
pub fn tools_in(list: Node<'_>) -> Vec<Tool<'_>> {
    let texts =
        list.items().chain([list]).filter_map(|item| Some((item, item.text().filter(|_| Shape::Text.takes(item))?)));
    let tools = texts.flat_map(|(item, text)| {
        let found = mentions(text);
        let spans = item.spans_of(&found.iter().map(|mention| mention.name).collect::<Vec<_>>());
        found.into_iter().zip(spans).map(|(it, span)| Tool {
            name: &text[it.name],
            span,
            pattern: it.pattern.map(|part| &text[part]),
        })
    });
    tools.collect()
}

#[cfg(test)]
mod tests {
    use super::stands_for;

    #[test]
    fn a_stray_last_letter_is_a_slip() {
        assert_eq!(["EditW", "EditNote"].map(stands_for), [Some("Edit"), None]);
    }
}
