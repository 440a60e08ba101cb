use kleene_lint::front_matter::{FaultKind, delimiter_faults};
use kleene_lint::{Sink, check};

use crate::model::hosts::{UNCLOSED_BEFORE_HEADINGS, UNREAD_FRONT_MATTER};
use crate::model::skill::Skill;

check! {
    /// A SKILL.md whose front matter is missing, is never closed, or does not start on the first line.
    ///
    /// Hosts look for `---` at the very start of the file. Even a blank line or a comment before it hides
    /// the name and the description. Kleene still checks such front matter, and a safe fix moves it up.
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
    let Some(front_matter) = &skill.front_matter else {
        let advice = "Start the file with a `name` and a `description` between two `---` lines.";
        skill.report(sink, skill.any_token(), "This skill has no front matter.", UNREAD_FRONT_MATTER, advice);
        return;
    };
    let body = &skill.text().as_str()[front_matter.body_start..];
    let is_only_headings = || body.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
    for fault in delimiter_faults(front_matter) {
        let losses = match fault.kind {
            FaultKind::Unclosed if is_only_headings() => UNCLOSED_BEFORE_HEADINGS,
            _ => UNREAD_FRONT_MATTER,
        };
        skill.report_front_matter(sink, &fault, &skill.hosts.impact_of(losses));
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
            "\n# Title\n#<^^^^^ error front_matter: Claude Code has no description to pick it by; Codex and OpenCode do not load\n",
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
}
