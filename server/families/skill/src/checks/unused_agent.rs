use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::yaml::edit::{Value, set_entry};

use crate::model::skill::Skill;

check! {
    /// A skill names an `agent`, but does not run in one.
    ///
    /// Claude Code reads `agent` only beside `context: fork`. Without it, the skill runs in the conversation itself,
    /// with none of that agent's instructions or limits.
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
    let finding = sink.report(agent.key.span(), message).severity(skill.hosts.warning_for(Host::ClaudeCode));
    finding
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer(edit.map(|it| skill.fix("Add `context: fork`", [it])));
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, with_fields};

    #[test]
    fn the_fix_forks() {
        check_fix(&CHECK, "fork", &with_fields("agent: Plan\n"), &with_fields("agent: Plan\ncontext: fork\n"));
    }
}
