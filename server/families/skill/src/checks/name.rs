use kleene_lint::{Sink, check};
use kleene_project::hosts::keys::NAME_LIMIT;
use kleene_project::hosts::loading::Cause;
use kleene_project::hosts::shape::Shape;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::quoted_if_needed;
use kleene_syntax::{Span, TextEdit};

use crate::model::name::{is_valid, slug};
use crate::model::skill::Skill;

check! {
    /// A skill's name that is missing, too long, or not made of lowercase letters, digits and single inner hyphens.
    ///
    /// OpenCode and Gemini CLI drop a skill without a name, Codex one with more than 64 characters, and Copilot CLI
    /// also one with a character such as `/`. Capitals, `_` and spaces break only the specification.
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
        skill
            .report(sink, span, "This skill has no `name`.", &Cause::Missing("name"), "Give it its folder's name.")
            .offer(fix);
    }
    // A number or a date is a fault of type.
    let is_text = skill.field("name").is_some_and(|entry| Shape::Undated.takes(entry.value));
    let cause = Cause::Value("name".to_owned());
    let is_faulty =
        |(name, _): &(&str, Span)| is_text && (!is_valid(name) || !skill.hosts.losses_by(&cause).is_empty());
    let Some((name, span)) = skill.text_of("name").filter(is_faulty) else { return };
    let length = name.chars().count();
    let fault = match length > NAME_LIMIT {
        true => format!("This name has {length} characters, past the limit of {NAME_LIMIT}."),
        false if is_valid(name) => format!("{} has letters outside a to z.", code(name)),
        false => format!(
            "{} breaks the specification, which allows only lowercase letters, digits and single inner hyphens.",
            code(name)
        ),
    };
    let better =
        [Some(slug(name)), folder.map(str::to_owned)].into_iter().flatten().find(|it| is_valid(it) && it != name);
    let advice = better
        .as_ref()
        .map_or("Rename the skill and its folder.".to_owned(), |better| format!("Use {}.", code(better)));
    let fix = better.zip(skill.field("name")).map(|(better, entry)| {
        let fix = skill.fix(format!("Change to {}", code(&better)), [replace_text(entry.value, &better)]);
        if Some(better.as_str()) == folder { fix.preferred() } else { fix }
    });
    skill.report(sink, span, &fault, &cause, &advice).offer(fix);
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
        for name in ["A-b", "a_b", "a--b", "a b"] {
            check_all(&skill(&format!("name: {name}\n#     {} info name: Use `a-b`\n", "^".repeat(name.len()))));
        }
        check(
            &CHECK,
            &skill(&format!(
                "name: {}\n#     {} warning: 65 characters, past the limit of 64. Codex and Copilot CLI do not load\n",
                "é".repeat(65),
                "^".repeat(65)
            )),
        );
        check(&CHECK, &skill(&format!("name: {}\n", "e".repeat(64))));
    }

    #[test]
    fn a_missing_name_comes_from_the_folder() {
        check_fix(&CHECK, "after its folder", &skill(""), &skill("name: a-b\n"));
        check_fix(&CHECK, "after its folder", &skill("name:\n"), &skill("name: a-b\n"));
    }
}
