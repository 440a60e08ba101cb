//! The disk for one run, which lists each folder once. Walks and most questions about what exists share those lists.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use kleene_db::{DirEntry, FileKind, FileSystem, ReadError, Walked};
use rustc_hash::FxHashMap;

use super::{Disk, walk};

type Listing = Arc<[DirEntry]>;

/// By the bytes of each folder's path.
#[derive(Default)]
pub(crate) struct ListedDisk(RwLock<FxHashMap<Box<[u8]>, Listing>>);

impl ListedDisk {
    fn known(&self, folder: &Path) -> Option<Listing> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(folder.as_os_str().as_encoded_bytes()).cloned()
    }
}

impl FileSystem for ListedDisk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        Disk.read(path, limit)
    }

    fn list(&self, folder: &Path) -> Vec<DirEntry> {
        self.known(folder).map(|entries| entries.to_vec()).unwrap_or_else(|| {
            let entries = Disk.list(folder);
            let key = folder.as_os_str().as_encoded_bytes().into();
            self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, entries.as_slice().into());
            entries
        })
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        const LONGEST_SEARCHED: usize = 200;
        // An empty list may be that of a folder which can be entered but not listed.
        let listed =
            path.parent().and_then(|folder| self.known(folder)).filter(|it| (1..LONGEST_SEARCHED).contains(&it.len()));
        let Some((entries, name)) = listed.zip(path.file_name().filter(|name| name.is_ascii())) else {
            return Disk.exists(path);
        };
        // Whether another letter case counts is for the system to say.
        let entry = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))?;
        if entry.name == name { Some(entry.kind) } else { Disk.exists(path) }
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        Disk.is_executable(path)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        Disk.link_target(path)
    }

    fn walk(&self, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        walk::files_of_root(self, root, cancelled)
    }
}
