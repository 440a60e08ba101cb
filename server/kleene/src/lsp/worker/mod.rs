//! The thread that owns the database and the buffers, and changes them in the order of the messages.

mod background;
mod checking;
mod disk_changes;
mod pool;
mod requests;

use std::collections::{BTreeSet, VecDeque};
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};
use std::{io, panic};

use disk_changes::DiskChanges;
use kleene_db::{Database, Effort};
use kleene_project::settings::Config;
use pool::{Pool, spawn_thread};
pub(super) use requests::Reply;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::ShowMessage;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, MessageType, ShowMessageParams, TextDocumentItem, Url};

use super::capabilities::Capabilities;
use super::documents::Documents;
use super::output::Output;
use super::progress::Progress;
use super::publisher::Publisher;
use super::settings::Settings;
use super::survey::SurveyedFile;
use super::uri;
use super::view::{Hint, View};
use crate::workspace::watch::{Changes, WatchedDisk};

/// More than the cores of a small machine, so that a slow request leaves room for quick ones.
const REQUEST_THREADS: usize = 4;

type Task = Box<dyn FnOnce(&mut Worker) + Send>;

pub(super) enum Event {
    Initialized,
    Open(TextDocumentItem),
    Edit(DidChangeTextDocumentParams),
    Close(Url),
    Saved(Url),
    /// The client saw these change on disk.
    Written(Vec<Url>),
    Watched(Changes),
    /// A request follows whose edits would miss a file that the watcher has yet to report.
    AwaitWatcher,
    WatcherCaughtUp,
    /// Some work no longer holds changes on disk back.
    HoldEnded,
    Folders {
        added: Vec<Url>,
        removed: Vec<Url>,
    },
    Settings(Value),
    Request(Task),
    /// One result of the full survey.
    Found {
        revision: u64,
        report: Box<SurveyedFile>,
    },
    Surveyed {
        revision: u64,
    },
}

pub(super) struct Worker {
    capabilities: Capabilities,
    client: Client,
    runtime: Handle,
    output: Output,
    events: Sender<Event>,
    inbox: Receiver<Event>,
    /// Events that were taken from the inbox to look ahead.
    backlog: VecDeque<Event>,

    settings: Settings,
    documents: Arc<Documents>,
    database: Database,
    /// Where the database lags behind the buffers. A run of edits costs one copy of the text.
    unsynced: BTreeSet<PathBuf>,
    real_paths: FxHashMap<PathBuf, PathBuf>,
    disk: Arc<WatchedDisk>,
    disk_changes: DiskChanges,
    request_pool: Pool,
    survey_pool: Pool,

    /// Counts the changes. A result of an older revision is stale.
    revision: u64,
    checked_revision: u64,
    /// Nothing may be published before the client has the answer to `initialize`.
    may_publish: bool,
    /// Whether the folders or the settings have changed since the last whole survey.
    is_loading: bool,
    progress: Option<Progress>,
    publisher: Publisher,
    /// The hints that the client has for each document, with the version that it asked about. Slow ones are not kept.
    shown_hints: FxHashMap<Url, (i32, Option<Vec<Hint>>)>,
}

impl Worker {
    pub(super) fn spawn(capabilities: Capabilities, client: Client, output: Output) -> io::Result<Sender<Event>> {
        let (events, inbox) = mpsc::channel();
        let watched = events.clone();
        let disk = Arc::new(WatchedDisk::start(move |changes| _ = watched.send(Event::Watched(changes)))?);
        let worker = Worker {
            capabilities,
            client,
            runtime: Handle::current(),
            publisher: Publisher::new(output.clone()),
            output,
            events: events.clone(),
            inbox,
            backlog: VecDeque::new(),
            settings: Settings::default(),
            documents: Arc::default(),
            database: Database::new(disk.clone(), Config::default()),
            unsynced: BTreeSet::new(),
            real_paths: FxHashMap::default(),
            disk,
            disk_changes: DiskChanges::default(),
            request_pool: Pool::new(REQUEST_THREADS),
            survey_pool: Pool::new(1),
            revision: 0,
            checked_revision: 0,
            may_publish: false,
            is_loading: false,
            progress: None,
            shown_hints: FxHashMap::default(),
        };
        spawn_thread("worker", || worker.run())?;
        Ok(events)
    }

