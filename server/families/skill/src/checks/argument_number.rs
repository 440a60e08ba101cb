use kleene_lint::{Sink, arguments, check};
use kleene_project::hosts::Host;

use crate::model::skill::Skill;

check! {
    /// A skill takes `$1` for its first argument, which in Claude Code is `$0`.
    ///
    /// The model gets the second word in place of the first, and the last place stays empty. This is reported as it is
    /// for a command: see `component/argument_number`. A skill must also have an `argument-hint` or `arguments`, since
    /// one without may only be teaching how to write commands.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// argument-hint: <version>
    /// ---
    /// Tag the release as $1.
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// argument-hint: <version>
    /// ---
    /// Tag the release as $0.
    /// ```
    code: "skill/argument_number",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode) && skill.text().contains("$1") && skill.declares_arguments(),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    arguments::report_numbering(skill.snapshot, skill.path, skill.hosts.warning_for(Host::ClaudeCode), sink);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_body, with_fields};

    #[test]
    fn it_is_for_a_skill_that_takes_arguments() {
        let skill = |body: &str| with_fields("argument-hint: <a> <b>\n") + body;
        check_fix(&CHECK, "Number", &skill("Copy $1 to $2.\n"), &skill("Copy $0 to $1.\n"));
        check(&CHECK, &with_body("Copy $1 to $2.\n"));
    }
}
