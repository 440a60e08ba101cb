//! Reading and listing by Linux's own calls. The standard library's take a twentieth more of a whole run, since it
//! zeroes each buffer and looks at each folder before it lists it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::buffer::spare_capacity;
use rustix::fs::{AtFlags, FileType, Mode, OFlags, RawDir};
use rustix::io::retry_on_intr;

use super::EntryType;

/// The file and its length.
pub(super) fn open(path: &Path) -> io::Result<(File, u64)> {
    let file = retry_on_intr(|| rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()))?;
    let len = rustix::fs::fstat(&file)?.st_size;
    Ok((file.into(), len as u64))
}

/// What one call gives, up to `most` bytes.
pub(super) fn read_once(file: &File, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most);
    retry_on_intr(|| rustix::io::read(file, spare_capacity(&mut bytes)))?;
    Ok(bytes)
}

pub(super) fn entries(folder: &Path) -> io::Result<Vec<(OsString, EntryType)>> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let folder = retry_on_intr(|| rustix::fs::open(folder, flags, Mode::empty()))?;
    let mut buffer = [MaybeUninit::uninit(); 16 << 10];
    let (mut listing, mut entries) = (RawDir::new(&folder, &mut buffer), Vec::new());
    while let Some(Ok(entry)) = listing.next() {
        let name = OsStr::from_bytes(entry.file_name().to_bytes());
        // Some file systems give no type with the name.
        let look = || {
            rustix::fs::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW).map(|it| FileType::from_raw_mode(it.st_mode))
        };
        let own_type = match if entry.file_type() == FileType::Unknown { look() } else { Ok(entry.file_type()) } {
            _ if name == "." || name == ".." => continue,
            Ok(FileType::RegularFile) => EntryType::Regular,
            Ok(FileType::Directory) => EntryType::Folder,
            Ok(FileType::Symlink) => EntryType::Link,
            Ok(_) => EntryType::Special,
            Err(_) => continue,
        };
        entries.push((name.to_owned(), own_type));
    }
    Ok(entries)
}
