use kleene_lint::{Sink, check, sample_command};
use kleene_project::hosts::{Host, Kind};

use crate::model::skill::Skill;

check! {
    /// A `` !`command` `` that is shown as an example, but that Claude Code runs.
    ///
    /// Claude Code runs it wherever it stands: in a code block, in a comment or between double backticks. Unless
    /// the command is permitted, the skill then does not start. In a skill whose `allowed-tools` has `Bash`, in one that
    /// runs commands in its prose too, and in a block with nothing else, the command may be meant to run, so that is info. The fix puts a backslash before the `!`.
    ///
    /// ````markdown bad
    /// //- skills/ship/SKILL.md
    /// ```
    /// Status: !`./status.sh`
    /// ```
    /// ````
    ///
    /// ````markdown good
    /// //- skills/ship/SKILL.md
    /// ```
    /// Status: \!`./status.sh`
    /// ```
    /// ````
    code: "skill/sample_command",
    severity: Warning,
    reads: Skill,
    when: |skill| {
        skill.audience().is_judged_for(Host::ClaudeCode) && (skill.text().contains("!`") || skill.text().contains("```!"))
    },
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let severity = skill.hosts.warning_for(Host::ClaudeCode);
    sample_command::report(skill.snapshot, skill.path, Kind::Skill, severity, sink);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body, with_fields};

    #[test]
    fn a_command_in_prose_or_in_its_own_block_is_meant() {
        check(&CHECK, &with_body("Now: !`date`\n\n```!\ndate\n```\n"));
    }

    #[test]
    fn an_example_is_run_too() {
        check(&CHECK, &with_body("```\nNow: !`date`\n#    ^^^^^^^ warning: even here\n```\n"));
        check(&CHECK, &with_body("```\n!`date`\n#<^^^^^ info: even here\n```\n"));
        check(&CHECK, &(with_fields("allowed-tools: Bash(date)\n") + "```\n!`date`\n#<^^^^^ info: even here\n```\n"));
    }

    #[test]
    fn beside_one_in_prose_it_may_be_meant_too() {
        check(&CHECK, &with_body("Here: !`pwd`\n```\nNow: !`date`\n#    ^^^^^^^ info: even here\n```\n"));
    }
}
