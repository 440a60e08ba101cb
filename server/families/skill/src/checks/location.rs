use std::path::Path;

use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Kind;
use kleene_project::hosts::loading::Loss;
use kleene_project::manifests::{Marketplace, PluginFolder, marketplace_manifest};
use kleene_project::paths::{file_name, folder_of, relative};
use kleene_project::root::root_of;
use kleene_project::skills::place_for_flat_skill;
use kleene_project::standing::{Finder, Miss, Standing};
use kleene_syntax::wording::code;

use crate::model::skill::Skill;

check! {
    /// A skill in a place or a shape in which a host that it is meant for does not find it.
    ///
    /// Claude Code and Gemini CLI read only `skills/<name>/SKILL.md`, and what a plugin's manifest lists. No host reads
    /// `skills/<name>.md`, or a file of another name in the place of a SKILL.md. Codex does not follow a SKILL.md that is a link, though a linked folder works everywhere.
    /// A skill that a plugin or a marketplace leaves out while it ships those around it is a warning. One that
    /// another skill, an agent, a command or the `CLAUDE.md` reaches by its path, or that is set aside under a name with `.` or `_`, is info.
    ///
    /// ```markdown bad
    /// //- .claude/skills/release/ship/SKILL.md
    /// ```
    ///
    /// ```markdown good
    /// //- .claude/skills/ship/SKILL.md
    /// ```
    code: "skill/location",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let installed = skill.audience().finders_once_installed(skill.snapshot, skill.path);
    let missing: Vec<&Finder> =
        skill.audience().finders.iter().chain(&installed).filter(|finder| finder.miss.is_some()).collect();
    for miss in [Miss::Flat, Miss::Astray, Miss::Nested, Miss::Hidden, Miss::LinkedFile] {
        let finders: Vec<&Finder> = missing.iter().copied().filter(|finder| finder.miss == Some(miss)).collect();
        if !finders.is_empty() {
            report_miss(skill, sink, miss, &finders);
        }
    }
    if skill.audience().standing == Standing::Offered {
        report_if_unshipped(skill, sink);
    }
}

fn report_miss(skill: &Skill<'_>, sink: &mut Sink<'_>, miss: Miss, finders: &[&Finder]) {
    let (folder, skills) = (folder_of(skill.path), &finders[0].folder);
    let name = |path: &Path| code(relative(path, &root_of(skill.snapshot, skill.path)));
    let (from, to) = match miss {
        Miss::Flat => (skill.path, place_for_flat_skill(skill.path)),
        _ => (folder, skills.join(skill.folder_name())),
    };
    let (fault, advice) = match miss {
        Miss::Flat => {
            ("A skill must be a SKILL.md in a folder of its own.".to_owned(), format!("Move it to {}.", name(&to)))
        }
        Miss::Astray => (format!("This skill is not in {}.", name(skills)), format!("Move it to {}.", name(&to))),
        Miss::Nested => {
            let between = code(format!("{}/", relative(folder_of(folder), skills)));
            let is_in_plugin = PluginFolder::at(skill.snapshot, &finders[0].base).is_some()
                && *skills == finders[0].base.join("skills");
            let advice = if is_in_plugin {
                "Move it up, or list it under `skills` in the plugin's manifest."
            } else {
                "Move it up."
            };
            (
                format!("This skill is nested in {between}, and not directly in `{}/`.", file_name(skills)),
                advice.to_owned(),
            )
        }
        // `skill/file_name` says that.
        Miss::Miscased => return,
        Miss::Hidden => ("This skill is in a hidden folder.".to_owned(), "Take the dot off its name.".to_owned()),
        Miss::LinkedFile => {
            ("This SKILL.md is a symbolic link.".to_owned(), "Link the skill's folder instead.".to_owned())
        }
    };
    let mut losses: Vec<_> = finders.iter().map(|finder| (finder.reader.host, Loss::NotLoaded)).collect();
    losses.dedup();
    // Not preferred: its paths, and those that lead to it, may have to change with it.
    let can_move = matches!(miss, Miss::Flat | Miss::Astray | Miss::Nested) && skill.snapshot.kind(&to).is_none();
    let fix = can_move.then(|| {
        Fix::new(format!("Move to {}", name(&to))).uncovering().change(Change::Rename { from: from.to_owned(), to })
    });
    let mut impact = skill.hosts.impact(&losses);
    if miss == Miss::Hidden {
        impact.severity = Severity::Info;
    }
    impact.report(sink, skill.any_token(), &fault, &advice).offer(fix);
}

/// In the `skills/` of a plugin or a marketplace, a skill looks as if it were shipped.
fn report_if_unshipped(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let (snapshot, root, group) =
        (skill.snapshot, root_of(skill.snapshot, skill.path), folder_of(folder_of(skill.path)));
    let plugins = PluginFolder::around(snapshot, group);
    let message = match plugins.iter().find(|plugin| group.starts_with(plugin.folder.join("skills"))) {
        Some(plugin) if plugin.listed(Kind::Skill).any(|listed| folder_of(listed) == group) => {
            "The plugin's manifest lists the skills beside this one, but not this one, so Claude Code does not load it. List it under `skills`."
        }
        None if group != root.join("skills")
            && group.starts_with(root.join("skills"))
            && snapshot
                .get::<Marketplace>(&marketplace_manifest(&root))
                .0
                .keys()
                .any(|it| !it.starts_with(root.join("skills"))) =>
        {
            "No plugin of this marketplace ships this skill, so Claude Code does not load it. List it under a plugin's `skills`."
        }
        _ => return,
    };
    sink.report(skill.any_token(), message).severity(Severity::Warning).data("hosts", vec!["claude-code"]);
}

