use kleene_lint::{Sink, check, false_argument};
use kleene_project::hosts::Host;

use crate::model::skill::Skill;

check! {
    /// A `$1` that belongs to awk, to a script or to a price, and that Claude Code replaces with an argument.
    ///
    /// The host spares only an awk program that does nothing but print fields, as `awk -F: '{print $1, $2}'` does. The
    /// fix writes `$(1)` in awk, `${1}` in a shell's function or beside `shift`, and `\$1` elsewhere.
    ///
    /// Outside awk, this is for a skill that gets its words from `$ARGUMENTS`. `skill/argument_substitution` has those
    /// that take none. It is a warning in awk and in such shell code, if the skill asks for enough words to reach that
    /// number, and otherwise info.
    ///
    /// ```markdown bad
    /// //- skills/count/SKILL.md
    /// Run `awk 'length($0) > 80' $ARGUMENTS`.
    /// ```
    ///
    /// ```markdown good
    /// //- skills/count/SKILL.md
    /// Run `awk 'length($(0)) > 80' $ARGUMENTS`.
    /// ```
    code: "skill/false_argument",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    false_argument::report(skill.snapshot, skill.path, skill.hosts.warning_for(Host::ClaudeCode), sink);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, with_body, with_fields};

    #[test]
    fn it_counts_by_the_words_that_the_skill_asks_for() {
        for (hint, severity) in [("<file> <column>", "warning"), ("<file> (such as a.csv)", "info")] {
            let body = format!("awk '{{s += $1}}'\n#          ^^ {severity}: Write `$(1)`\n");
            check(&CHECK, &(with_fields(&format!("argument-hint: {hint}\n")) + &body));
        }
    }

    #[test]
    fn only_the_fields_that_are_replaced_get_brackets() {
        let body =
            |field: &str| with_body(&format!("awk -F'|' -v a=\"b c\" '{{print ${field}}}' $1 | awk '{{print $2}}'\n"));
        check_fix(&CHECK, "Write", &body("2"), &body("(2)"));
        check(&CHECK, &with_body("`gawk -F ':' '{ print $1, $2 }'` is awk's way to say $1.\n"));
    }

    #[test]
    fn each_language_has_a_form_of_its_own() {
        let body = |shell: &str, other: &str| {
            with_body(&format!(
                "Do $ARGUMENTS, and $0 first.\n\nIt costs {other}.\n```sh\nf() {{ ls \"{shell}\"; }}\n```\n```sql\nid = {other}\n```\n"
            ))
        };
        check_fix(&CHECK, "Write", &body("$1", "$2"), &body("${1}", "\\$2"));
    }

    #[test]
    fn a_script_may_be_how_a_skill_gets_its_words() {
        check(&CHECK, &(with_fields("argument-hint: <a> <b>\n") + "```sh\n#!/bin/sh\ncp $0 $1\n```\n"));
    }

    #[test]
    fn an_argument_may_be_handed_to_a_program() {
        for code in [
            r#"awk -v a="$0" 'index($NF, a)'"#,
            r#"awk '/^## $0/,/^---/ {print "$1"}'"#,
            "# Find the function.\ngrep \"$0\" src",
            "f() {\n  ls\n}\nf $1",
        ] {
            check(
                &CHECK,
                &(with_fields("argument-hint: <a> <b>\n") + &format!("Do $ARGUMENTS.\n```sh\n{code}\n```\n")),
            );
        }
    }
}
