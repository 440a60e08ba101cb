//! Completion in agents and commands.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::hosts::tools::CLAUDE_TOOLS;
use kleene_project::root::name_of;

use crate::model::place::{ComponentHost, ComponentKind, place_of};
use crate::model::registry::Registry;

/// The rows for [`Completer::table`].
fn known_fields(kind: ComponentKind, host: ComponentHost) -> &'static [(&'static str, &'static str)] {
    match (kind, host) {
        (ComponentKind::Agent, ComponentHost::OpenCode) => &[
            ("", "description: mode: model: temperature: top_p: steps: tools: permission: hidden: disable: color:"),
            ("mode", "primary subagent all"),
            ("hidden|disable", "true false"),
            ("tools", "read: write: edit: patch: bash: glob: grep: list: task: skill: webfetch: todoread: todowrite:"),
            ("tools.*", "true false"),
            ("permission", "read: edit: bash: glob: grep: list: task: skill: webfetch: external_directory:"),
            ("permission.*", "allow ask deny"),
            ("permission.*.*", "allow ask deny"),
        ],
        (ComponentKind::Agent, ComponentHost::Copilot) => &[("", "name: description: tools: model: mcp-servers:")],
        (ComponentKind::Agent, ComponentHost::Gemini) => {
            &[("", "name: description: tools: model: temperature: max_turns: timeout_mins: mcp_servers:")]
        }
        (ComponentKind::Agent, _) => &[
            ("", "name: description: tools: disallowedTools: model: permissionMode: skills: hooks: mcpServers: color:"),
            ("model", "inherit sonnet opus haiku"),
            ("permissionMode", "default acceptEdits plan dontAsk bypassPermissions"),
        ],
        (ComponentKind::Command, ComponentHost::OpenCode) => {
            &[("", "description: agent: model: subtask:"), ("subtask", "true false")]
        }
        (ComponentKind::Command, _) => &[
            ("", "description: argument-hint: allowed-tools: model: context: agent: disable-model-invocation:"),
            ("context", "fork"),
            ("disable-model-invocation", "true false"),
        ],
        _ => &[],
    }
}

pub(crate) fn complete(completer: &mut Completer<'_>) {
    let (snapshot, path) = (completer.snapshot, completer.path);
    let place = place_of(snapshot, path);
    // A skill may name an agent too, and only Claude Code reads that.
    let host = place.as_ref().map_or(ComponentHost::ClaudeCode, |place| place.host);
    if let Some(place) = &place {
        completer.table(known_fields(place.kind, host));
        if host.is_claude() && completer.takes_value("tools|disallowedTools|allowed-tools") {
            CLAUDE_TOOLS.iter().for_each(|tool| _ = completer.value(tool, CompletionKind::Value, ""));
        }
    }
    let sigil = |sigil: char| {
        let lead = completer
            .lead()
            .strip_suffix(sigil)
            .filter(|_| kleene_project::paths::is_markdown(path) && !completer.is_in_yaml());
        lead.is_some_and(|lead| lead.is_empty() || lead.ends_with([' ', '`', '(', '"', '*']))
    };
    let (is_key, is_value) = (completer.takes_key("permission.task"), completer.takes_value("agent|parent"));
    let (kind, symbol) = match () {
        () if is_key || is_value || sigil('@') => (ComponentKind::Agent, CompletionKind::Symbol(NameKind::Agent)),
        () if sigil('/') => (ComponentKind::Command, CompletionKind::Symbol(NameKind::Command)),
        () => return,
    };
    let registry = Registry::around(snapshot, path);
    let members =
        registry.members.iter().filter(|it| it.place.kind == kind && it.place.host.program() == host.program());
    let own = members.map(|member| (&*member.name, name_of(snapshot, &member.path)));
    let built_in = host
        .program()
        .built_in_agents()
        .iter()
        .filter(|_| kind == ComponentKind::Agent)
        .map(|&name| (name, "Built in".to_owned()));
    for (name, detail) in own.chain(built_in) {
        if is_key { completer.key(name, symbol, &detail) } else { _ = completer.value(name, symbol, &detail) }
    }
}
