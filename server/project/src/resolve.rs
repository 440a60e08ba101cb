//! From a path as it is written to the file that it names.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;

use crate::paths::normalize;
use crate::plugin::plugin_root_of;
use crate::root::root_of;

/// What a written path names: from the file's folder, or else from the nearest folder above that has it.
pub fn resolve_path(snapshot: &Snapshot, from: &Path, written: &str) -> Option<PathBuf> {
    // A variable such as `${CLAUDE_PLUGIN_ROOT}` stands for one of those folders.
    let relative = written
        .split_once('/')
        .filter(|(first, _)| first.is_empty() || first.starts_with(['$', '{']))
        .map_or(written, |it| it.1);
    let root = root_of(snapshot, from);
    let plugin = written.contains("CLAUDE_PLUGIN_ROOT").then(|| plugin_root_of(snapshot, from)).flatten();
    let bases =
        plugin.as_deref().into_iter().chain(from.ancestors().skip(1).take_while(|folder| folder.starts_with(&root)));
    bases.map(|base| normalize(&base.join(relative))).find(|path| snapshot.kind(path).is_some())
}
