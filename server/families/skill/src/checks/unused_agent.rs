use kleene_lint::{Sink, check, fork_agent};
use kleene_project::files_by_name::FilesByName;
use kleene_project::hosts::{Host, Kind};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::words::plainly_has_name;
use kleene_syntax::yaml::edit::{Value, set_entry};

use crate::model::skill::Skill;

check! {
    /// A skill names an `agent`, but does not run in one.
    ///
    /// Claude Code reads `agent` only beside `context: fork`. Without it, the skill runs in the conversation itself,
    /// with none of that agent's instructions or limits. If there is no agent of that name, the key is taken for a note
    /// of the author's own, and the finding is info. So it is if the body names the agent, and so hands it work by itself.
    ///
    /// In a fork, a name without a prefix that Claude Code does not find stands for `general-purpose`. A plugin's agent needs the plugin's
    /// prefix, and a built-in one its own letter case. A name that no agent's file has is info, since it may be the user's own.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// agent: Explore
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// agent: Explore
    /// context: fork
    /// ---
    /// ```
    code: "skill/unused_agent",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode) && skill.text_of("agent").is_some(),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = skill.fields() else { return };
    if skill.text_of("context").is_some_and(|(context, _)| context == "fork") {
        fork_agent::report_misnamed(skill.snapshot, skill.path, fields, &skill.hosts, sink);
        report_unknown(skill, sink);
    }
    // A `context` that is there but wrong, or mistyped, has its own finding.
    if fields.entries().any(fork_agent::asks_for_a_fork) {
        return;
    }
    let Some(agent) = skill.field("agent").filter(|_| skill.lacking("context").is_some()) else { return };
    let edit = set_entry(fields, "context", &Value::text("fork"));
    let message = "Claude Code ignores `agent` in a skill that has no `context: fork`. Add that, or remove this.";
    let body = &skill.text().as_str()[skill.body_start()..];
    let is_lost = agent.value.text().is_some_and(|name| is_an_agent(skill, name) && !plainly_has_name(body, name));
    let severity = if is_lost { skill.hosts.warning_for(Host::ClaudeCode) } else { skill.hosts.remark() };
    sink.report(agent.key.span(), message)
        .severity(severity)
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer(edit.map(|it| skill.fix("Add `context: fork`", [it])));
}

/// It may be one of the user's own agents, or have a `name` unlike its file's.
fn report_unknown(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let is_built_in = |name: &str| Host::ClaudeCode.built_in_agents().iter().any(|it| it.eq_ignore_ascii_case(name));
    let Some((name, span)) = skill.text_of("agent").filter(|(name, _)| !is_an_agent(skill, name) && !is_built_in(name))
    else {
        return;
    };
    let message = format!(
        "No agent here has a file {}. Unless there is an agent of that name, Claude Code runs this in `general-purpose`. Add it, or correct the name.",
        code(format!("{name}.md"))
    );
    sink.report(span, message).severity(skill.hosts.remark()).data("hosts", vec![Host::ClaudeCode.facts().id]);
}

fn is_an_agent(skill: &Skill<'_>, name: &str) -> bool {
    let is_in_repository = || {
        let files = skill.snapshot.get::<FilesByName>(&root_of(skill.snapshot, skill.path));
        files.named(&format!("{name}.md")).any(|file| file.iter().any(|part| part == Kind::Agent.plural()))
    };
    let is_of_a_plugin = name.contains(':');
    is_of_a_plugin || Host::ClaudeCode.built_in_agents().contains(&name) || is_in_repository()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_fields};

    #[test]
    fn the_fix_forks() {
        check_fix(&CHECK, "fork", &with_fields("agent: Plan\n"), &with_fields("agent: Plan\ncontext: fork\n"));
    }

    #[test]
    fn it_is_a_warning_only_if_there_is_such_an_agent() {
        for (agent, severity) in [("Plan", "warning"), ("scout", "warning"), ("kit:a", "warning"), ("runner", "info")] {
            let skill = with_fields(&format!("agent: {agent}\n#<^^^ {severity}: ignores\n"));
            check(&CHECK, &format!("{skill}//- agents/scout.md\n//- docs/runner.md\n"));
        }
    }

    #[test]
    fn it_is_info_if_the_body_hands_work_to_the_agent() {
        let skill = with_fields("agent: scout\n#<^^^ info: ignores\n");
        check(&CHECK, &format!("{skill}Have `scout` search.\n//- agents/scout.md\n"));
    }

    #[test]
    fn a_fork_needs_the_name_that_the_host_has() {
        let plugin = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- agents/scout.md\n";
        let skill = |agent: &str| format!("{plugin}//- skills/a/SKILL.md\n---\ncontext: fork\nagent: {agent}\n---\n");
        check_fix(&CHECK, "Change", &skill("scout"), &skill("\"kit:scout\""));
        check(&CHECK, &skill("kit:scout"));
        check(&CHECK, &skill("nobody\n#      ^^^^^^ info: `nobody.md`"));
    }
}
