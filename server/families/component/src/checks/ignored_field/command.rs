//! The keys of a command that Claude Code does not read.

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, fork_agent};
use kleene_project::hosts::keys::{claude_key_like, claude_keys, is_as_by_default};
use kleene_project::hosts::tools::names_a_claude_tool;
use kleene_project::hosts::{Host, Kind};
use kleene_syntax::wording::code;
use kleene_syntax::words::plainly_has_name;
use kleene_syntax::yaml::edit::{Value, replace_text, set_entry};
use kleene_syntax::yaml::{Entry, Node};

use super::stray;
use crate::Component;
use crate::model::place::ComponentKind;

const GRANTING_KEYS: [&str; 2] = ["allowed-tools", "hooks"];

pub(super) fn check(component: &Component<'_>, fields: Node<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    match (&component.hosts, fields.get("context")) {
        (_, None) if !fields.entries().any(fork_agent::asks_for_a_fork) => {
            check_unforked_agent(component, fields, sink)
        }
        (Some(hosts), _) => fork_agent::report_misnamed(component.snapshot, &file.path, fields, hosts, sink),
        _ => {}
    }
    if file.is_whole() {
        fields.entries().for_each(|entry| check_key(component, fields, entry, sink));
    }
}

fn check_key(component: &Component<'_>, fields: Node<'_>, entry: Entry<'_>, sink: &mut Sink<'_>) {
    let (file, key) = (component.file, entry.name());
    if claude_keys(Kind::Command).contains(&key) {
        return;
    }
    let lists_tools = key == "tools" && names_a_claude_tool(entry.value);
    let meant = claude_key_like(Kind::Command, key).or(fork_agent::asks_for_a_fork(entry).then_some("context"));
    let Some(meant) = meant.or(lists_tools.then_some("allowed-tools")).filter(|it| fields.get(it).is_none()) else {
        return stray::check(component, fields, entry, sink);
    };
    let message = format!("Claude Code ignores a command's {}. Did you mean {}?", code(key), code(meant));
    let rename = Fix::new(format!("Rename to {}", code(meant))).preferred().uncovering();
    let finding = sink.report(entry.key.span(), message);
    finding.offer((!GRANTING_KEYS.contains(&meant)).then(|| rename.edit(&file.path, [replace_text(entry.key, meant)])));
    if lists_tools || entry.value.is_null() || is_as_by_default(meant, entry.value) {
        finding.severity(Severity::Info);
    }
}

/// `component/unresolved_reference` reports an agent that does not exist.
fn check_unforked_agent(component: &Component<'_>, fields: Node<'_>, sink: &mut Sink<'_>) {
    let (file, Some(agent)) = (component.file, fields.entry("agent")) else { return };
    let name = agent.value.text().unwrap_or_default();
    let is_the_projects = || {
        let registry = component.registry();
        registry.find(ComponentKind::Agent, name, &file.place).is_some_and(|it| it.place.shares_host(&file.place))
    };
    if Host::ClaudeCode.built_in_agents().contains(&name) || is_the_projects() {
        let message = "Claude Code ignores `agent` in a command that has no `context: fork`. Add that, or remove this.";
        let edit = set_entry(fields, "context", &Value::text("fork"));
        let fix = edit.map(|edit| Fix::new("Add `context: fork`").edit(&file.path, [edit]));
        let severity = if plainly_has_name(file.body(), name) { Severity::Info } else { Severity::Warning };
        sink.report(agent.key.span(), message).severity(severity).offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
    use crate::testing::{check, check_fix};

    fn command(lines: &str) -> String {
        format!("//- .claude/commands/a.md\n---\n{lines}\n---\nGo.\n")
    }

    #[test]
    fn a_key_in_another_spelling_sets_nothing() {
        for lines in [
            "allowed_tools: Write\n#<^^^^^^^^^^^ warning: Did you mean `allowed-tools`",
            "tools: Write\n#<^^^ info: Did you mean `allowed-tools`",
            "user_invocable: true\n#<^^^^^^^^^^^^ info: ignores",
            "agent: Explore\ncontex: fork\n#<^^^^ warning: Did you mean `context`",
            "disallowedTools: Write\ntools: [hammer]",
        ] {
            check(&CHECK, &command(lines));
        }
        check_fix(&CHECK, "Rename", &command("argument_hint: file"), &command("argument-hint: file"));
    }

    #[test]
    fn a_built_in_agent_has_its_own_letter_case() {
        check_fix(&CHECK, "Change", &command("context: fork\nagent: plan"), &command("context: fork\nagent: Plan"));
    }
}
