use std::path::Path;

use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::keys::only_for_users;
use kleene_project::paths::{folder_of, relative};
use kleene_project::plugin::SkillFacts;
use kleene_project::root::name_of;
use kleene_syntax::wording::{and, code, quoted};
use kleene_syntax::words::has_name;
use rustc_hash::FxHashSet;

use crate::model::skill::Skill;

check! {
    /// Two skills in one root whose descriptions quote the same trigger phrase of two or more words.
    ///
    /// A model that hears those words has no ground to choose between them. Unless a host loads both from one
    /// folder or plugin, it is only info, as it is where one description names the other skill, or where a skill such
    /// as `seo` hands work on to its `seo-schema`, or to any other by its path.
    /// A phrase is a trigger only in a sentence on when to use the skill, and not
    /// after words such as "not for".
    ///
    /// ```markdown bad
    /// //- .claude/skills/ship/SKILL.md
    /// ---
    /// description: Use for "cut a release".
    /// ---
    /// //- .claude/skills/tag/SKILL.md
    /// ---
    /// description: Use for "Cut a release".
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- .claude/skills/ship/SKILL.md
    /// ---
    /// description: Use for "cut a release".
    /// ---
    /// //- .claude/skills/tag/SKILL.md
    /// ---
    /// description: Use for "tag a commit".
    /// ---
    /// ```
    code: "skill/trigger_collision",
    severity: Warning,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let own = skill.snapshot.get::<SkillFacts>(skill.path);
    // The words of a request start only a skill that the model may pick.
    let is_picked =
        |path: &Path| skill.snapshot.front_matter(path).is_none_or(|it| only_for_users(it.yaml.root()).is_none());
    let (mut seen, mut reported) = (FxHashSet::default(), FxHashSet::default());
    for phrase in own
        .triggers
        .iter()
        .filter(|phrase| phrase.is_cued && phrase.text.contains(' ') && seen.insert(phrase.text.to_lowercase()))
    {
        let mut rivals = skill.rivals(skill.index().claiming(&phrase.text));
        // Two versions of one skill are `duplicate_name`'s business.
        rivals.retain(|rival| rival.facts.name != own.name && is_picked(&rival.facts.path) && is_picked(skill.path));
        // Two skills that share several phrases have one fault.
        rivals.retain(|rival| reported.insert(rival.facts.path.clone()));
        if rivals.is_empty() {
            continue;
        }
        let names = and(rivals
            .iter()
            .map(|rival| format!("{} ({})", code(&rival.facts.name), name_of(skill.snapshot, &rival.facts.path))));
        let message = format!(
            "{} is also a trigger of {names}, so those words may start either skill. Leave the phrase to one.",
            quoted(&phrase.text)
        );
        let finding = sink.report(phrase.span, message).data("phrase", phrase.text.as_str());
        for rival in rivals.iter().take(5) {
            let theirs =
                rival.facts.triggers.iter().find(|theirs| theirs.text.to_lowercase() == phrase.text.to_lowercase());
            finding.related_in(
                &rival.facts.path,
                theirs.map(|theirs| theirs.span).unwrap_or_default(),
                "the same phrase",
            );
        }
        let is_settled = |rival: &SkillFacts| speaks_of(skill, &own, rival) || speaks_of(skill, rival, &own);
        if rivals.iter().all(|rival| rival.hosts.is_empty() || is_settled(&rival.facts)) {
            finding.severity(Severity::Info);
        }
    }
}

