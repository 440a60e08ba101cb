//! The names of the hosts' tools, and the lists in which they are written.

use kleene_syntax::Span;
use kleene_syntax::wording::nearest;
use kleene_syntax::yaml::Node;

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

/// A tool in a list, such as `Bash(git log *)`.
#[derive(Clone, Copy)]
pub struct Mention {
    pub name: Span,
    pub has_pattern: bool,
}

/// The words of a list of tools that are outside parentheses.
pub fn mentions(text: &str) -> Vec<Mention> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    for (at, separator) in text.match_indices([',', ' ', '\n', '(', ')']).chain([(text.len(), "")]) {
        if depth == 0 && start < at {
            found.push(Mention { name: Span::new(start, at), has_pattern: separator == "(" });
        }
        depth = (depth + usize::from(separator == "(")).saturating_sub(usize::from(separator == ")"));
        start = at + separator.len();
    }
    found
}

/// A name in an agent's `tools` or `disallowedTools`.
pub struct Tool<'a> {
    pub name: &'a str,
    pub span: Span,
    /// As `Bash(rm *)` has.
    pub has_pattern: bool,
}

impl Tool<'_> {
    pub fn may_exist(&self) -> bool {
        may_be_claude_tool(self.name)
    }
}

/// It reads a text or the texts in a list, and finds no tool in anything else.
pub fn tools_in(list: Node<'_>) -> Vec<Tool<'_>> {
    let texts =
        list.items().chain([list]).filter_map(|item| Some((item, item.text().filter(|_| Shape::Text.takes(item))?)));
    let tools = texts.flat_map(|(item, text)| {
        let found = mentions(text);
        let spans = item.spans_of(&found.iter().map(|mention| mention.name).collect::<Vec<_>>());
        found.into_iter().zip(spans).map(|(it, span)| Tool { name: &text[it.name], span, has_pattern: it.has_pattern })
    });
    tools.collect()
}
