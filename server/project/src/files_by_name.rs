//! The files of a root, to be looked up by their names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};

use crate::paths::file_name;

pub struct FilesByName {
    files: Arc<[PathBuf]>,
    /// The index of each file, in the order of their names.
    order: Vec<usize>,
}

impl Query for FilesByName {
    fn compute(snapshot: &Snapshot, root: &Path) -> FilesByName {
        let files = snapshot.walk(root).unwrap_or_default();
        let mut order: Vec<usize> = (0..files.len()).collect();
        order.sort_by_cached_key(|&index| file_name(&files[index]));
        FilesByName { files, order }
    }
}

impl FilesByName {
    /// True also while the root has not been walked.
    pub fn may_have(&self, name: &str) -> bool {
        self.files.is_empty() || self.named(name).next().is_some()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        let first = self.order.partition_point(|&index| file_name(&self.files[index]) < name);
        self.order[first..].iter().map(|&index| &self.files[index]).take_while(move |file| file_name(file) == name)
    }
}
