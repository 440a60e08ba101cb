//! A file costs a host nothing if that host gets the same thing from another place.

use crate::Workspace;

const SKILL: &str = "---\nname: ship\ndescription: Ships.\n---\nShip it.\n";

/// Whether `file` gets an error or a warning alone, and none once `others` are there.
fn is_settled_by(file: (&str, &str), around: &[(&str, &str)], others: &[(&str, &str)]) -> bool {
    let is_reported = |others: &[(&str, &str)]| {
        let findings = Workspace::new(&[&[file], around, others].concat()).findings(&[]);
        findings.iter().any(|it| it["path"] == file.0 && it["severity"] != "info")
    };
    is_reported(&[]) && !is_reported(others)
}

#[test]
fn a_misplaced_skill_is_kept_if_another_version_loads() {
    let nested = (".claude/skills/old-kit/ship/SKILL.md", SKILL);
    assert!(is_settled_by(nested, &[], &[(".claude/skills/ship/SKILL.md", &SKILL.replace("it.", "all."))]));
    assert!(!is_settled_by(nested, &[], &[(".claude/skills/ship/SKILL.md", &SKILL.replace(": ship", ": sail"))]));
}

#[test]
fn a_variant_inside_a_skill_is_a_part_of_it() {
    let variant = (".claude/skills/ship/copilot/SKILL.md", SKILL);
    let parent = ".claude/skills/ship/SKILL.md";
    assert!(is_settled_by(variant, &[], &[(parent, SKILL)]));
    assert!(!is_settled_by(variant, &[], &[(parent, &SKILL.replace(": ship", ": sail"))]));
}

#[test]
fn a_skill_that_was_copied_among_the_agents_is_kept() {
    assert!(is_settled_by((".gemini/agents/ship/SKILL.md", SKILL), &[], &[(".claude/skills/ship/SKILL.md", SKILL)]));
}

#[test]
fn a_host_with_its_own_version_of_a_skill_does_not_miss_that_of_another() {
    let hinted = SKILL.replace("Ships.", "Ships.\nargument-hint: [tag]");
    let copilot = [(".github/copilot-instructions.md", "Be brief.\n")];
    let (claude, shared) = (".claude/skills/ship/SKILL.md", ".agents/skills/ship/SKILL.md");
    assert!(is_settled_by((claude, &hinted), &copilot, &[(shared, SKILL)]));
    assert!(!is_settled_by((shared, &hinted), &copilot, &[(claude, &hinted)]));
}

