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

pub(crate) struct ListedDisk {
    /// By the bytes of each folder's path. A list is put in whole, so a panic leaves nothing half done.
    lists: AssertUnwindSafe<DashMap<Box<[u8]>, Listing, FxBuildHasher>>,
    working_directory: Option<PathBuf>,
}

/// What the lists so far say of a path.
enum Presence {
    Listed { kind: FileKind, is_link: bool, is_regular: bool },
    Absent,
    Unknown,
}

impl ListedDisk {
    pub(crate) fn new() -> ListedDisk {
        ListedDisk { lists: AssertUnwindSafe::default(), working_directory: std::env::current_dir().ok() }
    }

    /// The system looks up each step of a path, so the shortest is the quickest to open.
    fn shortened<'a>(&self, path: &'a Path) -> &'a Path {
        self.working_directory.as_ref().and_then(|folder| paths::inside(path, folder)).map_or(path, Path::new)
    }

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
        self.lists.get(folder.as_os_str().as_encoded_bytes()).as_deref().cloned()
    }
}

impl FileSystem for ListedDisk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        match self.presence(path) {
            Presence::Listed { is_regular: true, .. } => disk::read_regular(self.shortened(path), limit),
            _ => Disk.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> Listing {
        self.known(folder).unwrap_or_else(|| {
            if let Presence::Absent = self.presence(folder) {
                return Listing::default();
            }
            let entries = Disk.list(self.shortened(folder));
            let key = folder.as_os_str().as_encoded_bytes().into();
            self.lists.insert(key, entries.clone());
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
