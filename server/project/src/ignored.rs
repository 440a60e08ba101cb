//! What a repository keeps out of git, and so may be there in another checkout.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;
use kleene_db::Snapshot;

use crate::root::root_of;

/// Whether a path that `file` names lies outside its repository, or a `.gitignore` leaves it out. It need not exist.
pub fn is_not_versioned(snapshot: &Snapshot, file: &Path, target: &Path) -> bool {
    let root = root_of(snapshot, file);
    !target.starts_with(&root) || is_git_ignored(snapshot, &root, target)
}

fn is_git_ignored(snapshot: &Snapshot, root: &Path, file: &Path) -> bool {
    let verdict_in = |folder: &Path| {
        let mut rules = GitignoreBuilder::new(folder);
        snapshot.text(&folder.join(".gitignore"))?.lines().for_each(|line| _ = rules.add_line(None, line));
        let verdict = rules.build().ok()?.matched_path_or_any_parents(file, false).map(|_| ());
        (!verdict.is_none()).then(|| verdict.is_ignore())
    };
    file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).find_map(verdict_in).unwrap_or(false)
}
