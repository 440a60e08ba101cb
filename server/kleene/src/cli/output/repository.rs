//! The folder at which paths start in the formats for CI.

use std::path::{Path, PathBuf};

use kleene_project::paths::normalize;

/// The nearest repository that holds all the named paths, or else the working directory.
///
/// A service knows nothing of where the command ran or of `.kleene.yaml`. In a worktree, `.git` is a file.
pub(super) fn root(named: &[PathBuf], working_directory: &Path) -> PathBuf {
    let named: Vec<PathBuf> = named.iter().map(|path| normalize(&working_directory.join(path))).collect();
    let is_root = |folder: &&Path| named.iter().all(|path| path.starts_with(folder)) && folder.join(".git").exists();
    named.first().and_then(|first| first.ancestors().find(is_root)).unwrap_or(working_directory).to_owned()
}
