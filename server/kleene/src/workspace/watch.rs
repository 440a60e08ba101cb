//! Hearing of changes on disk, which Neovim and Helix do not report.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use kleene_project::paths::is_skipped;
use notify::event::ModifyKind;
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::walk::is_too_wide;

/// A burst of changes is reported once it has been quiet for this long, or has lasted `LONGEST_BURST`.
const QUIET: Duration = Duration::from_millis(20);
const LONGEST_BURST: Duration = Duration::from_millis(200);

/// Elsewhere each folder costs a watch, so they are placed one by one and skipped folders get none.
const SYSTEM_WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

#[derive(Default)]
pub(crate) struct Changes {
    /// Files whose content or permissions changed.
    pub(crate) written: BTreeSet<PathBuf>,
    /// Files and whole folders that came, went or may have changed in any way.
    pub(crate) replaced: BTreeSet<PathBuf>,
}

enum Message {
    Tree(PathBuf),
    Folder(PathBuf),
    Event(Event),
}

/// All the work is done on a thread of its own. If watching fails, there are just no reports.
///
/// A folder is reported once as soon as it is watched, since it may have changed before.
pub(crate) struct Watcher {
    messages: Sender<Message>,
    trees: FxHashSet<PathBuf>,
    folders: FxHashSet<PathBuf>,
}

impl Watcher {
    pub(crate) fn start(report: impl Fn(Changes) + Send + 'static) -> Watcher {
        let (messages, inbox) = mpsc::channel();
        let events = messages.clone();
        let on_event = move |event: notify::Result<Event>| match event {
            Ok(event) if event.kind.is_access() => {}
            Ok(event) => _ = events.send(Message::Event(event)),
            Err(error) => tracing::debug!("watching: {error}"),
        };
        let run = move || match notify::recommended_watcher(on_event) {
            Ok(system) => Watches::new(system).run(&inbox, report),
            Err(error) => tracing::warn!("changes outside the editor will go unnoticed: {error}"),
        };
        if let Err(error) = std::thread::Builder::new().name("watcher".to_owned()).spawn(run) {
            tracing::warn!("changes outside the editor will go unnoticed: {error}");
        }
        Watcher { messages, trees: FxHashSet::default(), folders: FxHashSet::default() }
    }

    /// Watches all under `root`, unless it is a home or root folder.
    pub(crate) fn watch_tree(&mut self, root: &Path) {
        if !self.trees.contains(root) {
            self.trees.insert(root.to_owned());
            _ = self.messages.send(Message::Tree(root.to_owned()));
        }
    }

    /// Watches a file's root, and the folders down to it even where the root is too wide or they are skipped.
    pub(crate) fn watch_file(&mut self, file: &Path, root: &Path) {
        self.watch_tree(root);
        for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)) {
            if !self.folders.contains(folder) {
                self.folders.insert(folder.to_owned());
                _ = self.messages.send(Message::Folder(folder.to_owned()));
            }
        }
    }
}

/// Only real paths are watched, because the system has one watch for a folder however it is reached.
struct Watches {
    system: RecommendedWatcher,
    trees: BTreeSet<PathBuf>,
    /// Wanted without the folders in them.
    folders: BTreeSet<PathBuf>,
    /// Each link with its target.
    links: BTreeSet<(PathBuf, PathBuf)>,
    placed: BTreeSet<PathBuf>,
    has_warned: bool,
}

impl Watches {
    fn new(system: RecommendedWatcher) -> Watches {
        let (trees, folders, links, placed) = Default::default();
        Watches { system, trees, folders, links, placed, has_warned: false }
    }

    fn run(mut self, inbox: &Receiver<Message>, report: impl Fn(Changes)) {
        while let Ok(first) = inbox.recv() {
            let start = Instant::now();
            let rest = || inbox.recv_timeout(QUIET.min(LONGEST_BURST.checked_sub(start.elapsed())?)).ok();
            let mut changes = Changes::default();
            for message in std::iter::once(first).chain(std::iter::from_fn(rest)) {
                self.note(message, &mut changes);
            }
            self.renew(&changes.replaced);
            let changes =
                Changes { written: self.with_links(changes.written), replaced: self.with_links(changes.replaced) };
            if !changes.written.is_empty() || !changes.replaced.is_empty() {
                report(changes);
            }
        }
    }

