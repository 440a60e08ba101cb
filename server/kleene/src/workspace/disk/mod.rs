//! The real disk, as the analysis sees it.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod system;
#[cfg(not(target_os = "linux"))]
#[path = "portable.rs"]
mod system;

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use kleene_db::{DirEntry, FileKind, FileSystem, ReadError, Walked};
use kleene_syntax::{Text, encoding, limits};

use super::walk;

pub(crate) struct Disk;

/// What an entry of a folder is itself, with no link followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryType {
    Regular,
    Folder,
    Link,
    /// Such as a pipe or a device.
    Special,
}

impl FileSystem for Disk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        // Opening a named pipe would wait for a writer, so look before opening.
        let metadata = fs::metadata(path).map_err(read_error)?;
        match () {
            () if metadata.is_dir() => Err(ReadError::Missing),
            () if !metadata.is_file() => Err(ReadError::Unreadable("it is not a regular file".to_owned())),
            () => read_regular(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        list(self, folder)
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        fs::metadata(path).ok().map(|metadata| kind(metadata.file_type()))
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &Path) -> Option<bool> {
        Some(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).ok()?) & 0o111 != 0)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok().map(|target| dunce::simplified(&target).to_owned())
    }

    fn walk(&self, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        walk::files_of_root(self, root, cancelled)
    }
}

/// For a path that is known to be no pipe or device.
pub(super) fn read_regular(path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
    let (file, len) = system::open(path).map_err(read_error)?;
    if len > limit as u64 {
        return Err(ReadError::TooLarge);
    }
    // A file that has the length that it claims takes one system call.
    let mut bytes = system::read_once(&file, len as usize + 1).map_err(read_error)?;
    if bytes.len() as u64 != len {
        file.take((limit as u64 + 1).saturating_sub(bytes.len() as u64)).read_to_end(&mut bytes).map_err(read_error)?;
    }
    if bytes.len() > limit { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

/// `disk` is asked what each link leads to.
pub(super) fn list(disk: &impl FileSystem, folder: &Path) -> Arc<[DirEntry]> {
    let entry = |(name, own_type): (OsString, EntryType)| {
        let kind = match own_type {
            EntryType::Link => disk.exists(&folder.join(&name))?,
            EntryType::Folder => FileKind::Folder,
            EntryType::Regular | EntryType::Special => FileKind::File,
        };
        Some(DirEntry { name, kind, is_link: own_type == EntryType::Link, is_regular: own_type == EntryType::Regular })
    };
    let entries = system::entries(folder).inspect_err(|error| {
        if error.kind() == ErrorKind::PermissionDenied {
            tracing::warn!("skipped {folder:?}: {error}");
        }
    });
    let mut entries: Vec<DirEntry> = entries.into_iter().flatten().filter_map(entry).collect();
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    entries.into()
}

/// Reads a pipe that the user named, for as long as its writer takes.
pub(crate) fn read_stream(path: &Path) -> anyhow::Result<Text> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    let cause = match (read, bytes.len() > limits::FILE_BYTES) {
        (Err(error), _) => error.to_string(),
        (_, true) => ReadError::TooLarge.to_string(),
        _ => match encoding::decode(bytes) {
            Ok((text, _)) => return Ok(text),
            Err(fault) => fault.cause,
        },
    };
    anyhow::bail!("cannot read {}: {cause}", path.display())
}

fn kind(file_type: fs::FileType) -> FileKind {
    if file_type.is_dir() { FileKind::Folder } else { FileKind::File }
}

fn read_error(error: io::Error) -> ReadError {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => ReadError::Missing,
        kind => ReadError::Unreadable(kind.to_string()),
    }
}
