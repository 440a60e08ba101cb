//! Paths follow a file or folder that is moved in the editor.

use std::fs;

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{Project, skill};

fn will_rename(client: &mut Client, project: &Project, moves: &[(&str, &str)]) -> Value {
    let files = moves.iter().map(|(from, to)| json!({"oldUri": project.uri(from), "newUri": project.uri(to)}));
    client.request("workspace/willRenameFiles", json!({"files": Vec::from_iter(files)}))
}

fn relocate(project: &Project, moves: &[(&str, &str)]) {
    let mut client = Client::start(project);
    let edit = will_rename(&mut client, project, moves);
    client.apply_on_disk(&edit);
    for (from, to) in moves {
        fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
        fs::rename(project.path(from), project.path(to)).unwrap();
    }
}

/// In each text, `«old→new»` marks a change. A file is named as it is before the moves.
#[track_caller]
fn check(moves: &[(&str, &str)], files: &[(&str, &str)]) {
    let side = |text: &str, side: usize| -> String {
        text.split(['«', '»']).map(|part| part.split('→').nth(side).unwrap_or(part)).collect()
    };
    let project = Project::empty();
    files.iter().for_each(|(name, text)| project.write(name, side(text, 0)));
    relocate(&project, moves);
    for (name, text) in files {
        let moved = moves.iter().find(|(from, _)| name == from || name.starts_with(&format!("{from}/")));
        let name = moved.map_or(name.to_string(), |(from, to)| name.replacen(from, to, 1));
        assert_eq!(project.read(&name), side(text, 1), "{name}");
    }
}

#[test]
fn every_way_to_write_a_path_follows_its_file() {
    let body = "😀 [a](«refs/a.md→docs/b%20c.md»#top) [b](./«refs/a.md→docs/b%20c.md»?raw=1) [c]\r\n\
        [d](/skills/s/«refs/%61.md→docs/b%20c.md») [e](<«refs/a.md→docs/b%20c.md»>) <img src=\"«refs/a.md→docs/b%20c.md»\">\r\n\
        `«refs/a.md→docs/b c.md»:12` `${CLAUDE_SKILL_DIR}/«refs/a.md→docs/b c.md»` and «refs/a.md→docs/b c.md».\r\n\
        Not [f](refs/aa.md), [g](refs/gone.md), other/refs/a.md or https://example.com/refs/a.md.\r\n\r\n\
        [c]: «refs/a.md→docs/b%20c.md» \"Title\"\r\n";
    check(
        &[("skills/s/refs/a.md", "skills/s/docs/b c.md")],
        &[
            ("skills/s/SKILL.md", &(skill("s") + body)),
            (
                "skills/s/refs/a.md",
                "# Top\n[up](../SKILL.md) [aa](«aa.md→../refs/aa.md») [me](«a.md→b%20c.md») `refs/aa.md`\n",
            ),
            ("skills/s/refs/aa.md", "[a](«a.md→../docs/b%20c.md»)\n"),
            ("skills/t/SKILL.md", &(skill("t") + "[a](refs/a.md)\n")),
            ("skills/t/refs/a.md", ""),
        ],
    );
}

#[test]
fn a_file_that_moves_keeps_what_it_points_at() {
    check(
        &[("CLAUDE.md", ".claude/CLAUDE.md")],
        &[
            (
                "CLAUDE.md",
                "@«→../»docs/a.md\n[a](«→../»docs/a.md) [all](«→../»docs/) `docs/a.md` docs/a.md [x](gone.md)\n",
            ),
            ("docs/a.md", "[back](../«→.claude/»CLAUDE.md) Every project has a CLAUDE.md.\n"),
        ],
    );
}

#[test]
fn a_folder_takes_its_inner_paths_along() {
    check(
        &[("skills/s", "attic/old/t")],
        &[
            ("skills/s/SKILL.md", &(skill("s") + "[a](./a.md) `scripts/r.sh` [out](«→../»../../README.md)\n")),
            ("skills/s/a.md", ""),
            ("skills/s/scripts/r.sh", "cat «skills/s→attic/old/t»/a.md\n"),
            ("skills/ss/a.md", ""),
            (
                "README.md",
                "[s](«skills/s→attic/old/t»/) [t](skills/ss/a.md) `«skills/s→attic/old/t»/*.md` s /s */skills/s/\n",
            ),
        ],
    );
}

#[test]
fn files_that_move_together_need_no_edit_between_them() {
    let files = [("a.md", "[b](b.md) [c](«→../»c.md)"), ("b.md", "[a](./a.md)"), ("c.md", "[a](«→d/»a.md)")];
    check(&[("a.md", "d/a.md"), ("b.md", "d/b.md")], &files);
}