    fn note(&mut self, message: Message, changes: &mut Changes) {
        match message {
            Message::Tree(root) => {
                let root = self.follow(root);
                if !is_too_wide(&root) && !self.is_in_tree(&root) {
                    self.trees.insert(root.clone());
                    changes.replaced.insert(root);
                }
            }
            Message::Folder(folder) => {
                let folder = self.follow(folder);
                if !self.is_in_tree(&folder) && self.folders.insert(folder.clone()) {
                    changes.replaced.insert(folder);
                }
            }
            Message::Event(event) if event.need_rescan() => {
                changes.replaced.extend(self.trees.union(&self.folders).cloned());
            }
            Message::Event(Event { kind, paths, .. }) => {
                let is_write = matches!(kind, EventKind::Modify(how) if !matches!(how, ModifyKind::Name(_)));
                let changed = if is_write { &mut changes.written } else { &mut changes.replaced };
                changed.extend(paths.into_iter().filter(|path| self.matters(path)));
            }
        }
    }

    /// The real path, with the way to it noted if that is a link.
    fn follow(&mut self, path: PathBuf) -> PathBuf {
        let Some(real) = dunce::canonicalize(&path).ok().filter(|real| *real != path) else { return path };
        self.links.insert((path, real.clone()));
        real
    }

    fn is_in_tree(&self, folder: &Path) -> bool {
        let is_root = |above: &Path| self.trees.contains(above);
        folder
            .ancestors()
            .find(|above| is_root(above) || above.file_name().is_some_and(is_skipped))
            .is_some_and(is_root)
    }

    /// Whether a path is in a wanted folder, or is one, or is on the way to one.
    fn matters(&self, path: &Path) -> bool {
        path.parent().is_some_and(|folder| self.is_in_tree(folder) || self.folders.contains(folder))
            || under(&self.trees, path).chain(under(&self.folders, path)).next().is_some()
    }

    /// Watches stay with a folder when it moves, so all under a replaced path are placed afresh.
    fn renew(&mut self, replaced: &BTreeSet<PathBuf>) {
        for stale in replaced.iter().flat_map(|path| under(&self.placed, path)).cloned().collect::<BTreeSet<_>>() {
            _ = self.system.unwatch(&stale);
            self.placed.remove(&stale);
        }
        // Breadth first, so that it is the deepest folders that go without if there is a limit.
        let mut pending: VecDeque<PathBuf> = replaced.iter().cloned().collect();
        for path in replaced {
            pending.extend(under(&self.trees, path).chain(under(&self.folders, path)).cloned());
        }
        let mut visited = FxHashSet::default();
        while let Some(path) = pending.pop_front() {
            if visited.insert(path.clone()) {
                self.visit(path, &mut pending);
            }
        }
    }

