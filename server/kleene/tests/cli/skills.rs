use crate::{Workspace, repository};

const SOUND: &str = "---\nname: a\ndescription: Does a thing.\n---\n";

fn broken() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/skills-broken"))
}

#[test]
fn a_family_without_a_report_says_so() {
    let run = crate::clean().run(&["report", ".", "--family", "skill"]);
    assert_eq!((run.status, run.stderr.contains("the skill family has no report")), (2, true), "{}", run.stderr);
}

#[test]
fn the_host_flag_decides_what_is_an_error() {
    let workspace = Workspace::new(&[("skills/a/SKILL.md", &format!("\u{feff}{SOUND}"))]);
    let status = |flags: &[&str]| workspace.run(&[&["check"], flags].concat()).status;
    assert_eq!(
        [status(&[]), status(&["--host", "opencode"]), status(&["--host", "opencode", "--host", "codex"])],
        [0, 0, 1]
    );
    assert_eq!(status(&["--host", "emacs"]), 2);
}

#[test]
fn safe_fixes_mend_loading_and_keep_the_text() {
    let workspace = broken();
    let before = workspace.codes(&[]);
    assert_eq!(
        before,
        ["front_matter", "description_cut", "missing_file", "invalid_yaml", "broken_link"]
            .map(|name| format!("skill/{name}"))
    );
    workspace.run(&["check", "--fix"]);
    assert_eq!(workspace.codes(&[]), ["skill/missing_file"]);
    assert!(
        workspace
            .read("skills/triage/SKILL.md")
            .contains("description: \"Sorts new bug reports. Use when: asked to triage.\"\n")
    );
    assert!(workspace.read("skills/hotfix/SKILL.md").starts_with(
        "---\nname: hotfix\ndescription: \"Ships a fix for a #p0 incident. Use when production is down.\"\n"
    ));
}

#[test]
fn a_file_is_renamed_and_re_encoded_and_edited_in_one_run() {
    let workspace = Workspace::new(&[]);
    let text = format!("\u{feff}{}", SOUND.replace("a thing", "this: that").replace('\n', "\r\n"));
    workspace.write("skills/a/skill.md", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    let fixed = b"---\r\nname: a\r\ndescription: \"Does this: that.\"\r\n---\r\n".to_vec();
    assert_eq!(workspace.files(), [("skills/a/SKILL.md".to_owned(), fixed)]);
}

#[test]
fn one_named_file_has_its_neighbours_as_context() {
    let workspace = Workspace::new(&[
        ("skills/a/SKILL.md", SOUND),
        ("skills/b/SKILL.md", SOUND),
        ("skills/a/notes/x.md", "[a](../SKILL.md#gone)"),
    ]);
    assert_eq!(workspace.codes(&["skills/a/SKILL.md"]), ["skill/duplicate_name"]);
    assert_eq!(workspace.codes(&["skills/a/notes/x.md"]), ["skill/dead_anchor"]);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_lost_on_codex_but_a_linked_folder_is_fine() {
    use std::os::unix::fs::symlink;

    let workspace = Workspace::new(&[("shared/a/SKILL.md", SOUND), (".codex/skills/README.txt", "")]);
    symlink("../../shared/a", workspace.path(".codex/skills/a")).unwrap();
    assert_eq!(workspace.codes(&[".", ".codex/skills/a"]), [""; 0]);
    std::fs::remove_file(workspace.path(".codex/skills/a")).unwrap();
    std::fs::create_dir(workspace.path(".codex/skills/a")).unwrap();
    symlink("../../../shared/a/SKILL.md", workspace.path(".codex/skills/a/SKILL.md")).unwrap();
    let findings = workspace.findings(&[]);
    assert_eq!(
        (findings.len(), &findings[0]["code"], &findings[0]["severity"]),
        (1, &"skill/location".into(), &"error".into())
    );
}
