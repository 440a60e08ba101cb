//! The real disk, as the analysis sees it.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use kleene_db::{DirEntry, FileKind, FileSystem, ReadError, Walked};
use kleene_syntax::{Text, encoding, limits};

use super::walk;

pub(crate) struct Disk;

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
    let file = File::open(path).map_err(read_error)?;
    let len = file.metadata().map_err(read_error)?.len();
    if len > limit as u64 {
        return Err(ReadError::TooLarge);
    }
    let bytes = read_expecting(file.take(limit as u64 + 1), len as usize).map_err(read_error)?;
    if bytes.len() > limit { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

/// A file that has the expected length takes one system call.
fn read_expecting(mut file: impl Read, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; expected + 1];
    let len = match file.read(&mut bytes) {
        Err(error) if error.kind() == ErrorKind::Interrupted => 0,
        len => len?,
    };
    bytes.truncate(len);
    if len != expected {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// `disk` is asked what each link leads to.
pub(super) fn list(disk: &impl FileSystem, folder: &Path) -> Arc<[DirEntry]> {
    let entry = |entry: fs::DirEntry| {
        let own_type = entry.file_type().ok()?;
        let kind = if own_type.is_symlink() { disk.exists(&entry.path())? } else { kind(own_type) };
        Some(DirEntry { name: entry.file_name(), kind, is_link: own_type.is_symlink(), is_regular: own_type.is_file() })
    };
    let entries = fs::read_dir(folder).inspect_err(|error| {
        if error.kind() == ErrorKind::PermissionDenied {
            tracing::warn!("skipped {folder:?}: {error}");
        }
    });
    let mut entries: Vec<DirEntry> = entries.into_iter().flatten().flatten().filter_map(entry).collect();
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
