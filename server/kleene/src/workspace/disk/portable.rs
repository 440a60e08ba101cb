//! Reading and listing by the standard library.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::EntryType;

/// The file and its length.
pub(super) fn open(path: &Path) -> io::Result<(File, u64)> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    Ok((file, len))
}

/// Up to `most` bytes.
pub(super) fn read_once(file: &File, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most);
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn entries(folder: &Path) -> io::Result<Vec<(OsString, EntryType)>> {
    let typed = |entry: fs::DirEntry| {
        let own_type = match entry.file_type().ok()? {
            it if it.is_file() => EntryType::Regular,
            it if it.is_dir() => EntryType::Folder,
            it if it.is_symlink() => EntryType::Link,
            _ => EntryType::Special,
        };
        Some((entry.file_name(), own_type))
    };
    Ok(fs::read_dir(folder)?.flatten().filter_map(typed).collect())
}
