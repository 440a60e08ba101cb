//! Files of data, whichever way they are written.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_syntax::yaml;

use crate::paths::is_json;

/// The tree of a JSON or YAML file, with as much as could be made out.
pub fn data_tree(snapshot: &Snapshot, path: &Path) -> Option<Arc<yaml::Document>> {
    if is_json(path) { snapshot.json(path).map(|document| document.tree().clone()) } else { snapshot.yaml(path) }
}
