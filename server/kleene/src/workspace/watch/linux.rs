//! Watches on Linux.
//!
//! notify is not used here: it hears of every read, and searches all its watches for each folder that is deleted.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use inotify::{EventMask, Inotify, WatchDescriptor, WatchMask};
use rustc_hash::FxHashMap;

use super::{Message, lock};

/// A folder that has just moved, or is mounted twice, has one watch and several paths.
type Folders = FxHashMap<WatchDescriptor, Vec<PathBuf>>;

pub(super) struct System {
    watches: inotify::Watches,
    descriptors: FxHashMap<PathBuf, WatchDescriptor>,
    folders: Arc<Mutex<Folders>>,
}

impl System {
    pub(super) fn start(messages: Sender<Message>) -> io::Result<System> {
        let inotify = Inotify::init()?;
        let system = System { watches: inotify.watches(), descriptors: FxHashMap::default(), folders: Arc::default() };
        let folders = system.folders.clone();
        std::thread::Builder::new().name("inotify".to_owned()).spawn(move || listen(inotify, &folders, &messages))?;
        Ok(system)
    }

    pub(super) fn watch(&mut self, folder: &Path) -> io::Result<()> {
        let of_entries =
            WatchMask::CREATE | WatchMask::DELETE | WatchMask::MOVE | WatchMask::MODIFY | WatchMask::ATTRIB;
        let of_itself = WatchMask::DELETE_SELF | WatchMask::MOVE_SELF;
        // Locked first, so that no event comes for a watch that is not yet known.
        let mut folders = lock(&self.folders);
        let descriptor = self.watches.add(folder, of_entries | of_itself | WatchMask::ONLYDIR)?;
        folders.entry(descriptor.clone()).or_default().push(folder.to_owned());
        self.descriptors.insert(folder.to_owned(), descriptor);
        Ok(())
    }

    /// Each folder needs its own watch, so there is nothing to prepare.
    pub(super) fn expect_walk(&mut self, _root: &Path) {}

    pub(super) fn unwatch(&mut self, folder: &Path) {
        let Some(descriptor) = self.descriptors.remove(folder) else { return };
        let mut folders = lock(&self.folders);
        let paths = folders.entry(descriptor.clone()).or_default();
        paths.retain(|path| path != folder);
        if paths.is_empty() {
            folders.remove(&descriptor);
            // It fails for a folder that is gone, whose watch went with it.
            _ = self.watches.remove(descriptor);
        }
    }
}

fn listen(mut inotify: Inotify, folders: &Mutex<Folders>, messages: &Sender<Message>) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let events = match inotify.read_events_blocking(&mut buffer) {
            Ok(events) => events,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return tracing::warn!("changes on disk are noticed only on opening or saving: {error}"),
        };
        for event in events {
            if event.mask.contains(EventMask::Q_OVERFLOW) {
                _ = messages.send(Message::Overflow);
            }
            // New permissions of a folder may show or hide all that is in it.
            let is_write =
                event.mask.intersects(EventMask::MODIFY | EventMask::ATTRIB) && !event.mask.contains(EventMask::ISDIR);
            for folder in lock(folders).get(&event.wd).into_iter().flatten() {
                let path = event.name.map_or_else(|| folder.clone(), |name| folder.join(name));
                _ = messages.send(if is_write { Message::Written(path) } else { Message::Replaced(path) });
            }
        }
    }
}
