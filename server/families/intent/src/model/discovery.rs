//! Which files are mappings, and which mappings route to a skill.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_project::paths::{file_name, is_yaml};
use kleene_project::plugin::{SKILL_FILE, plugin_root_of, skill_files_of};
use kleene_project::root::root_of;
use kleene_project::settings::{Config, SettingsFile, is_excluded};
use rustc_hash::FxHashMap;

pub const MAPPING_FILE: &str = "intent-mapping.yaml";

pub(crate) fn has_name_of_mapping(path: &Path) -> bool {
    matches!(file_name(path), MAPPING_FILE | "intent-mapping.yml")
}

pub(crate) fn is_mapping(snapshot: &Snapshot, path: &Path) -> bool {
    has_name_of_mapping(path)
        || Config::of(snapshot).is_forced("intent", path)
        || (is_yaml(path) && SettingsFile::governing(snapshot, path).adds("intent", path))
}

/// The mappings under a root.
struct Mappings(Vec<PathBuf>);

impl Query for Mappings {
    fn compute(snapshot: &Snapshot, root: &Path) -> Mappings {
        let files = snapshot.walk(root).unwrap_or_default();
        Mappings(
            files.iter().filter(|file| is_mapping(snapshot, file) && !is_excluded(snapshot, file)).cloned().collect(),
        )
    }
}

pub fn mappings_under(snapshot: &Snapshot, root: &Path) -> Vec<PathBuf> {
    snapshot.get::<Mappings>(root).0.clone()
}

/// For each SKILL.md under a root, the mappings that route to its plugin's skills.
struct Routers(FxHashMap<PathBuf, Vec<PathBuf>>);

impl Query for Routers {
    fn compute(snapshot: &Snapshot, root: &Path) -> Routers {
        let mut routers: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        for mapping in &snapshot.get::<Mappings>(root).0 {
            let skills = plugin_root_of(snapshot, mapping).map(|plugin| skill_files_of(snapshot, &plugin));
            skills.into_iter().flatten().for_each(|skill| routers.entry(skill).or_default().push(mapping.clone()));
        }
        Routers(routers)
    }
}

pub(crate) fn mappings_for_skill(snapshot: &Snapshot, skill: &Path) -> Vec<PathBuf> {
    let routers = (file_name(skill) == SKILL_FILE).then(|| snapshot.get::<Routers>(&root_of(snapshot, skill)));
    routers.and_then(|routers| routers.0.get(skill).cloned()).unwrap_or_default()
}
