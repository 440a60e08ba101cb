//! The messages of a repository's commits, from `git`.
//!
//! A repository's own configuration can name programs for git to run, and its author need not be the user.
//! So only plumbing commands are run, and none that reads the index, which would start a file monitor.

use std::collections::VecDeque;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fmt, io};

use kleene_states::Commit;
use kleene_syntax::wording::one_line;
use rustc_hash::FxHashMap;

const MOST_COMMITS: usize = 10_000;
const ID_LENGTH: usize = 8;

pub(crate) enum HistoryError {
    NoRepository,
    /// It did not start.
    Git(io::Error),
    Unreadable(String),
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            HistoryError::NoRepository => write!(f, "no repository"),
            HistoryError::Git(error) if error.kind() == io::ErrorKind::NotFound => {
                write!(f, "git is not installed, or not on PATH")
            }
            HistoryError::Git(error) => write!(f, "git cannot be run: {error}"),
            HistoryError::Unreadable(cause) => write!(f, "the repository cannot be read: {cause}"),
        }
    }
}

/// The latest commits of the repository that holds `path`, the nearest to `HEAD` first.
pub(crate) fn commits(path: &Path) -> Result<Vec<Commit>, HistoryError> {
    let top = path.ancestors().find(|above| above.join(".git").exists()).ok_or(HistoryError::NoRepository)?;
    // `rev-list` is `log` without its settings, such as the one that runs a program to check signatures.
    let listing = output(
        git(top)
            .args(["rev-list", "--format=%P%n%B%x00", "--encoding=UTF-8", &format!("--max-count={MOST_COMMITS}")])
            // The history ends at a commit that is lost, and a new repository has no `HEAD` yet.
            .args(["--missing=allow-any", "--ignore-missing", "HEAD", "--"]),
    )?;
    if listing.is_empty() {
        // This fails if `HEAD` is damaged rather than new.
        output(git(top).args(["symbolic-ref", "HEAD"]))?;
    }
    Ok(nearest_first(listing.split('\0').filter_map(ListedCommit::parse).collect()))
}

fn git(top: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-pager", "--git-dir"]).arg(top.join(".git")).arg("--work-tree").arg(top).stdin(Stdio::null());
    // Inside a git hook, variables point to the hook's repository.
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_")) {
        git.env_remove(name);
    }
    // A partial clone would fetch what it lacks, with a command that its configuration names.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    // Grafts would hide commits that are there.
    git.env("GIT_GRAFT_FILE", "");
    git
}

fn output(git: &mut Command) -> Result<String, HistoryError> {
    let output = git.output().map_err(HistoryError::Git)?;
    if !output.status.success() {
        let cause = one_line(&String::from_utf8_lossy(&output.stderr));
        return Err(HistoryError::Unreadable(if cause.is_empty() {
            format!("git ended with {}", output.status)
        } else {
            cause
        }));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

struct ListedCommit<'a> {
    id: &'a str,
    /// Their ids, with spaces between.
    parents: &'a str,
    message: &'a str,
}

impl ListedCommit<'_> {
    fn parse(record: &str) -> Option<ListedCommit<'_>> {
        let (id, rest) = record.trim_start().strip_prefix("commit ")?.split_once('\n')?;
        let (parents, message) = rest.split_once('\n')?;
        Some(ListedCommit { id, parents, message })
    }
}

/// Breadth first from `HEAD`, which is listed first. Git lists by date, so one busy branch would give all the leads.
fn nearest_first(listed: Vec<ListedCommit<'_>>) -> Vec<Commit> {
    let mut waiting: VecDeque<&str> = listed.first().map(|head| head.id).into_iter().collect();
    let mut unvisited: FxHashMap<&str, ListedCommit<'_>> = listed.into_iter().map(|it| (it.id, it)).collect();
    let mut commits = Vec::new();
    while let Some(id) = waiting.pop_front() {
        let Some(ListedCommit { parents, message, .. }) = unvisited.remove(id) else { continue };
        waiting.extend(parents.split_whitespace());
        commits.push(Commit { id: id.chars().take(ID_LENGTH).collect(), message: message.to_owned() });
    }
    commits
}
