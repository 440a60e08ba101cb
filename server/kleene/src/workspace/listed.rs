//! The disk for one run, which lists each folder once. Walks and most questions about what exists share those lists.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use kleene_db::{DirEntry, FileKind, FileSystem, ReadError, Walked};
use kleene_project::paths;
use rustc_hash::FxBuildHasher;

use super::{Disk, disk, walk};

type Listing = Arc<[DirEntry]>;

/// By the bytes of each folder's path. A list is put in whole, so a panic leaves nothing half done.
#[derive(Default)]
pub(crate) struct ListedDisk(AssertUnwindSafe<DashMap<Box<[u8]>, Listing, FxBuildHasher>>);

/// What the lists so far say of a path.
enum Presence {
    Listed { kind: FileKind, is_link: bool, is_regular: bool },
    Absent,
    Unknown,
}

impl ListedDisk {
    fn presence(&self, path: &Path) -> Presence {
        const LONGEST_SEARCHED: usize = 200;
        let Some((folder, name)) = paths::split(path) else { return Presence::Unknown };
        // An empty list may be that of a folder which can be entered but not listed.
        let Some(entries) = self.known(folder).filter(|entries| !entries.is_empty()) else {
            return if let Presence::Absent = self.presence(folder) { Presence::Absent } else { Presence::Unknown };
        };
        if let Ok(index) = entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name)) {
            let DirEntry { kind, is_link, is_regular, .. } = entries[index];
            return Presence::Listed { kind, is_link, is_regular };
        }
        // Whether another letter case or Unicode form counts is for the system to say.
        let is_absent = name.is_ascii()
            && entries.len() < LONGEST_SEARCHED
            && !entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(name));
        if is_absent { Presence::Absent } else { Presence::Unknown }
    }

    fn known(&self, folder: &Path) -> Option<Listing> {
        self.0.get(folder.as_os_str().as_encoded_bytes()).as_deref().cloned()
    }
}

impl FileSystem for ListedDisk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        match self.presence(path) {
            Presence::Listed { is_regular: true, .. } => disk::read_regular(path, limit),
            _ => Disk.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> Listing {
        self.known(folder).unwrap_or_else(|| {
            if let Presence::Absent = self.presence(folder) {
                return Listing::default();
            }
            let entries = Disk.list(folder);
            let key = folder.as_os_str().as_encoded_bytes().into();
            self.0.insert(key, entries.clone());
            entries
        })
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        match self.presence(path) {
            Presence::Listed { kind, .. } => Some(kind),
            Presence::Absent => None,
            Presence::Unknown => Disk.exists(path),
        }
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        Disk.is_executable(path)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        // A link that leads nowhere is in no list.
        match self.presence(path) {
            Presence::Listed { is_link: false, .. } => None,
            _ => Disk.link_target(path),
        }
    }

    fn walk(&self, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        walk::files_of_root(self, root, cancelled)
    }
}
