//! Remembered answers and who read them.

use std::any::{Any, TypeId};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Snapshot;

pub(super) type Answer = Arc<dyn Any + Send + Sync>;

/// Computes a fact again, and tells whether it equals its old answer.
pub(super) type IsUnchanged = fn(&Snapshot, &Path, &Answer) -> bool;

/// One query of one path. Paths are compared as bytes, which is much quicker than by component.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) query: TypeId,
    pub(super) path: Arc<OsStr>,
}

impl Key {
    pub(super) fn of<Q: 'static>(path: &Path) -> Key {
        Key { query: TypeId::of::<Q>(), path: path.as_os_str().into() }
    }

    pub(super) fn path(&self) -> &Path {
        Path::new(&self.path)
    }
}

/// Each effort has its own cell, so that a quick reader never waits for a long computation.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) full: OnceLock<Answer>,
    /// With whether the answer is provisional.
    pub(super) quick: OnceLock<(Answer, bool)>,
}

impl Memo {
    pub(super) fn settled(&self) -> Option<&Answer> {
        self.full.get().or_else(|| self.quick.get().filter(|(_, provisional)| !provisional).map(|(answer, _)| answer))
    }
}

#[derive(Clone, Copy)]
pub(super) struct QueryKind {
    pub(super) id: TypeId,
    pub(super) is_unchanged: Option<IsUnchanged>,
    pub(super) is_bulky: bool,
}

struct Slot {
    query: QueryKind,
    memo: Arc<Memo>,
    readers: FxHashSet<Key>,
}

/// No guard of the map leaves a method, since holding one across an insert would deadlock.
#[derive(Default)]
pub(super) struct Store(DashMap<Arc<OsStr>, Vec<Slot>, FxBuildHasher>);

impl Store {
    /// The memo of a query, and its key. `reader` is recorded as depending on it.
    pub(super) fn memo(&self, query: QueryKind, path: &Path, reader: Option<&Key>) -> (Arc<Memo>, Key) {
        let mut entry = match self.0.get_mut(path.as_os_str()) {
            Some(entry) => entry,
            None => self.0.entry(path.as_os_str().into()).or_default(),
        };
        let (path, slots) = entry.pair_mut();
        let index = slots.iter().position(|slot| slot.query.id == query.id).unwrap_or_else(|| {
            slots.push(Slot { query, memo: Arc::default(), readers: FxHashSet::default() });
            slots.len() - 1
        });
        slots[index].readers.extend(reader.cloned());
        (slots[index].memo.clone(), Key { query: query.id, path: path.clone() })
    }

    /// Forgets the answer of a fact that has readers, but not who they are. Gives nothing for any other query.
    pub(super) fn take_fact(&self, key: &Key) -> Option<(Answer, IsUnchanged)> {
        let mut slots = self.0.get_mut(&key.path)?;
        let slot = slots.iter_mut().find(|slot| slot.query.id == key.query && !slot.readers.is_empty())?;
        let old = (slot.memo.settled()?.clone(), slot.query.is_unchanged?);
        slot.memo = Arc::default();
        Some(old)
    }

    pub(super) fn take_readers(&self, key: &Key) -> FxHashSet<Key> {
        let Some(mut slots) = self.0.get_mut(&key.path) else { return FxHashSet::default() };
        slots
            .iter_mut()
            .find(|slot| slot.query.id == key.query)
            .map(|slot| std::mem::take(&mut slot.readers))
            .unwrap_or_default()
    }

    /// Their readers stay recorded, so that a change to the file still reaches them.
    pub(super) fn release(&self, path: &Path) {
        let Some(mut slots) = self.0.get_mut(path.as_os_str()) else { return };
        slots.retain(|slot| !slot.query.is_bulky || !slot.readers.is_empty());
        for slot in slots.iter_mut().filter(|slot| slot.query.is_bulky) {
            // The file may be read again after it has changed, so a later answer need not be the one that its readers saw.
            (slot.memo, slot.query.is_unchanged) = (Arc::default(), None);
        }
        slots.shrink_to_fit();
    }

    pub(super) fn contains(&self, key: &Key) -> bool {
        self.0.get(&key.path).is_some_and(|slots| slots.iter().any(|slot| slot.query.id == key.query))
    }

    pub(super) fn remove(&self, key: &Key) {
        self.0.remove_if_mut(&key.path, |_, slots| {
            slots.retain(|slot| slot.query.id != key.query);
            slots.is_empty()
        });
    }

    /// The keys of the given queries whose path `wanted` accepts.
    pub(super) fn keys(&self, queries: &[TypeId], wanted: impl Fn(&Path) -> bool) -> Vec<Key> {
        let mut keys = Vec::new();
        for entry in self.0.iter().filter(|entry| wanted(Path::new(entry.key()))) {
            let slots = entry.value().iter().filter(|slot| queries.contains(&slot.query.id));
            keys.extend(slots.map(|slot| Key { query: slot.query.id, path: entry.key().clone() }));
        }
        keys
    }
}
