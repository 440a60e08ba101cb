use kleene_lint::{Sink, check, unrun_command};
use kleene_project::hosts::Host;

use crate::model::skill::Skill;

check! {
    /// A `` !`command` `` right after a bracket, a colon or a `=`, where Claude Code does not run it.
    ///
    /// The model gets the command in place of its output. One that stands in code is left alone.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Tag this branch (!`git branch --show-current`).
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Tag this branch: !`git branch --show-current`
    /// ```
    code: "skill/unrun_command",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode) && skill.text().contains("!`"),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    unrun_command::report(skill.snapshot, skill.path, skill.hosts.warning_for(Host::ClaudeCode), sink);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_body};

    #[test]
    fn only_one_in_prose_is_meant_to_run() {
        check_fix(&CHECK, "space", &with_body("Now （!`date`）.\n"), &with_body("Now （ !`date`）.\n"));
        check_fix(&CHECK, "space", &with_body("**Now:**!`date`\n"), &with_body("**Now:** !`date`\n"));
        check(&CHECK, &with_body("Write `` (!`date`) `` or `(!`.\n\n```\nif (!`a`) {}\n```\n"));
    }
}
