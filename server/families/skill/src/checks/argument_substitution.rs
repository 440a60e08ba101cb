use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::Span;
use kleene_syntax::wording::code;

use crate::model::skill::Skill;

check! {
    /// A `$1` in a skill that takes no arguments.
    ///
    /// Claude Code replaces `$1` and its like with the words typed after the skill's name, in prose and in
    /// code, so the model reads something else. It leaves `$1.00`, `$1,000` and `awk '{print $1}'` alone.
    /// A skill takes arguments if it has `argument-hint` or `arguments`, or uses `$ARGUMENTS`. In a code block,
    /// where such text is usually an example, this is info; so it is where Claude Code is not in force.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Each build costs $2 on the shared runner.
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Each build costs $2.00 on the shared runner.
    /// ```
    code: "skill/argument_substitution",
    severity: Warning,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let text = skill.text();
    let start = skill.front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start);
    let body = &text.as_str()[start..];
    if skill.field("argument-hint").or(skill.field("arguments")).is_some() || body.contains("$ARGUMENTS") {
        return;
    }
    let mut last_block = None;
    for at in body.match_indices('$').map(|(at, _)| at).filter(|&at| is_replaced(body, at)) {
        let span = Span::at(start + at, 2);
        let block =
            skill.snapshot.markdown(skill.path).and_then(|markdown| Some(markdown.code_block_at(span.start())?.span));
        // One finding speaks for a whole code block.
        if block.is_some() && std::mem::replace(&mut last_block, block) == block {
            continue;
        }
        let advice = if block.is_some() { "Move the code to a file beside the skill" } else { "Reword it" };
        let message = format!(
            "Claude Code replaces {} with a word typed after the skill's name, though this skill takes no arguments. {advice}, or add `argument-hint` if that is meant.",
            code(&text[span])
        );
        let severity =
            if block.is_none() && skill.hosts.has(Host::ClaudeCode) { Severity::Warning } else { Severity::Info };
        sink.report(span, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]);
    }
}

fn is_replaced(body: &str, dollar: usize) -> bool {
    let (before, after) = (&body[..dollar], &body[dollar + 1..]);
    let Some(rest) = after.strip_prefix(|c: char| c.is_ascii_digit()) else { return false };
    let is_amount =
        rest.strip_prefix(['.', ',']).is_some_and(|decimals| decimals.starts_with(|c: char| c.is_ascii_digit()));
    let nearby = &before[before.floor_char_boundary(dollar.saturating_sub(200))..];
    let is_in_awk = nearby.rfind("awk").is_some_and(|awk| nearby[awk..].matches('\'').count() % 2 == 1);
    !is_amount && !is_in_awk && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !before.ends_with('\\')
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
                "Costs $5 each.\n#     ^^ warning: replaces `$5`\n\n```sh\ncp $1 $2\n#  ^^ info: Move the code\n```\n",
            ),
        );
    }

    #[test]
    fn what_is_not_replaced_or_is_meant() {
        check(&CHECK, &with_body("$1.00, $1,000, $2k and `awk 'NR > 1 {print $1, $2}'`.\n"));
        check(&CHECK, &(with_fields("argument-hint: file\n") + "Open $1.\n"));
        check(&CHECK, &with_body("Open $1, given $ARGUMENTS.\n"));
    }
}
