use kleene_lint::front_matter::report_cuts;
use kleene_lint::{Sink, check};

use crate::model::skill::Skill;

check! {
    /// A description that a host cuts short without a word: at ` #` if it is unquoted, or at `---`.
    ///
    /// YAML takes ` #` for the start of a comment, and Claude Code takes any `---` for the end of the front
    /// matter. What is lost is usually the part that says when to use the skill. A `#` with a space after it
    /// may be a comment that was meant, so that is a warning and its fix is unsafe.
    ///
    /// ```markdown bad
    /// //- skills/triage/SKILL.md
    /// ---
    /// name: triage
    /// description: Labels issues such as #12. Use when asked to triage.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/triage/SKILL.md
    /// ---
    /// name: triage
    /// description: "Labels issues such as #12. Use when asked to triage."
    /// ---
    /// ```
    code: "skill/description_cut",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    if let Some(front_matter) = &skill.front_matter {
        report_cuts(sink, skill.path, front_matter, &skill.hosts);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_all, check_fix, with_fields};

    #[test]
    fn a_hash_cuts_only_an_unquoted_description() {
        check(
            &CHECK,
            &with_fields(
                "description: Fix bug #12 now\n#                    ^^^^^^^ error: \"#12 now\" as a comment\n",
            ),
        );
        check(
            &CHECK,
            &with_fields(
                "description: Fix it # soon\n#                   ^^^^^^ warning: move it to a line of its own\n",
            ),
        );
        check_all(&with_fields("description: #1 tool\n#            ^^^^^^^ warning description_cut: lost\n"));
        for fine in ["\"Fix #12\" # note", ">\n  Fix #12", "Fix it\n# note", "Fix it # kleene: host=codex"] {
            check(&CHECK, &with_fields(&format!("description: {fine}\n")));
        }
    }

    #[test]
    fn the_fix_keeps_the_lost_words_and_a_directive() {
        let before = with_fields("description: Say \"a\" #1 # kleene: host=codex\n");
        check_fix(&CHECK, "quotes", &before, &with_fields("description: \"Say \\\"a\\\" #1\" # kleene: host=codex\n"));
    }

    #[test]
    fn dashes_cut_any_description() {
        check(
            &CHECK,
            &with_fields("description: |\n  a\n  ------ b\n# ^^^ warning: loses \"------ b\". Claude Code cuts\n"),
        );
        check_fix(
            &CHECK,
            "escape",
            &with_fields("description: a --- b\n"),
            &with_fields("description: \"a --\\x2D b\"\n"),
        );
    }

    #[test]
    fn a_line_wrap_can_put_the_hash_first() {
        check_fix(
            &CHECK,
            "quotes",
            &with_fields("description: Fix bug\n  #12 now\n"),
            &with_fields("description: \"Fix bug\n  #12 now\"\n"),
        );
        check(&CHECK, &with_fields("description: Fix it\n  # note\n"));
    }
}
