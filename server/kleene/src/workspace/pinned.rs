//! The disk for working out fixes, which reads each file once. An edit then meets the very text that it was made for,
//! whatever another process writes meanwhile.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use kleene_db::{DirEntry, FileKind, FileSystem, ReadError, Walked};
use rustc_hash::FxHashMap;

use super::Disk;

type Content = Result<Vec<u8>, ReadError>;

/// By path and limit of size.
#[derive(Default)]
pub(crate) struct PinnedDisk(Mutex<FxHashMap<(PathBuf, usize), Content>>);

impl FileSystem for PinnedDisk {
    fn read(&self, path: &Path, limit: usize) -> Content {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.entry((path.to_owned(), limit)).or_insert_with(|| Disk.read(path, limit)).clone()
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        Disk.list(folder)
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        Disk.exists(path)
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        Disk.is_executable(path)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        Disk.link_target(path)
    }

    fn walk(&self, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        Disk.walk(root, cancelled)
    }
}
