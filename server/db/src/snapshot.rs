//! One consistent view of the files, through which every query runs.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::panic;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::database::Context;
use crate::errand::{Borrowed, Errand};
use crate::lending::{Basis, Lender};
use crate::memo::{Computed, Cycle, Waits};
use crate::parsing::LongParses;
use crate::store::{Answer, Key, Lookup, QueryKind, Store};
use crate::{Database, FileSystem, Overlay};

const QUICK_RATIONS: usize = 32;

/// Something worked out for a path. It may read nothing but the snapshot.
pub trait Query: Any + Send + Sync + Sized {
    /// Set for a **fact**: a small answer that is computed again at once when what it read changes.
    /// Its readers run again only if it then differs.
    const SAME: Option<fn(&Self, &Self) -> bool> = None;

    /// Set for a file's text and trees, which [`Snapshot::release`] lets go of.
    const IS_BULKY: bool = false;

    /// Set for an answer that is seldom asked for once its file has been dealt with. A single run releases it too,
    /// and does not lend it to a fork.
    const IS_TRANSIENT: bool = false;

    fn compute(snapshot: &Snapshot, path: &Path) -> Self;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a keystroke: long proofs and walks are put off, and the result is then provisional.
    Quick,
    Full,
}

/// A snapshot's work was abandoned: the files changed, its request was withdrawn, or it is impatient.
#[derive(Debug)]
pub struct Cancelled;

impl Cancelled {
    pub(crate) fn unwind() -> ! {
        panic::resume_unwind(Box::new(Cancelled))
    }

    /// Runs `work`, which unwinds when its snapshot is cancelled. Other panics pass through.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Cancelled> {
        panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Cancelled>() {
            Ok(cancelled) => *cancelled,
            Err(payload) => panic::resume_unwind(payload),
        })
    }
}

pub(crate) type IsCancelled = Arc<dyn Fn() -> bool + Send + Sync>;

/// The alignment keeps its fields off the cache line of its count of references.
#[repr(align(128))]
pub(crate) struct Shared {
    pub(crate) file_system: Arc<dyn FileSystem>,
    pub(crate) context: Context,
    /// Whether no file will change, so that nothing is recorded for redoing work.
    pub(crate) is_one_run: bool,
    /// The files that a single run has read.
    pub(crate) borrowed: Mutex<Borrowed>,
    pub(crate) lender: Option<Lender>,
    pub(crate) overlays: BTreeMap<PathBuf, Overlay>,
    pub(crate) store: Store,
    pub(crate) waits: Waits,
    pub(crate) long_parses: LongParses,
    pub(crate) cancelled: Arc<AtomicBool>,
    /// For a fork, whether the snapshot that it came from is cancelled.
    pub(crate) is_origin_cancelled: Option<IsCancelled>,
}

impl Shared {
    pub(crate) fn new(file_system: Arc<dyn FileSystem>, context: Context) -> Shared {
        let (overlays, store, waits, long_parses, cancelled, is_origin_cancelled) = Default::default();
        Shared {
            file_system,
            context,
            is_one_run: false,
            borrowed: Mutex::default(),
            lender: None,
            overlays,
            store,
            waits,
            long_parses,
            cancelled,
            is_origin_cancelled,
        }
    }
}

/// Each query clones the outer count, which few threads have in common. One count for all would slow them down.
type Handle = Arc<Arc<Shared>>;

pub struct Snapshot {
    pub(crate) shared: Handle,
    effort: Effort,
    pub(crate) errand: Option<Arc<Errand>>,
    /// The query that this handle was made for.
    reader: Option<Key>,
    provisional: AtomicBool,
    /// The [`Basis`] of all that has been read through this handle.
    basis: AtomicU64,
    rations_used: AtomicUsize,
}

impl Snapshot {
    pub(crate) fn new(shared: Arc<Shared>, effort: Effort) -> Snapshot {
        Snapshot::sharing(Arc::new(shared), effort)
    }