    fn run(mut self) {
        loop {
            self.backlog.extend(self.inbox.try_iter());
            let Some(event) = self.backlog.pop_front() else {
                self.guarded(|worker| worker.catch_up(false));
                if self.backlog.is_empty() {
                    self.backlog.extend(self.inbox.recv());
                }
                continue;
            };
            // A request waits for the diagnostics of the changes before it.
            if matches!(event, Event::Request(_)) {
                self.guarded(|worker| worker.catch_up(true));
            }
            self.guarded(|worker| worker.handle(event));
        }
    }

    fn catch_up(&mut self, is_for_request: bool) {
        self.take_in_changes(is_for_request);
        self.check();
        self.resume_waiting_requests();
    }

    fn guarded(&mut self, step: impl FnOnce(&mut Worker)) {
        if panic::catch_unwind(AssertUnwindSafe(|| step(self))).is_err() {
            tracing::error!("a step of the server panicked; it goes on with the next");
        }
    }

    fn handle(&mut self, event: Event) {
        self.may_publish |= matches!(event, Event::Initialized | Event::Open(_));
        match event {
            Event::Initialized | Event::HoldEnded => {}
            Event::Open(item) => {
                self.publisher.forget_version(&item.uri);
                self.change_documents(|documents| documents.open(item));
                self.disk.refresh();
            }
            Event::Edit(params) => {
                let unit = self.capabilities.columns;
                self.change_documents(|documents| documents.edit(&params, unit));
            }
            Event::Close(uri) => {
                self.publisher.forget_version(&uri);
                self.shown_hints.remove(&uri);
                self.change_documents(|documents| documents.close(&uri));
            }
            Event::Saved(uri) => {
                self.note_written(&[uri]);
                self.disk.refresh();
            }
            Event::Written(uris) => self.note_written(&uris),
            Event::Watched(changes) => self.note_changes(changes),
            Event::AwaitWatcher => self.await_watcher(),
            Event::WatcherCaughtUp => self.disk_changes.awaited_reports -= 1,
            Event::Folders { added, removed } => {
                Arc::make_mut(&mut self.documents).roots.change_folders(&added, &removed);
                self.configure();
            }
            Event::Settings(section) => self.change_settings(&section),
            Event::Request(answer) => answer(self),
            Event::Found { revision, report } if revision == self.revision => self.accept(*report),
            Event::Surveyed { revision } if revision == self.revision => self.finish_survey(),
            Event::Found { .. } | Event::Surveyed { .. } => {}
        }
    }

    fn change_documents(&mut self, change: impl FnOnce(&mut Documents) -> Vec<PathBuf>) {
        let changed = change(Arc::make_mut(&mut self.documents));
        if !changed.is_empty() {
            self.unsynced.extend(changed);
            self.next_revision();
        }
    }

    fn note_written(&mut self, uris: &[Url]) {
        let paths = uris.iter().filter_map(uri::decode).map(|spelled| self.documents.roots.resolve(&spelled));
        self.note_changes(self.disk.changes_at(paths.collect()));
    }

    fn change_settings(&mut self, section: &Value) {
        let (settings, problems) = Settings::read(section);
        if !problems.is_empty() {
            let message = format!("Kleene's editor settings: {}", problems.join(" "));
            self.output.notify::<ShowMessage>(&ShowMessageParams { typ: MessageType::WARNING, message });
        }
        if settings != self.settings {
            self.settings = settings;
            self.configure();
        }
    }

    fn configure(&mut self) {
        self.next_revision();
        self.is_loading = true;
        let (folders, editor) = (self.documents.roots.folders(), self.settings.options.clone());
        self.database.set_context(Config { folders, editor, ..Config::default() });
        self.disk.unwatch_all();
    }

    fn next_revision(&mut self) {
        self.revision += 1;
        Arc::make_mut(&mut self.documents).forget_answers();
    }

    /// No other view may be alive on this thread: catching up with the buffers waits for them all.
    fn view(&mut self, effort: Effort) -> View {
        while let Some(path) = self.unsynced.pop_first() {
            self.database.set_buffer(&path, self.documents.text_at(&path));
        }
        let snapshot = self.database.snapshot(effort);
        View { snapshot, documents: self.documents.clone(), capabilities: self.capabilities }
    }

    /// For work on this thread, which every other message waits for. What it gives up on goes to a pool.
    fn impatient_view(&mut self) -> View {
        let view = self.view(Effort::Quick);
        View { snapshot: view.snapshot.impatient(), ..view }
    }
}
