//! Which folders are watched, and by what names the analysis knows them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use kleene_db::{FileSystem, follow_links};

use super::Changes;
use super::system::System;
use crate::workspace::Disk;

/// It changes with a file's content, or with a folder's list of entries.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub(super) fn of(path: &Path) -> Stamp {
        Stamp(fs::metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok())
    }
}

/// Only real paths are watched, because the system has one watch for a folder however it is reached.
pub(super) struct Watches {
    system: Option<System>,
    /// The folders that have been looked into, as the analysis names them, with their real paths. They need not exist.
    entered: BTreeMap<PathBuf, PathBuf>,
    /// The real folders that the system was asked to watch.
    placed: BTreeSet<PathBuf>,
    /// For a real path, the links that lead to it or through it, as the analysis names them.
    links: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Of the entered folders and the files that were read, as of the last change that is known.
    stamps: BTreeMap<PathBuf, Stamp>,
    has_warned: bool,
}

impl Watches {
    pub(super) fn new(system: Option<System>) -> Watches {
        let (entered, placed, links, stamps) = Default::default();
        Watches { system, entered, placed, links, stamps, has_warned: false }
    }

    pub(super) fn watch_content(&mut self, file: &Path) {
        self.watch_way_to(file);
        self.stamp(file);
    }

    /// Gives the real path.
    pub(super) fn watch_entries(&mut self, folder: &Path) -> PathBuf {
        if let Some(real) = self.entered.get(folder) {
            return real.clone();
        }
        let real = self.watch_way_to(folder);
        self.place(&real);
        self.stamp(folder);
        self.entered.insert(folder.to_owned(), real.clone());
        real
    }

    /// Watches each folder in which a change could alter what a path leads to. Gives the real path.
    pub(super) fn watch_way_to(&mut self, path: &Path) -> PathBuf {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return path.to_owned() };
        let own_place = self.watch_entries(folder).join(name);
        if !own_place.is_symlink() {
            return own_place;
        }
        let real = follow_links(&own_place, |step| {
            self.place(step.parent()?);
            Disk.link_target(step).inspect(|_| self.note_link(path, step))
        });
        real.inspect(|real| self.note_link(path, real)).unwrap_or(own_place)
    }

    pub(super) fn expect_walk(&mut self, root: &Path) {
        let real = self.watch_entries(root);
        self.system.iter_mut().for_each(|system| system.expect_walk(&real));
    }

    fn note_link(&mut self, link: &Path, real: &Path) {
        self.links.entry(real.to_owned()).or_default().insert(link.to_owned());
    }

    /// An older stamp stays, since answers may remain that were worked out before a change.
    fn stamp(&mut self, path: &Path) {
        self.stamps.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
    }

    fn place(&mut self, folder: &Path) {
        let Some(system) = &mut self.system else { return };
        if !self.placed.insert(folder.to_owned()) {
            return;
        }
        match system.watch(folder) {
            Err(error) if error.kind() == io::ErrorKind::StorageFull && !self.has_warned => {
                self.has_warned = true;
                tracing::warn!("the system is out of watches, so some changes are noticed only on opening or saving");
            }
            Err(error) => tracing::trace!("{folder:?} is not watched: {error}"),
            Ok(()) => {}
        }
    }

    /// The folders that hold all others.
    pub(super) fn tops(&self) -> Vec<PathBuf> {
        self.entered.keys().filter(|folder| folder.parent().is_none()).cloned().collect()
    }

    pub(super) fn stamps(&self) -> Vec<(PathBuf, Stamp)> {
        self.stamps.iter().map(|(path, stamp)| (path.clone(), *stamp)).collect()
    }

    /// Takes paths with the stamps that they no longer have, and passes over those that an event has explained since.
    pub(super) fn unreported_changes(&mut self, suspects: Vec<(PathBuf, Stamp)>) -> Changes {
        let unexplained = suspects.into_iter().filter(|(path, stamp)| self.stamps.get(path) == Some(stamp));
        let replaced = unexplained.map(|(path, _)| path).collect();
        self.changes(BTreeSet::new(), replaced)
    }

    pub(super) fn changes(&mut self, written: BTreeSet<PathBuf>, replaced: BTreeSet<PathBuf>) -> Changes {
        let (written, replaced) = (self.with_links(written), self.with_links(replaced));
        let folders: BTreeSet<&Path> = replaced.iter().filter_map(|path| path.parent()).collect();
        for path in written.iter().chain(&replaced).map(PathBuf::as_path).chain(folders) {
            self.stamps.get_mut(path).into_iter().for_each(|stamp| *stamp = Stamp::of(path));
        }
        let (trees, entries): (BTreeSet<_>, _) = replaced.into_iter().partition(|path| self.entered.contains_key(path));
        // Watches stay with a folder when it moves, so all under a replaced path must be placed afresh.
        trees.iter().chain(&entries).for_each(|path| self.unwatch_under(path));
        for tree in &trees {
            remove_under(&mut self.entered, tree);
            remove_under(&mut self.stamps, tree);
        }
        Changes { written, entries, trees }
    }

    pub(super) fn clear(&mut self) {
        self.unwatch_under(Path::new(""));
        (self.entered, self.links, self.stamps) = Default::default();
    }

    fn unwatch_under(&mut self, path: &Path) {
        let stale = self.placed.range::<Path, _>(from(path)).take_while(|folder| folder.starts_with(path));
        for folder in stale.cloned().collect::<Vec<_>>() {
            self.system.iter_mut().for_each(|system| system.unwatch(&folder));
            self.placed.remove(&folder);
        }
    }

    /// Adds the other names that the paths have.
    fn with_links(&self, mut paths: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let mut others = Vec::new();
        for path in &paths {
            for (target, links) in path.ancestors().filter_map(|above| self.links.get_key_value(above)) {
                let rest = || path.iter().skip(target.iter().count());
                others.extend(links.iter().map(|link| link.iter().chain(rest()).collect()));
            }
            others.extend(under(&self.links, path).flat_map(|(_, links)| links).cloned());
        }
        paths.extend(others);
        paths
    }
}

fn from(path: &Path) -> (Bound<&Path>, Bound<&Path>) {
    (Bound::Included(path), Bound::Unbounded)
}

/// The entries for `folder` and for the paths in it.
fn under<'a, T>(map: &'a BTreeMap<PathBuf, T>, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range::<Path, _>(from(folder)).take_while(move |(path, _)| path.starts_with(folder))
}

fn remove_under<T>(map: &mut BTreeMap<PathBuf, T>, folder: &Path) {
    for path in under(map, folder).map(|(path, _)| path.clone()).collect::<Vec<_>>() {
        map.remove(&path);
    }
}
