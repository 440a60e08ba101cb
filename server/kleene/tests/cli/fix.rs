use std::fs;

use crate::{MAPPING, Workspace, broken};

#[test]
fn only_safe_fixes_are_applied_unless_asked_and_twice_changes_nothing() {
    let workspace = broken();
    let safe = workspace.read(MAPPING).replace("has_beta: yes", "has_beta: T");
    assert_eq!(workspace.run(&["check", "--fix"]).stderr, "Applied 1 fix to 1 file.\n");
    assert_eq!(workspace.read(MAPPING), safe);

    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    let all = safe
        .replace("kit-shpi", "kit-ship")
        .replace("release]\n", "release]\n    negative_keywords: [release notes]\n");
    assert_eq!(workspace.read(MAPPING), all.replace(", has_ship: F, has_beta: F", ""));
    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).stderr, "Nothing was changed.\n");
}

#[test]
fn diff_shows_the_result_and_writes_nothing() {
    let workspace = broken();
    let before = workspace.files();
    let patch = workspace.run(&["check", "--diff"]).stdout;
    assert!(patch.starts_with(&format!("--- a/{MAPPING}\n+++ b/{MAPPING}\n")), "{patch}");
    assert!(patch.contains("\n+    condition: { has_ship: T, has_beta: T }\n"), "{patch}");
    assert_eq!(workspace.files(), before);
}

#[test]
fn encoding_and_line_ends_survive() {
    let workspace = broken();
    let saved = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    let plain = workspace.read(MAPPING);
    workspace.write(MAPPING, saved(&plain.replace("fallback:\n  action: show_menu\n", "")));
    workspace.run(&["check", "--fix", "--unsafe-fixes", "--select", "intent/fallback_present"]);
    assert_eq!(fs::read(workspace.path(MAPPING)).unwrap(), saved(&(plain + "\n")));
}

#[test]
fn a_fix_that_would_break_a_routing_test_says_so_and_is_not_made() {
    let workspace = broken();
    workspace.write(MAPPING, format!("# expect: \"ship a beta\" -> kit-shpi\n{}", workspace.read(MAPPING)));
    let run = workspace.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(run.stdout.contains("Breaks \"ship a beta\". Change to `kit-ship`"), "{}", run.stdout);
    let text = workspace.read(MAPPING);
    assert!(text.contains("action: kit-shpi") && text.contains("has_beta: T }"), "{text}");
}

#[test]
fn errors_that_a_fix_only_uncovers_do_not_count_against_it() {
    let workspace = broken();
    workspace.write(MAPPING, workspace.read(MAPPING).replace("\nrules:", "\nrulse:"));
    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    assert!(workspace.read(MAPPING).contains("\nrules:"));
}

#[test]
fn a_read_only_file_is_left_whole() {
    let workspace = broken();
    let mut permissions = fs::metadata(workspace.path(MAPPING)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(workspace.path(MAPPING), permissions).unwrap();
    let before = workspace.files();
    let run = workspace.run(&["check", "--fix"]);
    assert_eq!((run.status, run.stderr.contains("read-only"), workspace.files()), (2, true, before));
}

#[cfg(unix)]
#[test]
fn modes_and_links_survive_but_no_link_leads_a_write_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (workspace, outside) = (broken(), broken());
    fs::rename(workspace.path(MAPPING), workspace.path("real.txt")).unwrap();
    fs::set_permissions(workspace.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../../real.txt", workspace.path(MAPPING)).unwrap();
    workspace.run(&["check", "--fix"]);
    assert!(workspace.path(MAPPING).is_symlink() && workspace.read("real.txt").contains("has_beta: T"));
    assert_eq!(fs::metadata(workspace.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);

    fs::remove_file(workspace.path(MAPPING)).unwrap();
    symlink(outside.path(MAPPING), workspace.path(MAPPING)).unwrap();
    let run = workspace.run(&["check", "--fix"]);
    assert!(
        run.stderr.contains("outside the workspace") && outside.read(MAPPING).contains("has_beta: yes"),
        "{}",
        run.stderr
    );
}

#[test]
fn the_summary_does_not_promise_a_fix_that_the_loop_refuses() {
    // Naming the first agent after its file would give it the name of the second.
    let agent = |name: &str| format!("---\n{name}description: Use when a review is needed.\n---\nReview it.\n");
    for (other, is_promised) in [("name: a\n", false), ("name: b\n", true)] {
        let workspace = Workspace::new(&[(".claude/agents/a.md", &agent("")), (".claude/agents/b.md", &agent(other))]);
        assert_eq!(workspace.run(&["check"]).stdout.contains("1 can be mended"), is_promised);
        let run = workspace.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!((run.stderr.contains("Applied 1 fix"), run.stdout.contains("can be mended")), (is_promised, false));
    }
}

#[test]
fn a_fix_of_prose_is_promised_without_a_trial_and_beside_one_that_is_refused() {
    let skill = "---\nname: c\ndescription: Prices it.\n---\nIt costs $2 a run.\n";
    let workspace = Workspace::new(&[(".claude/skills/c/SKILL.md", skill)]);
    assert!(workspace.run(&["check"]).stdout.contains("1 can be mended"));
    workspace.write(".claude/agents/a.md", "---\ndescription: Reviews.\n---\n");
    workspace.write(".claude/agents/b.md", "---\nname: a\ndescription: Reviews.\n---\n");
    assert!(workspace.run(&["check"]).stdout.contains("1 can be mended"));
    assert!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).stderr.contains("Applied 1 fix"));
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_fixed_once() {
    let command = "---\nname: a\ndescription: Checks this: and that\n---\nCheck it.\n";
    let workspace = Workspace::new(&[(".claude/commands/a.md", command), (".claude/skills/a/.keep", "")]);
    std::os::unix::fs::symlink("../../commands/a.md", workspace.path(".claude/skills/a/SKILL.md")).unwrap();
    let run = workspace.run(&["check", "--fix"]);
    assert_eq!(run.stderr, "Applied 1 fix to 1 file.\n");
    assert!(!run.stdout.contains("can be mended"), "{}", run.stdout);
    assert_eq!(
        workspace.read(".claude/skills/a/SKILL.md"),
        command.replace("Checks this: and that", "\"Checks this: and that\"")
    );
}

#[test]
fn a_file_that_moves_is_counted_once() {
    let workspace = Workspace::new(&[
        (".git/HEAD", ""),
        (".claude/skills/ship/skill.md", "---\nname: ship\ndescription: Ships.\n---\nShip it.\n"),
    ]);
    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).stderr, "Applied 1 fix to 1 file.\n");
    assert!(workspace.path(".claude/skills/ship/SKILL.md").exists());
}
