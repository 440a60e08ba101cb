use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::skill::Skill;

check! {
    /// A path that starts with `$CLAUDE_PLUGIN_ROOT` or `$CLAUDE_SKILL_DIR`, without braces.
    ///
    /// Claude Code fills in only `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_SKILL_DIR}`. The shell of its `Bash` tool has
    /// neither variable, so such a path starts at `/`. A skill that sets the variable itself, or that writes about
    /// hooks, which do have it, is left alone.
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
    let (text, start) = (skill.text(), skill.body_start());
    let body = &text.as_str()[start..];
    let is_unset = |name: &str| !body.contains(&format!("{name}=")) && !body.contains(&format!("{name}:"));
    let uses = pattern!(r#"(?-i)\$(CLAUDE_PLUGIN_ROOT|CLAUDE_SKILL_DIR)"?/"#).captures_iter(body);
    let names = uses.filter_map(|found| found.get(1)).filter(|name| is_unset(name.as_str()));
    let names: Vec<Span> = names.map(|name| Span::from(name.range()).shifted(start)).collect();
    let Some(&first) = names.first().filter(|_| !pattern!(r"\bhooks?\b").is_match(body)) else { return };
    let message = format!(
        "Claude Code does not fill in {}, and its shell has no such variable. Write {}.",
        code(format!("${}", &text[first])),
        code(format!("${{{}}}", &text[first]))
    );
    let edits = names.iter().map(|&name| TextEdit::replace(name, format!("{{{}}}", &text[name])));
    let finding = sink.report(first, message).severity(skill.hosts.warning_for(Host::ClaudeCode));
    finding.data("hosts", vec![Host::ClaudeCode.facts().id]).offer([skill.fix("Add the braces", edits).preferred()]);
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
        check(&CHECK, &with_body("```sh\nCLAUDE_PLUGIN_ROOT=.\n$CLAUDE_PLUGIN_ROOT/a.sh\n```\n"));
    }
}
