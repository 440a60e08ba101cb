//! Hearing of changes on disk, which Neovim and Helix do not report.
//!
//! Nothing is watched on suspicion. The analysis reads through a [`WatchedDisk`], which watches the way to each
//! path just before it looks there. So an ignored folder costs nothing, unless an answer depends on a path in it.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod system;
#[cfg(not(target_os = "linux"))]
#[path = "portable.rs"]
mod system;
mod watches;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use kleene_db::{DirEntry, FileKind, FileSystem, ReadError, Walked};
use system::System;
use watches::{Stamp, Watches};

use super::{Disk, disk, walk};

/// A burst of changes is reported once it has been quiet for this long, or has lasted `LONGEST_BURST`.
const QUIET: Duration = Duration::from_millis(20);
const LONGEST_BURST: Duration = Duration::from_millis(200);

/// Each path is there under every name by which it was read.
#[derive(Default)]
pub(crate) struct Changes {
    /// Files whose content or permissions changed.
    pub(crate) written: BTreeSet<PathBuf>,
    /// Files that came or went, and such folders as were never looked into.
    pub(crate) entries: BTreeSet<PathBuf>,
    /// Folders that were looked into, and may have changed in any way. They are unwatched until they are read again.
    pub(crate) trees: BTreeSet<PathBuf>,
}

enum Message {
    Written(PathBuf),
    Replaced(PathBuf),
    /// The system has dropped events.
    Overflow,
    Refresh,
    /// To be called once the burst that it falls in has been reported.
    Then(Box<dyn FnOnce() + Send>),
}

/// The real disk, which reports changes to whatever has been asked of it.
pub(crate) struct WatchedDisk {
    watches: Arc<Mutex<Watches>>,
    messages: Sender<Message>,
}

impl WatchedDisk {
    /// If the system cannot watch, only [`WatchedDisk::refresh`] finds changes.
    pub(crate) fn start(report: impl Fn(Changes) + Send + 'static) -> std::io::Result<WatchedDisk> {
        let (messages, inbox) = mpsc::channel();
        let system = System::start(messages.clone())
            .inspect_err(|error| tracing::warn!("changes on disk are noticed only on opening or saving: {error}"));
        let watches = Arc::new(Mutex::new(Watches::new(system.ok())));
        let shared = watches.clone();
        std::thread::Builder::new().name("watcher".to_owned()).spawn(move || report_bursts(&inbox, &shared, report))?;
        Ok(WatchedDisk { watches, messages })
    }

    /// Looks, in the background, for changes that the system did not report, as on a network drive.
    pub(crate) fn refresh(&self) {
        _ = self.messages.send(Message::Refresh);
    }

    /// Calls `then`, on another thread, once the changes up to now have been reported.
    pub(crate) fn after_reporting(&self, then: impl FnOnce() + Send + 'static) {
        _ = self.messages.send(Message::Then(Box::new(then)));
    }

    /// For paths that someone else saw change.
    pub(crate) fn changes_at(&self, paths: BTreeSet<PathBuf>) -> Changes {
        lock(&self.watches).changes(BTreeSet::new(), paths)
    }

    /// For when all that was read has been forgotten.
    pub(crate) fn unwatch_all(&self) {
        lock(&self.watches).clear();
    }
}

impl FileSystem for WatchedDisk {
    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        lock(&self.watches).watch_content(path);
        Disk.read(path, limit)
    }

    fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        lock(&self.watches).watch_entries(folder);
        disk::list(self, folder)
    }

    fn exists(&self, path: &Path) -> Option<FileKind> {
        lock(&self.watches).watch_way_to(path);
        Disk.exists(path)
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        lock(&self.watches).watch_way_to(path);
        Disk.is_executable(path)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        lock(&self.watches).watch_way_to(path);
        Disk.link_target(path)
    }

    fn walk(&self, root: &Path, cancelled: &(dyn Fn() -> bool + Sync)) -> Walked {
        if !walk::is_too_wide(root) {
            lock(&self.watches).expect_walk(root);
        }
        walk::files_of_root(self, root, cancelled)
    }
}

fn report_bursts(inbox: &Receiver<Message>, watches: &Mutex<Watches>, report: impl Fn(Changes)) {
    // What a refresh found. It waits for one burst, since an event may be on its way that says more exactly what changed.
    let mut suspects: Vec<(PathBuf, Stamp)> = Vec::new();
    loop {
        let first = if suspects.is_empty() { inbox.recv().ok() } else { inbox.recv_timeout(QUIET).ok() };
        if first.is_none() && suspects.is_empty() {
            return;
        }
        let start = Instant::now();
        let rest = || inbox.recv_timeout(QUIET.min(LONGEST_BURST.checked_sub(start.elapsed())?)).ok();
        let (mut written, mut replaced, mut wants_refresh) = (BTreeSet::new(), BTreeSet::new(), false);
        let mut waiting = Vec::new();
        for message in first.into_iter().chain(std::iter::from_fn(rest)) {
            match message {
                Message::Written(path) => _ = written.insert(path),
                Message::Replaced(path) => _ = replaced.insert(path),
                Message::Overflow => replaced.extend(lock(watches).tops()),
                Message::Refresh => wants_refresh = true,
                Message::Then(then) => waiting.push(then),
            }
        }
        if !written.is_empty() || !replaced.is_empty() {
            let changes = lock(watches).changes(written, replaced);
            report(changes);
        }
        if !suspects.is_empty() {
            let changes = lock(watches).unreported_changes(std::mem::take(&mut suspects));
            report(changes);
        }
        waiting.into_iter().for_each(|then| then());
        if wants_refresh {
            suspects = lock(watches).stamps();
            suspects.retain(|(path, stamp)| Stamp::of(path) != *stamp);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
