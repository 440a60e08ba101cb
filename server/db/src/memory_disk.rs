//! A file system in memory, for tests and benchmarks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{DirEntry, FileKind, FileSystem, ReadError, Walked};

/// A folder exists for as long as it holds a file.
#[derive(Default)]
pub struct MemoryDisk(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

impl MemoryDisk {
    pub fn write(&self, path: &Path, bytes: &[u8]) {
        self.files().insert(path.to_owned(), bytes.to_vec());
    }

    pub fn remove(&self, path: &Path) {
        self.files().remove(path);
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().keys().cloned().collect()
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn under(&self, folder: &Path) -> Vec<PathBuf> {
        self.files()
            .range(folder.to_owned()..)
            .map(|(path, _)| path.clone())
            .take_while(|path| path.starts_with(folder))
            .collect()
    }
}

impl FileSystem for MemoryDisk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        let bytes = self.files().get(path).cloned().ok_or(ReadError::Missing)?;
        if bytes.len() > limit { Err(ReadError::TooLarge) } else { Ok(bytes) }
    }

    fn list(&self, folder: &Path) -> Vec<DirEntry> {
        let entry = |path: PathBuf| {
            let kind = if path.parent() == Some(folder) { FileKind::File } else { FileKind::Folder };
            Some(DirEntry { name: path.iter().nth(folder.iter().count())?.to_owned(), kind, is_link: false })
        };
        self.under(folder).into_iter().filter_map(entry).collect()
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        let files = self.files();
        let (first, _) = files.range(path.to_owned()..).next().filter(|(first, _)| first.starts_with(path))?;
        Some(if first == path { FileKind::File } else { FileKind::Folder })
    }

    fn walk(&self, root: &Path, _cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        Walked { files: self.under(root), consulted: Vec::new() }
    }
}
