use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::keys::keeps_one_namesake;
use kleene_project::hosts::loading::Loss;
use kleene_project::root::name_of;
use kleene_syntax::wording::{and, code};

use crate::model::skill::Skill;

check! {
    /// Two skills in one root with the same name.
    ///
    /// Most hosts that find both in one folder keep one, and do not say which. Skills in different folders or
    /// plugins, and those that no host loads from here, are seldom used together, so that is only info. A copy
    /// with the same folder name and description is not reported.
    ///
    /// ```markdown bad
    /// //- .opencode/skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// //- .opencode/skills/ship-v2/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- .opencode/skills/ship/SKILL.md
    /// ---
    /// name: ship
    /// ---
    /// //- .opencode/skills/ship-v2/SKILL.md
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
    let is_apart = rivals.iter().all(|rival| rival.hosts.is_empty());
    rivals.retain(|rival| rival.hosts.is_empty() == is_apart);
    if rivals.is_empty() {
        return;
    }
    let fault = format!(
        "{} is also the name of {}.",
        code(name),
        and(rivals.iter().map(|rival| name_of(skill.snapshot, &rival.facts.path)))
    );
    let readers = if is_apart { &skill.audience().readers } else { &rivals[0].hosts };
    let losing = readers.iter().filter(|&&reader| keeps_one_namesake(reader));
    let losses: Vec<_> = losing.map(|reader| (reader.host, Loss::KeepsOne)).collect();
    let advice = if is_apart { "That matters only if they are used together." } else { "Rename one." };
    let finding = skill.hosts.impact(&losses).report(sink, span, &fault, advice);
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
        let first = skill(
            ".opencode/skills/a",
            "x",
            "#     ^ error: also the name of .opencode/skills/b/SKILL.md. OpenCode keeps only one\n",
        );
        check(&CHECK, &(first + &skill(".opencode/skills/b", "x", "#     ^ error: skills/a/SKILL.md\n")));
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
        check(&CHECK, &(apart(".agents") + &apart("docs")));
    }
}
