//! The messages of a repository's commits, from `git`.
//!
//! A repository's own configuration can name programs for git to run, and its author need not be the user.

use std::path::Path;
use std::process::{Command, Stdio};

use kleene_states::{Commit, History};

const MOST_COMMITS: usize = 10_000;
const ID_LENGTH: usize = 8;

pub(crate) fn history(folder: &Path) -> History {
    let top = folder.ancestors().find(|above| above.join(".git").exists()).ok_or("no repository")?;
    let output = list_commits(top).output().map_err(|error| format!("git cannot be run: {error}"))?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("the repository cannot be read: {}", cause.lines().next().unwrap_or("git failed")));
    }
    let commit = |record: &str| {
        let (id, message) = record.trim_start().strip_prefix("commit ")?.split_once('\n')?;
        Some(Commit { id: id.get(..ID_LENGTH)?.to_owned(), message: message.to_owned() })
    };
    Ok(String::from_utf8_lossy(&output.stdout).split('\0').filter_map(commit).collect())
}

/// `rev-list` is `log` without its settings, such as the one that runs a program to check signatures.
fn list_commits(top: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-pager", "--git-dir"]).arg(top.join(".git"));
    git.args(["rev-list", "--format=%B%x00", "--encoding=UTF-8", &format!("--max-count={MOST_COMMITS}")]);
    // A repository without commits has no `HEAD` yet.
    git.args(["--ignore-missing", "HEAD", "--"]);
    // Inside a git hook, variables point to the hook's repository.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_")) {
        git.env_remove(name);
    }
    // A partial clone would fetch what it lacks, with a command that its configuration names.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").stdin(Stdio::null());
    git
}
