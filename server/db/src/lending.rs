//! The answers that a single run lends to its forks.
//!
//! A single run records no readers, so it cannot tell a fork exactly what an edit outdates. But each answer carries a
//! summary of the texts that it rests on, which is enough to show that most answers rest on no edited file.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::snapshot::Shared;
use crate::store::{Answer, QueryKind};

/// A set of files as a Bloom filter: it may seem to hold a file that it does not, but never the other way round.
#[derive(Clone, Copy, Default)]
pub(crate) struct Basis(pub(crate) u64);

impl Basis {
    pub(crate) const EVERY_FILE: Basis = Basis(u64::MAX);

    pub(crate) fn of(file: &Path) -> Basis {
        const BITS_FOR_A_FILE: usize = 4;
        let hash = FxBuildHasher.hash_one(file.as_os_str()).to_le_bytes();
        // Markdown has bits of its own, so that an answer that rests on all manifests is still known to rest on no page.
        let (first, count) = if file.as_os_str().as_encoded_bytes().ends_with(b".md") { (0, 40) } else { (40, 24) };
        Basis(hash[..BITS_FOR_A_FILE].iter().fold(0, |bits, byte| bits | 1 << (first + byte % count)))
    }

    fn may_hold(self, file: Basis) -> bool {
        self.0 & file.0 == file.0
    }
}

/// The single run that a fork came from, for as long as the two differ only in the text of some files.
#[derive(Clone)]
pub(crate) struct Lender {
    run: Arc<Shared>,
    edited: Vec<Basis>,
}

impl Lender {
    pub(crate) fn new(run: Arc<Shared>) -> Lender {
        Lender { run, edited: Vec::new() }
    }

    pub(crate) fn note_edit(&mut self, file: &Path) {
        self.edited.push(Basis::of(file));
    }

    pub(crate) fn answer(&self, query: &QueryKind, path: &Path) -> Option<Answer> {
        // A single run may leave out of these what only a fork needs.
        (!query.is_transient).then_some(())?;
        let (answer, basis) = self.run.store.settled(query, path)?;
        (!self.edited.iter().any(|&file| basis.may_hold(file))).then_some(answer)
    }
}
