use kleene_lint::{Severity, Sink, arguments, check};
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit};

use crate::model::skill::Skill;

check! {
    /// A `$1` in a skill that takes no arguments.
    ///
    /// Claude Code replaces `$1` and its like with the words typed after the skill's name, in prose and in
    /// code, so the model reads something else. It leaves `$1.00` and `$1,000` alone. For awk, see `skill/false_argument`.
    /// The fix puts a backslash before the `$`, which Claude Code takes off again. `--fix` does not take it where the
    /// numbers run from 1 and may be meant as arguments.
    ///
    /// A skill takes arguments if it has `argument-hint` or `arguments`, or uses `$ARGUMENTS`. In code,
    /// where such text is usually an example, this is info. So it is where no user can start the skill, and where only
    /// other hosts are in force.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Each build costs $2 on the shared runner.
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Each build costs \$2 on the shared runner.
    /// ```
    code: "skill/argument_substitution",
    severity: Warning,
    reads: Skill,
    when: |skill| skill.audience().is_judged_for(Host::ClaudeCode),
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let text = skill.text();
    if skill.declares_arguments() || text.as_str()[skill.body_start()..].contains("$ARGUMENTS") {
        return;
    }
    let found = arguments::places(text, skill.body_start());
    let block_of = |span: Span| {
        let markdown = skill.snapshot.markdown(skill.path)?;
        let inline = || markdown.code_spans.get(markdown.code_spans.partition_point(|it| it.span.end() < span.end()));
        let block = markdown.code_block_at(span.start()).map(|block| block.span);
        block.or_else(|| inline().map(|it| it.span).filter(|it| it.contains(span)))
    };
    let found: Vec<(Span, Option<Span>)> = found.map(|span| (span, block_of(span))).collect();
    let in_prose: Vec<Span> = found.iter().filter(|(_, block)| block.is_none()).map(|&(span, _)| span).collect();
    let may_be_meant = !in_prose.is_empty() && arguments::may_be_arguments(text, &in_prose);
    // One finding speaks for a whole line, or a whole piece of code.
    let place = |(span, block): &(Span, Option<Span>)| block.unwrap_or(text.line_at(span.start()));
    for group in found.chunk_by(|one, next| place(one) == place(next)) {
        let (span, block) = group[0];
        let message = format!(
            "Claude Code replaces {} with a word typed after the skill's name, though this skill declares no arguments. Write {} to keep it.{}",
            code(&text[span]),
            code(format!("\\{}", &text[span])),
            if may_be_meant {
                " If an argument is meant, add an `argument-hint`, and number the arguments from `$0`."
            } else {
                ""
            }
        );
        let fix = skill
            .fix("Put a backslash before the `$`", group.iter().map(|it| TextEdit::insert(it.0.start(), "\\")))
            .inert();
        let is_for_users = skill.text_of("user-invocable").is_none_or(|(text, _)| text != "false");
        let severity =
            if block.is_none() && is_for_users { skill.hosts.warning_for(Host::ClaudeCode) } else { Severity::Info };
        // Another host would show the backslash as a part of the code.
        let fix = if block.is_none() && !may_be_meant { fix.preferred() } else { fix };
        sink.report(span, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]).offer([fix]);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_body, with_fields};

    #[test]
    fn in_prose_and_once_for_each_code_block() {
        check(
            &CHECK,
            &with_body(
                "Costs $5 each.\n#     ^^ warning: replaces `$5`\n\n```sh\ncp $1 $2\n#  ^^ info: Write `\\$1`\n```\n",
            ),
        );
    }

    #[test]
    fn what_is_not_replaced_or_is_meant() {
        check(&CHECK, &with_body("$1.00, $1,000, $2k and `awk '{print $1, $2}'`.\n"));
        check(&CHECK, &(with_fields("argument-hint: file\n") + "Open $1.\n"));
        check(&CHECK, &with_body("Open $1, given $ARGUMENTS.\n"));
    }

    #[test]
    fn it_is_info_in_backticks_and_where_no_user_gives_arguments() {
        check(&CHECK, &with_body("Not `$1`.\n#    ^^ info: replaces\n"));
        check(&CHECK, &(with_fields("user-invocable: false\n") + "Costs $5.\n#     ^^ info: replaces\n"));
    }

    #[test]
    fn numbers_from_one_may_be_meant() {
        check(&CHECK, &with_body("Fix #$1 by $2.\n#    ^^ warning: number the arguments from `$0`\n"));
    }
}
