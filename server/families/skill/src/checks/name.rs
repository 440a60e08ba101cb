use kleene_lint::{Sink, check};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::quoted_if_needed;

use crate::model::hosts::{LONG_NAME, NAME_BREAKS_SPECIFICATION, NAME_LIMIT, NO_NAME};
use crate::model::name::{is_valid, slug};
use crate::model::skill::Skill;

check! {
    /// A skill's name that is missing, too long, or not made of lowercase letters, digits and single inner hyphens.
    ///
    /// Claude Code falls back on the folder's name, but OpenCode drops a skill without a name, Codex one
    /// with more than 64 characters, and Copilot one with any name that the specification does not allow.
    ///
    /// ```markdown bad
    /// //- skills/ship-it/SKILL.md
    /// ---
    /// name: Ship It
    /// description: Publishes a release.
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship-it/SKILL.md
    /// ---
    /// name: ship-it
    /// description: Publishes a release.
    /// ---
    /// ```
    code: "skill/name",
    severity: Warning,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let folder = Some(skill.folder_name()).filter(|folder| is_valid(folder));
    if let Some(span) = skill.lacking("name") {
        let fix = folder.and_then(|folder| {
            Some(
                skill
                    .fix(format!("Name it {}, after its folder", code(folder)), [add_name(skill, folder)?])
                    .preferred(),
            )
        });
        skill.report(sink, span, "This skill has no `name`.", NO_NAME, "Give it its folder's name.").offer(fix);
    }
    let Some((name, span)) = skill.text_of("name").filter(|(name, _)| !is_valid(name)) else { return };
    let length = name.chars().count();
    let (fault, losses) = match length > NAME_LIMIT {
        true => (format!("This name has {length} characters, past the limit of {NAME_LIMIT}."), LONG_NAME),
        false => (
            format!(
                "{} breaks the specification, which allows only lowercase letters, digits and single inner hyphens.",
                code(name)
            ),
            NAME_BREAKS_SPECIFICATION,
        ),
    };
    let better = Some(slug(name)).filter(|slug| is_valid(slug)).or(folder.map(str::to_owned));
    let advice = better
        .as_ref()
        .map_or("Rename the skill and its folder.".to_owned(), |better| format!("Use {}.", code(better)));
    let fix = better.zip(skill.field("name")).map(|(better, entry)| {
        let fix = skill.fix(format!("Change to {}", code(&better)), [replace_text(entry.value, &better)]);
        if Some(better.as_str()) == folder { fix.preferred() } else { fix }
    });
    skill.report(sink, span, &fault, losses, &advice).offer(fix);
}

fn add_name(skill: &Skill<'_>, name: &str) -> Option<TextEdit> {
    let (text, fields) = (skill.text(), skill.fields().filter(|fields| !fields.is_flow())?);
    if let Some(empty) = fields.get("name") {
        return Some(replace_text(empty, name));
    }
    let indent = if fields.is_mapping() { text.indent_at(fields.span().start()) } else { "" };
    let opening = text.line_at(skill.front_matter.as_ref()?.open.start());
    Some(TextEdit::insert(opening.end(), format!("{}{indent}name: {}", text.newline(), quoted_if_needed(name))))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_all, check_fix};

    fn skill(lines: &str) -> String {
        format!("//- skills/a-b/SKILL.md\n---\n{lines}description: x\n---\n")
    }

    #[test]
    fn names_that_the_specification_does_not_allow() {
        for name in ["A-b", "a_b", "a--b", "-a-b", "a b"] {
            check_all(&skill(&format!("name: {name}\n#     {} warning name: Use `a-b`\n", "^".repeat(name.len()))));
        }
        check(
            &CHECK,
            &skill(&format!(
                "name: {}\n#     {} error: 65 characters, past the limit of 64. Codex does not load\n",
                "é".repeat(65),
                "^".repeat(65)
            )),
        );
        check(&CHECK, &skill(&format!("name: {}\n", "é".repeat(64))));
    }

    #[test]
    fn a_missing_name_comes_from_the_folder() {
        check_fix(&CHECK, "after its folder", &skill(""), &skill("name: a-b\n"));
        check_fix(&CHECK, "after its folder", &skill("name:\n"), &skill("name: a-b\n"));
    }
}
