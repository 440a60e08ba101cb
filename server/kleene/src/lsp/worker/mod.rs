//! The thread that owns the database and the buffers, and changes them in the order of the messages.

mod checking;
mod requests;

use std::collections::{BTreeSet, VecDeque};
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};
use std::{io, panic};

use kleene_db::{Database, Effort};
use kleene_project::settings::Config;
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
use crate::workspace::Disk;
use crate::workspace::watch::{Changes, Watcher};

/// As much as a main thread has, so that what the command line can check, the server can.
const STACK_BYTES: usize = 8 << 20;

pub(super) enum Event {
    Initialized,
    Open(TextDocumentItem),
    Edit(DidChangeTextDocumentParams),
    Close(Url),
    /// The client saw these change on disk.
    Written(Vec<Url>),
    Watched(Changes),
    Folders {
        added: Vec<Url>,
        removed: Vec<Url>,
    },
    Settings(Value),
    Request(Box<dyn FnOnce(&mut Worker) + Send>),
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
    watcher: Watcher,

    /// Counts the changes. A result of an older revision is stale.
    revision: u64,
    checked_revision: u64,
    /// Nothing may be published before the client has the answer to `initialize`.
    may_publish: bool,
    /// Whether the folders or the settings have changed since the last whole survey.
    is_loading: bool,
    progress: Option<Progress>,
    publisher: Publisher,
    /// The hints that the client has for each document, with the version that it asked about.
    shown_hints: FxHashMap<Url, (i32, Vec<Hint>)>,
}

impl Worker {
    pub(super) fn spawn(capabilities: Capabilities, client: Client, output: Output) -> io::Result<Sender<Event>> {
        let (events, inbox) = mpsc::channel();
        let watched = events.clone();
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
            database: Database::new(Arc::new(Disk), Config::default()),
            unsynced: BTreeSet::new(),
            real_paths: FxHashMap::default(),
            watcher: Watcher::start(move |changes| _ = watched.send(Event::Watched(changes))),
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
            match self.backlog.pop_front() {
                Some(event) => {
                    // A request waits for the diagnostics of the changes before it.
                    if matches!(event, Event::Request(_)) && self.needs_check() {
                        self.guarded(Worker::check);
                    }
                    self.guarded(|worker| worker.handle(event));
                }
                None if self.needs_check() => self.guarded(Worker::check),
                None => self.backlog.extend(self.inbox.recv()),
            }
        }
    }

    fn guarded(&mut self, step: impl FnOnce(&mut Worker)) {
        if panic::catch_unwind(AssertUnwindSafe(|| step(self))).is_err() {
            tracing::error!("a step of the server panicked; it goes on with the next");
        }
    }

    fn handle(&mut self, event: Event) {
        self.may_publish |= matches!(event, Event::Initialized | Event::Open(_));
        match event {
            Event::Initialized => {}
            Event::Open(item) => {
                self.publisher.forget_version(&item.uri);
                self.change_documents(|documents| documents.open(item));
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
            Event::Written(uris) => {
                let paths = uris.iter().filter_map(uri::decode).map(|spelled| self.documents.roots.resolve(&spelled));
                self.disk_changed(&paths.collect::<Vec<_>>());
            }
            Event::Watched(Changes { written, replaced }) => {
                // A log that grows all day must not keep cancelling a long proof.
                let written = written.into_iter().filter(|file| self.database.depends_on_content(file));
                self.disk_changed(&written.chain(replaced).collect::<Vec<_>>());
            }
            Event::Folders { added, removed } => {
                Arc::make_mut(&mut self.documents).roots.change_folders(&added, &removed);
                self.documents.roots.folders().iter().for_each(|folder| self.watcher.watch_tree(folder));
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

    fn disk_changed(&mut self, paths: &[PathBuf]) {
        if !paths.is_empty() {
            self.next_revision();
            self.real_paths.clear();
            self.database.disk_changed(paths);
        }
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
}

fn spawn_thread(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// A panic ends only that thread. It drops its view and its reply, so nothing waits for it.
fn in_background(work: impl FnOnce() + Send + 'static) {
    if let Err(error) = spawn_thread("analysis", work) {
        tracing::error!("cannot start a thread: {error}");
    }
}
