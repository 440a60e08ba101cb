//! Files that are checked under several names, because of symbolic links. Each is edited and written under one.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Aliases {
    files: FxHashMap<PathBuf, PathBuf>,
    links: FxHashMap<PathBuf, Vec<PathBuf>>,
}

impl Aliases {
    pub(super) fn among(snapshot: &Snapshot, paths: &[PathBuf]) -> Aliases {
        let mut by_real: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        paths.iter().for_each(|path| by_real.entry(snapshot.real_path(path)).or_default().push(path.clone()));
        let mut aliases = Aliases::default();
        for (real, mut names) in by_real.into_iter().filter(|(_, names)| names.len() > 1) {
            let file = names.remove(names.iter().position(|name| *name == real).unwrap_or(0));
            aliases.files.extend(names.iter().map(|name| (name.clone(), file.clone())));
            aliases.links.insert(file, names);
        }
        aliases
    }

    /// The name under which a file is edited.
    pub(super) fn file_of<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.files.get(path).map_or(path, PathBuf::as_path)
    }

    pub(super) fn links_to(&self, file: &Path) -> &[PathBuf] {
        self.links.get(file).map_or(&[], Vec::as_slice)
    }
}
