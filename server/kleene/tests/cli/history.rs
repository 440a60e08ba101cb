//! Leads from commit messages, in real repositories. These tests need `git`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::harness::Workspace;

const SOURCE: &str = "if overdue:\n    fee = 1\n";

/// It has none of the user's settings, nor the variables of a hook that runs the tests.
fn git_command(workspace: &Workspace, args: &[&str]) -> Command {
    let mut git = Command::new("git");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_")) {
        git.env_remove(name);
    }
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", workspace.path("no-settings"));
    git.args(["-c", "user.name=Dana", "-c", "user.email=dana@example.invalid"])
        .args(args)
        .current_dir(workspace.path(""));
    git
}

fn git(workspace: &Workspace, args: &[&str]) -> String {
    let output = git_command(workspace, args).output().expect("git is on PATH");
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// A repository with `src/a.py`, and one commit on top of the other for each message.
fn repository_with(messages: &[&str]) -> Workspace {
    let workspace = Workspace::new(&[("src/a.py", SOURCE)]);
    git(&workspace, &["init", "--quiet"]);
    git(&workspace, &["add", "src"]);
    for message in messages {
        git(&workspace, &["commit", "--allow-empty", "--allow-empty-message", "--message", message]);
    }
    workspace
}

/// Makes a commit from its bytes, and makes it `HEAD`. `rest` is any further headers, a blank line and the message.
fn raw_commit(workspace: &Workspace, parents: &[&str], time: u32, rest: &[u8]) -> String {
    let tree = git(workspace, &["write-tree"]);
    let parents: String = parents.iter().map(|parent| format!("parent {parent}\n")).collect();
    let person = format!("Dana <dana@example.invalid> {time} +0000");
    let headers = format!("tree {tree}\n{parents}author {person}\ncommitter {person}\n");
    workspace.write("commit", [headers.as_bytes(), rest].concat());
    let id = git(workspace, &["hash-object", "-t", "commit", "-w", "commit"]);
    git(workspace, &["update-ref", "HEAD", &id]);
    id
}

fn lose_commit(workspace: &Workspace, revision: &str) {
    let id = git(workspace, &["rev-parse", revision]);
    fs::rename(workspace.path(&format!(".git/objects/{}/{}", &id[..2], &id[2..])), workspace.path("lost")).unwrap();
}

#[derive(Debug)]
struct Leads {
    places: Vec<String>,
    texts: Vec<String>,
    /// What the scan says of the commit messages, among the sources that were searched or not.
    source: String,
    stderr: String,
}

fn leads(workspace: &Workspace, path: &str) -> Leads {
    leads_of(workspace.command(&["states", "scan", path]))
}

fn leads_of(mut scan: Command) -> Leads {
    let output = scan.args(["--format", "json"]).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    let scan: Value = serde_json::from_slice(&output.stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let all = |key: &str| scan["states"][0]["leads"].as_array().unwrap().iter().map(|lead| text(&lead[key])).collect();
    let sources = ["sources_searched", "sources_not_searched"].iter().flat_map(|key| scan[key].as_array().unwrap());
    let source = sources.map(text).find_map(|it| Some(it.strip_prefix("commit messages ")?.to_owned())).unwrap();
    Leads { places: all("place"), texts: all("text"), source, stderr }
}

#[test]
fn a_whole_message_is_a_lead_from_any_folder() {
    let workspace = repository_with(&["Add fees\n\ncommit to overdue\nbikes", "", "Tidy up"]);
    let mut from_below = workspace.command(&["states", "scan", "a.py"]);
    from_below.current_dir(workspace.path("src"));
    for found in [leads(&workspace, "src"), leads_of(from_below)] {
        assert_eq!(found.texts, ["Add fees commit to overdue bikes"]);
        assert_eq!(found.places, [format!("commit {}", &git(&workspace, &["rev-parse", "HEAD~2"])[..8])]);
        assert_eq!((&*found.source, &*found.stderr), ("(3 commits)", ""));
    }
}

#[test]
fn the_commits_nearest_to_head_come_first_whatever_their_dates() {
    let workspace = repository_with(&[]);
    let commit = |parents: &[&str], time: u32, name: &str| {
        raw_commit(&workspace, parents, time, format!("\noverdue {name}\n").as_bytes())
    };
    let root = commit(&[], 1, "root");
    let main = commit(&[&root], 2, "main");
    let side = (1..5).fold(root, |parent, n| commit(&[&parent], 2 + n, &format!("side {n}")));
    commit(&[&main, &side], 9, "merge");
    let found = leads(&workspace, "src");
    assert_eq!(found.texts, ["overdue merge", "overdue main", "overdue side 4", "overdue root"]);
    assert_eq!(found.source, "(7 commits)");
}

#[test]
fn a_new_repository_is_told_from_none_and_from_a_damaged_one() {
    assert_eq!(leads(&repository_with(&[]), "src").source, "(0 commits)");
    let found = leads(&Workspace::new(&[("src/a.py", SOURCE)]), "src");
    assert_eq!((&*found.source, &*found.stderr), ("(no repository)", ""));
    for file in ["config", "HEAD", "refs/heads/fees"] {
        let workspace = repository_with(&["overdue"]);
        git(&workspace, &["branch", "--move", "fees"]);
        workspace.write(&format!(".git/{file}"), "[[\n");
        let found = leads(&workspace, "src");
        assert!(found.source.starts_with("(the repository cannot be read: "), "{file}: {found:?}");
    }
}

#[test]
fn a_worktree_and_a_shallow_clone_have_their_own_histories() {
    let workspace = repository_with(&["overdue 1", "overdue 2", "overdue 3"]);
    git(&workspace, &["worktree", "add", "--detach", "older", "HEAD~1"]);
    git(&workspace, &["clone", "--no-local", "--depth=2", ".", "shallow"]);
    assert_eq!(leads(&workspace, "older/src").texts, ["overdue 2", "overdue 1"]);
    assert_eq!(leads(&workspace, "shallow/src").texts, ["overdue 3", "overdue 2"]);
}

#[test]
fn the_history_ends_at_a_lost_commit() {
    let workspace = repository_with(&["overdue 1", "overdue 2", "overdue 3"]);
    lose_commit(&workspace, "HEAD~2");
    assert_eq!(leads(&workspace, "src").texts, ["overdue 3", "overdue 2"]);
}

#[test]
fn a_message_is_read_in_the_encoding_that_it_declares() {
    let workspace = repository_with(&[]);
    let declared = raw_commit(&workspace, &[], 1, b"encoding ISO-8859-1\n\noverdue caf\xe9\n");
    raw_commit(&workspace, &[&declared], 2, b"\noverdue caf\xe9 \xff\n");
    assert_eq!(leads(&workspace, "src").texts, ["overdue caf\u{fffd} \u{fffd}", "overdue café"]);
}

#[test]
fn neither_settings_nor_the_variables_of_a_hook_change_the_leads() {
    let (workspace, other) = (repository_with(&["overdue 1", "overdue café"]), repository_with(&["overdue elsewhere"]));
    workspace.write(".git/info/grafts", git(&workspace, &["rev-parse", "HEAD"]) + "\n");
    for (key, value) in
        [("i18n.logOutputEncoding", "UTF-16"), ("format.pretty", "oneline"), ("core.worktree", "../gone")]
    {
        git(&workspace, &["config", key, value]);
    }
    let mut scan = workspace.command(&["states", "scan", "src"]);
    scan.env("GIT_DIR", other.path(".git")).env("GIT_OBJECT_DIRECTORY", other.path(".git/objects"));
    assert_eq!(leads_of(scan).texts, ["overdue café", "overdue 1"]);
}

#[test]
fn without_git_the_rest_is_done_and_the_cause_is_said() {
    const WARNING: &str = "Commit messages are not searched: git is not installed, or not on PATH.\n";
    let workspace = repository_with(&["overdue"]);
    workspace.write("AGENTS.md", "An overdue bike costs more.\n");
    let without_git = |args: &[&str]| {
        let mut command = workspace.command(args);
        command.env("PATH", workspace.path("src"));
        command
    };
    let found = leads_of(without_git(&["states", "scan", "src"]));
    assert_eq!(found.places, ["AGENTS.md:1"]);
    assert_eq!((&*found.source, &*found.stderr), ("(git is not installed, or not on PATH)", WARNING));
    for (args, warning) in
        [(&["states", "init", "--domain", "fees", "src"][..], WARNING), (&["states", "scan", "--no-leads", "src"], "")]
    {
        let output = without_git(args).output().unwrap();
        assert_eq!((output.status.code(), str::from_utf8(&output.stderr).unwrap()), (Some(0), warning));
    }
}

#[cfg(unix)]
#[test]
fn no_program_that_the_repository_names_is_run() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = repository_with(&["overdue 1", "overdue 2"]);
    let signature = b"gpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----\n\noverdue signed\n";
    raw_commit(&workspace, &[&git(&workspace, &["rev-parse", "HEAD"])], 1, signature);
    let (program, marker) = (workspace.path("leave-marker"), workspace.path("marker"));
    workspace.write("leave-marker", format!("#!/bin/sh\n: > '{}'\nexit 1\n", marker.display()));
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let set = |keys: &[&str], value: &str| keys.iter().for_each(|key| _ = git(&workspace, &["config", key, value]));
    set(&["remote.origin.url"], ".");
    set(&["log.showSignature", "remote.origin.promisor"], "true");
    set(&["alias.rev-list", "alias.symbolic-ref", "alias.last"], &format!("!{}", program.display()));
    set(
        &["core.pager", "pager.rev-list", "gpg.program", "remote.origin.uploadpack", "core.fsmonitor"],
        program.to_str().unwrap(),
    );

    let is_run_by = |args: &[&str]| {
        git_command(&workspace, args).output().unwrap();
        fs::remove_file(&marker).is_ok()
    };

    assert_eq!(leads(&workspace, "src").texts, ["overdue signed", "overdue 2", "overdue 1"]);
    assert_eq!(workspace.run(&["states", "init", "--domain", "fees", "src"]).status, 0);
    assert!(!marker.exists());
    // Everyday commands do run the signature program, the file monitor and the alias.
    assert_eq!([&["log", "-1"][..], &["ls-files"], &["last"]].map(is_run_by), [true; 3]);

    // A partial clone fetches a `HEAD` that it lacks.
    lose_commit(&workspace, "HEAD");
    assert_eq!(leads(&workspace, "src").source, "(0 commits)");
    assert!(!marker.exists());
    assert!(is_run_by(&["-c", "core.fsmonitor=", "rev-list", "HEAD"]));
}
