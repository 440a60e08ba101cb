use kleene_lint::{Sink, check};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::{Span, TextEdit};

use crate::Skill;
use crate::model::hosts::{UNCLOSED_BEFORE_HEADINGS, UNREAD_FRONT_MATTER};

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
    let text = skill.text();
    if front_matter.is_late() {
        let before = &text[Span::new(0, front_matter.open.start())];
        let fault = format!(
            "{} stands before the front matter, so hosts do not see it.",
            if before.trim().is_empty() { "White space" } else { "Other text" }
        );
        let fix = move_up(skill, front_matter).map(|edits| skill.fix("Move the front matter to the top", edits).safe());
        skill
            .report(sink, front_matter.open, &fault, UNREAD_FRONT_MATTER, "Make `---` the very first line.")
            .offer(fix);
    }
    if front_matter.close.is_none() {
        let body = &text.as_str()[front_matter.body_start..];
        let is_only_headings = body.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
        let losses = if is_only_headings { UNCLOSED_BEFORE_HEADINGS } else { UNREAD_FRONT_MATTER };
        let end = text.trim(Span::new(0, front_matter.body_start)).end();
        let fix = skill
            .fix(
                "Close the front matter",
                [TextEdit::insert(text.line_at(end).end(), format!("{}---", text.newline()))],
            )
            .preferred();
        let advice = format!("Add a `---` line after line {}.", text.line_of(end) + 1);
        skill.report(sink, front_matter.open, "This front matter is never closed.", losses, &advice).offer([fix]);
    }
}

/// Drops white space before the front matter, and puts anything else after it.
fn move_up(skill: &Skill<'_>, front_matter: &FrontMatter) -> Option<Vec<TextEdit>> {
    let text = skill.text();
    let before = Span::new(0, front_matter.open.start());
    let mut edits = vec![TextEdit::delete(before)];
    if !text[before].trim().is_empty() {
        let close = text.line_at(front_matter.close?.start()).end();
        edits.push(TextEdit::insert(close, [text.newline(), text[before].trim_end()].concat()));
    }
    Some(edits)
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
