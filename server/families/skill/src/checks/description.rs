use kleene_lint::{Sink, check};
use kleene_project::hosts::keys::DESCRIPTION_LIMIT;
use kleene_project::hosts::loading::{Cause, swallowed};

use crate::model::skill::Skill;

check! {
    /// A description that is missing, empty or too long.
    ///
    /// It is all that a model sees when it picks a skill. The specification allows 1,024 characters. Past
    /// those, Codex cuts it and Copilot CLI drops the skill. Claude Code cuts it, with `when_to_use`, at 1,536.
    /// Claude Code needs none for a skill with `disable-model-invocation`, of which it tells its model nothing.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release. Use when asked to ship.
    /// ---
    /// ```
    code: "skill/description",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let entry = skill.field("description");
    if let Some(span) = skill.lacking("description").filter(|_| entry.and_then(swallowed).is_none()) {
        let advice = "Add `description:`, saying what it does and when to use it.";
        skill.report(sink, span, "This skill has no description.", &Cause::Missing("description"), advice);
    }
    let Some(entry) = entry else { return };
    let length = entry.value.text().map_or(0, |text| text.trim().chars().count());
    if length > DESCRIPTION_LIMIT || !skill.hosts.losses_by(&Cause::Length).is_empty() {
        skill.hosts.report_length(sink, entry).data("length", length);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, with_fields};

    #[test]
    fn missing_or_empty() {
        check(&CHECK, &with_fields("#     ^ error: Codex, OpenCode and Gemini CLI do not load\n"));
        check(&CHECK, &with_fields("description: \" \"\n#<^^^^^^^^^ error: has no description\n"));
    }

    #[test]
    fn lengths_count_characters() {
        let description = |length: usize| format!("description: {}\n", "語".repeat(length));
        check(&CHECK, &with_fields(&description(1024)));
        check(&CHECK, &with_fields(&format!("{}#<^^^^^^^^^ warning: Shorten it by 1.\n", description(1025))));
        let more = format!("when_to_use: {}END\n", "x".repeat(536));
        check(
            &CHECK,
            &with_fields(&format!(
                "{}#<^^^^^^^^^ warning: `when_to_use` adds to it. Claude Code cuts\n{more}",
                description(1000)
            )),
        );
    }
}
