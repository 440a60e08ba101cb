//! The files whose faults keep a host from loading others that are sound.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_syntax::json::Dialect;

use super::opencode::{CONFIGURATIONS, Cost, faults_in};
use super::plugin_shapes::PLUGIN;
use super::shape::Mismatch;
use super::{Host, Reader, Route};
use crate::manifests::plugin_manifest;

/// The manifest or the configuration for which a host loads nothing from a plugin or a project.
pub fn obstacle(snapshot: &Snapshot, reader: Reader, base: &Path) -> Option<PathBuf> {
    let refuses_plugin = |path: &PathBuf| {
        let Some(manifest) = snapshot.json(path) else { return false };
        !manifest.is_sound(Dialect::Strict) || PLUGIN.mismatches(manifest.root()).iter().any(Mismatch::is_refused)
    };
    let stops_opencode = |path: &PathBuf| {
        let is_filled = snapshot.text(path).is_some_and(|text| !text.as_str().trim().is_empty());
        let Some(configuration) = snapshot.json(path).filter(|_| is_filled) else { return false };
        !configuration.is_sound(Dialect::Lenient)
            || configuration.root().get("permissions").is_some()
            || faults_in(configuration.root()).iter().any(|(_, cost)| matches!(cost, Cost::Start))
    };
    match (reader.host, reader.route) {
        (Host::ClaudeCode, Route::Plugin) => Some(plugin_manifest(base)).filter(refuses_plugin),
        (Host::OpenCode, _) => CONFIGURATIONS.iter().map(|name| base.join(name)).find(stops_opencode),
        _ => None,
    }
}