    fn sharing(shared: Handle, effort: Effort) -> Snapshot {
        let (errand, reader, provisional, basis, rations_used) = Default::default();
        Snapshot { shared, effort, errand, reader, provisional, basis, rations_used }
    }

    pub(crate) fn on_errand(self, errand: Errand) -> Snapshot {
        Snapshot { errand: Some(Arc::new(errand)), ..self }
    }

    pub(crate) fn for_reader(&self, reader: Option<Key>) -> Snapshot {
        Snapshot { errand: self.errand.clone(), reader, ..Snapshot::sharing(self.shared.clone(), self.effort) }
    }

    /// What the database was opened with, if it is of this type.
    pub fn context<T: Any>(&self) -> Option<&T> {
        self.shared.context.downcast_ref()
    }

    pub fn is_one_run(&self) -> bool {
        self.shared.is_one_run
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// A copy of the files that can be changed without touching this view. Work on it is cancelled with this view.
    pub fn fork(&self) -> Database {
        let Shared { file_system, context, overlays, cancelled, is_origin_cancelled, .. } = &**self.shared;
        let (cancelled, origin, errand) = (cancelled.clone(), is_origin_cancelled.clone(), self.errand.clone());
        // What is read through the fork leaves no trace here.
        self.rest_on(Basis::EVERY_FILE);
        Database::of(Shared {
            lender: if self.is_one_run() {
                Some(Lender::new(Arc::clone(&*self.shared)))
            } else {
                self.shared.lender.clone()
            },
            overlays: overlays.clone(),
            is_origin_cancelled: Some(Arc::new(move || is_cancelled(&cancelled, origin.as_ref(), errand.as_deref()))),
            ..Shared::new(file_system.clone(), context.clone())
        })
    }

    /// # Panics
    ///
    /// If the query needs its own answer, which is a fault in the code that would otherwise hang.
    pub fn get<Q: Query>(&self, path: &Path) -> Arc<Q> {
        let compute = |snapshot: &Snapshot, path: &Path| -> Answer { Arc::new(Q::compute(snapshot, path)) };
        match self.answer(kind_of::<Q>(), path, compute) {
            Ok(answer) => answer.downcast().expect("a memo holds the answer of its own query"),
            Err(Cycle) => panic!("a cycle of queries: {} of {} needs its own answer", type_name::<Q>(), path.display()),
        }
    }

    /// The part of `get` that need not be compiled again for each query.
    fn answer(
        &self,
        kind: &'static QueryKind,
        path: &Path,
        compute: fn(&Snapshot, &Path) -> Answer,
    ) -> Result<Answer, Cycle> {
        self.check_cancelled();
        if let Some(lent) = self.shared.lender.as_ref().and_then(|lender| lender.answer(kind, path)) {
            return Ok(lent);
        }
        let (memo, key) = match self.shared.store.look_up(kind, path, self.reader.as_ref()) {
            Lookup::Settled(answer, basis) => {
                self.rest_on(basis);
                return Ok(answer);
            }
            Lookup::Open(memo, key) => (memo, key),
        };
        let computed = memo.get_or_compute(self.effort, &self.shared.waits, self.errand.as_deref(), &|| {
            let inner = self.for_reader((!self.is_one_run()).then(|| key.clone()));
            let answer = compute(&inner, path);
            Computed { answer, basis: Basis(inner.basis.into_inner()), is_provisional: inner.provisional.into_inner() }
        })?;
        self.rest_on(computed.basis);
        if computed.is_provisional {
            self.put_off();
        } else {
            self.shared.store.settle(&key, &memo, computed);
        }
        Ok(computed.answer.clone())
    }

    pub(crate) fn rest_on(&self, basis: Basis) {
        // Threads that share a handle would slow each other down with writes that change nothing.
        if basis.0 & !self.basis.load(Ordering::Relaxed) != 0 {
            self.basis.fetch_or(basis.0, Ordering::Relaxed);
        }
    }

    /// Like `get`, but a quick snapshot puts the query off unless it is already answered.
    pub fn get_slow<Q: Query>(&self, path: &Path) -> Option<Arc<Q>> {
        if self.effort == Effort::Quick && !self.is_settled::<Q>(path) {
            self.put_off();
            return None;
        }
        Some(self.get(path))
    }

    /// Like `get`, for one of very many. A quick snapshot computes only the first few that are not yet answered.
    pub fn get_rationed<Q: Query>(&self, path: &Path) -> Option<Arc<Q>> {
        let has_ration =
            || self.is_settled::<Q>(path) || self.rations_used.fetch_add(1, Ordering::Relaxed) < QUICK_RATIONS;
        if self.effort == Effort::Full || has_ration() { Some(self.get(path)) } else { self.get_slow(path) }
    }

    /// Records that the answer being computed goes stale with `Q`, without asking for `Q`.
    pub(crate) fn depend_on<Q: Query>(&self, path: &Path) {
        self.shared.store.add_reader(kind_of::<Q>(), path, self.reader.as_ref());
    }

    fn is_settled<Q: Query>(&self, path: &Path) -> bool {
        self.shared.store.add_reader(kind_of::<Q>(), path, self.reader.as_ref())
    }

    /// Lets go of the text and trees of a file that is not open. What was worked out from them stays.
    pub fn release(&self, path: &Path) {
        if !self.shared.overlays.contains_key(path) {
            self.shared.store.release(path, |query| query.is_bulky || (query.is_transient && self.is_one_run()));
        }
    }

    /// Marks the answer being computed as provisional. Only for a quick snapshot.
    pub fn put_off(&self) {
        self.provisional.store(true, Ordering::Relaxed);
    }

    /// Runs `work`, and tells whether it read anything provisional.
    pub fn watch_provisional<T>(&self, work: impl FnOnce(&Snapshot) -> T) -> (T, bool) {
        // This is where the work on one file starts, mostly on another thread than that of the handle.
        let inner = Snapshot { shared: Arc::new(Arc::clone(&*self.shared)), ..self.for_reader(self.reader.clone()) };
        let result = work(&inner);
        self.rest_on(Basis(inner.basis.into_inner()));
        let provisional = inner.provisional.into_inner();
        self.provisional.fetch_or(provisional, Ordering::Relaxed);
        (result, provisional)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        is_cancelled(&self.shared.cancelled, self.shared.is_origin_cancelled.as_ref(), self.errand.as_deref())
    }

    /// Unwinds with [`Cancelled`] if a change is waiting or the request is withdrawn. Every long loop calls it.
    pub fn check_cancelled(&self) {
        if self.is_cancelled() {
            Cancelled::unwind();
        }
    }
}

fn is_cancelled(flag: &AtomicBool, origin: Option<&IsCancelled>, errand: Option<&Errand>) -> bool {
    flag.load(Ordering::Relaxed) || origin.is_some_and(|it| it()) || errand.is_some_and(Errand::is_abandoned)
}

fn kind_of<Q: Query>() -> &'static QueryKind {
    &const {
        QueryKind {
            id: TypeId::of::<Q>(),
            is_unchanged: if Q::SAME.is_some() { Some(is_unchanged::<Q>) } else { None },
            is_bulky: Q::IS_BULKY,
            is_transient: Q::IS_TRANSIENT,
        }
    }
}

fn is_unchanged<Q: Query>(snapshot: &Snapshot, path: &Path, old: &Answer) -> bool {
    // A provisional answer says nothing of the final one, however alike it looks.
    let (new, is_provisional) = snapshot.watch_provisional(|snapshot| snapshot.get::<Q>(path));
    !is_provisional && Q::SAME.zip(old.downcast_ref::<Q>()).is_some_and(|(same, old)| same(old, &new))
}
