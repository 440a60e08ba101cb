//! Changes to the files.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::panic;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use kleene_syntax::Text;
use rustc_hash::FxHashSet;

use crate::inputs::{Content, Disk, Executable, LinkTarget, Listing, Probe, Walk};
use crate::named::{NameIndex, Named};
use crate::parsing::LongParses;
use crate::snapshot::Shared;
use crate::store::{Key, Store};
use crate::{Effort, FileKind, FileSystem, Overlay, Query, Snapshot};

/// All that queries may read besides the files. The layer above gives it its type.
pub(crate) type Context = Arc<dyn Any + Send + Sync>;

/// The files, the open buffers and all that is known about them.
///
/// A change cancels every snapshot and waits until they are dropped, so the thread that makes it must hold none.
pub struct Database {
    shared: Arc<Shared>,
}

impl Database {
    pub fn new(file_system: Arc<dyn FileSystem>, context: impl Any + Send + Sync) -> Database {
        Database::of(Shared::new(file_system, Arc::new(context)))
    }

    /// For files that will not change. It records no readers, and keeps only the text that it has read last.
    ///
    /// Nor does it remember what is where, so the file system should keep its listings.
    pub fn for_one_run(file_system: Arc<dyn FileSystem>, context: impl Any + Send + Sync) -> Database {
        Database::of(Shared { is_one_run: true, ..Shared::new(file_system, Arc::new(context)) })
    }

    pub(crate) fn of(shared: Shared) -> Database {
        Database { shared: Arc::new(shared) }
    }

    pub fn snapshot(&self, effort: Effort) -> Snapshot {
        Snapshot::new(self.shared.clone(), effort)
    }

    /// Lets an editor's buffer stand in for a file, or with `None` lets the disk count again.
    pub fn set_buffer(&mut self, path: &Path, text: Option<Text>) {
        self.set_overlay(path, text.map(Overlay::Buffer));
    }

    pub fn set_overlay(&mut self, path: &Path, overlay: Option<Overlay>) {
        self.stop_borrowing(path, overlay.as_ref());
        let overlays = &mut self.exclusive().overlays;
        let is_present = |overlay: &Overlay| !matches!(overlay, Overlay::Removed);
        let now = overlay.as_ref().map(is_present);
        let before = match overlay {
            Some(overlay) => overlays.insert(path.to_owned(), overlay),
            None => overlays.remove(path),
        };
        let mut stale = vec![Key::of::<Content>(path)];
        let before = before.as_ref().map(is_present);
        if before != now {
            stale.push(Key::of::<Disk>(path));
            stale.extend(path.ancestors().flat_map(keys_of_presence));
            if [before, now].contains(&Some(false)) || self.shared.file_system.exists(path).is_none() {
                stale.extend(path.ancestors().map(Key::of::<Walk>));
            }
        }
        self.forget(stale);
    }

    /// Before an overlay is set in a fork of a single run, gives up the answers of that run which it may outdate.
    fn stop_borrowing(&mut self, path: &Path, overlay: Option<&Overlay>) {
        let Shared { lender, overlays, store, file_system, .. } = self.exclusive();
        let Some(lending) = lender else { return };
        let is_edit = matches!(overlay, Some(Overlay::Buffer(_) | Overlay::File(_)))
            && file_system.exists(path) == Some(FileKind::File);
        match is_edit {
            true if overlays.contains_key(path) => return,
            true => lending.note_edit(path),
            false => *lender = None,
        }
        // No reader of a lent answer is recorded.
        *store = Store::default();
    }

    /// Files or whole folders were created, changed or deleted.
    pub fn disk_changed(&mut self, paths: &[PathBuf]) {
        let changed: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let inputs = [
            TypeId::of::<Disk>(),
            TypeId::of::<Probe>(),
            TypeId::of::<Executable>(),
            TypeId::of::<LinkTarget>(),
            TypeId::of::<Listing>(),
            TypeId::of::<NameIndex>(),
            TypeId::of::<Named>(),
            TypeId::of::<Walk>(),
        ];
        let mut stale =
            self.exclusive().store.keys(&inputs, |path| path.ancestors().any(|above| changed.contains(above)));
        let ways: FxHashSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
        stale.extend(ways.into_iter().flat_map(keys_of_presence));
        // Saving a file must not cost a walk.
        for path in paths {
            stale.extend(self.outdated_walks(path).map(Key::of::<Walk>));
        }
        self.forget(stale);
    }

