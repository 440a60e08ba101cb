//! An agent has only the tools that its own fields leave it.

use kleene_db::Snapshot;
use kleene_project::hosts::tools::{denied_by, tools_in};

use super::subject;
use crate::pattern::Pattern;
use crate::{Action, Form, Rule, RuleSet, Scope};

/// Adds a denial if the project's agent of that name lacks the tool. `None` if there is no such agent.
pub fn limit_to_agent(set: &mut RuleSet, snapshot: &Snapshot, name: &str, tool: &str) -> Option<()> {
    let files = snapshot.walk(&set.root.join(".claude/agents"))?;
    let (path, front_matter) = files.iter().find_map(|path| {
        let found =
            snapshot.front_matter(path).filter(|it| it.yaml.root().get("name").and_then(|it| it.text()) == Some(name));
        Some((path, found?))
    })?;
    let is_server_of = |listed: &str| {
        listed.starts_with("mcp__") && tool.starts_with(&format!("{}__", listed.trim_end_matches("__*")))
    };
    let limit = [("tools", false), ("disallowedTools", true)].into_iter().find_map(|(key, denies_if_listed)| {
        let entry = front_matter.yaml.root().entry(key)?;
        let tools = if denies_if_listed { denied_by(entry.value) } else { tools_in(entry.value) };
        let is_listed = tools.iter().any(|it| it.name == tool || it.name == "*" || is_server_of(it.name));
        (is_listed == denies_if_listed).then_some(entry)
    });
    set.rules.extend(limit.map(|entry| Rule {
        action: Action::Deny,
        text: entry.name().to_owned(),
        scope: Scope::Narrow,
        path: path.clone(),
        span: entry.key.span(),
        form: Form::Switch,
        pattern: Pattern::of(&subject(tool, "")).anything(),
    }));
    Some(())
}
