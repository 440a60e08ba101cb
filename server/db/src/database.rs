//! Changes to the files.

use std::any::{Any, TypeId};
use std::panic;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use kleene_syntax::Text;
use rustc_hash::FxHashSet;

use crate::inputs::{Content, Disk, Executable, LinkTarget, Listing, Probe, Walk};
use crate::snapshot::Shared;
use crate::store::{Key, Store};
use crate::{Effort, FileSystem, Overlay, Snapshot};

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

    /// For files that will not change. It records no readers, which saves time and memory.
    pub fn for_one_run(file_system: Arc<dyn FileSystem>, context: impl Any + Send + Sync) -> Database {
        Database::of(Shared { is_one_run: true, ..Shared::new(file_system, Arc::new(context)) })
    }

    pub(crate) fn of(shared: Shared) -> Database {
        Database { shared: Arc::new(shared) }
    }

    pub fn snapshot(&self, effort: Effort) -> Snapshot {
        Snapshot::new(self.shared.clone(), effort, None)
    }

    /// Lets an editor's buffer stand in for a file, or with `None` lets the disk count again.
    pub fn set_buffer(&mut self, path: &Path, text: Option<Text>) {
        self.set_overlay(path, text.map(Overlay::Buffer));
    }

    pub fn set_overlay(&mut self, path: &Path, overlay: Option<Overlay>) {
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
            stale.extend(path.ancestors().flat_map(|above| [Key::of::<Probe>(above), Key::of::<Listing>(above)]));
            if [before, now].contains(&Some(false)) || self.shared.file_system.exists(path).is_none() {
                stale.extend(path.ancestors().map(Key::of::<Walk>));
            }
        }
        self.forget(stale);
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
            TypeId::of::<Walk>(),
        ];
        let mut stale =
            self.exclusive().store.keys(&inputs, |path| path.ancestors().any(|above| changed.contains(above)));
        let folders: FxHashSet<&Path> = paths.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        stale.extend(folders.iter().flat_map(|folder| [Key::of::<Probe>(folder), Key::of::<Listing>(folder)]));
        // Saving a file must not cost a walk.
        let snapshot = self.snapshot(Effort::Quick);
        let outdated = |root: &&&Path| {
            let walk = snapshot.get_slow::<Walk>(root);
            walk.is_none_or(|walk| {
                paths.iter().any(|path| path.starts_with(root) && !walk.survives_change_of(&snapshot, path))
            })
        };
        stale.extend(folders.iter().filter(outdated).map(|root| Key::of::<Walk>(root)));
        drop(snapshot);
        self.forget(stale);
    }

    /// Whether new content in a file could change an answer.
    pub fn depends_on_content(&self, file: &Path) -> bool {
        self.shared.store.contains(&Key::of::<Disk>(file))
    }

    /// Forgets every answer.
    pub fn set_context(&mut self, context: impl Any + Send + Sync) {
        let shared = self.exclusive();
        shared.context = Arc::new(context);
        shared.store = Store::default();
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
            let snapshot = self.snapshot(Effort::Quick);
            if !panic::catch_unwind(AssertUnwindSafe(|| is_unchanged(&snapshot, key.path(), &old))).unwrap_or(false) {
                stale.extend(store.take_readers(&key));
            }
        }
    }
}
