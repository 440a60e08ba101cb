use kleene_lint::bare_variable::{self, OF_PLUGIN, OF_SKILL};
use kleene_lint::{Sink, check};
use kleene_project::hosts::{Host, Route};

use crate::model::skill::Skill;

check! {
    /// A variable such as `$CLAUDE_PLUGIN_ROOT` without braces, in a path or in a fence of shell commands.
    ///
    /// Claude Code fills in only `${CLAUDE_PLUGIN_ROOT}`, `${CLAUDE_PLUGIN_DATA}` and `${CLAUDE_SKILL_DIR}`. The shell of
    /// its `Bash` tool has none of these variables, so the value is empty, and a path starts at `/`. A skill that sets the variable itself is
    /// left alone. So is a section about hooks, which do have it.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Run `sh $CLAUDE_SKILL_DIR/tag.sh`.
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Run `sh ${CLAUDE_SKILL_DIR}/tag.sh`.
    /// ```
    code: "skill/bare_variable",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode) && skill.text().contains("$CLAUDE_"),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let finders = &skill.audience().finders;
    let may_be_in_plugin = finders.is_empty() || finders.iter().any(|finder| finder.reader.route == Route::Plugin);
    let filled: Vec<&str> = OF_PLUGIN.into_iter().filter(|_| may_be_in_plugin).chain([OF_SKILL]).collect();
    bare_variable::report(skill.snapshot, skill.path, &filled, skill.hosts.warning_for(Host::ClaudeCode), sink);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_body};

    #[test]
    fn one_fix_mends_every_use() {
        let body = |name: &str| with_body(&format!("Run ${name}/a.sh and \"${name}\"/b.sh.\n"));
        check_fix(&CHECK, "braces", &body("CLAUDE_SKILL_DIR"), &body("{CLAUDE_SKILL_DIR}"));
    }

    #[test]
    fn a_hook_has_the_variable_and_a_skill_may_set_it() {
        check(&CHECK, &with_body("A hook runs `$CLAUDE_PLUGIN_ROOT/a.sh`.\n"));
        check(&CHECK, &with_body("## Hooks\n### Example\n`$CLAUDE_PLUGIN_ROOT/a.sh`\n"));
        check(&CHECK, "//- .claude/skills/a/SKILL.md\nNo plugin fills in `$CLAUDE_PLUGIN_DATA/a`.\n");
        check(&CHECK, &with_body("```sh\nCLAUDE_PLUGIN_ROOT=.\n$CLAUDE_PLUGIN_ROOT/a.sh\n```\n"));
    }

    #[test]
    fn hooks_in_another_section_are_no_excuse() {
        let body = |name: &str| with_body(&format!("# A\n## Hooks\n$CLAUDE_PLUGIN_ROOT/a\n## Use\n${name}/b\n"));
        check_fix(&CHECK, "braces", &body("CLAUDE_PLUGIN_DATA"), &body("{CLAUDE_PLUGIN_DATA}"));
    }

    #[test]
    fn a_shell_command_wants_the_value_unless_it_tests_for_it() {
        let body = |name: &str| with_body(&format!("```bash\nROOT=\"${name}\"\n```\n"));
        check_fix(&CHECK, "braces", &body("CLAUDE_SKILL_DIR"), &body("{CLAUDE_SKILL_DIR}"));
        for text in [
            "It has no $CLAUDE_SKILL_DIR.",
            "```sh\nls # or $CLAUDE_SKILL_DIR\n```",
            "```sh\nif [ -z \"$CLAUDE_SKILL_DIR\" ]; then ls; fi\n```",
        ] {
            check(&CHECK, &with_body(&format!("{text}\n")));
        }
    }

    #[test]
    fn the_test_before_a_path_is_mended_with_it() {
        let body = |name: &str| with_body(&format!("```sh\n[ -n \"${name}\" ] && ls \"${name}/a\" \"${name}\"\n```\n"));
        check_fix(&CHECK, "braces", &body("CLAUDE_SKILL_DIR"), &body("{CLAUDE_SKILL_DIR}"));
    }
}
