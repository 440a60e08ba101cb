//! The folder that bounds a file's context.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};

use crate::paths::{child, folder_of, is_within, relative};
use crate::settings::{Config, SETTINGS_FILE};

/// The nearest folder, from this one up, with `.kleene.yaml` or `.git`.
struct MarkedRoot(Option<Arc<Path>>);

impl Query for MarkedRoot {
    fn compute(snapshot: &Snapshot, folder: &Path) -> MarkedRoot {
        if [SETTINGS_FILE, ".git"].iter().any(|marker| snapshot.kind(&child(folder, marker)).is_some()) {
            return MarkedRoot(Some(folder.into()));
        }
        MarkedRoot(folder.parent().and_then(|parent| snapshot.get::<MarkedRoot>(parent).0.clone()))
    }
}

pub fn marked_root(snapshot: &Snapshot, folder: &Path) -> Option<PathBuf> {
    snapshot.get::<MarkedRoot>(folder).0.as_deref().map(Path::to_owned)
}

pub fn root_of(snapshot: &Snapshot, file: &Path) -> PathBuf {
    root_of_folder(snapshot, folder_of(file))
}

/// The root of the files in a folder: the nearest that is marked, else the workspace folder, else the folder itself.
pub fn root_of_folder(snapshot: &Snapshot, folder: &Path) -> PathBuf {
    marked_root(snapshot, folder).unwrap_or_else(|| {
        let workspaces = Config::of(snapshot).folders.iter().filter(|workspace| is_within(folder, workspace));
        workspaces.max_by_key(|workspace| workspace.as_os_str().len()).map_or(folder, PathBuf::as_path).to_owned()
    })
}

/// A path as a message names it: from its root.
pub fn name_of(snapshot: &Snapshot, file: &Path) -> String {
    relative(file, &root_of(snapshot, file))
}
