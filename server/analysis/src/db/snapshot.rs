//! One consistent view of the files, through which every query runs.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::store::{Answer, IsUnchanged, Key, Memo, QueryKind, Store};
use super::{Database, FileSystem, Overlay};
use crate::settings::Config;

const QUICK_RATIONS: usize = 32;

/// Something worked out for a path. It may read nothing but the snapshot.
pub(crate) trait Query: Any + Send + Sync + Sized {
    /// Set for a **fact**: a small answer that is computed again at once when what it read changes.
    /// Its readers run again only if it then differs.
    const SAME: Option<fn(&Self, &Self) -> bool> = None;

    /// Set for a file's text and trees, which [`Snapshot::release`] lets go of.
    const IS_BULKY: bool = false;

    fn compute(snapshot: &Snapshot, path: &Path) -> Self;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a keystroke: long proofs and walks are put off, and the result is then provisional.
    Quick,
    Full,
}

/// The files changed while a snapshot was in use, so its work was abandoned.
#[derive(Debug)]
pub struct Cancelled;

impl Cancelled {
    /// Runs `work`, which unwinds when its snapshot is cancelled. Other panics pass through.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Cancelled> {
        panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Cancelled>() {
            Ok(cancelled) => *cancelled,
            Err(payload) => panic::resume_unwind(payload),
        })
    }
}

pub(super) struct Shared {
    pub(super) file_system: Arc<dyn FileSystem>,
    pub(super) config: Config,
    pub(super) overlays: BTreeMap<PathBuf, Overlay>,
    pub(super) store: Store,
    pub(super) cancelled: Arc<AtomicBool>,
    /// For a fork, the flag of the database that it came from.
    pub(super) origin_cancelled: Option<Arc<AtomicBool>>,
}

pub struct Snapshot {
    pub(super) shared: Arc<Shared>,
    effort: Effort,
    /// The query that this handle was made for.
    reader: Option<Key>,
    provisional: AtomicBool,
    rations_used: AtomicUsize,
}

impl Snapshot {
    pub(super) fn new(shared: Arc<Shared>, effort: Effort, reader: Option<Key>) -> Snapshot {
        Snapshot { shared, effort, reader, provisional: AtomicBool::new(false), rations_used: AtomicUsize::new(0) }
    }

    pub fn config(&self) -> &Config {
        &self.shared.config
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// A copy of the files that can be changed without touching this view. Work on it is cancelled with this view.
    pub fn fork(&self) -> Database {
        Database::with_overlays(
            self.shared.file_system.clone(),
            Config { is_one_run: false, ..self.shared.config.clone() },
            self.shared.overlays.clone(),
            Some(self.shared.cancelled.clone()),
        )
    }

    pub(crate) fn get<Q: Query>(&self, path: &Path) -> Arc<Q> {
        self.check_cancelled();
        let (memo, key) = self.memo::<Q>(path);
        let compute = || {
            let inner =
                Snapshot::new(self.shared.clone(), self.effort, Some(key).filter(|_| !self.config().is_one_run));
            let answer: Answer = Arc::new(Q::compute(&inner, path));
            (answer, inner.provisional.into_inner())
        };
        let answer = match (memo.settled(), self.effort) {
            (Some(answer), _) => answer,
            (None, Effort::Full) => memo.full.get_or_init(|| compute().0),
            (None, Effort::Quick) => {
                let (answer, provisional) = memo.quick.get_or_init(compute);
                self.provisional.fetch_or(*provisional, Ordering::Relaxed);
                answer
            }
        };
        answer.clone().downcast().expect("a memo holds the answer of its own query")
    }

    /// Like `get`, but a quick snapshot puts the query off unless it is already answered.
    pub(crate) fn get_slow<Q: Query>(&self, path: &Path) -> Option<Arc<Q>> {
        if self.effort == Effort::Quick && self.memo::<Q>(path).0.settled().is_none() {
            self.put_off();
            return None;
        }
        Some(self.get(path))
    }

    /// Like `get`, for one of very many. A quick snapshot computes only the first few that are not yet answered.
    pub(crate) fn get_rationed<Q: Query>(&self, path: &Path) -> Option<Arc<Q>> {
        let has_ration = || {
            self.memo::<Q>(path).0.settled().is_some()
                || self.rations_used.fetch_add(1, Ordering::Relaxed) < QUICK_RATIONS
        };
        if self.effort == Effort::Full || has_ration() { Some(self.get(path)) } else { self.get_slow(path) }
    }

    fn memo<Q: Query>(&self, path: &Path) -> (Arc<Memo>, Key) {
        let is_unchanged: IsUnchanged = |snapshot, path, old| {
            Q::SAME.zip(old.downcast_ref::<Q>()).is_some_and(|(same, old)| same(old, &snapshot.get::<Q>(path)))
        };
        let kind =
            QueryKind { id: TypeId::of::<Q>(), is_unchanged: Q::SAME.map(|_| is_unchanged), is_bulky: Q::IS_BULKY };
        self.shared.store.memo(kind, path, self.reader.as_ref())
    }

    /// Lets go of the text and trees of a file that is not open. What was worked out from them stays.
    pub fn release(&self, path: &Path) {
        if !self.shared.overlays.contains_key(path) {
            self.shared.store.release(path);
        }
    }

    /// Marks the answer being computed as provisional. Only for a quick snapshot.
    pub(crate) fn put_off(&self) {
        self.provisional.store(true, Ordering::Relaxed);
    }

    /// Runs `work`, and tells whether it read anything provisional.
    pub(crate) fn watch_provisional<T>(&self, work: impl FnOnce(&Snapshot) -> T) -> (T, bool) {
        let inner = Snapshot::new(self.shared.clone(), self.effort, self.reader.clone());
        let result = work(&inner);
        let provisional = inner.provisional.into_inner();
        self.provisional.fetch_or(provisional, Ordering::Relaxed);
        (result, provisional)
    }

    pub(super) fn is_cancelled(&self) -> bool {
        let is_set = |flag: &Arc<AtomicBool>| flag.load(Ordering::Relaxed);
        is_set(&self.shared.cancelled) || self.shared.origin_cancelled.as_ref().is_some_and(is_set)
    }

    /// Unwinds with [`Cancelled`] if a change is waiting. Every long loop calls it.
    pub(crate) fn check_cancelled(&self) {
        if self.is_cancelled() {
            panic::resume_unwind(Box::new(Cancelled));
        }
    }
}
