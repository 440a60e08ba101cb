use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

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
    let (text, start) = (skill.text(), skill.body_start());
    let tools = skill.field("allowed-tools").into_iter().flat_map(|entry| entry.value.leaves());
    let found = pattern!(r"(?:^|\s)(!`[^`\n]+`)|(```!)\s*\n").captures_iter(&text.as_str()[start..]);
    let commands = found.filter_map(|it| it.get(1).or(it.get(2))).map(|it| Span::from(it.range()).shifted(start));
    let (shown, meant): (Vec<Span>, Vec<Span>) = commands.partition(|&span| is_only_shown(skill, span));
    let may_be_meant = !meant.is_empty() || tools.filter_map(|tool| tool.text()).any(|tool| tool.contains("Bash"));
    for span in shown {
        let is_inline = text[span].starts_with('!');
        let advice =
            if is_inline { "Write `\\!` to show it only." } else { "Move the example to a file beside the skill." };
        let message = format!(
            "Claude Code runs {} even here, and does not start the skill unless that is permitted. {advice}",
            code(&text[span])
        );
        let fix =
            is_inline.then(|| skill.fix("Put a backslash before the `!`", [TextEdit::insert(span.start(), "\\")]));
        let severity = if may_be_meant || fills_its_block(skill, span) {
            Severity::Info
        } else {
            skill.hosts.warning_for(Host::ClaudeCode)
        };
        sink.report(span, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]).offer(fix);
    }
}

/// Such a block is there to hold the command's output.
fn fills_its_block(skill: &Skill<'_>, command: Span) -> bool {
    let block = skill.snapshot.markdown(skill.path).and_then(|it| Some(it.code_block_at(command.start())?.span));
    block.is_some_and(|block| skill.text()[block].lines().all(|line| line.trim_start().starts_with(['!', '`', '~'])))
        && skill.text()[command].starts_with('!')
}

/// Whether a reader of the Markdown would take it for an example.
fn is_only_shown(skill: &Skill<'_>, command: Span) -> bool {
    let Some(markdown) = skill.snapshot.markdown(skill.path) else { return false };
    let (text, before) = (skill.text(), &skill.text().as_str()[..command.start()]);
    let in_block = markdown.code_block_at(command.start()).is_some_and(|block| {
        // A block that opens with the mark is itself a command.
        text[command].starts_with('!') || text.line_of(block.span.start()) < text.line_of(command.start())
    });
    let in_comment = before.rfind("<!--").is_some_and(|open| !before[open..].contains("-->"));
    in_block || in_comment || markdown.code_spans.iter().any(|code| code.span.contains(Span::at(command.start(), 1)))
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
