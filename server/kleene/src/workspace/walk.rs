//! Which files a walk meets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use kleene_analysis::paths::is_skipped;

/// A home or root folder, which is walked only when someone names it.
pub(crate) fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(folder))
}

/// The files under a folder, hidden ones included, that `.gitignore` does not rule out.
///
/// Each real folder is visited once. Links are followed last and in order, so that a folder is met
/// under its own name if it can be, and under the same name on every run.
pub(crate) fn files_under(root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut visited: Vec<PathBuf> = Vec::new();
    let mut pending = BTreeSet::from([root.to_owned()]);
    while let Some(start) = pending.pop_first() {
        let Ok(real) = dunce::canonicalize(&start) else { continue };
        // A link to a folder above would lead out of the workspace, and back into it.
        if visited.iter().any(|seen| real.starts_with(seen) || seen.starts_with(&real))
            || (!visited.is_empty() && is_too_wide(&real))
        {
            continue;
        }
        visited.push(real);
        for entry in entries_without_links(&start, cancelled) {
            match entry.path_is_symlink().then(|| entry.path().metadata()) {
                Some(Ok(target)) if target.is_dir() => _ = pending.insert(entry.into_path()),
                Some(Err(_)) => {}
                _ => files.push(entry.into_path()),
            }
        }
    }
    files
}

fn entries_without_links(start: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Vec<DirEntry> {
    // A `.gitignore` counts without a repository too, but not from above the root of the workspace.
    let top =
        start.ancestors().find(|folder| [".git", ".kleene.yaml"].iter().any(|marker| folder.join(marker).exists()));
    let in_repository = start.ancestors().any(|folder| folder.join(".git").exists());
    let mut builder = WalkBuilder::new(start);
    builder
        .hidden(false)
        .ignore(false)
        .git_global(false)
        .require_git(in_repository)
        .parents(top.is_some_and(|top| top != start));
    builder.filter_entry(|entry| !is_skipped(entry.file_name()));

    let (sender, entries) = mpsc::channel();
    builder.build_parallel().run(|| {
        Box::new(|entry| {
            match entry {
                Ok(entry) if entry.depth() > 0 && !entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    _ = sender.send(entry)
                }
                Ok(_) => {}
                Err(error) => tracing::warn!("skipped: {error}"),
            }
            if cancelled() { WalkState::Quit } else { WalkState::Continue }
        })
    });
    entries.try_iter().collect()
}