#[test]
fn manifests_hooks_and_settings_follow() {
    let hook = |command: &str| json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}});
    let marketplace = r#"{"name": "m", "metadata": {"pluginRoot": "./plugins"}, "plugins": [
        {"name": "a", "source": "./plugins/«a→z»", "agents": ["./team/x.md"]}, {"name": "b", "source": "«b→./extra/b»"},
        {"name": "c", "source": "c"}]}"#;
    check(
        &[
            ("plugins/a", "plugins/z"),
            ("plugins/b", "extra/b"),
            ("plugins/c/team", "plugins/c/crew/all"),
            ("plugins/c/run.sh", "plugins/c/bin/go.sh"),
            (".claude/hooks/h.sh", "tools/h.sh"),
            ("p.txt", "prompts/p.txt"),
        ],
        &[
            (".claude-plugin/marketplace.json", marketplace),
            ("plugins/a/team/x.md", ""),
            ("plugins/b/README.md", ""),
            ("plugins/c/.claude-plugin/plugin.json", r#"{"name": "c", "agents": ["./«team→crew/all»/x.md"]}"#),
            ("plugins/c/hooks/hooks.json", &hook("sh \"${CLAUDE_PLUGIN_ROOT}\"/«run→bin/go».sh -x").to_string()),
            ("plugins/c/team/x.md", ""),
            ("plugins/c/run.sh", ""),
            (".claude/settings.json", &hook("\"$CLAUDE_PROJECT_DIR\"/«.claude/hooks→tools»/h.sh").to_string()),
            (".claude/hooks/h.sh", ""),
            ("opencode.json", r#"{"agent": {"a": {"prompt": "{file:./«→prompts/»p.txt}"}}}"#),
            ("p.txt", ""),
        ],
    );
}

#[test]
fn a_name_that_yaml_would_misread_is_quoted() {
    check(&[("old.json", "a #1.json")], &[(".kleene.yaml", "baseline: «old.json→\"a #1.json\"»\n"), ("old.json", "")]);
}

#[test]
fn the_references_of_a_design_set_follow_in_both_directions() {
    let project = Project::copy_of("library-design");
    let with_reference =
        |to: &str| format!("architecture_ref: {to}\n{}", project.read("design/epics/E1/features.yaml"));
    project.write("design/epics/E1/features.yaml", with_reference("../../architecture/architecture.yaml"));
    for (from, to) in [("design/architecture", "docs/system"), ("design/epics/E1", "E1")] {
        relocate(&project, &[(from, to)]);
        assert_eq!(project.findings(), [] as [Value; 0], "{from}");
    }
    assert!(project.read("E1/features.yaml").starts_with("architecture_ref: ../docs/system/architecture.yaml\n"));
}

#[test]
fn a_plan_follows_its_pack_even_from_another_machine() {
    let project = Project::copy_of("price-cache");
    let (plan, pack) = ("ImplementationPlan-cache.md", "ResearchPack-cache.md");
    let text = project.read(plan);
    project.write(plan, text.replace(pack, &format!("/home/ada/work/{pack}")));
    relocate(&project, &[(pack, "packs/ResearchPack-prices.md")]);
    assert_eq!(project.read(plan), text.replace(pack, "packs/ResearchPack-prices.md"));
}

#[test]
fn a_state_map_follows_its_code() {
    let project = Project::copy_of("bike-rental");
    relocate(&project, &[("src", "server/code")]);
    assert_eq!(project.findings(), [] as [Value; 0]);
}

#[test]
fn an_open_buffer_is_edited_as_it_stands() {
    let project = Project::empty();
    project.write("a.md", "");
    project.write("notes.md", "");
    let (mut client, uri) = (Client::start(&project), project.uri("notes.md"));
    client.open_text(&uri, "New: [a](a.md)");
    let edit = will_rename(&mut client, &project, &[("a.md", "b.md")]);
    client.apply(&json!({"edit": edit}));
    assert_eq!(client.text(&uri), "New: [a](b.md)");
    assert_eq!(will_rename(&mut client, &project, &[("gone.md", "c.md")]), Value::Null);
    let odd = json!({"files": [{"oldUri": "untitled:1", "newUri": "no uri"}]});
    assert_eq!(client.request("workspace/willRenameFiles", odd), Value::Null);
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_edited_once() {
    let project = Project::empty();
    project.write("a.md", "");
    project.write("AGENTS.md", "[a](a.md)");
    std::os::unix::fs::symlink("AGENTS.md", project.path("CLAUDE.md")).unwrap();
    relocate(&project, &[("a.md", "longer.md")]);
    assert_eq!(project.read("CLAUDE.md"), "[a](longer.md)");
}

#[test]
fn the_move_that_a_rename_holds_is_not_followed_twice() {
    let project = Project::empty();
    project.write("skills/old-name/SKILL.md", skill("old-name"));
    project.write("scripts/show.sh", "cat skills/old-name/SKILL.md\n");
    let mut client = Client::start(&project);
    let uri = client.open(&project, "skills/old-name/SKILL.md");
    let mut params = client.at(&uri, "old-name");
    params["newName"] = "new-name".into();
    assert!(client.request("textDocument/rename", params).to_string().contains("show.sh"));
    assert_eq!(will_rename(&mut client, &project, &[("skills/old-name", "skills/new-name")]), Value::Null);
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let project = Project::empty();
    project.write("a.md", "");
    project.write("legacy.md", b"caf\xe9 [a](a.md)");
    let mut client = Client::start(&project);
    will_rename(&mut client, &project, &[("a.md", "b.md")]);
    let warning = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(warning["params"]["message"].as_str().unwrap().contains("legacy.md cannot be read"), "{warning}");
}

fn warning(client: &mut Client) -> String {
    client.wait_for(|message| message["method"] == "window/showMessage")["params"]["message"].to_string()
}

#[cfg(unix)]
fn with_linked_skills(link: &str, target: &str) -> Project {
    let project = Project::empty();
    project.write("skills/kit-ship/SKILL.md", skill("kit-ship") + "[r](r.md)\n");
    project.write("skills/kit-ship/r.md", "");
    project.write("README.md", "[r](.claude/skills/kit-ship/r.md) [s](skills/kit-ship/SKILL.md)\n");
    fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    project
}

#[cfg(unix)]
#[test]
fn a_move_is_followed_under_each_name_that_a_linked_folder_gives_it() {
    for folder in ["skills", ".claude/skills"] {
        let project = with_linked_skills(".claude/skills", "../skills");
        relocate(&project, &[(&format!("{folder}/kit-ship/r.md"), &format!("{folder}/kit-ship/q.md"))]);
        assert!(project.read("skills/kit-ship/SKILL.md").ends_with("[r](q.md)\n"));
        assert!(project.read("README.md").starts_with("[r](.claude/skills/kit-ship/q.md)"));
    }
}

#[cfg(unix)]
#[test]
fn a_rename_through_a_linked_folder_reaches_the_paths_that_avoid_it() {
    let project = with_linked_skills(".claude/skills", "../skills");
    let mut client = Client::start(&project);
    let uri = client.open(&project, ".claude/skills/kit-ship/SKILL.md");
    let mut params = client.at(&uri, "kit-ship");
    params["newName"] = "kit-send".into();
    let edit = client.request("textDocument/rename", params);
    client.apply_on_disk(&edit);
    assert_eq!(project.read("README.md"), "[r](.claude/skills/kit-send/r.md) [s](skills/kit-send/SKILL.md)\n");
}

#[cfg(unix)]
#[test]
fn a_link_that_a_move_or_a_rename_leaves_dangling_is_named() {
    let project = with_linked_skills(".claude/skills/kit-ship", "../../skills/kit-ship");
    let mut client = Client::start(&project);
    will_rename(&mut client, &project, &[("skills/kit-ship", "skills/other")]);
    assert!(warning(&mut client).contains(".claude/skills/kit-ship is a symbolic link"));

    let mut client = Client::start(&project);
    let uri = client.open(&project, "skills/kit-ship/SKILL.md");
    let mut params = client.at(&uri, "kit-ship");
    params["newName"] = "kit-send".into();
    client.request("textDocument/rename", params);
    assert!(warning(&mut client).contains(".claude/skills/kit-ship is a symbolic link"));
}

#[test]
fn a_file_that_moves_and_cannot_be_read_is_named() {
    let project = Project::empty();
    project.write("d/x.md", "");
    project.write("d/legacy.md", b"caf\xe9 [x](x.md)");
    let mut client = Client::start(&project);
    will_rename(&mut client, &project, &[("d/legacy.md", "e/legacy.md")]);
    assert!(warning(&mut client).contains("legacy.md cannot be read"));
}

#[test]
fn a_command_gets_quotes_for_a_space_wherever_the_manifest_keeps_it() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [
        {"command": "sh «${CLAUDE_PLUGIN_ROOT}/bin/a.sh→\"${CLAUDE_PLUGIN_ROOT}/my tools/a.sh\"»"},
        {"command": "sh \"${CLAUDE_PLUGIN_ROOT}/«bin→my tools»/a.sh\""}]}]}}"#;
    let manifest = r#"{"name": "kit", "hooks": "./config/events.json"}"#;
    check(
        &[("bin", "my tools")],
        &[(".claude-plugin/plugin.json", manifest), ("config/events.json", hooks), ("bin/a.sh", "")],
    );
}

#[test]
fn a_link_in_a_file_that_was_only_just_written_follows_too() {
    let project = Project::empty();
    project.write("guide.md", "# Guide\n");
    let mut client = Client::start(&project);
    let moves = [("guide.md", "docs/guide.md")];
    // From here on, the server knows the folder.
    will_rename(&mut client, &project, &moves);
    project.write("index.md", "[a](guide.md)\n");
    let edit = will_rename(&mut client, &project, &moves);
    assert!(edit.to_string().contains("docs/guide.md"), "{edit}");
}
