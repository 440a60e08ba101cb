//! What a snapshot is taken for. That decides when its work stops, and what stays in memory.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::memo::lock;
use crate::{Cancelled, Snapshot};

/// The most text that an impatient snapshot parses in all, and the largest file that it looks at.
const IMPATIENT_BYTES: usize = 128 << 10;
/// The most text that a request, or a single run, keeps of the files that only it has read.
const BORROWED_BYTES: usize = 8 << 20;
/// A single run keeps a larger file until it is told to release it. Many readers would each parse it again.
const LARGEST_READ_AGAIN: usize = 128 << 10;

pub(crate) enum Errand {
    Impatient { parsed_bytes: AtomicUsize },
    Request { is_abandoned: Box<dyn Fn() -> bool + Send + Sync>, borrowed: Mutex<Borrowed> },
}

/// The files that were read from the disk, with their sizes, from the oldest.
pub(crate) struct Borrowed {
    files: VecDeque<(PathBuf, usize)>,
    bytes: usize,
    most_bytes: usize,
}

impl Default for Borrowed {
    fn default() -> Borrowed {
        Borrowed { files: VecDeque::new(), bytes: 0, most_bytes: BORROWED_BYTES }
    }
}

impl Borrowed {
    /// The oldest file, if they hold too much text. It is released outside the lock, which other threads need to read.
    fn take_surplus(borrowed: &Mutex<Borrowed>) -> Option<PathBuf> {
        let mut borrowed = lock(borrowed);
        (borrowed.bytes > borrowed.most_bytes).then_some(())?;
        let (file, bytes) = borrowed.files.pop_front()?;
        borrowed.bytes -= bytes;
        Some(file)
    }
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
        let Some(borrowed) = self.borrowed() else { return };
        let Borrowed { files, .. } = std::mem::take(&mut *lock(borrowed));
        files.iter().for_each(|(file, _)| self.release(file));
    }

    /// Changes how much text this request, or this single run, keeps of the files that it has read.
    pub fn borrow_at_most(&self, bytes: usize) {
        self.borrowed().inspect(|borrowed| lock(borrowed).most_bytes = bytes);
    }

    fn borrowed(&self) -> Option<&Mutex<Borrowed>> {
        match self.errand.as_deref() {
            Some(Errand::Request { borrowed, .. }) => Some(borrowed),
            _ => self.is_one_run().then_some(&self.shared.borrowed),
        }
    }

    pub(crate) fn note_read(&self, file: &Path, bytes: usize) {
        let is_kept = self.is_one_run() && bytes > LARGEST_READ_AGAIN;
        let Some(borrowed) = self.borrowed().filter(|_| !is_kept) else { return };
        while let Some(oldest) = Borrowed::take_surplus(borrowed) {
            self.release(&oldest);
        }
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
