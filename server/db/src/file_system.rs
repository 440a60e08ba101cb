use std::ffi::OsString;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::limits;

/// All that analysis may ask of the disk. Paths are absolute and hold no `.` or `..`.
pub trait FileSystem: Send + Sync + RefUnwindSafe {
    /// The bytes of a regular file of at most `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError>;

    /// The entries of a folder, by name. Empty for anything else.
    fn list(&self, folder: &Path) -> Arc<[DirEntry]>;

    /// What is at a path, following links.
    fn exists(&self, path: &Path) -> Option<FileKind>;

    /// What a symbolic link holds, which may be relative to its folder. `None` for anything else.
    fn link_target(&self, path: &Path) -> Option<PathBuf>;

    /// `None` where the system has no such mark.
    fn is_executable(&self, _path: &Path) -> Option<bool> {
        None
    }

    /// It may end early once `cancelled` is true.
    fn walk(&self, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked;
}

/// What a walk met, and what else its result depends on.
#[derive(Default)]
pub struct Walked {
    /// In any order.
    pub files: Vec<PathBuf>,
    /// The paths that decided what to leave out, such as a `.gitignore`, whether or not they exist.
    pub consulted: Vec<PathBuf>,
    pub leaves_out: Option<LeavesOut>,
}

/// Whether a walk by the same rules would be the same with or without a path.
pub type LeavesOut = Box<dyn Fn(&Path) -> bool + Send + Sync>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    TooLarge,
    /// With the cause, such as "permission denied".
    Unreadable(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Missing => f.write_str("there is no such file"),
            ReadError::TooLarge => write!(f, "it passes the limit of {} MiB", limits::FILE_BYTES >> 20),
            ReadError::Unreadable(cause) => f.write_str(cause),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirEntry {
    pub name: OsString,
    /// For a link, the kind of its target. Dangling links are not listed.
    pub kind: FileKind,
    pub is_link: bool,
    /// Whether it is known to be an ordinary file, and no link, pipe or device.
    pub is_regular: bool,
}
