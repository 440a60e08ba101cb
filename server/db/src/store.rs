//! Remembered answers and who read them.

use std::any::{Any, TypeId};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Snapshot;
use crate::memo::Memo;

pub(crate) type Answer = Arc<dyn Any + Send + Sync>;

/// Computes a fact again, and tells whether it is settled and equals its old answer.
pub(crate) type IsUnchanged = fn(&Snapshot, &Path, &Answer) -> bool;

/// One query of one path. Paths are compared as bytes, which is much quicker than by component.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) query: TypeId,
    pub(crate) path: Arc<OsStr>,
}

impl Key {
    pub(crate) fn of<Q: 'static>(path: &Path) -> Key {
        Key { query: TypeId::of::<Q>(), path: path.as_os_str().into() }
    }

    pub(crate) fn path(&self) -> &Path {
        Path::new(&self.path)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct QueryKind {
    pub(crate) id: TypeId,
    pub(crate) is_unchanged: Option<IsUnchanged>,
    pub(crate) is_bulky: bool,
}

struct Slot {
    query: QueryKind,
    memo: Arc<Memo>,
    readers: FxHashSet<Key>,
}

/// No guard of the map leaves a method, since holding one across an insert would deadlock.
#[derive(Default)]
pub(crate) struct Store(DashMap<Arc<OsStr>, Vec<Slot>, FxBuildHasher>);

impl Store {
    /// The memo of a query, and its key. `reader` is recorded as depending on it.
    pub(crate) fn memo(&self, query: QueryKind, path: &Path, reader: Option<&Key>) -> (Arc<Memo>, Key) {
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
    pub(crate) fn take_fact(&self, key: &Key) -> Option<(Answer, IsUnchanged)> {
        let mut slots = self.0.get_mut(&key.path)?;
        let slot = slots.iter_mut().find(|slot| slot.query.id == key.query && !slot.readers.is_empty())?;
        let old = (slot.memo.settled()?.answer.clone(), slot.query.is_unchanged?);
        slot.memo = Arc::default();
        Some(old)
    }

    /// Forgets an answer, but not who read it.
    pub(crate) fn clear(&self, key: &Key) {
        let Some(mut slots) = self.0.get_mut(&key.path) else { return };
        slots.iter_mut().filter(|slot| slot.query.id == key.query).for_each(|slot| slot.memo = Arc::default());
    }

    pub(crate) fn take_readers(&self, key: &Key) -> FxHashSet<Key> {
        let Some(mut slots) = self.0.get_mut(&key.path) else { return FxHashSet::default() };
        slots
            .iter_mut()
            .find(|slot| slot.query.id == key.query)
            .map(|slot| std::mem::take(&mut slot.readers))
            .unwrap_or_default()
    }

    /// Their readers stay recorded, so that a change to the file still reaches them.
    pub(crate) fn release(&self, path: &Path) {
        let Some(mut slots) = self.0.get_mut(path.as_os_str()) else { return };
        slots.retain(|slot| !slot.query.is_bulky || !slot.readers.is_empty());
        for slot in slots.iter_mut().filter(|slot| slot.query.is_bulky) {
            // The file may be read again after it has changed, so a later answer need not be the one that its readers saw.
            (slot.memo, slot.query.is_unchanged) = (Arc::default(), None);
        }
        slots.shrink_to_fit();
    }

    /// The memo of a query that has been asked for. To look does not count as asking.
    pub(crate) fn peek<Q: 'static>(&self, path: &Path) -> Option<Arc<Memo>> {
        let slots = self.0.get(path.as_os_str())?;
        slots.iter().find(|slot| slot.query.id == TypeId::of::<Q>()).map(|slot| slot.memo.clone())
    }

    pub(crate) fn remove(&self, key: &Key) {
        self.0.remove_if_mut(&key.path, |_, slots| {
            slots.retain(|slot| slot.query.id != key.query);
            slots.is_empty()
        });
    }

    /// The keys of the given queries whose path `wanted` accepts.
    pub(crate) fn keys(&self, queries: &[TypeId], wanted: impl Fn(&Path) -> bool) -> Vec<Key> {
        let mut keys = Vec::new();
        for entry in self.0.iter().filter(|entry| wanted(Path::new(entry.key()))) {
            let slots = entry.value().iter().filter(|slot| queries.contains(&slot.query.id));
            keys.extend(slots.map(|slot| Key { query: slot.query.id, path: entry.key().clone() }));
        }
        keys
    }
}