#[test]
fn the_manifest_of_a_part_of_a_listed_plugin_is_not_read() {
    let inner = ("kit/part/.claude-plugin/plugin.json", r#"{"name": "part", "agents": "agents"}"#);
    let shop = r#"{"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./kit"}]}"#;
    assert!(is_settled_by(inner, &[], &[(".claude-plugin/marketplace.json", shop)]));
}

#[test]
fn a_misplaced_skill_is_kept_if_a_command_reads_it_by_its_path() {
    let flat = (".claude/skills/ship.md", SKILL);
    assert!(is_settled_by(flat, &[], &[(".claude/commands/go.md", "Read `.claude/skills/ship.md`.\n")]));
    assert!(!is_settled_by(flat, &[], &[(".claude/commands/go.md", "Use the ship skill.\n")]));
}

#[test]
fn a_plugin_ships_only_the_version_that_it_loads() {
    let other = ("kit/agent/skills/ship/SKILL.md", "---\ndescription: Ships.\n---\n");
    let manifest = [("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)];
    assert!(is_settled_by(other, &manifest, &[("kit/skills/ship/SKILL.md", SKILL)]));
}

#[test]
fn a_plugin_for_an_unknown_host_is_not_judged_for_the_known_ones() {
    let skill = SKILL.replace("Ships.", "Ships: all.");
    assert!(is_settled_by(("kit/skills/ship/SKILL.md", &skill), &[], &[("kit/.cursor-plugin/plugin.json", "{}")]));
}

#[test]
fn a_file_about_opencode_is_not_its_configuration() {
    let text = r#"{"agent": "opencode", "label": "OpenCode", "timeoutMs": 1, "commandTemplate": "opencode run"}"#;
    let has_error = |path| Workspace::new(&[(path, text)]).findings(&[]).iter().any(|it| it["severity"] == "error");
    assert!(has_error("opencode.json") && !has_error("bench/agents/opencode.json"));
}

#[test]
fn a_file_that_is_empty_or_calls_itself_retired_loses_nothing() {
    for (text, severity) in [
        ("", "info"),
        ("TBD\n", "info"),
        ("# DEPRECATED - see sail\n\nShip it.\n", "info"),
        ("> **Status: Archived**\n\n---\nname: ship\n---\n", "info"),
        ("# Find unused, deprecated, and dead code\n", "error"),
        ("# Deprecated calls\n", "error"),
        ("# Archive\n\nArchive the logs.\n", "error"),
    ] {
        let findings = Workspace::new(&[(".claude/skills/ship/SKILL.md", text)]).findings(&[]);
        assert_eq!(findings[0]["severity"], severity, "{text}");
    }
}

#[test]
fn a_folder_above_the_root_sets_nothing_aside() {
    let workspace =
        Workspace::new(&[("backup/ship/.kleene.yaml", ""), ("backup/ship/SKILL.md", "---\nname: ship\n---\n")]);
    assert_eq!(workspace.findings(&[])[0]["severity"], "error");
}

#[cfg(unix)]
#[test]
fn hooks_that_a_link_gives_to_a_plugin_are_not_astray() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#;
    let manifest = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let workspace = Workspace::new(&[manifest, (".claude/hooks/hooks.json", hooks)]);
    assert_eq!(workspace.codes(&[]), ["config/hook_location"]);
    std::os::unix::fs::symlink(".claude/hooks", workspace.path("hooks")).unwrap();
    assert_eq!(workspace.codes(&[]), [""; 0]);
}

#[test]
fn a_hosts_folder_inside_a_skill_is_for_another_project() {
    assert!(is_settled_by(("kit/ship/starter/.claude/settings.json", "{,}"), &[], &[("kit/ship/SKILL.md", SKILL)]));
    let inner = ("kit/new/profiles/npm/.github/skills/ship/SKILL.md", "---\nname: [\n---\nShip it.\n");
    assert!(is_settled_by(inner, &[], &[("kit/new/SKILL.md", &SKILL.replace("ship", "new").replace("Ship", "Make"))]));
}

#[test]
fn copilots_instructions_do_not_put_it_in_force_for_claude_codes_agents() {
    let agent = (".claude/agents/a.md", "---\nname: a\ndescription: Use when: asked\n---\nGo.\n");
    for (sign, severity) in [(".github/copilot-instructions.md", "info"), (".github/agents/README.md", "error")] {
        assert_eq!(Workspace::new(&[agent, (sign, "Be brief.\n")]).findings(&[])[0]["severity"], severity);
    }
}

#[test]
fn a_path_into_a_submodule_or_to_a_file_with_a_sample_may_be_there_for_others() {
    let memory = ("CLAUDE.md", "@shared/rules.md\n");
    assert!(is_settled_by(memory, &[], &[(".gitmodules", "[submodule \"a\"]\r\n\tpath = shared\r\n")]));
    assert!(!is_settled_by(memory, &[], &[(".gitmodules", "[submodule \"a\"]\n\tpath = share\n")]));
    assert!(!is_settled_by(memory, &[], &[(".gitmodules", "path = shared\n"), ("shared/rulez.md", "")]));
    assert!(is_settled_by(memory, &[], &[("shared/rules.example.md", "")]));
    assert!(!is_settled_by(memory, &[], &[("shared/other.md.example", "")]));
}

#[cfg(unix)]
#[test]
fn a_link_may_lead_into_a_submodule_that_is_not_checked_out() {
    let workspace = Workspace::new(&[("CLAUDE.md", "@rules/a.md\n"), (".gitmodules", "path = shared\n")]);
    std::os::unix::fs::symlink("shared/rules", workspace.path("rules")).unwrap();
    assert_eq!(workspace.findings(&[])[0]["severity"], "info");
}

#[test]
fn a_skill_in_one_package_with_a_registry_of_skills_is_that_programs() {
    let skill = ("apps/cli/bundled-skills/mail/SKILL.md", "---\nid: mail\n---\nRead the mail.\n");
    let around = [(".git/HEAD", ""), ("CLAUDE.md", "Be brief.\n"), ("apps/cli/package.json", "{}")];
    assert!(is_settled_by(skill, &around, &[("apps/cli/src/skills/registry.ts", "read('manifest.json');\n")]));
    assert!(!is_settled_by(skill, &around, &[("apps/web/src/skills/registry.ts", "read('manifest.json');\n")]));
}

#[test]
fn what_every_known_host_would_lose_is_no_error_in_the_folder_of_another() {
    for (folder, severity) in [(".cursor/skills", "warning"), ("skills", "error")] {
        let workspace = Workspace::new(&[(".git/HEAD", ""), (&format!("{folder}/ship/SKILL.md"), "Ship it.\n")]);
        assert_eq!(workspace.findings(&[])[0]["severity"], severity);
    }
}

#[test]
fn a_skill_without_a_folder_is_kept_if_a_hook_reads_it() {
    let (flat, manifest) = (("skills/ship.md", SKILL), [(".claude-plugin/plugin.json", r#"{"name": "kit"}"#)]);
    assert!(is_settled_by(flat, &manifest, &[("hooks/start", "cat \"${ROOT}/skills/ship.md\"\n")]));
    assert!(!is_settled_by(flat, &manifest, &[("hooks/start", "cat \"${ROOT}/notes/ship.md\"\n")]));
}

#[test]
fn a_skill_without_a_folder_is_kept_if_it_loads_as_a_command() {
    let flat = (".claude/skills/ship.md", SKILL);
    assert!(is_settled_by(flat, &[], &[(".claude/commands/ship.md", SKILL)]));
    assert!(!is_settled_by(flat, &[], &[(".claude/commands/ship.md", "Sail away.\n")]));
}

#[test]
fn another_tools_source_of_a_skill_that_loads_is_kept() {
    let source = (".forge/skills/ship/SKILL.md", "Ship it.\n");
    assert!(is_settled_by(source, &[], &[(".claude/skills/ship/SKILL.md", SKILL)]));
    assert!(!is_settled_by(("skills/ship/SKILL.md", source.1), &[], &[(".claude/skills/ship/SKILL.md", SKILL)]));
}

#[test]
fn a_hosts_folder_for_other_things_offers_only_a_collection() {
    let is_reported = |path: &str| {
        let findings = Workspace::new(&[(path, &format!("<!-- A copy. -->\n{SKILL}"))]).findings(&[]);
        findings.iter().any(|it| it["severity"] != "info")
    };
    assert!(!is_reported(".opencode/plugins/ship/SKILL.md"));
    assert!(is_reported(".github/plugins/kit/skills/ship/SKILL.md"));
}

#[test]
fn a_skill_under_another_name_is_lost_unless_its_folder_has_a_skill_file() {
    for name in ["SKILLS.md", "ship.md", "README.md"] {
        let misnamed = format!(".claude/skills/ship/{name}");
        assert!(is_settled_by((&misnamed, SKILL), &[], &[(".claude/skills/ship/SKILL.md", SKILL)]), "{name}");
    }
    for other in [".claude/skills/shared/notes.md", ".claude/skills/ship/SKILL.short.md"] {
        assert!(Workspace::new(&[(other, SKILL)]).findings(&[]).is_empty(), "{other}");
    }
}

#[test]
fn many_skills_without_front_matter_are_prompts_unless_a_host_is_in_sight() {
    let paths: Vec<String> = (0..4).map(|it| format!("skills/s{it}/SKILL.md")).collect();
    let others: Vec<(&str, &str)> = paths.iter().map(|path| (path.as_str(), path.as_str())).collect();
    let bare = ("skills/ship/SKILL.md", "Ship it.\n");
    assert!(is_settled_by(bare, &[], &others));
    assert!(!is_settled_by(bare, &[("README.md", "For Codex.\n")], &others));
}

#[test]
fn a_parent_may_call_its_part_by_a_short_name() {
    let part = ("kits/office/skills/office-slides/SKILL.md", "Make slides.\n");
    let parent = |body: &str| format!("---\nname: office\ndescription: Files.\n---\n{body}\n");
    assert!(is_settled_by(part, &[], &[("kits/office/SKILL.md", &parent("Load `slides`."))]));
    assert!(!is_settled_by(part, &[], &[("kits/office/SKILL.md", &parent("Write."))]));
}

#[cfg(unix)]
#[test]
fn a_link_that_codex_does_not_follow_is_no_loss_if_it_finds_the_target() {
    let has_error = |target: &str| {
        let workspace = Workspace::new(&[(target, SKILL), (".codex/skills/ship/notes.txt", "")]);
        std::os::unix::fs::symlink(format!("../../../{target}"), workspace.path(".codex/skills/ship/SKILL.md"))
            .unwrap();
        workspace.findings(&[]).iter().any(|it| it["severity"] == "error")
    };
    assert!(has_error("store/ship/SKILL.md"));
    assert!(!has_error(".agents/skills/ship/SKILL.md"));
}

#[test]
fn a_plugin_from_a_code_host_is_the_repository_itself_only_if_it_stands_alone() {
    let has_error = |names: &[&str]| {
        let entry = |name: &&str| serde_json::json!({"name": name, "source": {"source": "github", "repo": format!("a/{name}")}});
        let plugins: Vec<_> = names.iter().map(entry).collect();
        let shop = serde_json::json!({"name": "shop", "owner": {"name": "A"}, "plugins": plugins}).to_string();
        let workspace =
            Workspace::new(&[(".claude-plugin/marketplace.json", &shop), ("skills/work/ship/SKILL.md", SKILL)]);
        workspace.findings(&[]).iter().any(|it| it["severity"] == "error")
    };
    assert!(has_error(&["kit"]));
    assert!(!has_error(&["kit", "tools"]));
}

#[test]
fn a_prompt_among_the_agents_is_kept_if_a_workflow_reads_it() {
    let prompt = (".github/agents/mend.agent.md", "Mend the build.\n");
    let workflow = (".github/workflows/mend.yml", "run: claude -p \"$(cat .github/agents/mend.agent.md)\"\n");
    assert!(is_settled_by(prompt, &[], &[workflow]));
}

#[test]
fn a_skill_that_only_a_user_starts_needs_no_description_for_claude_code() {
    let has_error = |more: &str| {
        let text = format!("---\nname: ship\n{more}---\nShip it.\n");
        Workspace::new(&[(".claude/skills/ship/SKILL.md", &text)])
            .findings(&[])
            .iter()
            .any(|it| it["severity"] == "error")
    };
    assert!(has_error("") && !has_error("disable-model-invocation: true\n"));
}

#[test]
fn another_hosts_name_for_a_tool_costs_nothing_beside_the_right_one() {
    let is_reported = |tools: &str| {
        let text = format!("---\nname: a\ndescription: Reads.\ntools: {tools}\n---\nRead.\n");
        Workspace::new(&[(".claude/agents/a.md", &text)]).findings(&[]).iter().any(|it| it["severity"] != "info")
    };
    assert!(is_reported("Grep, read") && !is_reported("Read, read"));
}

#[test]
fn a_skill_in_no_hosts_form_is_for_the_program_that_reads_such_files() {
    let skill = ("skills/plot/SKILL.md", "# Plot\n\nBuild it up.\n");
    let around = [(".git/HEAD", ""), ("CLAUDE.md", "Be brief.\n")];
    assert!(is_settled_by(skill, &around, &[("src/skills/loader.ts", "read(join(folder, 'SKILL.md'));\n")]));
    assert!(!is_settled_by(skill, &around, &[("src/skills/loader.ts", "read('skills.json');\n")]));
}

#[test]
fn a_page_without_front_matter_needs_the_name_and_the_place_of_a_skill() {
    let (git, text) = ((".git/HEAD", ""), "# Deploy\n\nPaste this into a chat.\n");
    assert!(is_settled_by(("SKILL.md", text), &[git], &[("Cargo.toml", "[package]\n")]));
    for (path, is_reported) in [("skills/a/skill.md", false), (".claude/skills/a/skill.md", true)] {
        let findings = Workspace::new(&[git, (path, text)]).findings(&[]);
        assert_eq!(findings.iter().any(|it| it["severity"] != "info"), is_reported, "{path}");
    }
}

#[test]
fn a_plugin_inside_a_skill_or_among_a_projects_skills_is_a_copy_from_elsewhere() {
    let agent = "---\nname: a\ndescription: A.\nallowed-tools: Read\n---\nGo.\n";
    for (plugin, severity) in
        [("vendors/kit", "warning"), (".claude/skills/ext/kit", "info"), ("skills/ship/kit", "info")]
    {
        let (manifest, path) = (format!("{plugin}/.claude-plugin/plugin.json"), format!("{plugin}/agents/a.md"));
        let files =
            [(".git/HEAD", ""), ("skills/ship/SKILL.md", SKILL), (&manifest, r#"{"name": "kit"}"#), (&path, agent)];
        let findings = Workspace::new(&files).findings(&["--select", "component/ignored_field"]);
        assert_eq!(findings[0]["severity"], severity, "{plugin}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_from_the_authors_own_checkout_puts_a_skill_in_place() {
    for (target, severity) in [("/home/ada/.claude/skills/kit/ship", "info"), ("/home/ada/other/ship", "error")] {
        let workspace = Workspace::new(&[(".git/HEAD", ""), (".claude/skills/kit/ship/SKILL.md", SKILL)]);
        std::os::unix::fs::symlink(target, workspace.path(".claude/skills/ship")).unwrap();
        assert_eq!(workspace.findings(&[])[0]["severity"], severity);
    }
}

#[test]
fn a_configuration_below_the_root_may_be_built_together_with_its_agent() {
    let configuration = ("targets/opencode/opencode.json", r#"{"default_agent": "lead"}"#);
    assert!(is_settled_by(configuration, &[(".git/HEAD", "")], &[("content/lead.md", "Lead.\n")]));
}

#[test]
fn front_matter_of_another_kind_makes_no_skill_apart_from_the_skills() {
    let (git, skills) = ([(".git/HEAD", "")], [(".github/skills/ship/SKILL.md", SKILL)]);
    assert!(is_settled_by(("src/ui/SKILL.md", "---\ntitle: UI\n---\nNotes.\n"), &git, &skills));
    assert!(!is_settled_by(("src/ui/SKILL.md", "---\nname: ui\n---\nNotes.\n"), &git, &skills));
}

#[test]
fn the_templates_of_another_tool_are_not_published() {
    for (folder, severity) in [(".squad/templates", "info"), ("templates", "error")] {
        let workspace = Workspace::new(&[(".git/HEAD", ""), (&format!("{folder}/skills/a/SKILL.md"), "Ship it.\n")]);
        assert_eq!(workspace.findings(&[])[0]["severity"], severity);
    }
}

#[test]
fn a_marketplace_shows_which_host_the_skills_beside_it_are_for() {
    let nameless = ("skills/ship/SKILL.md", "---\ndescription: Ships.\n---\nShip it.\n");
    let marketplace = r#"{"name": "shop", "owner": {"name": "A"}, "plugins": []}"#;
    assert!(is_settled_by(nameless, &[(".git/HEAD", "")], &[(".claude-plugin/marketplace.json", marketplace)]));
}

#[test]
fn nobody_starts_a_host_deep_in_the_folder_of_another() {
    for (around, severity) in [(".claude/ext/kit", "info"), ("ext/kit", "error")] {
        let workspace =
            Workspace::new(&[(".git/HEAD", ""), (&format!("{around}/.codex/skills/a/SKILL.md"), "Ship.\n")]);
        assert_eq!(workspace.findings(&[])[0]["severity"], severity);
    }
}
