//! Remembered answers and who read them.

use std::any::{Any, TypeId};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Snapshot;
use crate::lending::Basis;
use crate::memo::{Computed, Memo};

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

pub(crate) struct QueryKind {
    pub(crate) id: TypeId,
    pub(crate) is_unchanged: Option<IsUnchanged>,
    pub(crate) is_bulky: bool,
    pub(crate) is_transient: bool,
}

/// A large workspace has hundreds of thousands of these, so each takes only five words.
struct Slot {
    query: &'static QueryKind,
    state: State,
    readers: Option<Box<Readers>>,
}

enum State {
    Settled(Answer, Basis),
    /// Not yet computed, being computed, or provisional.
    Open(Option<Arc<Memo>>),
}

#[derive(Default)]
struct Readers {
    keys: FxHashSet<Key>,
    /// The file may be read again after it has changed, so a later answer need not be the one that they saw.
    saw_released_answer: bool,
}

impl Slot {
    fn settled(&self) -> Option<Answer> {
        match &self.state {
            State::Settled(answer, _) => Some(answer.clone()),
            State::Open(memo) => Some(memo.as_ref()?.settled()?.answer.clone()),
        }
    }
}

pub(crate) enum Lookup {
    Settled(Answer, Basis),
    /// To be computed in this memo, and then handed to [`Store::settle`].
    Open(Arc<Memo>, Key),
}

/// No guard of the map leaves a method, since holding one across an insert would deadlock.
pub(crate) struct Store(DashMap<Arc<OsStr>, Vec<Slot>, FxBuildHasher>);

impl Default for Store {
    fn default() -> Store {
        // Every look-up locks a shard, and with the usual four for each core the threads often meet.
        const SHARDS: usize = 128;
        Store(DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS))
    }
}

impl Store {
    /// `reader` is recorded as depending on the query.
    pub(crate) fn look_up(&self, query: &'static QueryKind, path: &Path, reader: Option<&Key>) -> Lookup {
        self.ask(query, path, reader, |slot, path| match &mut slot.state {
            State::Settled(answer, basis) => Lookup::Settled(answer.clone(), *basis),
            State::Open(memo) => {
                Lookup::Open(memo.get_or_insert_default().clone(), Key { query: query.id, path: path.clone() })
            }
        })
    }

    /// Records `reader` as depending on a query, and tells whether that has a settled answer.
    pub(crate) fn add_reader(&self, query: &'static QueryKind, path: &Path, reader: Option<&Key>) -> bool {
        self.ask(query, path, reader, |slot, _| slot.settled().is_some())
    }

    fn ask<T>(
        &self,
        query: &'static QueryKind,
        path: &Path,
        reader: Option<&Key>,
        read: impl FnOnce(&mut Slot, &Arc<OsStr>) -> T,
    ) -> T {
        let mut entry = match self.0.get_mut(path.as_os_str()) {
            Some(entry) => entry,
            None => self.0.entry(path.as_os_str().into()).or_default(),
        };
        let (path, slots) = entry.pair_mut();
        let slot = match slots.iter().position(|slot| slot.query.id == query.id) {
            Some(index) => &mut slots[index],
            None => {
                // Doubling would leave a third of all slots empty.
                slots.reserve_exact(if slots.len() == slots.capacity() { 3 } else { 0 });
                slots.push_mut(Slot { query, state: State::Open(None), readers: None })
            }
        };
        if let Some(reader) = reader {
            slot.readers.get_or_insert_default().keys.insert(reader.clone());
        }
        read(slot, path)
    }

    fn with_slot<T>(&self, key: &Key, change: impl FnOnce(&mut Slot) -> Option<T>) -> Option<T> {
        change(self.0.get_mut(&key.path)?.iter_mut().find(|slot| slot.query.id == key.query)?)
    }

    /// Keeps a final answer in place of its memo, unless the query was released or forgotten meanwhile.
    pub(crate) fn settle(&self, key: &Key, memo: &Arc<Memo>, computed: &Computed) {
        self.with_slot(key, |slot| {
            let is_current = matches!(&slot.state, State::Open(Some(current)) if Arc::ptr_eq(current, memo));
            is_current.then(|| slot.state = State::Settled(computed.answer.clone(), computed.basis))
        });
    }

    /// Forgets the answer of a fact that has readers, but not who they are. Gives nothing for any other query.
    pub(crate) fn take_fact(&self, key: &Key) -> Option<(Answer, IsUnchanged)> {
        self.with_slot(key, |slot| {
            slot.readers.as_ref().filter(|readers| !readers.saw_released_answer)?;
            let old = (slot.settled()?, slot.query.is_unchanged?);
            slot.state = State::Open(None);
            Some(old)
        })
    }

    /// Forgets an answer, but not who read it.
    pub(crate) fn clear(&self, key: &Key) {
        self.with_slot(key, |slot| Some(std::mem::replace(&mut slot.state, State::Open(None))));
    }

    pub(crate) fn take_readers(&self, key: &Key) -> FxHashSet<Key> {
        self.with_slot(key, |slot| Some(slot.readers.take()?.keys)).unwrap_or_default()
    }

    /// Forgets some answers about a path. Their readers stay recorded, so that a change to the file still reaches them.
    pub(crate) fn release(&self, path: &Path, is_released: impl Fn(&QueryKind) -> bool) {
        self.0.remove_if_mut(path.as_os_str(), |_, slots| {
            slots.retain_mut(|slot| match &mut slot.readers {
                _ if !is_released(slot.query) => true,
                Some(readers) => {
                    (slot.state, readers.saw_released_answer) = (State::Open(None), true);
                    true
                }
                None => false,
            });
            slots.shrink_to_fit();
            slots.is_empty()
        });
    }

    /// To look does not count as asking.
    pub(crate) fn settled(&self, query: &QueryKind, path: &Path) -> Option<(Answer, Basis)> {
        match &self.0.get(path.as_os_str())?.iter().find(|slot| slot.query.id == query.id)?.state {
            State::Settled(answer, basis) => Some((answer.clone(), *basis)),
            State::Open(_) => None,
        }
    }

    /// For a query that has been asked for, its answer if that is settled. To look does not count as asking.
    pub(crate) fn peek<Q: 'static>(&self, path: &Path) -> Option<Option<Answer>> {
        let slots = self.0.get(path.as_os_str())?;
        slots.iter().find(|slot| slot.query.id == TypeId::of::<Q>()).map(Slot::settled)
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
