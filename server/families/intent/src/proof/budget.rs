use std::cell::Cell;

use kleene_db::{Effort, Snapshot};

/// A few milliseconds: what a keystroke can wait for.
const QUICK_STEPS: usize = 150_000;
/// Up to about ten seconds.
const FULL_STEPS: usize = 100_000_000;

/// The steps ran out, so the question is open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exhausted;

/// A number of steps, and the way out when the files change.
pub(crate) struct Budget<'a> {
    snapshot: &'a Snapshot,
    left: Cell<usize>,
    parent: Option<&'a Budget<'a>>,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, steps: usize) -> Budget<'a> {
        Budget { snapshot, left: Cell::new(steps), parent: None }
    }

    /// As many steps as the snapshot's effort allows.
    pub(crate) fn by_effort(snapshot: &'a Snapshot) -> Budget<'a> {
        Budget::new(snapshot, if snapshot.effort() == Effort::Quick { QUICK_STEPS } else { FULL_STEPS })
    }

    /// The share for one claim among many, so that a hard one leaves steps for the rest.
    pub(crate) fn for_one_claim(&'a self) -> Budget<'a> {
        self.share(FULL_STEPS / 5)
    }

    pub(crate) fn share(&'a self, steps: usize) -> Budget<'a> {
        Budget { snapshot: self.snapshot, left: Cell::new(steps), parent: Some(self) }
    }

    pub(crate) fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.snapshot.check_cancelled();
        self.left.set(self.left.get().saturating_sub(steps));
        self.parent.map_or(Ok(()), |parent| parent.spend(steps))?;
        if self.left.get() > 0 { Ok(()) } else { Err(Exhausted) }
    }

    pub(crate) fn left(&self) -> usize {
        self.left.get()
    }
}