    /// Whether new content or permissions of a file could change an answer.
    pub fn depends_on_content(&self, file: &Path) -> bool {
        self.shared.store.peek::<Disk>(file).is_some() || self.is_outdated::<Executable>(file)
    }

    /// Keeps the paths whose coming or going could change an answer. It cancels nothing.
    ///
    /// It does not look at what was read inside a path, so it is not for a folder that has been looked into.
    pub fn retain_depended_on(&self, paths: &mut BTreeSet<PathBuf>) {
        let folders: FxHashSet<&Path> = paths.iter().filter_map(|path| path.parent()).collect();
        folders.iter().for_each(|folder| self.shared.store.clear(&Key::of::<NameIndex>(folder)));
        let relisted: FxHashSet<PathBuf> =
            folders.into_iter().filter(|folder| self.is_outdated::<Listing>(folder)).map(Path::to_owned).collect();
        paths.retain(|path| {
            path.parent().is_some_and(|folder| relisted.contains(folder))
                || self.depends_on_content(path)
                || self.is_outdated::<Probe>(path)
                || Named::key_of(path).is_some_and(|key| self.is_outdated::<Named>(&key))
                || self.is_outdated::<LinkTarget>(path)
                || self.outdated_walks(path).next().is_some()
        });
    }

    fn is_outdated<Q: Query + PartialEq>(&self, path: &Path) -> bool {
        self.is_in_doubt(path, |known: &Q| *known == Q::compute(&self.snapshot(Effort::Quick), path))
    }

    /// The roots of the walks that a change at a path outdates.
    fn outdated_walks<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let survives = move |walk: &Walk| walk.survives_change_of(&self.snapshot(Effort::Quick), path);
        path.ancestors().skip(1).filter(move |root| self.is_in_doubt(root, survives))
    }

    /// Whether a query has been asked for, and is still being answered or has an answer that no longer `holds`.
    fn is_in_doubt<Q: Query>(&self, path: &Path, holds: impl FnOnce(&Q) -> bool) -> bool {
        let Some(known) = self.shared.store.peek::<Q>(path) else { return false };
        !known.is_some_and(|answer| answer.downcast_ref().is_some_and(holds))
    }

    /// Forgets every answer.
    pub fn set_context(&mut self, context: impl Any + Send + Sync) {
        let shared = self.exclusive();
        shared.context = Arc::new(context);
        shared.lender = None;
        shared.store = Store::default();
        shared.long_parses = LongParses::default();
    }

    fn exclusive(&mut self) -> &mut Shared {
        self.shared.cancelled.store(true, Ordering::Relaxed);
        while Arc::get_mut(&mut self.shared).is_none() {
            std::thread::sleep(Duration::from_micros(20));
        }
        let shared = Arc::get_mut(&mut self.shared).expect("only the database makes snapshots");
        shared.cancelled.store(false, Ordering::Relaxed);
        shared
    }

    /// Forgets `stale` and all that read it, stopping at each fact that turns out the same.
    fn forget(&self, mut stale: Vec<Key>) {
        let store = &self.shared.store;
        let mut facts = Vec::new();
        let mut waiting = FxHashSet::default();
        loop {
            while let Some(key) = stale.pop() {
                if waiting.contains(&key) {
                    // Another fact may have needed it meanwhile, and so computed it from what is now stale.
                    store.clear(&key);
                } else if let Some(fact) = store.take_fact(&key) {
                    waiting.insert(key.clone());
                    facts.push((key, fact));
                } else {
                    stale.extend(store.take_readers(&key));
                    store.remove(&key);
                }
            }
            let Some((key, (old, is_unchanged))) = facts.pop() else { return };
            waiting.remove(&key);
            // A fact that is slow to work out counts as changed.
            let snapshot = self.snapshot(Effort::Quick).impatient();
            if !panic::catch_unwind(AssertUnwindSafe(|| is_unchanged(&snapshot, key.path(), &old))).unwrap_or(false) {
                stale.extend(store.take_readers(&key));
            }
        }
    }
}

/// The queries that tell whether a path is there, and what is in it.
fn keys_of_presence(path: &Path) -> impl Iterator<Item = Key> {
    let named = Named::key_of(path).map(|key| Key::of::<Named>(&key));
    [Key::of::<Probe>(path), Key::of::<Listing>(path), Key::of::<NameIndex>(path)].into_iter().chain(named)
}
