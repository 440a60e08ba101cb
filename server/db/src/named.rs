//! Looking up one name in a folder, without depending on its other entries. Those may change all day.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::unicode_form::plain_letters;

use crate::inputs::Listing;
use crate::{DirEntry, Query, Snapshot};

/// Ends the last part of a key, so that it is a name even if the name that was asked for is empty or `..`.
const KEY_END: char = '*';

fn plain(name: &OsStr) -> String {
    plain_letters(&name.to_string_lossy()).chain([KEY_END]).collect()
}

/// A folder's entries, in the order of their plain names. No reader is recorded, so it can be dropped at any time.
pub(crate) struct NameIndex(Vec<DirEntry>);

impl Query for NameIndex {
    fn compute(snapshot: &Snapshot, folder: &Path) -> NameIndex {
        let mut entries = Listing::compute(snapshot, folder).0.to_vec();
        entries.sort_by_cached_key(|entry| plain(&entry.name));
        NameIndex(entries)
    }
}

/// The entries that have one name but for letter case and Unicode form.
#[derive(PartialEq)]
pub(crate) struct Named(Arc<[DirEntry]>);

impl Named {
    /// The key of the query whose answer would hold this path.
    pub(crate) fn key_of(path: &Path) -> Option<PathBuf> {
        Some(path.with_file_name(plain(path.file_name()?)))
    }
}

impl Query for Named {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, key: &Path) -> Named {
        let index = snapshot.for_reader(None).get::<NameIndex>(key.parent().unwrap_or(key));
        let wanted = key.file_name().unwrap_or_default().to_string_lossy();
        let first = index.0.partition_point(|entry| *plain(&entry.name) < *wanted);
        Named(index.0[first..].iter().take_while(|entry| plain(&entry.name) == wanted).cloned().collect())
    }
}

impl Snapshot {
    /// Like `list`, for a reader that looks only for one name, in any letter case or Unicode form.
    /// Other entries may be left out.
    pub fn list_for_name(&self, folder: &Path, name: &str) -> Arc<[DirEntry]> {
        if self.is_one_run() || self.shared.lender.is_some() {
            return self.list(folder);
        }
        self.get::<Named>(&folder.join(plain(name.as_ref()))).0.clone()
    }
}
