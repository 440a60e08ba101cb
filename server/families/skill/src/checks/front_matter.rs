use kleene_lint::front_matter::FaultKind;
use kleene_lint::{Sink, check};
use kleene_project::hosts::loading::Cause;

use crate::model::skill::Skill;

check! {
    /// A SKILL.md whose front matter is missing, is never closed, or does not start on the first line.
    ///
    /// Hosts look for `---` at the very start of the file. Even a blank line or a comment before it hides
    /// the name and the description. Kleene still checks such front matter, and a safe fix moves it up. Some hosts
    /// take a line such as `----` for the closing one, and others do not.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// <!-- Generated. -->
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// description: Publishes a release.
    /// ---
    /// <!-- Generated. -->
    /// ```
    code: "skill/front_matter",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let faults = skill.faults();
    if faults.is_empty() && (skill.front_matter.is_none() || !skill.hosts.losses_by(&Cause::Syntax).is_empty()) {
        let advice = "Start the file with a `name` and a `description` between two `---` lines.";
        skill.report(sink, skill.any_token(), "This skill has no front matter.", &Cause::Syntax, advice);
    }
    for (fault, impact) in faults.into_iter().filter(|it| matches!(it.0.kind, FaultKind::Late | FaultKind::Unclosed)) {
        skill.report_fault(sink, &fault, impact);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_all, check_fix};

    const FIELDS: &str = "---\nname: a\ndescription: x\n";

    fn skill(text: &str) -> String {
        format!("//- skills/a/SKILL.md\n{text}")
    }

    #[test]
    fn missing_front_matter_is_one_finding() {
        check_all(&skill(
            "\n# Title\n#<^^^^^ error front_matter: Claude Code has no description to pick it by; Codex, OpenCode, Copilot CLI and Gemini CLI do not load\n",
        ));
    }

    #[test]
    fn late_front_matter_moves_up_and_no_text_is_lost() {
        check_fix(&CHECK, "Move", &skill(&format!("\n \n{FIELDS}---\n")), &skill(&format!("{FIELDS}---\n")));
        check_fix(&CHECK, "Move", &skill(&format!("# Title\n\n{FIELDS}---")), &skill(&format!("{FIELDS}---\n# Title")));
    }

    #[test]
    fn unclosed_front_matter_ends_before_the_body() {
        check_fix(
            &CHECK,
            "Close",
            &skill(&format!("{FIELDS}\n# Title\n\nSome text.\n")),
            &skill(&format!("{FIELDS}---\n\n# Title\n\nSome text.\n")),
        );
    }

    #[test]
    fn a_line_that_was_meant_to_close_it_becomes_the_closing_line() {
        let skill = |end: &str| format!("//- skills/a/SKILL.md\n---\nname: a\ndescription: Ships.\n{end}\nShip.\n");
        for (written, mended) in [("-----", "---"), (" ---", "---"), ("...", "---"), ("---# Title", "---\n# Title")] {
            check_fix(&CHECK, "Close", &skill(written), &skill(mended));
        }
    }
}
