//! An answer that one thread computes while the others wait, unless the wait could never end.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::errand::Errand;
use crate::lending::Basis;
use crate::store::Answer;
use crate::{Cancelled, Effort};

/// How often a wait that can be cancelled looks whether it is over.
pub(crate) const POLL: Duration = Duration::from_micros(250);

/// The answer is needed, on this thread or by way of others, to compute itself.
pub(crate) struct Cycle;

pub(crate) struct Computed {
    pub(crate) answer: Answer,
    pub(crate) basis: Basis,
    pub(crate) is_provisional: bool,
}

/// Each effort has its own cell, so that a quick reader never waits for a long computation.
#[derive(Default)]
pub(crate) struct Memo {
    quick: Cell,
    full: Cell,
}

#[derive(Default)]
struct Cell {
    computed: OnceLock<Computed>,
    /// Held while computing. A panic or a cancellation poisons it, and the next thread starts again.
    turn: Mutex<()>,
    worker: AtomicUsize,
}

impl Cell {
    fn try_turn(&self) -> Option<MutexGuard<'_, ()>> {
        match self.turn.try_lock() {
            Ok(turn) => Some(turn),
            Err(TryLockError::Poisoned(turn)) => Some(turn.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// `None` if the errand ends first.
    fn wait_for_turn(&self, errand: Option<&Errand>) -> Option<MutexGuard<'_, ()>> {
        let Some(errand) = errand else { return Some(lock(&self.turn)) };
        while errand.keeps_waiting() {
            std::thread::sleep(POLL);
            if let Some(turn) = self.try_turn() {
                return Some(turn);
            }
        }
        None
    }
}

type ThreadNumber = usize;
const NOBODY: ThreadNumber = 0;

fn this_thread() -> ThreadNumber {
    static NEXT: AtomicUsize = AtomicUsize::new(NOBODY + 1);
    thread_local!(static OWN: ThreadNumber = NEXT.fetch_add(1, Ordering::Relaxed));
    OWN.with(|own| *own)
}

impl Memo {
    /// The answer, unless there is none or it is provisional.
    pub(crate) fn settled(&self) -> Option<&Computed> {
        self.full.computed.get().or_else(|| self.quick.computed.get().filter(|it| !it.is_provisional))
    }

    pub(crate) fn get_or_compute<'a>(
        self: &'a Arc<Memo>,
        effort: Effort,
        waits: &Waits,
        errand: Option<&Errand>,
        compute: &dyn Fn() -> Computed,
    ) -> Result<&'a Computed, Cycle> {
        let cell = self.cell(effort);
        if let Some(computed) = self.settled().or_else(|| cell.computed.get()) {
            return Ok(computed);
        }
        let turn = match cell.try_turn() {
            Some(turn) => turn,
            None => waits.wait_for(self, effort, errand)?,
        };
        cell.worker.store(this_thread(), Ordering::Release);
        let _working = Working { cell, _turn: turn };
        Ok(cell.computed.get_or_init(compute))
    }

    fn cell(&self, effort: Effort) -> &Cell {
        match effort {
            Effort::Quick => &self.quick,
            Effort::Full => &self.full,
        }
    }
}

/// Clears a cell's worker before its turn passes on, even in a panic.
struct Working<'a> {
    cell: &'a Cell,
    _turn: MutexGuard<'a, ()>,
}

impl Drop for Working<'_> {
    fn drop(&mut self) {
        self.cell.worker.store(NOBODY, Ordering::Release);
    }
}

/// What each blocked thread waits for. The thread that would close a circle is refused, so this never holds one.
#[derive(Default)]
pub(crate) struct Waits(Mutex<FxHashMap<ThreadNumber, (Arc<Memo>, Effort)>>);

impl Waits {
    fn wait_for<'a>(
        &self,
        memo: &'a Arc<Memo>,
        effort: Effort,
        errand: Option<&Errand>,
    ) -> Result<MutexGuard<'a, ()>, Cycle> {
        let worker_of = |memo: &Memo, effort: Effort| memo.cell(effort).worker.load(Ordering::Acquire);
        let me = this_thread();
        let mut waits = lock(&self.0);
        let next = |thread: &ThreadNumber| waits.get(thread).map(|(memo, effort)| worker_of(memo, *effort));
        if std::iter::successors(Some(worker_of(memo, effort)), next).any(|thread| thread == me) {
            return Err(Cycle);
        }
        waits.insert(me, (memo.clone(), effort));
        drop(waits);

        let turn = memo.cell(effort).wait_for_turn(errand);
        lock(&self.0).remove(&me);
        Ok(turn.unwrap_or_else(|| Cancelled::unwind()))
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
