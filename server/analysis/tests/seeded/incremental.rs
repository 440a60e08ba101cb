//! After each change to a workspace, a database that has lived through them all agrees with a new one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use kleene_analysis::testing::Fixture;
use kleene_db::{Database, Effort, FileSystem, MemoryDisk, Snapshot};
use kleene_lint::{Diagnostic, FileDiagnostics};
use kleene_project::settings::Config;
use kleene_syntax::Text;
use kleene_syntax::words::{word_spans, words};

use crate::damage::damage;
use crate::{Files, seeds, workspaces};

const STEPS: usize = 10;
/// A workspace gets as many seeds as it takes to check about this much text, so the small ones get many.
const BYTES_PER_WORKSPACE: usize = 20_000;

/// The files and buffers, with the databases that are told of each change to them.
struct Workspace {
    disk: Arc<MemoryDisk>,
    buffers: BTreeMap<PathBuf, String>,
    /// Every file that there has been, to be created again.
    known: Vec<(PathBuf, String)>,
    /// It is asked about every file after every change.
    eager: Database,
    /// It is asked about a few, so that changes meet answers which are missing or provisional.
    lazy: Database,
}

enum Change {
    /// `None` closes it.
    Buffer(PathBuf, Option<String>),
    Write(PathBuf, String),
    /// Of a file or a folder. `None` deletes it.
    Move(PathBuf, Option<PathBuf>),
}

fn open(disk: &Arc<MemoryDisk>) -> Database {
    Database::new(disk.clone(), Config { folders: vec![Fixture::root()], ..Config::default() })
}

impl Workspace {
    /// Only the first `present` files are there at first.
    fn new(files: &Files, present: usize) -> Workspace {
        let disk = Arc::new(MemoryDisk::default());
        let known: Vec<_> = files.iter().map(|(name, text)| (Fixture::path(name), text.clone())).collect();
        known[..present].iter().for_each(|(path, text)| disk.write(path, text.as_bytes()));
        Workspace { eager: open(&disk), lazy: open(&disk), disk, buffers: BTreeMap::new(), known }
    }

    fn files(&self) -> BTreeSet<PathBuf> {
        self.disk.paths().into_iter().chain(self.buffers.keys().cloned()).collect()
    }

    fn text(&self, path: &Path) -> String {
        let on_disk = || String::from_utf8(self.disk.read(path, usize::MAX).unwrap_or_default()).unwrap();
        self.buffers.get(path).cloned().unwrap_or_else(on_disk)
    }

    fn set_buffer(&mut self, path: &Path, text: Option<String>) {
        for database in [&mut self.eager, &mut self.lazy] {
            database.set_buffer(path, text.as_deref().map(Text::new));
        }
        match text {
            Some(text) => self.buffers.insert(path.to_owned(), text),
            None => self.buffers.remove(path),
        };
    }

    fn write(&mut self, path: &Path, text: String) {
        self.disk.write(path, text.as_bytes());
        self.known.push((path.to_owned(), text));
        self.tell(&[path.to_owned()]);
    }

    /// Moves a file or a folder, or with `None` deletes it.
    fn rename(&mut self, from: &Path, to: Option<PathBuf>) {
        for path in self.disk.paths().into_iter().filter(|path| path.starts_with(from)) {
            let bytes = self.disk.read(&path, usize::MAX).unwrap();
            self.disk.remove(&path);
            let inside = path.strip_prefix(from).unwrap();
            to.iter().for_each(|to| self.disk.write(&to.iter().chain(inside).collect::<PathBuf>(), &bytes));
        }
        self.tell(&std::iter::once(from.to_owned()).chain(to).collect::<Vec<_>>());
    }

    fn tell(&mut self, changed: &[PathBuf]) {
        self.eager.disk_changed(changed);
        self.lazy.disk_changed(changed);
    }

    /// A word of some file, so that what is changed to it may come to name something.
    fn word(&self, rng: &mut Rng) -> String {
        let text = &self.known[rng.usize(..self.known.len())].1;
        rng.choice(word_spans(text).collect::<Vec<_>>()).map_or("word", |span| &text[span.range()]).to_owned()
    }

    fn edited(&self, path: &Path, rng: &mut Rng) -> String {
        let mut text = self.text(path);
        match rng.choice(word_spans(&text).collect::<Vec<_>>()) {
            Some(span) if rng.bool() => text.replace_range(span.range(), &self.word(rng)),
            _ => damage(&mut text, rng),
        }
        text
    }

    /// A file that is not there, and if possible one that the others name.
    fn missing_file(&self, rng: &mut Rng) -> (PathBuf, String) {
        let files = self.files();
        let texts: Vec<String> = files.iter().map(|file| self.text(file)).collect();
        let used: BTreeSet<&str> = texts.iter().flat_map(|text| words(text)).collect();
        let is_named = |path: &Path| words(path.file_stem().unwrap().to_str().unwrap()).all(|it| used.contains(it));
        let mut known: Vec<_> = self.known.iter().collect();
        rng.shuffle(&mut known);
        known.into_iter().min_by_key(|(path, _)| (files.contains(path), !is_named(path))).unwrap().clone()
    }

