//! Which files are read, and in which forms.

use crate::{MAPPING, Workspace, broken};

const FAULTY: &str = "intent_flags: []\n";

fn paths(workspace: &Workspace, args: &[&str]) -> Vec<String> {
    workspace.findings(args).iter().map(|finding| finding["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_walk_enters_hidden_folders_and_skips_what_is_ignored() {
    let folders = [".claude", "built", "node_modules/a", "old", "target"];
    let workspace = Workspace::new(&[
        (".gitignore", "built/\n"),
        (".kleene.yaml", "exclude: [old/]\nintent: {files: [routes/*.yaml]}\n"),
        ("routes/a.yaml", FAULTY),
    ]);
    folders.iter().for_each(|folder| workspace.write(&format!("{folder}/intent-mapping.yml"), FAULTY));
    assert_eq!(paths(&workspace, &[]), [".claude/intent-mapping.yml", "routes/a.yaml"]);
    assert_eq!(
        paths(&workspace, &["old/intent-mapping.yml", "built/intent-mapping.yml"]),
        ["built/intent-mapping.yml", "old/intent-mapping.yml"]
    );
}

#[test]
fn an_ignored_skill_is_still_what_an_action_resolves_to() {
    let workspace = crate::clean();
    workspace.write(".gitignore", "skills/\n");
    assert_eq!(workspace.codes(&[]), [""; 0]);
}

#[test]
fn every_way_of_saving_a_mapping_gives_the_same_findings() {
    let workspace = broken();
    let (plain, expected) = (workspace.read(MAPPING), workspace.findings(&[]));
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{plain}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let texts = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        format!("\u{feff}{plain}"),
        plain.replace('\n', " \t\n"),
        plain.trim_end().to_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        workspace.write(MAPPING, bytes);
        assert_eq!(workspace.findings(&[]), expected);
    }
}

#[test]
fn flow_style_anchors_and_merge_keys_give_the_same_findings() {
    let workspace = broken();
    let expected = workspace.codes(&[]);
    let merged = workspace
        .read(MAPPING)
        .replace("    action: kit-ship\n    priority: 30", "    <<: [&usual { priority: 30 }, { action: kit-ship }]");
    workspace.write(MAPPING, merged.replace("kit-changelog\n    priority: 30", "kit-changelog\n    <<: *usual"));
    assert_eq!(workspace.codes(&[]), expected);
}

#[test]
fn columns_count_characters() {
    let workspace = Workspace::new(&[("é [x]/intent-mapping.yaml", "{ \"❤\u{fe0f}😀\": 1, intent_flags: [] }")]);
    let finding = &workspace.findings(&[])[0];
    assert_eq!(
        (finding["path"].as_str(), finding["start"]["column"].as_u64()),
        (Some("é [x]/intent-mapping.yaml"), Some(27))
    );
}

#[cfg(unix)]
#[test]
fn links_and_pipes_neither_hang_nor_repeat_a_run() {
    use std::os::unix::fs::symlink;

    let workspace = Workspace::new(&[("real/intent-mapping.yaml", FAULTY), ("pipe/other", "")]);
    symlink("..", workspace.path("real/loop")).unwrap();
    symlink("real", workspace.path("alias")).unwrap();
    symlink("nowhere", workspace.path("intent-mapping.yaml")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(workspace.path("pipe/intent-mapping.yaml"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(paths(&workspace, &[]), ["pipe/intent-mapping.yaml", "real/intent-mapping.yaml"]);
    assert_eq!(workspace.codes(&[]), ["syntax/unreadable", "intent/schema"]);
}

#[test]
fn a_closed_output_pipe_keeps_the_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = broken().command(&["check"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_subfolder_does_not_hide_a_link_to_its_parent() {
    let workspace =
        Workspace::new(&[("shared/one/SKILL.md", ""), ("shared/two/SKILL.md", ""), ("kit/.kleene.yaml", "")]);
    for (target, link) in [("../shared/one", "kit/a"), ("../shared", "kit/b")] {
        std::os::unix::fs::symlink(target, workspace.path(link)).unwrap();
    }
    assert_eq!(workspace.json(&["check", "kit"])["files_checked"], 2);
}

#[cfg(unix)]
#[test]
fn agents_and_commands_behind_a_linked_folder_are_checked_once() {
    let workspace = Workspace::new(&[
        (".kleene.yaml", ""),
        (".claude/settings.json", "{}"),
        ("ai/roles/a.md", "---\nname: a\ndescription: Reviews.\nallowedTools: Read\n---\nGo.\n"),
        ("ai/prompts/copy.md", "Copy $1 to $2.\n"),
    ]);
    for (target, link) in [("../ai/roles", ".claude/agents"), ("../ai/prompts", ".claude/commands")] {
        std::os::unix::fs::symlink(target, workspace.path(link)).unwrap();
    }
    assert_eq!(workspace.codes(&[]), ["component/argument_number", "component/ignored_field"]);
}
