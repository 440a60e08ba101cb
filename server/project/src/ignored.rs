//! What a repository keeps out of git, and so may be there in another checkout.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;
use kleene_db::Snapshot;
use kleene_syntax::pattern;

use crate::paths::{file_name, folder_of};
use crate::root::root_of;

/// Whether a path that `file` names may be there for others: it leads out of the repository or into a submodule that is not checked out, git
/// ignores it, or each user makes it from a sample beside it. It need not exist.
pub fn is_not_versioned(snapshot: &Snapshot, file: &Path, target: &Path) -> bool {
    let root = root_of(snapshot, file);
    let is_outside = |path: &Path| {
        !path.starts_with(&root)
            || is_git_ignored(snapshot, &root, path)
            || is_in_absent_submodule(snapshot, &root, path)
    };
    let is_linked_outside = || {
        let real = snapshot.real_path_in(&root, target);
        real != target && is_outside(&real)
    };
    is_outside(target) || is_linked_outside() || has_sample(snapshot, target)
}

fn is_in_absent_submodule(snapshot: &Snapshot, root: &Path, path: &Path) -> bool {
    let Some(modules) = snapshot.text(&root.join(".gitmodules")) else { return false };
    let mut folders = pattern!(r"(?m)^\s*path\s*=\s*(.*\S)").captures_iter(&modules);
    folders.any(|folder| path.starts_with(root.join(&folder[1])) && snapshot.list(&root.join(&folder[1])).is_empty())
}

/// Such as `keys.md.example` or `keys.example.md`, for `keys.md`.
fn has_sample(snapshot: &Snapshot, path: &Path) -> bool {
    let mark = pattern!(r"\.(example|sample|template|dist)\b");
    let is_its_sample = |name: &str| name != file_name(path) && mark.replace(name, "") == file_name(path);
    snapshot.list(folder_of(path)).iter().filter_map(|entry| entry.name.to_str()).any(is_its_sample)
}

pub fn is_git_ignored(snapshot: &Snapshot, root: &Path, file: &Path) -> bool {
    let verdict_in = |folder: &Path| {
        let mut rules = GitignoreBuilder::new(folder);
        snapshot.text(&folder.join(".gitignore"))?.lines().for_each(|line| _ = rules.add_line(None, line));
        let verdict = rules.build().ok()?.matched_path_or_any_parents(file, false).map(|_| ());
        (!verdict.is_none()).then(|| verdict.is_ignore())
    };
    file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).find_map(verdict_in).unwrap_or(false)
}
