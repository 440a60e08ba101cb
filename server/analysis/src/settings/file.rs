//! One `.kleene.yaml`.

use std::path::{Path, PathBuf};

use kleene_syntax::Span;
use kleene_syntax::yaml::Node;

use super::globs::Globs;
use super::{Options, Problem};
use crate::db::{Query, Snapshot};
use crate::paths;

/// The newest format that this build reads. A file without `version` is format 1.
const VERSION: f64 = 1.0;

/// The families to which `<family>.files` can add files.
pub(super) const FILE_KEYS: &[&str] = &["intent.files", "skill.files", "quality.files"];

#[derive(Default)]
pub(crate) struct SettingsFile {
    /// What its globs are relative to.
    folder: PathBuf,
    options: Options,
    exclude: Globs,
    pub(crate) baseline: Option<(PathBuf, Span)>,
    overrides: Vec<(Globs, Options)>,
    added_files: Vec<(&'static str, Globs)>,
    pub(crate) problems: Vec<Problem>,
}

impl Query for SettingsFile {
    fn compute(snapshot: &Snapshot, path: &Path) -> SettingsFile {
        let mut file = SettingsFile { folder: paths::folder_of(path).to_owned(), ..SettingsFile::default() };
        snapshot.sound_yaml(path).inspect(|document| file.read(document.root()));
        file
    }
}

impl SettingsFile {
    fn read(&mut self, root: Node<'_>) {
        let problems = &mut self.problems;
        self.options.read(root, &[&["version", "exclude", "baseline", "overrides"], FILE_KEYS].concat(), problems);
        if let Some(version) = root.entry("version").filter(|version| version.value.number() != Some(VERSION)) {
            let message = format!(
                "This Kleene reads version {VERSION} of the settings, so some of these may be misread. Upgrade Kleene, or write `version: {VERSION}`."
            );
            problems.push(Problem::new(version.token(), message));
        }
        if let Some(entry) = root.entry("baseline").filter(|entry| !entry.value.is_null()) {
            self.baseline =
                entry.value.filled_text().map(|name| (paths::normalize(&self.folder.join(name)), entry.token()));
            problems.extend(
                self.baseline
                    .is_none()
                    .then(|| Problem::new(entry.token(), "`baseline` is ignored: it must be the path of a file.")),
            );
        }
        self.exclude = root.get("exclude").map(|globs| Globs::read(globs, problems)).unwrap_or_default();
        for (family, key) in FILE_KEYS.iter().filter_map(|name| name.split_once('.')) {
            let globs = root.get(family).and_then(|section| section.get(key));
            self.added_files.extend(globs.map(|globs| (family, Globs::read(globs, problems))));
        }
        let Some(overrides) = root.entry("overrides") else { return };
        if !overrides.value.is_sequence() && !overrides.value.is_null() {
            problems.push(Problem::new(
                overrides.token(),
                "`overrides` is ignored: it must be a list, and each item needs `files`.",
            ));
        }
        for item in overrides.value.items() {
            let mut options = Options::default();
            options.read(item, &["files", "reason"], problems);
            match item.get("files") {
                Some(files) => self.overrides.push((Globs::read(files, problems), options)),
                None if item.is_mapping() => problems.push(Problem::new(
                    item.first_line(),
                    "This override applies to nothing. Give it `files`, a list of globs.",
                )),
                None => {}
            }
        }
    }

    /// Lays what the file says about `path` over `options`.
    pub(super) fn apply(&self, path: &Path, options: &mut Options) {
        options.overlay(&self.options);
        for (_, stronger) in self.overrides.iter().filter(|(globs, _)| globs.matches(&self.folder, path)) {
            options.overlay(stronger);
        }
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.exclude.matches(&self.folder, path)
    }

    /// Whether a glob makes `path` one of a family's files.
    pub(crate) fn adds(&self, family: &str, path: &Path) -> bool {
        self.added_files.iter().any(|(name, globs)| *name == family && globs.matches(&self.folder, path))
    }
}
