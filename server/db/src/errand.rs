//! What a server takes a snapshot for. That decides when its work stops, and what stays in memory.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::memo::lock;
use crate::{Cancelled, Snapshot};

/// The most text that an impatient snapshot parses in all, and the largest file that it looks at.
const IMPATIENT_BYTES: usize = 128 << 10;
/// The most text that a request keeps of the files that only it has read.
const BORROWED_BYTES: usize = 8 << 20;

pub(crate) enum Errand {
    Impatient { parsed_bytes: AtomicUsize },
    Request { is_abandoned: Box<dyn Fn() -> bool + Send + Sync>, borrowed: Mutex<Borrowed> },
}

/// The files that were read from the disk for a request, with their sizes, from the oldest.
#[derive(Default)]
pub(crate) struct Borrowed {
    files: VecDeque<(PathBuf, usize)>,
    bytes: usize,
}

impl Errand {
    pub(crate) fn is_abandoned(&self) -> bool {
        matches!(self, Errand::Request { is_abandoned, .. } if is_abandoned())
    }

    pub(crate) fn keeps_waiting(&self) -> bool {
        matches!(self, Errand::Request { is_abandoned, .. } if !is_abandoned())
    }
}

impl Snapshot {
    /// For a thread that others wait for. It unwinds with [`Cancelled`] where it would work on much text
    /// or wait for another thread, and stays fit for other questions.
    pub fn impatient(self) -> Snapshot {
        self.on_errand(Errand::Impatient { parsed_bytes: AtomicUsize::new(0) })
    }

    /// For one request, which is cancelled on its own once `is_abandoned`. End it with [`Snapshot::release_borrowed`].
    pub fn for_request(self, is_abandoned: impl Fn() -> bool + Send + Sync + 'static) -> Snapshot {
        self.on_errand(Errand::Request { is_abandoned: Box::new(is_abandoned), borrowed: Mutex::default() })
    }

    /// Releases the files that were read for this request.
    pub fn release_borrowed(&self) {
        self.release_borrowed_past(0);
    }

    fn release_borrowed_past(&self, most_bytes: usize) {
        let Some(Errand::Request { borrowed, .. }) = self.errand.as_deref() else { return };
        let mut borrowed = lock(borrowed);
        while borrowed.bytes > most_bytes
            && let Some((file, bytes)) = borrowed.files.pop_front()
        {
            borrowed.bytes -= bytes;
            self.release(&file);
        }
    }

    pub(crate) fn note_read(&self, file: &Path, bytes: usize) {
        let Some(Errand::Request { borrowed, .. }) = self.errand.as_deref() else { return };
        self.release_borrowed_past(BORROWED_BYTES);
        let mut borrowed = lock(borrowed);
        borrowed.files.push_back((file.to_owned(), bytes));
        borrowed.bytes += bytes;
    }

    pub(crate) fn before_looking_at(&self, bytes: usize) {
        if bytes > IMPATIENT_BYTES && matches!(self.errand.as_deref(), Some(Errand::Impatient { .. })) {
            Cancelled::unwind();
        }
    }

    pub(crate) fn before_parsing(&self, bytes: usize) {
        if let Some(Errand::Impatient { parsed_bytes }) = self.errand.as_deref() {
            self.before_looking_at(parsed_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes);
        }
    }
}
