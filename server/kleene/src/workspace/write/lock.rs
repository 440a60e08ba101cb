//! Lets runs of Kleene take turns at writing. The system frees a lock when its process ends, however it does.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Result, bail};

/// A lock is held only for the writing itself, so one that lasts this long belongs to a process that is stopped.
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(5);

#[must_use]
pub(super) struct Lock {
    _held: Vec<File>,
}

impl Lock {
    /// Takes the folders in order, so that two runs never wait for each other.
    pub(super) fn on(folders: impl IntoIterator<Item = PathBuf>) -> Result<Lock> {
        let folders: BTreeSet<PathBuf> = folders.into_iter().filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let held = folders.iter().filter_map(|folder| wait_for(folder).transpose());
        Ok(Lock { _held: held.collect::<Result<_>>()? })
    }
}

/// `None` on a file system without locks. There a write still fails if it finds its file changed.
fn wait_for(folder: &Path) -> Result<Option<File>> {
    let Ok(file) = open(folder) else { return Ok(None) };
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if started.elapsed() < PATIENCE => thread::sleep(PAUSE),
            Err(TryLockError::WouldBlock) => bail!(
                "nothing was written: another process has kept {} locked for {} seconds",
                folder.display(),
                PATIENCE.as_secs()
            ),
        }
    }
}

/// The folder itself is locked, which leaves no file behind.
#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, so a file among the temporary ones stands for it.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    let name = format!("kleene-{:08x}.lock", kleene_lint::digest::digest([&*folder.to_string_lossy()]));
    File::options().create(true).write(true).truncate(false).open(std::env::temp_dir().join(name))
}
