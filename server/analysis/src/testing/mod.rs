//! Files in memory, for tests and benchmarks.
//!
//! One string holds several files, each after a line `//- path`. Text before the first such line is
//! `intent-mapping.yaml`.

#[cfg(test)]
mod assertions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[cfg(test)]
pub(crate) use assertions::*;

use crate::settings::Config;
use crate::{Database, Diagnostic, DirEntry, Effort, FileKind, FileSystem, ReadError, Snapshot, paths};

pub struct Fixture {
    pub database: Database,
    disk: Arc<MemoryDisk>,
}

impl Fixture {
    pub fn new(files: &str) -> Fixture {
        Fixture::with_config(files, Config::default())
    }

    pub fn with_config(files: &str, config: Config) -> Fixture {
        let files = split(files).into_iter().map(|(name, text)| (Fixture::path(name), text.into_bytes()));
        let disk = Arc::new(MemoryDisk(Mutex::new(files.collect())));
        Fixture { database: Database::new(disk.clone(), Config { folders: vec![Fixture::root()], ..config }), disk }
    }

    pub fn root() -> PathBuf {
        paths::normalize(Path::new("/workspace"))
    }

    pub fn path(name: &str) -> PathBuf {
        paths::normalize(&Fixture::root().join(name))
    }

    /// Changes the disk without telling the database.
    pub fn write(&self, name: &str, bytes: &[u8]) {
        self.disk.files().insert(Fixture::path(name), bytes.to_vec());
    }

    pub fn snapshot(&self) -> Snapshot {
        self.database.snapshot(Effort::Full)
    }

    pub fn diagnostics(&self, name: &str) -> Vec<Diagnostic> {
        self.snapshot().diagnostics(&Fixture::path(name)).diagnostics
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.disk.files().keys().cloned().collect()
    }
}

fn split(files: &str) -> Vec<(&str, String)> {
    let mut split: Vec<(&str, String)> = Vec::new();
    for line in files.strip_prefix('\n').unwrap_or(files).split_inclusive('\n') {
        match (line.strip_prefix("//- "), split.last_mut()) {
            (Some(name), _) => split.push((name.trim(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => split.push(("intent-mapping.yaml", line.to_owned())),
        }
    }
    split
}

struct MemoryDisk(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

impl MemoryDisk {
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

    fn walk(&self, root: &Path, _cancelled: &(dyn Fn() -> bool + Sync)) -> Vec<PathBuf> {
        self.under(root)
    }
}
