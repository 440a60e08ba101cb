//! Settings, from the weakest to the strongest: the editor's, `.kleene.yaml`, a file's directives, flags.

mod choices;
mod config;
mod file;
mod globs;
pub mod keys;
mod options;
mod remarks;
pub mod serde_yaml_bridge;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use choices::{Direction, Engine, Level, Preset, Profile, Rubric};
pub use config::{BaselineChoice, Config, Selection};
pub use file::SettingsFile;
use kleene_db::{Query, Snapshot};
pub use options::Options;
pub use remarks::{Problem, Remarks, Selector};

use crate::directives::Directives;
use crate::paths;

pub const SETTINGS_FILE: &str = ".kleene.yaml";

/// The settings in force for one file.
pub struct Settings {
    pub options: Options,
    pub selection: Selection,
}

impl Query for Settings {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Settings {
        let config = Config::of(snapshot);
        let mut options = config.editor.clone();
        SettingsFile::governing(snapshot, path).apply(path, &mut options);
        options.overlay(&snapshot.get::<Directives>(path).options);
        options.overlay(&config.flags);
        Settings { options, selection: config.selection.clone() }
    }
}

impl Settings {
    pub fn of(snapshot: &Snapshot, file: &Path) -> Arc<Settings> {
        snapshot.get(file)
    }

    /// Those that hold for whatever file is put in a folder.
    pub fn of_folder(snapshot: &Snapshot, folder: &Path) -> Settings {
        let config = Config::of(snapshot);
        let mut options = config.editor.clone();
        SettingsFile::governing_folder(snapshot, folder).apply_to_folder(folder, &mut options);
        options.overlay(&config.flags);
        Settings { options, selection: config.selection.clone() }
    }

    pub fn is_strict(&self) -> bool {
        self.options.profile == Some(Profile::Strict)
    }
}

/// The nearest `.kleene.yaml`, from a folder up.
struct Nearest(Option<Arc<SettingsFile>>);

impl Query for Nearest {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Nearest {
        let here = paths::child(folder, SETTINGS_FILE);
        Nearest(match snapshot.is_file(&here) {
            true => Some(snapshot.get(&here)),
            false => folder.parent().and_then(|parent| snapshot.get::<Nearest>(parent).0.clone()),
        })
    }
}

/// The settings file that governs a file.
pub fn settings_path_for(snapshot: &Snapshot, path: &Path) -> Option<PathBuf> {
    settings_file_in(snapshot, paths::folder_of(path)).map(|file| file.path.clone())
}

fn settings_file_in(snapshot: &Snapshot, folder: &Path) -> Option<Arc<SettingsFile>> {
    match &Config::of(snapshot).settings_file {
        Some(file) => Some(snapshot.get(file)),
        None => snapshot.get::<Nearest>(folder).0.clone(),
    }
}

pub fn baseline_for(snapshot: &Snapshot, path: &Path) -> Option<PathBuf> {
    match &Config::of(snapshot).baseline {
        BaselineChoice::BySettings => {
            SettingsFile::governing(snapshot, path).baseline.as_ref().map(|(file, _)| file.clone())
        }
        BaselineChoice::File(file) => Some(file.clone()),
        BaselineChoice::None => None,
    }
}

pub fn is_settings_file(snapshot: &Snapshot, path: &Path) -> bool {
    paths::file_name(path) == SETTINGS_FILE || Config::of(snapshot).settings_file.as_deref() == Some(path)
}

/// Whether the settings keep a file out of walks. One that is open or named is checked all the same.
pub fn is_excluded(snapshot: &Snapshot, path: &Path) -> bool {
    SettingsFile::governing(snapshot, path).excludes(path)
}
