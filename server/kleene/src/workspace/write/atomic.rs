//! Changing one file so that a reader, or a crash, finds it either old or new.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The name of a file that is being written has these around some random letters.
const STAGED_PREFIX: &str = ".kleene-staged-";
const STAGED_SUFFIX: &str = ".tmp";

/// A complete file beside `path`, with the mode that a new file would get.
fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new()
        .prefix(STAGED_PREFIX)
        .suffix(STAGED_SUFFIX)
        .make_in(folder, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Keeps the file's mode and owner, and writes through a link instead of over it.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = dunce::canonicalize(path)?;
    let metadata = fs::metadata(&real)?;
    let file = staged(&real, bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root would otherwise take one over.
        _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.persist(&real).map(drop).map_err(|error| error.error)
}

pub(super) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.persist_noclobber(path).map(drop).map_err(|error| error.error)
}

/// Goes by the folder's listing, since `exists` cannot tell `skill.md` from `SKILL.md` on every system.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut siblings = fs::read_dir(to.parent().unwrap_or(to))?.flatten();
    if siblings.any(|entry| Some(&*entry.file_name()) == to.file_name()) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    fs::rename(from, to)
}

pub(super) fn is_staged(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    name.is_some_and(|name| name.starts_with(STAGED_PREFIX) && name.ends_with(STAGED_SUFFIX))
}

pub(super) fn staged_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| is_staged(path))
}

/// Whether the file has other names, which keep the old text when it is replaced.
#[cfg(unix)]
pub(super) fn is_hard_link(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.nlink() > 1)
}

/// Stable Rust cannot count a file's names on Windows.
#[cfg(not(unix))]
pub(super) fn is_hard_link(_: &Path) -> bool {
    false
}
