//! A file system in memory, for tests and benchmarks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::links::follow_links;
use crate::{DirEntry, FileKind, FileSystem, ReadError, Walked};

/// A folder exists for as long as it holds a file or a link.
#[derive(Default)]
pub struct MemoryDisk(Mutex<BTreeMap<PathBuf, Stored>>);

enum Stored {
    File(Vec<u8>),
    Link(PathBuf),
}

impl MemoryDisk {
    pub fn write(&self, path: &Path, bytes: &[u8]) {
        self.files().insert(path.to_owned(), Stored::File(bytes.to_vec()));
    }

    /// Makes a symbolic link. A relative target starts from the link's folder.
    pub fn link(&self, path: &Path, target: &Path) {
        self.files().insert(path.to_owned(), Stored::Link(target.to_owned()));
    }

    pub fn remove(&self, path: &Path) {
        self.files().remove(path);
    }

    /// The files, and the links to files.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files_under(Path::new(""))
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Stored>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn under(&self, folder: &Path) -> Vec<PathBuf> {
        self.files()
            .range(folder.to_owned()..)
            .map(|(path, _)| path.clone())
            .take_while(|path| path.starts_with(folder))
            .collect()
    }

    fn files_under(&self, folder: &Path) -> Vec<PathBuf> {
        let is_file = |path: &PathBuf| self.link_target(path).is_none() || self.exists(path) == Some(FileKind::File);
        self.under(folder).into_iter().filter(is_file).collect()
    }

    fn real(&self, path: &Path) -> Option<PathBuf> {
        follow_links(path, |it| self.link_target(it))
    }
}

impl FileSystem for MemoryDisk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        let real = self.real(path).ok_or(ReadError::Missing)?;
        match self.files().get(&real) {
            Some(Stored::File(bytes)) if bytes.len() > limit => Err(ReadError::TooLarge),
            Some(Stored::File(bytes)) => Ok(bytes.clone()),
            _ => Err(ReadError::Missing),
        }
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        let Some(folder) = self.real(folder) else { return Arc::default() };
        let entry = |path: PathBuf| {
            let name = path.iter().nth(folder.iter().count())?.to_owned();
            let is_own = path.parent() == Some(&folder);
            let is_link = is_own && self.link_target(&path).is_some();
            let kind = match (is_own, is_link) {
                (_, true) => self.exists(&path)?,
                (true, _) => FileKind::File,
                _ => FileKind::Folder,
            };
            Some(DirEntry { name, kind, is_link, is_regular: kind == FileKind::File && !is_link })
        };
        let entries = self.under(&folder).into_iter().filter_map(entry);
        entries.map(|entry| (entry.name.clone(), entry)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        let path = self.real(path)?;
        let files = self.files();
        let (first, _) = files.range(path.clone()..).next().filter(|(first, _)| first.starts_with(&path))?;
        Some(if *first == path { FileKind::File } else { FileKind::Folder })
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        match self.files().get(path)? {
            Stored::Link(target) => Some(target.clone()),
            Stored::File(_) => None,
        }
    }

    /// It follows no link to a folder.
    fn walk(&self, root: &Path, _cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        Walked { files: self.files_under(root), ..Walked::default() }
    }
}
