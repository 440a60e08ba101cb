//! Writing beside other runs, after an interrupted one, and through links.

#[cfg(unix)]
use std::fs;
use std::process::Stdio;

use crate::Workspace;

const RUNS: usize = 8;

fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Does job {name}.\n---\nDo it.\n")
}

/// Skills `s0`, `s1` and so on, each with a blank line before its front matter.
fn faulty_skills() -> Workspace {
    let workspace = Workspace::new(&[(".git/HEAD", "")]);
    (0..RUNS).for_each(|n| workspace.write(&format!("skills/s{n}/SKILL.md"), format!("\n{}", skill(&format!("s{n}")))));
    workspace
}

/// Gives the exit statuses. Each run has its number in place of `#`.
fn run_at_once(workspace: &Workspace, line: &str) -> Vec<i32> {
    let start = |n: usize| {
        let line = line.replace('#', &n.to_string());
        let mut command = workspace.command(&line.split(' ').collect::<Vec<_>>());
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let runs: Vec<_> = (0..RUNS).map(start).collect();
    runs.into_iter().map(|mut run| run.wait().unwrap().code().unwrap()).collect()
}

#[test]
fn runs_at_once_each_add_their_entries_to_one_baseline() {
    let workspace = faulty_skills();
    assert_eq!(run_at_once(&workspace, "check skills/s# --write-baseline new/b.json"), [0; RUNS]);
    assert_eq!(workspace.json(&["check", "--baseline", "new/b.json"])["in_baseline"], RUNS);
}

#[test]
fn runs_at_once_undo_no_fix_and_all_succeed() {
    let workspace = faulty_skills();
    assert_eq!(run_at_once(&workspace, "check --fix"), [0; RUNS]);
    (0..RUNS).for_each(|n| assert_eq!(workspace.read(&format!("skills/s{n}/SKILL.md")), skill(&format!("s{n}"))));
}

#[test]
fn the_next_run_removes_what_an_interrupted_one_left_and_nothing_else() {
    let workspace = faulty_skills();
    let [beside_fix, elsewhere, beside_baseline] =
        ["skills/s0", "docs", "ci"].map(|folder| format!("{folder}/.kleene-staged-a1B2c3.tmp"));
    for name in [&beside_fix, &elsewhere, &beside_baseline, "skills/s0/.kleene-backup"] {
        workspace.write(name, "half");
    }
    workspace.run(&["check", "--write-baseline", "ci/b.json"]);
    assert!(!workspace.path(&beside_baseline).exists());
    workspace.run(&["check", "--fix"]);
    assert!(!workspace.path(&beside_fix).exists() && !workspace.path(&elsewhere).exists());
    assert_eq!(workspace.read("skills/s0/.kleene-backup"), "half");
}

#[cfg(unix)]
#[test]
fn a_hard_link_that_a_fix_splits_is_named() {
    let workspace = faulty_skills();
    fs::hard_link(workspace.path("skills/s1/SKILL.md"), workspace.path("copy.txt")).unwrap();
    let said = workspace.run(&["check", "--fix"]).stderr;
    assert!(said.contains("skills/s1/SKILL.md was a hard link") && said.matches("hard link").count() == 1, "{said}");
}

#[cfg(unix)]
#[test]
fn a_skill_that_is_linked_by_its_file_and_by_its_folder_is_fixed_once() {
    use std::os::unix::fs::symlink;

    for paths in [&["."][..], &[".claude", ".agents"], &[".agents/skills/s0/SKILL.md", "skills/s0"]] {
        let workspace = faulty_skills();
        fs::create_dir_all(workspace.path(".claude/skills/s0")).unwrap();
        fs::create_dir_all(workspace.path(".agents/skills")).unwrap();
        symlink("../../../skills/s0/SKILL.md", workspace.path(".claude/skills/s0/SKILL.md")).unwrap();
        symlink("../../skills/s0", workspace.path(".agents/skills/s0")).unwrap();
        let run = workspace.run(&[&["check", "--fix"], paths].concat());
        assert_eq!((run.status, workspace.read("skills/s0/SKILL.md")), (0, skill("s0")), "{}", run.stderr);
        assert!(workspace.path(".claude/skills/s0/SKILL.md").is_symlink());
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_workspace_costs_only_its_own_fix() {
    let late = "\n---\nname: a\ndescription: Ships.\n---\n";
    let (workspace, outside) =
        (Workspace::new(&[("skills/a/SKILL.md", late), ("more/a/.keep", "")]), Workspace::new(&[("SKILL.md", late)]));
    std::os::unix::fs::symlink(outside.path("SKILL.md"), workspace.path("more/a/SKILL.md")).unwrap();
    assert!(workspace.run(&["check"]).stdout.contains("1 can be mended"));
    assert!(workspace.run(&["check", "--fix"]).stderr.contains("outside the workspace"));
    assert_eq!((&*workspace.read("skills/a/SKILL.md"), &*outside.read("SKILL.md")), (late.trim_start(), late));
}

#[cfg(unix)]
#[test]
fn no_fix_moves_what_a_link_leads_to() {
    let skill = "---\nname: a\ndescription: Ships.\n---\n";
    let workspace = Workspace::new(&[("skills/a/skill.md", skill), (".claude/skills/a/.keep", "")]);
    let link = workspace.path(".claude/skills/a/SKILL.md");
    std::os::unix::fs::symlink("../../../skills/a/skill.md", &link).unwrap();
    assert!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).stderr.contains("will lead nowhere"));
    assert!(link.exists());
}
