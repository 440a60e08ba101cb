//! The queries that touch the disk, with open buffers laid over it.

use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::encoding::{Encoding, Undecodable};
use kleene_syntax::{Text, encoding, limits};

use crate::lending::Basis;
use crate::{DirEntry, FileKind, LeavesOut, Query, ReadError, Snapshot, Walked};

/// A file's text, and how it is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub text: Text,
    /// That of the file on disk, even under a buffer, because editors strip byte order marks.
    pub encoding: Encoding,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SourceError {
    Read(ReadError),
    Encoding(Undecodable),
}

impl std::fmt::Display for SourceError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            SourceError::Read(error) => error.fmt(f),
            SourceError::Encoding(fault) => f.write_str(&fault.cause),
        }
    }
}

/// What stands in for a file on the disk.
#[derive(Clone, Debug)]
pub enum Overlay {
    Buffer(Text),
    /// Written by a fix, in memory.
    File(Source),
    Removed,
}

pub(crate) struct Disk(pub(crate) Result<Source, SourceError>);

impl Query for Disk {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Disk {
        Disk(read(snapshot, path, limits::FILE_BYTES))
    }
}

pub(crate) fn read(snapshot: &Snapshot, path: &Path, limit: usize) -> Result<Source, SourceError> {
    snapshot.rest_on(Basis::of(path));
    let bytes = snapshot.shared.file_system.read(path, limit).map_err(SourceError::Read)?;
    snapshot.note_read(path, bytes.len());
    encoding::decode(bytes).map(|(text, encoding)| Source { text, encoding }).map_err(SourceError::Encoding)
}

#[derive(PartialEq)]
pub(crate) struct Content(pub(crate) Result<Source, SourceError>);

impl Query for Content {
    const IS_BULKY: bool = true;

    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Content {
        Content(match snapshot.shared.overlays.get(path) {
            None if snapshot.is_one_run() => read(snapshot, path, limits::FILE_BYTES),
            None => snapshot.get::<Disk>(path).0.clone(),
            Some(Overlay::File(source)) => Ok(source.clone()),
            Some(Overlay::Removed) => Err(SourceError::Read(ReadError::Missing)),
            Some(Overlay::Buffer(text)) if text.len() > limits::FILE_BYTES => {
                Err(SourceError::Read(ReadError::TooLarge))
            }
            Some(Overlay::Buffer(text)) => match &snapshot.get::<Disk>(path).0 {
                // The editor could decode it, but what reads the file later cannot.
                Err(SourceError::Encoding(fault)) if !fault.lossy.contains('\0') => {
                    let start = text.floor_char_boundary(fault.span.start());
                    let span = (start..text.ceil_char_boundary(start + 1)).into();
                    Err(SourceError::Encoding(Undecodable { lossy: text.clone(), span, cause: fault.cause.clone() }))
                }
                on_disk => {
                    let encoding = on_disk.as_ref().map(|source| source.encoding).unwrap_or_default();
                    encoding::without_nul(text.clone())
                        .map(|text| Source { text, encoding })
                        .map_err(SourceError::Encoding)
                }
            },
        })
    }
}

#[derive(PartialEq)]
pub(crate) struct Executable(pub(crate) Option<bool>);

impl Query for Executable {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Executable {
        Executable(snapshot.shared.file_system.is_executable(path))
    }
}

#[derive(PartialEq)]
pub(crate) struct Probe(pub(crate) Option<FileKind>);

impl Query for Probe {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Probe {
        let holds_overlay = || overlays_in(snapshot, path).any(|(_, overlay)| !matches!(overlay, Overlay::Removed));
        Probe(match snapshot.shared.overlays.get(path) {
            Some(Overlay::Removed) => None,
            Some(_) => Some(FileKind::File),
            None => snapshot.shared.file_system.exists(path).or_else(|| holds_overlay().then_some(FileKind::Folder)),
        })
    }
}

#[derive(PartialEq)]
pub(crate) struct LinkTarget(pub(crate) Option<PathBuf>);

impl Query for LinkTarget {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> LinkTarget {
        LinkTarget(snapshot.shared.file_system.link_target(path))
    }
}

#[derive(PartialEq)]
pub(crate) struct Listing(pub(crate) Arc<[DirEntry]>);

impl Query for Listing {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> Listing {
        let on_disk = snapshot.shared.file_system.list(folder);
        if overlays_in(snapshot, folder).next().is_none() {
            return Listing(on_disk);
        }
        let mut entries = on_disk.to_vec();
        for (path, overlay) in overlays_in(snapshot, folder) {
            let Some(name) = path.iter().nth(folder.iter().count()) else { continue };
            let kind = if path.parent() == Some(folder) { FileKind::File } else { FileKind::Folder };
            match overlay {
                Overlay::Removed => entries.retain(|entry| entry.name != name || kind == FileKind::Folder),
                _ => entries.push(DirEntry { name: name.to_owned(), kind, is_link: false, is_regular: false }),
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Listing(entries.into())
    }
}

pub(crate) struct Walk {
    /// In the order of their bytes.
    pub(crate) files: Arc<[PathBuf]>,
    leaves_out: Option<LeavesOut>,
}

impl Query for Walk {
    fn compute(snapshot: &Snapshot, root: &Path) -> Walk {
        let file_system = &snapshot.shared.file_system;
        let Walked { mut files, consulted, leaves_out } = file_system.walk(root, &|| snapshot.is_cancelled());
        snapshot.check_cancelled();
        consulted.iter().for_each(|path| snapshot.depend_on::<Disk>(path));
        for (path, overlay) in overlays_in(snapshot, root) {
            match overlay {
                Overlay::Removed => files.retain(|file| file != path),
                _ if file_system.exists(path).is_none() => files.push(path.to_owned()),
                _ => {}
            }
        }
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        Walk { files: files.into(), leaves_out }
    }
}

impl Walk {
    /// Whether the walk would meet the same files after a change at `path`, unless that changed its rules.
    pub(crate) fn survives_change_of(&self, snapshot: &Snapshot, path: &Path) -> bool {
        let first_from =
            |path: &Path| self.files.get(self.files.partition_point(|it| it.as_os_str() < path.as_os_str()));
        let kind = || snapshot.shared.file_system.exists(path);
        if first_from(path).is_some_and(|file| file == path) {
            return kind() == Some(FileKind::File);
        }
        let held_files = first_from(&path.join("")).is_some_and(|file| file.starts_with(path));
        !held_files && (self.leaves_out.as_ref().is_some_and(|leaves_out| leaves_out(path)) || kind().is_none())
    }
}

/// The overlays strictly inside a folder.
fn overlays_in<'a>(snapshot: &'a Snapshot, folder: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Overlay)> {
    let after = snapshot.shared.overlays.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
    after.map(|(path, overlay)| (path.as_path(), overlay)).take_while(move |(path, _)| path.starts_with(folder))
}
