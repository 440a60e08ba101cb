//! A build that writes files for as long as a test runs.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Longer than the quiet for which the server waits, so that each file is a change of its own.
const PAUSE: Duration = Duration::from_millis(25);
const KEPT_FILES: usize = 20;

/// It stops when it is dropped.
pub(crate) struct Churn {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Churn {
    /// Keeps creating files named `*.o` in the folders, and deleting the older ones.
    pub(crate) fn start(folders: Vec<PathBuf>) -> Churn {
        let (stop, stopped) = mpsc::channel();
        let goes_on = move |_: &usize| stopped.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout);
        let thread = thread::spawn(move || {
            for number in (KEPT_FILES..).take_while(goes_on) {
                for folder in &folders {
                    fs::create_dir_all(folder).unwrap();
                    fs::write(folder.join(format!("{number}.o")), "built").unwrap();
                    _ = fs::remove_file(folder.join(format!("{}.o", number - KEPT_FILES)));
                }
            }
        });
        Churn { stop, thread: Some(thread) }
    }
}

impl Drop for Churn {
    fn drop(&mut self) {
        _ = self.stop.send(());
        _ = self.thread.take().map(JoinHandle::join);
    }
}
