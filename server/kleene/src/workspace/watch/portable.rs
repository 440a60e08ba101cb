//! Watches on other systems than Linux.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::Message;
use crate::workspace::walk::is_too_wide;

/// There, one watch for a whole tree costs less than one for each folder.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

pub(super) struct System {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    trees: BTreeSet<PathBuf>,
}

impl System {
    pub(super) fn start(messages: Sender<Message>) -> io::Result<System> {
        let on_event = move |event: notify::Result<Event>| match event {
            Ok(event) if event.need_rescan() => _ = messages.send(Message::Overflow),
            Ok(event) if event.kind.is_access() => {}
            Ok(Event { kind, paths, .. }) => {
                let is_write = matches!(kind, EventKind::Modify(how) if !matches!(how, ModifyKind::Name(_)));
                let message = if is_write { Message::Written } else { Message::Replaced };
                paths.into_iter().for_each(|path| _ = messages.send(message(path)));
            }
            Err(error) => tracing::debug!("watching: {error}"),
        };
        let watcher = notify::recommended_watcher(on_event).map_err(io::Error::other)?;
        Ok(System { watcher, folders: BTreeSet::new(), trees: BTreeSet::new() })
    }

    pub(super) fn watch(&mut self, folder: &Path) -> io::Result<()> {
        // macOS would send the events of all that lies under a home or root folder.
        let is_too_busy = cfg!(target_os = "macos") && is_too_wide(folder);
        if !is_too_busy && !self.is_in_tree(folder) && folder.is_dir() {
            self.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
            self.folders.insert(folder.to_owned());
        }
        Ok(())
    }

    pub(super) fn expect_walk(&mut self, root: &Path) {
        if !WATCHES_TREES || self.is_in_tree(root) || !root.is_dir() {
            return;
        }
        // Windows refuses to rename a folder that has a watch inside it.
        let is_covered = |folder: &PathBuf| folder.starts_with(root);
        for covered in self.folders.extract_if(.., is_covered).chain(self.trees.extract_if(.., is_covered)) {
            _ = self.watcher.unwatch(&covered);
        }
        match self.watcher.watch(root, RecursiveMode::Recursive) {
            Ok(()) => _ = self.trees.insert(root.to_owned()),
            Err(error) => tracing::warn!("changes in {root:?} are noticed only on opening or saving: {error}"),
        }
    }

    pub(super) fn unwatch(&mut self, folder: &Path) {
        if self.folders.remove(folder) || self.trees.remove(folder) {
            _ = self.watcher.unwatch(folder);
        }
    }

    fn is_in_tree(&self, folder: &Path) -> bool {
        folder.ancestors().any(|above| self.trees.contains(above))
    }
}
