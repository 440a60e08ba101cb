//! The names under OpenCode's `tools` and `permission`.

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink};
use kleene_permissions::opencode::EDIT_SWITCHES;
use kleene_project::hosts::Host;
use kleene_project::hosts::abilities::{Ability, EDIT};
use kleene_project::hosts::tools::CLAUDE_TOOLS;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};

use crate::Component;
use crate::model::limits::is_able;
use crate::model::place::ComponentKind;

pub(super) fn check(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        check_shared_switch(component, agent, sink);
        let set_to = |key: &str, word: &'static str| {
            agent.get(key).into_iter().flat_map(Node::entries).filter(move |it| it.value.text() == Some(word))
        };
        // Other checks report a permission for `write`, and one in Claude Code's spelling.
        let denials =
            set_to("permission", "deny").filter(|it| it.name() != "write" && !CLAUDE_TOOLS.contains(&it.name()));
        // Two names for one tool have one fix, since a key must not be there twice.
        let mut seen = Vec::new();
        for denial in set_to("tools", "false").chain(denials) {
            if let Some(ability) =
                Ability::named(denial.name()).filter(|it| !seen.contains(&it.name_in(Host::OpenCode)))
            {
                seen.push(ability.name_in(Host::OpenCode));
                check_denial(component, agent, denial, ability, sink);
            }
        }
    }
}

/// `config/dead_rule` has the other order, in which a `false` is lost.
fn check_shared_switch(component: &Component<'_>, agent: Node<'_>, sink: &mut Sink<'_>) {
    let all = agent.get("tools").into_iter().flat_map(Node::entries);
    let switches: Vec<Entry<'_>> = all.filter(|it| EDIT_SWITCHES.contains(&it.name())).collect();
    let last = switches.last().filter(|it| it.value.text() == Some("false"));
    let lost = switches.iter().find(|it| it.name() != "patch" && it.value.text() == Some("true"));
    let (Some(last), Some(lost)) = (last, lost) else { return };
    let is_decided =
        agent.get("permission").is_some_and(|it| it.get("edit").or(it.get("*")).is_some() || !it.is_mapping());
    if !is_decided && !is_able(component, agent, &EDIT) {
        let message = format!(
            "OpenCode has one switch for `write`, `edit` and `patch`, and the last decides, so this takes {} away too. Set them alike, or use `permission.edit`.",
            code(lost.name())
        );
        sink.report(last.key.span(), message).severity(Severity::Warning);
    }
}

fn check_denial(component: &Component<'_>, agent: Node<'_>, denial: Entry<'_>, ability: &Ability, sink: &mut Sink<'_>) {
    let (file, name) = (component.file, denial.name());
    let meant = ability.name_in(Host::OpenCode);
    // A project's own tool may have any name.
    let is_own = || component.registry().find(ComponentKind::Tool, name, &file.place).is_some();
    let is_set = ["tools", "permission"].iter().filter_map(|key| agent.get(key)).any(|map| map.get(meant).is_some());
    if is_set || !is_able(component, agent, ability) || is_own() {
        return;
    }
    let message = format!("OpenCode has no tool {}, so {} stays on. Write that name.", code(name), code(meant));
    let fix = Fix::change_to(meant).preferred().edit(&file.path, [replace_text(denial.key, meant)]);
    sink.report(denial.key.span(), message).severity(Severity::Warning).offer(Some(fix));
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
    use crate::testing::{check, check_fix};

    fn agent(lines: &str) -> String {
        format!("//- .opencode/agents/a.md\n---\n{lines}\n---\n")
    }

    #[test]
    fn the_last_switch_for_editing_decides() {
        for lines in [
            "tools:\n  edit: true\n  patch: false\n# ^^^^^ warning: takes `edit` away too",
            "tools: {patch: false, edit: true}",
            "tools: {edit: true, multiedit: false}",
            "tools: {write: true, edit: false}\npermission: {edit: ask}",
        ] {
            check(&CHECK, &agent(lines));
        }
    }

    #[test]
    fn a_tool_is_switched_off_only_by_its_own_name() {
        check_fix(&CHECK, "bash", &agent("tools: {Bash: false}"), &agent("tools: {bash: false}"));
        check_fix(&CHECK, "bash", &agent("permission: {shell: deny}"), &agent("permission: {bash: deny}"));
        for lines in [
            "tools: {write: false, mine: false}",
            "tools: {shell: false, bash: true}",
            "tools: {'*': false, Bash: false}",
        ] {
            check(&CHECK, &agent(lines));
        }
        check(&CHECK, &(agent("tools: {shell: false}") + "//- .opencode/tool/shell.ts\n"));
    }
}
