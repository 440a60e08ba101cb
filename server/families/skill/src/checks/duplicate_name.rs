use kleene_lint::{Severity, Sink, check};
use kleene_project::root::name_of;
use kleene_syntax::wording::{and, code};

use crate::model::hosts::SAME_NAME;
use crate::model::skill::Skill;

check! {
    /// Two skills in one root with the same name.
    ///
    /// A host that finds both keeps one, and does not say which. Skills in different plugins, or in different
    /// `skills/` folders, are usually told apart or never loaded together, so that is only info. A copy with the
    /// same folder name and description is not reported.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// //- skills/ship-v2/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// //- skills/ship-v2/SKILL.md
    /// ---
    /// name: ship-v2
    /// ---
    /// ```
    code: "skill/duplicate_name",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let Some((name, span)) = skill.text_of("name") else { return };
    let mut rivals = skill.rivals(skill.index().named(name));
    let is_apart = rivals.iter().all(|rival| rival.is_apart);
    rivals.retain(|rival| rival.is_apart == is_apart);
    if rivals.is_empty() {
        return;
    }
    let fault = format!(
        "{} is also the name of {}.",
        code(name),
        and(rivals.iter().map(|rival| name_of(skill.snapshot, &rival.facts.path)))
    );
    let finding = skill.report(
        sink,
        span,
        &fault,
        SAME_NAME,
        if is_apart { "Rename one if they are to be used together." } else { "Rename one." },
    );
    for rival in rivals.iter().take(5) {
        finding.related_in(&rival.facts.path, rival.facts.name_span.unwrap_or_default(), "the other skill");
    }
    if is_apart {
        finding.severity(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    fn skill(folder: &str, description: &str, mark: &str) -> String {
        format!("//- {folder}/SKILL.md\n---\nname: a\n{mark}description: {description}\n---\n")
    }

    #[test]
    fn both_are_reported_and_each_names_the_other() {
        let first =
            skill("skills/a", "x", "#     ^ error: also the name of skills/b/SKILL.md. OpenCode keeps only one\n");
        check(&CHECK, &(first + &skill("skills/b", "x", "#     ^ error: skills/a/SKILL.md\n")));
    }

    #[test]
    fn copies_for_other_hosts_and_other_roots_are_fine() {
        check(
            &CHECK,
            &(skill(".claude/skills/a", "x", "")
                + &skill(".agents/skills/a", "x", "")
                + &skill("vendor/a", "y", "")
                + "//- vendor/.git\n"),
        );
        let apart = |folder: &str| skill(&format!("{folder}/skills/a"), folder, "#     ^ info: used together\n");
        check(&CHECK, &(apart(".claude") + &apart(".codex")));
        check(&CHECK, &(apart(".agents") + &apart("docs/fr")));
    }
}
