//! Which folders are maps, and which files belong to them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_project::paths::{file_name, folder_of};

use super::document::Document;
use super::id::Id;
use super::map::Map;
use super::{manifest, map};
use crate::review;

/// Whether a folder holds a document with a state's name and title, or the manifest of a map that has none yet.
#[derive(PartialEq)]
pub(crate) struct IsMap(pub(crate) bool);

impl Query for IsMap {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> IsMap {
        let has_title = |path: &PathBuf| Document::of(snapshot, path).is_some_and(|document| document.title.is_some());
        let has_manifest = || {
            manifest::Manifest::of(snapshot, folder).is_some_and(|it| it.domain().is_some() && it.last_id().is_some())
        };
        IsMap(map::documents_in(snapshot, folder).iter().any(has_title) || has_manifest())
    }
}

/// The map that a file is a part of.
pub(crate) fn map_of(snapshot: &Snapshot, path: &Path) -> Option<Arc<Map>> {
    is_in_map(snapshot, path).then(|| snapshot.get::<Map>(folder_of(path)))
}

pub(crate) fn is_in_map(snapshot: &Snapshot, path: &Path) -> bool {
    let name = file_name(path);
    (Id::of_file(path).is_some() || name == manifest::FILE || review::FILES.contains(&name))
        && snapshot.get::<IsMap>(folder_of(path)).0
}
