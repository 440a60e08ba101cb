//! The names of other components in a file.

use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use super::file::{File, listed};
use super::place::{Host, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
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
    pub(crate) kind: Kind,
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) way: Way,
}

pub(crate) fn references(file: &File) -> Vec<Reference<'_>> {
    let mut found = Vec::new();
    let mut add = |kind: Kind, way: Way, name, span| found.push(Reference { kind, name, span, way });
    let inline = file.inline(Kind::Command).into_iter().map(|(_, command)| command);
    for command in file.fields().filter(|_| file.place.kind == Kind::Command).into_iter().chain(inline) {
        if let Some((agent, name)) =
            command.get("agent").filter(|agent| !agent.is_null()).and_then(|agent| Some((agent, agent.filled_text()?)))
        {
            add(Kind::Agent, Way::Calls, name, agent.span_of(Span::at(0, name.len())));
        }
    }
    for agent in file.opencode_agents() {
        let key_span = |key: Node<'_>| key.span_of(Span::at(0, key.text().map_or(0, str::len)));
        let tasks =
            agent.get("permission").and_then(|permission| permission.get("task")).into_iter().flat_map(Node::entries);
        tasks
            .filter(|rule| rule.value.text() != Some("deny"))
            .for_each(|rule| add(Kind::Agent, Way::Calls, rule.name(), key_span(rule.key)));
        let tools = agent.get("tools").into_iter().flat_map(Node::entries);
        tools
            .filter(|tool| tool.value.text() == Some("true"))
            .for_each(|tool| add(Kind::Tool, Way::Lists, tool.name(), key_span(tool.key)));
    }
    if file.place.kind == Kind::Agent && file.place.host == Host::OpenCode {
        listed(file.field("parent")).into_iter().for_each(|(name, span)| add(Kind::Agent, Way::Parent, name, span));
    }
    let description = file
        .front_matter
        .as_ref()
        .and(file.field("description"))
        .map(|value| (&file.text[value.span()], value.span().start()));
    let has_prose = matches!(file.place.kind, Kind::Agent | Kind::Command | Kind::Workflow | Kind::Config);
    for (body, start) in description.into_iter().chain([(file.body(), file.body_start())]).filter(|_| has_prose) {
        for (at, sigil) in memchr::memchr2_iter(b'@', b'/', body.as_bytes()).map(|at| (at, &body[at..=at])) {
            let is_attached = body[..at].ends_with(|c: char| c.is_alphanumeric() || "/.:_-<})~".contains(c));
            let rest = &body[at + 1..];
            let name = &rest[..if is_attached {
                0
            } else {
                rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c)).unwrap_or(rest.len())
            }];
            let name = name.trim_end_matches(':');
            let after = &rest[name.len()..];
            // A path or a pattern, such as `@acme-docs/a.md` or `/acme:{name}`, names no one.
            let is_more = name.ends_with(['-', '_'])
                || after.starts_with(['/', '{', '['])
                || after.strip_prefix('.').is_some_and(|ending| ending.starts_with(char::is_alphabetic));
            if !name.is_empty() && !is_more && (sigil == "@" || name.contains(':')) {
                add(
                    if sigil == "@" { Kind::Agent } else { Kind::Command },
                    Way::Mentions,
                    name,
                    Span::at(start + at + 1, name.len()),
                );
            }
        }
    }
    let scalars = file.data.iter().filter(|_| file.place.kind == Kind::Config).flat_map(|data| data.scalars());
    for (node, name) in scalars
        .filter_map(|node| Some((node, node.text()?)))
        .filter(|(_, name)| pattern!(r"^\w+(-\w+)+$").is_match(name))
    {
        if !file.text.before_on_line(node.span().start()).trim_start().starts_with("author") {
            add(Kind::Agent, Way::Names, name, node.span_of(Span::at(0, name.len())));
        }
    }
    found.retain(|reference| !reference.name.contains(['*', '?', '{', '$']));
    found
}

/// `acme-state` for `acme-state_read`, which is one export of it.
pub(crate) fn tool_file(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}