#[cfg(test)]
mod tests {
    use kleene_lint::Severity;

    use super::CHECK;
    use crate::testing::{Fixture, check, check_all, check_fix};

    fn nested(folder: &str, mark: &str) -> String {
        format!("//- {folder}/a/SKILL.md\n---\nname: a\n{mark}description: x\n---\n")
    }

    #[test]
    fn the_severity_follows_the_hosts_in_force() {
        for (folder, mark) in [
            (
                ".claude/skills/group",
                "#     ^ error: nested in `group/`, and not directly in `skills/`. Claude Code does not load\n",
            ),
            (".agents/skills/group", "#     ^ warning: Gemini CLI does not load\n"),
            (".claude/skills/_old", "#     ^ info: Claude Code\n"),
            (".claude", "#     ^ error: Move it to `.claude/skills/a`\n"),
            (".codex/skills/group", ""),
            ("skills/group", ""),
        ] {
            check(&CHECK, &nested(folder, mark));
        }
    }

    #[test]
    fn a_file_without_a_folder_has_one_finding_and_moves_into_one() {
        let skill =
            |path: &str, mark: &str| format!("//- .claude/skills/{path}\n---\nname: a\n{mark}description: x\n---\n");
        check_all(&skill("a.md", "#     ^ error location: a folder of its own\n"));
        check_fix(&CHECK, "Move", &skill("a.md", ""), &skill("a/SKILL.md", ""));
        check_all(&skill("README.md", ""));
    }

    #[test]
    fn a_manifest_may_list_it() {
        let skill = nested("p/skills/group", "");
        check(&CHECK, &format!("{skill}//- p/.claude-plugin/plugin.json\n{{\"skills\": \"./skills/group/\"}}"));
        let entry = r#"{"plugins": [{"source": "./p", "skills": ["./skills/group/a"]}]}"#;
        check(&CHECK, &format!("{skill}//- .claude-plugin/marketplace.json\n{entry}"));
    }

    #[test]
    fn a_manifest_may_list_it_through_a_link() {
        let plugin = "//- p/skills/group -> ../../.claude/skills/group\n//- p/.claude-plugin/plugin.json\n{\"skills\": \"./skills/group\"}";
        check(&CHECK, &(nested(".claude/skills/group", "") + plugin));
    }

    #[test]
    fn a_skill_that_is_left_out_among_listed_ones() {
        let plugin =
            "//- skills/group/b/SKILL.md\n//- .claude-plugin/plugin.json\n{\"skills\": [\"./skills/group/b\"]}";
        check(&CHECK, &(nested("skills/group", "#     ^ warning: but not this one\n") + plugin));
        check(&CHECK, &(nested("skills/drafts", "") + plugin));
    }

    #[test]
    fn the_instructions_may_send_the_agent_to_it() {
        let instructions = "//- CLAUDE.md\nTo release, read `.claude/skills/group/a/SKILL.md`.\n";
        check(&CHECK, &(nested(".claude/skills/group", "#     ^ info: nested\n") + instructions));
    }

    #[test]
    fn a_part_of_another_skill_is_only_a_fault_if_that_does_not_name_it() {
        let outer = |body: &str| format!("//- .claude/skills/outer/SKILL.md\n{body}\n");
        check(&CHECK, &(nested(".claude/skills/outer", "#     ^ info: nested\n") + &outer("See a/SKILL.md.")));
        check(&CHECK, &(nested(".claude/skills/outer", "#     ^ error: nested\n") + &outer("Go on.")));
    }

    #[test]
    fn a_copy_of_a_skill_that_loads_is_not_missed() {
        let skill = |folder: &str| format!("//- .claude/skills/{folder}/SKILL.md\n---\ndescription: x\n---\n");
        let found = Fixture::new(&(skill("a") + &skill("group/a"))).diagnostics(".claude/skills/group/a/SKILL.md");
        let location = found.iter().find(|it| it.code() == CHECK.code).unwrap();
        assert_eq!(location.severity(), Severity::Info);
    }

    #[test]
    fn a_skill_that_loads_may_send_the_agent_to_it_but_one_that_does_not_load_may_not() {
        for (sender, path, severity) in [
            ("skills/router/SKILL.md", "../group/a/SKILL.md", "info"),
            ("commands/go.md", "${CLAUDE_PROJECT_DIR}/.claude/skills/group/a/SKILL.md", "info"),
            ("rules/go.md", "$CLAUDE_PROJECT_DIR/.claude/skills/group/a/SKILL.md", "info"),
            ("CLAUDE.md", "skills/group/a/SKILL.md", "info"),
            ("commands/go.md", ".claude/skills/a/SKILL.md", "error"),
            ("commands/go.md", ".claude/skills/group/<name>/SKILL.md", "error"),
            ("commands/README.md", "group/a/SKILL.md", "error"),
            ("skills/group/b/SKILL.md", "../a/SKILL.md", "error"),
        ] {
            let files = nested(".claude/skills/group", "") + &format!("//- .claude/{sender}\nRead `{path}`.\n");
            let found = Fixture::new(&files).diagnostics(".claude/skills/group/a/SKILL.md");
            assert_eq!(found[0].severity().name(), severity, "{sender}: {path}");
        }
    }

    #[test]
    fn another_hosts_version_of_a_command_is_not_missed() {
        let manifests = "//- .claude-plugin/plugin.json\n{}\n//- .codex-plugin/plugin.json\n{}\n";
        check(&CHECK, &(nested("skills/ported", "") + manifests + "//- commands/a.md\nGo.\n"));
        check(&CHECK, &(nested("skills/ported", "#     ^ error: nested\n") + manifests));
    }
}