/// A description that names the other skill tells the model how the two share the work.
fn speaks_of(skill: &Skill<'_>, one: &SkillFacts, other: &SkillFacts) -> bool {
    let Some(fields) = skill.snapshot.front_matter(&one.path) else { return false };
    let description = fields.yaml.root().get("description").and_then(|it| it.text()).unwrap_or_default();
    // A name of one word may be just a word there, unless it is written as a command or the two are named as kin.
    let is_plainly_a_name = other.name.contains('-')
        || one.name.starts_with(&format!("{}-", other.name))
        || ['/', ':'].iter().any(|mark| description.contains(&format!("{mark}{}", other.name)));
    let hands_on = || {
        let text = skill.snapshot.text(&one.path).unwrap_or_default();
        (other.name.starts_with(&format!("{}-", one.name)) && has_name(&text, &other.name))
            || text.contains(&relative(&other.path, folder_of(&one.path)))
    };
    (is_plainly_a_name && has_name(description, &other.name)) || hands_on()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn only_phrases_of_two_or_more_words_collide() {
        check(
            &CHECK,
            r#"
//- .claude/skills/a/SKILL.md
---
description: For "ship", "ship it" or "ship [version]".
#                         ^^^^^^^ warning: also a trigger of `b` (.claude/skills/b/SKILL.md)
---
//- .claude/skills/b/SKILL.md
---
description: For "ship", "Ship it." or "ship [version]".
#                         ^^^^^^^ warning: `a`
---
"#,
        );
    }

    #[test]
    fn it_is_info_where_one_names_the_other() {
        check(
            &CHECK,
            r#"
//- .claude/skills/ship/SKILL.md
---
description: For "ship it".
#                 ^^^^^^^ info: `ship-docs`
---
//- .claude/skills/ship-docs/SKILL.md
---
description: For "ship it", once ship has run.
#                 ^^^^^^^ info: `ship`
---
"#,
        );
    }

    #[test]
    fn a_skill_that_only_a_user_starts_takes_no_request() {
        let skill = |name: &str, more: &str| {
            format!("//- .claude/skills/{name}/SKILL.md\n---\ndescription: For \"ship it\".\n{more}---\n")
        };
        check(&CHECK, &(skill("a", "") + &skill("b", "disable-model-invocation: true\n")));
    }

    #[test]
    fn single_quotes_count_and_a_disclaimer_does_not() {
        check(
            &CHECK,
            r#"
//- .claude/skills/a/SKILL.md
---
description: It's for 'let's ship,' "tag it" or "sign it".
#                      ^^^^^^^^^^ warning: `b`
---
//- .claude/skills/b/SKILL.md
---
description: Do NOT use for "tag it" or "sign it". Use for "let's ship".
#                                                           ^^^^^^^^^^ warning: `a`
---
"#,
        );
    }

    #[test]
    fn it_is_info_between_a_skill_and_one_that_it_hands_work_to() {
        for (body, severity) in [("Start `ship-docs` for the manual.", "info"), ("Ship.", "warning")] {
            let fields =
                format!("---\ndescription: For \"send it\".\n#                 ^^^^^^^ {severity}: also\n---\n");
            let hub = format!("//- .claude/skills/ship/SKILL.md\n{fields}{body}\n");
            check(&CHECK, &format!("{hub}//- .claude/skills/ship-docs/SKILL.md\n{fields}"));
        }
    }

    #[test]
    fn a_name_of_one_word_counts_where_it_is_written_as_a_command() {
        for (words, severity) in [("Else /kit:pause.", "info"), ("Else pause.", "warning")] {
            let skill = |name: &str, words: &str| {
                let mark = format!("#                 ^^^^^^^ {severity}: also");
                format!("//- .claude/skills/{name}/SKILL.md\n---\ndescription: For \"stop it\". {words}\n{mark}\n---\n")
            };
            check(&CHECK, &(skill("close", words) + &skill("pause", "")));
        }
    }

    #[test]
    fn a_skill_may_hand_work_on_by_a_path() {
        let fields = "---\ndescription: For \"send it\".\n#                 ^^^^^^^ info: also\n---\n";
        let hub = format!("//- .claude/skills/all/SKILL.md\n{fields}Read `../ship/SKILL.md`.\n");
        check(&CHECK, &format!("{hub}//- .claude/skills/ship/SKILL.md\n{fields}"));
    }
}
