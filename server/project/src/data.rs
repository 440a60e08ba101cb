//! Files of data, whichever way they are written.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_syntax::{toml, yaml};

use crate::paths::{is_json, is_toml};

/// The tree of a JSON, TOML or YAML file, with as much as could be made out.
pub fn data_tree(snapshot: &Snapshot, path: &Path) -> Option<Arc<yaml::Document>> {
    match () {
        () if is_json(path) => snapshot.json(path).map(|document| document.tree().clone()),
        () if is_toml(path) => toml_of(snapshot, path).map(|document| document.tree.clone()),
        () => snapshot.yaml(path),
    }
}

pub fn toml_of(snapshot: &Snapshot, path: &Path) -> Option<Arc<toml::Document>> {
    snapshot.get::<Toml>(path).0.clone()
}

struct Toml(Option<Arc<toml::Document>>);

impl Query for Toml {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Toml {
        Toml(snapshot.text(path).map(|text| Arc::new(snapshot.parse(path, &text, toml::Document::parse))))
    }
}