    fn random_change(&self, rng: &mut Rng) -> Change {
        let (missing, its_text) = self.missing_file(rng);
        let file = rng.choice(self.files()).unwrap_or_else(|| missing.clone());
        let folder = file.parent().filter(|folder| *folder != Fixture::root()).unwrap_or(&file).to_owned();
        let renamed =
            |path: &Path, word: String| path.with_file_name(word).with_extension(path.extension().unwrap_or_default());
        match rng.u8(..14) {
            0..3 => Change::Buffer(file.clone(), Some(self.edited(&file, rng))),
            3 => Change::Buffer(file, None),
            4 => Change::Write(file.clone(), self.edited(&file, rng)),
            5 => Change::Buffer(missing, Some(its_text)),
            6..10 => Change::Write(missing, its_text),
            10 => Change::Move(file, None),
            11 => Change::Move(folder, None),
            12 => Change::Move(file.clone(), Some(renamed(&file, self.word(rng)))),
            _ => Change::Move(folder.clone(), Some(renamed(&folder, self.word(rng)))),
        }
    }

    /// Makes a change, and says which.
    fn make(&mut self, change: Change) -> String {
        match change {
            Change::Buffer(path, text) => {
                self.set_buffer(&path, text);
                format!("set the buffer of {path:?}")
            }
            Change::Write(path, text) => {
                self.write(&path, text);
                format!("write {path:?}")
            }
            Change::Move(from, to) => {
                self.rename(&from, to.clone());
                format!("move {from:?} to {to:?}")
            }
        }
    }

    fn fresh(&self) -> Snapshot {
        let mut database = open(&self.disk);
        self.buffers.iter().for_each(|(path, text)| database.set_buffer(path, Some(Text::new(text))));
        database.snapshot(Effort::Full)
    }
}

fn describe(found: &FileDiagnostics) -> Vec<String> {
    let one = |found: &Diagnostic| {
        let related: Vec<_> = found.related.iter().map(|(place, label)| (&place.path, place.span, label)).collect();
        let (code, severity, span) = (found.code(), found.severity(), found.place.span);
        format!("{code} {severity:?} {span:?} {} {related:?} {:?}", found.message(), found.data())
    };
    found.diagnostics.iter().map(one).collect()
}

/// Compares all answers that are not provisional, and gives the families that had findings.
fn compare(workspace: &Workspace, rng: &mut Rng, history: &[String]) -> BTreeSet<&'static str> {
    let (fresh, mut families) = (workspace.fresh(), BTreeSet::new());
    let files = workspace.files();
    let expected: BTreeMap<&Path, FileDiagnostics> =
        files.iter().map(|file| (file.as_path(), kleene_analysis::diagnostics(&fresh, file))).collect();
    let ask = |database: &Database, effort: Effort, file: &Path| {
        let found = kleene_analysis::diagnostics(&database.snapshot(effort), file);
        if effort == Effort::Full || !found.is_provisional {
            assert_eq!(describe(&found), describe(&expected[file]), "{effort:?} in {file:?}, after {history:#?}");
        }
    };
    let mut order: Vec<&Path> = expected.keys().copied().collect();
    rng.shuffle(&mut order);
    for file in order {
        if rng.bool() {
            ask(&workspace.eager, Effort::Quick, file);
        }
        ask(&workspace.eager, Effort::Full, file);
        match rng.u8(..8) {
            0 | 1 => ask(&workspace.lazy, Effort::Quick, file),
            2 => ask(&workspace.lazy, Effort::Full, file),
            3 => workspace.lazy.snapshot(Effort::Quick).release(file),
            _ => {}
        }
        families.extend(expected[file].diagnostics.iter().map(|found| found.check().family()));
    }
    families
}

/// Creates one missing file, then makes `steps` random changes. Gives the families that had findings.
fn live_through(mut workspace: Workspace, steps: usize, seed: u64) -> BTreeSet<&'static str> {
    let mut rng = Rng::with_seed(seed);
    let mut history = vec![format!("seed {seed}, from {:?}", workspace.files())];
    let mut families = compare(&workspace, &mut rng, &history);
    let (path, text) = workspace.missing_file(&mut rng);
    let mut change = Change::Write(path, text);
    for _ in 0..=steps {
        history.push(workspace.make(change));
        families.extend(compare(&workspace, &mut rng, &history));
        change = workspace.random_change(&mut rng);
    }
    families
}

#[test]
fn the_findings_equal_those_of_a_new_database_after_every_change() {
    let mut families = BTreeSet::new();
    for mut files in workspaces() {
        // A project starts with one file, where most indexes are still empty.
        for seed in 0..files.len() as u64 {
            files.rotate_left(1);
            families.extend(live_through(Workspace::new(&files, 1), 2, seed));
        }
        let bytes: usize = files.iter().map(|(_, text)| text.len()).sum();
        for seed in seeds(0..BYTES_PER_WORKSPACE.div_ceil(bytes) as u64) {
            let mut files = files.clone();
            Rng::with_seed(seed).shuffle(&mut files);
            families.extend(live_through(Workspace::new(&files, files.len() - 1), STEPS, seed));
        }
    }
    let silent: Vec<_> = kleene_analysis::family_names().filter(|family| !families.contains(family)).collect();
    assert_eq!(silent, [""; 0], "these families had no findings to compare");
}