    fn visit(&mut self, path: PathBuf, pending: &mut VecDeque<PathBuf>) {
        let is_in_tree = self.is_in_tree(&path);
        if self.trees.contains(&path) || self.folders.contains(&path) {
            self.place_above(&path);
        } else if !is_in_tree {
            return;
        }
        let Ok(metadata) = path.symlink_metadata() else { return };
        if metadata.is_symlink() {
            pending.extend(self.want_target(path));
        } else if metadata.is_dir() {
            // Before it is listed, or an entry could slip in between.
            self.place(&path);
            let entries = is_in_tree.then(|| fs::read_dir(&path)).into_iter().flatten().flatten().flatten();
            let may_hold_files = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| !kind.is_file());
            pending.extend(entries.filter(may_hold_files).map(|entry| entry.path()));
        }
    }

    /// Gives the folder to watch for a link's sake, if that is a new one.
    fn want_target(&mut self, link: PathBuf) -> Option<PathBuf> {
        let target = self.follow(link.clone());
        if self.is_in_tree(&target) || link.starts_with(&target) {
            return None;
        }
        if target.is_dir() {
            (!is_too_wide(&target) && self.trees.insert(target.clone())).then_some(target)
        } else {
            target.parent().map(Path::to_owned).filter(|folder| self.folders.insert(folder.clone()))
        }
    }

    /// Only the nearest folder above sees one appear or be replaced. A nearer one may appear meanwhile.
    fn place_above(&mut self, folder: &Path) {
        let mut tried = Vec::new();
        while let Some(above) = folder.ancestors().skip(1).find(|above| above.is_dir())
            && !tried.contains(&above)
        {
            self.place(above);
            tried.push(above);
        }
    }

    fn place(&mut self, folder: &Path) {
        let is_whole = SYSTEM_WATCHES_TREES && self.is_in_tree(folder);
        if self.placed.contains(folder) || (is_whole && !self.trees.contains(folder)) {
            return;
        }
        match self.system.watch(folder, if is_whole { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }) {
            Ok(()) => _ = self.placed.insert(folder.to_owned()),
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) && !self.has_warned => {
                self.has_warned = true;
                tracing::warn!("some changes outside the editor will go unnoticed: {error}");
            }
            Err(error) => tracing::debug!("not watched: {error}"),
        }
    }

    /// Adds the other names that the paths have.
    fn with_links(&self, mut paths: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let mut others = Vec::new();
        for (link, target) in &self.links {
            let rests = under(&paths, target).filter_map(|path| path.strip_prefix(target).ok());
            others.extend(rests.map(|rest| link.iter().chain(rest).collect()));
            others.extend(target.ancestors().any(|above| paths.contains(above)).then(|| link.clone()));
        }
        paths.extend(others);
        paths
    }
}

/// The paths that are `folder` or lie in it.
fn under<'a>(paths: &'a BTreeSet<PathBuf>, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
    paths.range::<Path, _>((Bound::Included(folder), Bound::Unbounded)).take_while(move |path| path.starts_with(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watches_of(roots: &[&Path]) -> Watches {
        let mut watches = Watches::new(notify::recommended_watcher(|_| {}).unwrap());
        let mut changes = Changes::default();
        roots.iter().for_each(|root| watches.note(Message::Tree(root.to_path_buf()), &mut changes));
        watches.renew(&changes.replaced);
        watches
    }

    #[test]
    fn skipped_folders_are_noticed_but_not_entered() {
        let temporary = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temporary.path()).unwrap();
        for name in [".git/objects", "a/node_modules/b", "target"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let watches = watches_of(&[&root]);
        assert!(under(&watches.placed, &root).all(|folder| *folder == root || *folder == root.join("a")));
        let matters =
            [".git", "a/new", ".git/index", "a/node_modules/b/c"].map(|name| watches.matters(&root.join(name)));
        assert_eq!(matters, [true, true, false, false]);
    }

    #[test]
    fn the_root_folder_is_not_watched_as_a_tree() {
        assert!(watches_of(&[std::env::temp_dir().ancestors().last().unwrap()]).placed.is_empty());
    }

    #[test]
    fn a_new_watch_is_reported_and_reading_is_not() {
        let temporary = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temporary.path()).unwrap();
        fs::write(root.join("old"), "text").unwrap();
        let (sender, reports) = mpsc::channel();
        Watcher::start(move |changes| _ = sender.send(changes)).watch_tree(&root);
        let next = || reports.recv_timeout(Duration::from_secs(60)).unwrap();
        assert!(next().replaced.contains(&root));

        fs::read(root.join("old")).unwrap();
        fs::create_dir(root.join("new")).unwrap();
        let Changes { written, replaced } = next();
        assert_eq!(Vec::from_iter(written.union(&replaced)), [&root.join("new")]);
    }
}
