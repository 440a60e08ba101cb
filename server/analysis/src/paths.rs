//! Paths as text, and the root that a file belongs to.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use crate::db::{Query, Snapshot};
use crate::settings::SETTINGS_FILE;

/// Resolves `.` and `..` without asking the disk. Every path given to a snapshot has this form.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// The way from the folder `base` to `path`, with `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.display().to_string();
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> = up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// The folders that no walk enters.
pub fn is_skipped(name: &OsStr) -> bool {
    [".git", "node_modules", "target"].iter().any(|skipped| name == *skipped)
}

/// Paths here are normal, so cutting the bytes gives what `Path` does, in a fraction of the time.
#[cfg(unix)]
fn split(path: &Path) -> Option<(&Path, &OsStr)> {
    use std::os::unix::ffi::OsStrExt;
    let bytes = path.as_os_str().as_bytes();
    let slash = bytes.iter().rposition(|&byte| byte == b'/').filter(|&at| at > 0 && at + 1 < bytes.len());
    let part = |range: std::ops::Range<usize>| OsStr::from_bytes(&bytes[range]);
    slash.map(|at| (Path::new(part(0..at)), part(at + 1..bytes.len()))).or_else(|| path.parent().zip(path.file_name()))
}

#[cfg(not(unix))]
fn split(path: &Path) -> Option<(&Path, &OsStr)> {
    path.parent().zip(path.file_name())
}

pub(crate) fn file_name(path: &Path) -> &str {
    split(path).and_then(|(_, name)| name.to_str()).unwrap_or_default()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    split(path).map_or(path, |(folder, _)| folder)
}

pub(crate) fn extension(path: &Path) -> &str {
    let name = split(path).map_or(&[][..], |(_, name)| name.as_encoded_bytes());
    let dot = name.iter().rposition(|&byte| byte == b'.').filter(|&at| at > 0);
    dot.and_then(|at| str::from_utf8(&name[at + 1..]).ok()).unwrap_or_default()
}

/// The nearest folder, from this one up, with `.kleene.yaml` or `.git`.
struct MarkedRoot(Option<PathBuf>);

impl Query for MarkedRoot {
    fn compute(snapshot: &Snapshot, folder: &Path) -> MarkedRoot {
        if [SETTINGS_FILE, ".git"].iter().any(|marker| snapshot.kind(&folder.join(marker)).is_some()) {
            return MarkedRoot(Some(folder.to_owned()));
        }
        MarkedRoot(folder.parent().and_then(|parent| snapshot.get::<MarkedRoot>(parent).0.clone()))
    }
}

impl Snapshot {
    pub(crate) fn marked_root(&self, folder: &Path) -> Option<PathBuf> {
        self.get::<MarkedRoot>(folder).0.clone()
    }

    /// The folder that bounds a file's context.
    pub fn root_of(&self, file: &Path) -> PathBuf {
        let folder = folder_of(file);
        self.marked_root(folder).unwrap_or_else(|| {
            let workspaces = self.config().folders.iter().filter(|workspace| folder.starts_with(workspace));
            workspaces.max_by_key(|workspace| workspace.as_os_str().len()).map_or(folder, PathBuf::as_path).to_owned()
        })
    }

    /// A path as a message names it: from its root.
    pub(crate) fn name_of(&self, file: &Path) -> String {
        relative(file, &self.root_of(file))
    }
}
