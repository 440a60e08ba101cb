//! When changes on disk are taken in.
//!
//! Taking one in cancels all work, and files may change faster than any work ends. So work that has had to start
//! again holds further changes back until it is done.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};

use super::{Event, Task, Worker};
use crate::workspace::watch::Changes;

#[derive(Default)]
pub(super) struct DiskChanges {
    /// Those that an answer depends on, and that the database has not heard of.
    pending: BTreeSet<PathBuf>,
    pub(super) awaited_reports: usize,
    requests: Running,
    survey: Running,
    pub(super) was_survey_interrupted: bool,
    /// Requests that came while changes were held back, and must see them.
    waiting: Vec<Task>,
}

/// Tells whether any work still has its [`Hold`].
#[derive(Default)]
struct Running(Weak<Hold>);

/// It wakes the worker when its last holder ends, even in a panic.
pub(super) struct Hold(Sender<Event>);

impl Drop for Hold {
    fn drop(&mut self) {
        _ = self.0.send(Event::HoldEnded);
    }
}

impl Running {
    fn join(&mut self, events: &Sender<Event>) -> Arc<Hold> {
        let hold = self.0.upgrade().unwrap_or_else(|| Arc::new(Hold(events.clone())));
        self.0 = Arc::downgrade(&hold);
        hold
    }

    fn is_running(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Worker {
    pub(super) fn note_changes(&mut self, Changes { written, mut entries, trees }: Changes) {
        self.database.retain_depended_on(&mut entries);
        let written = written.into_iter().filter(|file| self.database.depends_on_content(file));
        self.disk_changes.pending.extend(written.chain(entries).chain(trees));
    }

    /// A survey holds changes back only until a request needs them.
    pub(super) fn take_in_changes(&mut self, is_for_request: bool) {
        let changes = &mut self.disk_changes;
        let is_for_request = is_for_request || !changes.waiting.is_empty();
        let is_held = changes.requests.is_running()
            || (changes.survey.is_running() && changes.was_survey_interrupted && !is_for_request);
        // An edit cancels all work anyway.
        if !changes.pending.is_empty() && (!is_held || !self.unsynced.is_empty()) {
            changes.was_survey_interrupted |= changes.survey.is_running();
            let paths = Vec::from_iter(std::mem::take(&mut changes.pending));
            self.disk_changed(&paths);
        }
    }

    pub(super) fn disk_changed(&mut self, paths: &[PathBuf]) {
        if paths.iter().any(|path| path.ends_with(".gitignore")) {
            // Only by forgetting all is the watch dropped on what the new rules leave out.
            self.real_paths.clear();
            self.configure();
        } else if !paths.is_empty() {
            self.next_revision();
            self.real_paths.clear();
            self.database.disk_changed(paths);
        }
    }

    pub(super) fn await_watcher(&mut self) {
        self.disk_changes.awaited_reports += 1;
        let events = self.events.clone();
        self.disk.after_reporting(move || _ = events.send(Event::WatcherCaughtUp));
    }

    pub(super) fn has_pending_changes(&self) -> bool {
        !self.disk_changes.pending.is_empty() || self.disk_changes.awaited_reports > 0
    }

    pub(super) fn wait_for_changes(&mut self, request: Task) {
        self.disk_changes.waiting.push(request);
    }

    pub(super) fn resume_waiting_requests(&mut self) {
        if !self.has_pending_changes() {
            std::mem::take(&mut self.disk_changes.waiting).into_iter().for_each(|request| request(self));
        }
    }

    pub(super) fn hold_for_request(&mut self) -> Arc<Hold> {
        self.disk_changes.requests.join(&self.events)
    }

    pub(super) fn hold_for_survey(&mut self) -> Arc<Hold> {
        self.disk_changes.survey.join(&self.events)
    }
}
