//! A component as its checks see it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_project::settings::Settings;

use super::file::File;
use super::links::{Origin, Point, matrix};
use super::place::ComponentKind;
use super::registry::Registry;

pub(crate) struct Component<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) file: &'a File,
    matrix: OnceCell<BTreeMap<Point, Origin>>,
}

impl<'a> Component<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, file: &'a File) -> Component<'a> {
        Component { snapshot, file, matrix: OnceCell::new() }
    }

    pub(crate) fn kind(&self) -> ComponentKind {
        self.file.place.kind
    }

    /// Takes a walk of the workspace, so checks ask only when they have a name to look up.
    pub(crate) fn registry(&self) -> Arc<Registry> {
        Registry::around(self.snapshot, &self.file.path)
    }

    pub(crate) fn points(&self) -> impl ExactSizeIterator<Item = &Point> {
        self.matrix.get_or_init(|| matrix(self.snapshot, self.file)).keys()
    }

    pub(crate) fn is_strict(&self) -> bool {
        Settings::of(self.snapshot, &self.file.path).is_strict()
    }
}
