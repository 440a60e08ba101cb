//! An `agent` beside `context: fork` that Claude Code knows by another name, alike in skills and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::{Host, Kind};
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::folder_of;
use kleene_project::root::root_of;
use kleene_syntax::wording::{code, nearest};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};

use crate::Sink;
use crate::fix::Fix;
use crate::hosts::Reception;

pub fn report_misnamed(snapshot: &Snapshot, path: &Path, fields: Node<'_>, hosts: &Reception, sink: &mut Sink<'_>) {
    let is_forked = fields.get("context").and_then(Node::text) == Some("fork");
    let Some(agent) = fields.get("agent").filter(|_| is_forked) else { return };
    let Some((name, right)) = agent.text().and_then(|name| Some((name, known_as(snapshot, path, name)?))) else {
        return;
    };
    let message = format!(
        "Claude Code finds no agent {}, and runs this in `general-purpose`, with all its tools. Write {}.",
        code(name),
        code(&right)
    );
    sink.report(agent.span(), message)
        .severity(hosts.warning_for(Host::ClaudeCode))
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer([Fix::change_to(&right).edit(path, [replace_text(agent, &right)])]);
}

/// Whether it is `context: fork`, or a slip for that.
pub fn asks_for_a_fork(entry: Entry<'_>) -> bool {
    entry.value.text() == Some("fork") && nearest(entry.name(), ["context"]).is_some()
}

/// A plugin's agent has the plugin's prefix, even within it, and a built-in one has its own letter case.
fn known_as(snapshot: &Snapshot, path: &Path, name: &str) -> Option<String> {
    let has_it = |home: &Path| snapshot.is_file(&home.join(Kind::Agent.plural()).join(format!("{name}.md")));
    let built_in = Host::ClaudeCode.built_in_agents();
    if built_in.contains(&name) || has_it(&root_of(snapshot, path).join(".claude")) {
        return None;
    }
    let plugins = PluginFolder::around(snapshot, folder_of(path));
    match plugins.first().filter(|plugin| has_it(&plugin.folder)) {
        Some(plugin) => Some(format!("{}:{name}", plugin.name()?)),
        None => built_in.iter().find(|agent| agent.eq_ignore_ascii_case(name)).map(ToString::to_string),
    }
}
