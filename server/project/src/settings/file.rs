//! One `.kleene.yaml`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use kleene_db::{Query, Snapshot};
use kleene_syntax::Span;
use kleene_syntax::yaml::Node;

use super::globs::Globs;
use super::keys::FILE_KEYS;
use super::{Options, Problem, Remarks, settings_file_in};
use crate::paths;

/// The newest format that this build reads. A file without `version` is format 1.
const VERSION: f64 = 1.0;

#[derive(Default)]
pub struct SettingsFile {
    pub(super) path: PathBuf,
    /// What its globs are relative to.
    folder: PathBuf,
    options: Options,
    exclude: Globs,
    pub baseline: Option<(PathBuf, Span)>,
    overrides: Vec<(Globs, Options)>,
    added_files: Vec<(&'static str, Globs)>,
    pub remarks: Remarks,
}

impl Query for SettingsFile {
    fn compute(snapshot: &Snapshot, path: &Path) -> SettingsFile {
        let folder = paths::folder_of(path).to_owned();
        let mut file = SettingsFile { path: path.to_owned(), folder, ..SettingsFile::default() };
        snapshot.sound_yaml(path).inspect(|document| file.read(document.root()));
        file
    }
}

impl SettingsFile {
    /// Empty if no file governs `path`.
    pub fn governing(snapshot: &Snapshot, path: &Path) -> Arc<SettingsFile> {
        SettingsFile::governing_folder(snapshot, paths::folder_of(path))
    }

    pub(super) fn governing_folder(snapshot: &Snapshot, folder: &Path) -> Arc<SettingsFile> {
        static EMPTY: LazyLock<Arc<SettingsFile>> = LazyLock::new(Arc::default);
        settings_file_in(snapshot, folder).unwrap_or_else(|| EMPTY.clone())
    }

    fn read(&mut self, root: Node<'_>) {
        let remarks = &mut self.remarks;
        self.options.read(
            root,
            &[&["version", "exclude", "baseline", "overrides", "config.expect"], FILE_KEYS].concat(),
            remarks,
        );
        if let Some(version) = root.entry("version").filter(|version| version.value.number() != Some(VERSION)) {
            let message = format!(
                "This Kleene reads version {VERSION} of the settings, so some of these may be misread. Upgrade Kleene, or write `version: {VERSION}`."
            );
            remarks.problems.push(Problem::new(version.token(), message));
        }
        if let Some(entry) = root.entry("baseline").filter(|entry| !entry.value.is_null()) {
            self.baseline =
                entry.value.filled_text().map(|name| (paths::normalize(&self.folder.join(name)), entry.token()));
            remarks.problems.extend(
                self.baseline
                    .is_none()
                    .then(|| Problem::new(entry.token(), "`baseline` is ignored: it must be the path of a file.")),
            );
        }
        self.exclude = root.get("exclude").map(|globs| Globs::read(globs, &mut remarks.problems)).unwrap_or_default();
        for (family, key) in FILE_KEYS.iter().filter_map(|name| name.split_once('.')) {
            let globs = root.get(family).and_then(|section| section.get(key));
            self.added_files.extend(globs.map(|globs| (family, Globs::read(globs, &mut remarks.problems))));
        }
        let Some(overrides) = root.entry("overrides") else { return };
        if !overrides.value.is_sequence() && !overrides.value.is_null() {
            remarks.problems.push(Problem::new(
                overrides.token(),
                "`overrides` is ignored: it must be a list, and each item needs `files`.",
            ));
        }
        for item in overrides.value.items() {
            let mut options = Options::default();
            options.read(item, &["files", "reason"], remarks);
            match item.get("files") {
                Some(files) => self.overrides.push((Globs::read(files, &mut remarks.problems), options)),
                None if item.is_mapping() => remarks.problems.push(Problem::new(
                    item.first_line(),
                    "This override applies to nothing. Give it `files`, a list of globs.",
                )),
                None => {}
            }
        }
    }

    /// Lays what the file says about `path` over `options`.
    pub(super) fn apply(&self, path: &Path, options: &mut Options) {
        self.apply_where(|globs| globs.matches(&self.folder, path), options);
    }

    pub(super) fn apply_to_folder(&self, folder: &Path, options: &mut Options) {
        self.apply_where(|globs| globs.covers(&self.folder, folder), options);
    }

    fn apply_where(&self, applies: impl Fn(&Globs) -> bool, options: &mut Options) {
        options.overlay(&self.options);
        for (_, stronger) in self.overrides.iter().filter(|(globs, _)| applies(globs)) {
            options.overlay(stronger);
        }
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.exclude.matches(&self.folder, path)
    }

    /// Whether a glob makes `path` one of a family's files.
    pub fn adds(&self, family: &str, path: &Path) -> bool {
        self.added_files.iter().any(|(name, globs)| *name == family && globs.matches(&self.folder, path))
    }
}
