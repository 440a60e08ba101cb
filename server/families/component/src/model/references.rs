//! The names of other components in a file.

use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use super::file::{File, listed};
use super::place::{ComponentHost, ComponentKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// A field makes the host call it.
    Calls,
    Parent,
    /// A field gives it as a tool.
    Lists,
    /// `@agent` or `/prefix:command` in prose.
    Mentions,
    /// A bare name in a config.
    Names,
}

pub(crate) struct Reference<'a> {
    pub(crate) kind: ComponentKind,
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) usage: Usage,
    /// The key or value that is this name, where it may be written with escapes.
    pub(crate) scalar: Option<Node<'a>>,
}

impl<'a> Reference<'a> {
    fn in_scalar(kind: ComponentKind, usage: Usage, scalar: Node<'a>) -> Reference<'a> {
        let name = scalar.text().unwrap_or_default();
        Reference { kind, name, span: scalar.span_of(Span::at(0, name.len())), usage, scalar: Some(scalar) }
    }
}

pub(crate) fn references(file: &File) -> Vec<Reference<'_>> {
    let mut found = in_fields(file);
    let description = file.front_matter.as_ref().and(file.field("description")).map(Node::span);
    let has_prose = matches!(
        file.place.kind,
        ComponentKind::Agent | ComponentKind::Command | ComponentKind::Workflow | ComponentKind::Config
    );
    if has_prose {
        let prose = description.into_iter().chain([Span::new(file.body_start(), file.text.len())]);
        found.extend(prose.flat_map(|part| in_prose(&file.text[part], part.start())));
    }
    if file.place.kind == ComponentKind::Config {
        found.extend(in_config(file));
    }
    found.retain(|reference| !reference.name.contains(['*', '?', '{', '$']));
    found
}

fn in_fields(file: &File) -> Vec<Reference<'_>> {
    let calls = |scalar| Reference::in_scalar(ComponentKind::Agent, Usage::Calls, scalar);
    let inline = file.inline(ComponentKind::Command).into_iter().map(|(_, command)| command);
    let commands = file.fields().filter(|_| file.place.kind == ComponentKind::Command).into_iter().chain(inline);
    let agents = commands.filter_map(|command| command.get("agent")).filter(|agent| agent.filled_text().is_some());
    let default =
        file.field("default_agent").filter(|agent| file.is_opencode_config() && agent.filled_text().is_some());
    let mut found: Vec<Reference<'_>> = agents.chain(default).map(calls).collect();
    for agent in file.opencode_agents() {
        let tasks = agent.get("permission").and_then(|it| it.get("task")).into_iter().flat_map(Node::entries);
        found.extend(tasks.filter(|rule| rule.value.text() != Some("deny")).map(|rule| calls(rule.key)));
        let tools = agent.get("tools").into_iter().flat_map(Node::entries);
        let enabled = tools.filter(|tool| tool.value.text() == Some("true"));
        found.extend(enabled.map(|tool| Reference::in_scalar(ComponentKind::Tool, Usage::Lists, tool.key)));
    }
    if file.place.kind == ComponentKind::Agent && file.place.host == ComponentHost::OpenCode {
        let parent =
            |(name, span)| Reference { kind: ComponentKind::Agent, name, span, usage: Usage::Parent, scalar: None };
        found.extend(listed(file.field("parent")).into_iter().map(parent));
    }
    found
}

/// `start` is where `prose` is in its file.
fn in_prose(prose: &str, start: usize) -> impl Iterator<Item = Reference<'_>> {
    memchr::memchr2_iter(b'@', b'/', prose.as_bytes()).filter_map(move |at| {
        if prose[..at].ends_with(|c: char| c.is_alphanumeric() || "/.:_-<})~".contains(c)) {
            return None;
        }
        let rest = &prose[at + 1..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c)).unwrap_or(rest.len());
        let name = rest[..end].trim_end_matches(':');
        let after = &rest[name.len()..];
        // A path or a pattern, such as `@acme-docs/a.md`, `/acme:{name}` or `/acme:NAME`, names no one.
        let is_blank =
            name.rsplit_once(':').is_some_and(|(_, last)| last.chars().all(|c| c.is_uppercase() || c == '_'));
        let is_more = is_blank
            || name.ends_with(['-', '_'])
            || after.trim_start_matches(':').starts_with(['/', '{', '[', '<', '$'])
            || after.strip_prefix('.').is_some_and(|ending| ending.starts_with(char::is_alphabetic));
        let kind = if prose[at..].starts_with('@') { ComponentKind::Agent } else { ComponentKind::Command };
        let is_name = !name.is_empty() && !is_more && (kind == ComponentKind::Agent || name.contains(':'));
        let span = Span::at(start + at + 1, name.len());
        is_name.then_some(Reference { kind, name, span, usage: Usage::Mentions, scalar: None })
    })
}

fn in_config(file: &File) -> impl Iterator<Item = Reference<'_>> {
    let scalars = file.data.iter().flat_map(|data| data.scalars());
    scalars
        .filter(|node| node.text().is_some_and(|name| pattern!(r"^\w+(-\w+)+$").is_match(name)))
        .filter(|node| !file.text.before_on_line(node.span().start()).trim_start().starts_with("author"))
        .map(|node| Reference::in_scalar(ComponentKind::Agent, Usage::Names, node))
}

/// `acme-state` for `acme-state_read`, which is one export of it.
pub(crate) fn tool_file(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}
