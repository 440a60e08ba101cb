use kleene_lint::{Sink, check};
use kleene_project::files_by_name::FilesByName;
use kleene_project::hosts::{Host, Kind};
use kleene_project::root::root_of;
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
    // A `context` that is there but wrong has its own finding.
    let Some(agent) = skill.field("agent").filter(|_| skill.lacking("context").is_some()) else { return };
    let edit = skill.fields().and_then(|fields| set_entry(fields, "context", &Value::text("fork")));
    let message = "Claude Code ignores `agent` in a skill that has no `context: fork`. Add that, or remove this.";
    let body = &skill.text().as_str()[skill.body_start()..];
    let is_lost = agent.value.text().is_some_and(|name| is_an_agent(skill, name) && !plainly_has_name(body, name));
    let severity = if is_lost { skill.hosts.warning_for(Host::ClaudeCode) } else { skill.hosts.remark() };
    sink.report(agent.key.span(), message)
        .severity(severity)
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer(edit.map(|it| skill.fix("Add `context: fork`", [it])));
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
}
