//! Settings, from the weakest to the strongest: the editor's, `.kleene.yaml`, a file's directives, flags.

pub(crate) mod completion;
mod file;
mod globs;
mod keys;
mod options;
mod schema;
pub mod serde_yaml_bridge;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::Span;

use crate::db::{Query, Snapshot};
use crate::directives::Directives;
use crate::wording::{code, did_you_mean, nearest};
use crate::{Check, Severity, family, paths};
pub(crate) use file::SettingsFile;
pub use options::{Level, Options, Profile};
pub use schema::schema;

pub const SETTINGS_FILE: &str = ".kleene.yaml";

/// What the editor or the command line brings to the analysis.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The workspace folders, or the working directory. Paths in reports are relative to the first.
    pub folders: Vec<PathBuf>,
    pub editor: Options,
    pub flags: Options,
    /// Stands in for every `.kleene.yaml`.
    pub settings_file: Option<PathBuf>,
    pub selection: Selection,
    /// A family, and a file that it is to take as its own whatever the file's name.
    pub forced: Option<(String, PathBuf)>,
    pub baseline: BaselineChoice,
    /// Whether no file will change, so that nothing is recorded for redoing work.
    pub is_one_run: bool,
}

#[derive(Clone, Debug, Default)]
pub enum BaselineChoice {
    #[default]
    BySettings,
    File(PathBuf),
    None,
}

impl Config {
    pub(crate) fn is_forced(&self, family: &str, path: &Path) -> bool {
        self.forced.as_ref().is_some_and(|forced| forced.0 == family && forced.1 == path)
    }

    pub fn base(&self) -> &Path {
        self.folders.first().map_or(Path::new(""), PathBuf::as_path)
    }
}

/// `--select` and `--ignore`: codes and families.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub select: Vec<String>,
    pub ignore: Vec<String>,
}

impl Selection {
    /// Whether a family has to run at all.
    pub(crate) fn may_select(&self, family: &str) -> bool {
        let is_of_family = |selector: &String| selector.split('/').next() == Some(family);
        self.select.is_empty() || family == "syntax" || self.select.iter().any(is_of_family)
    }

    fn names(&self, check: &Check) -> bool {
        self.select.iter().any(|selector| selector == check.code)
    }

    /// A code beats a family, and `--ignore` beats `--select`.
    pub fn allows(&self, check: &Check) -> bool {
        let ignored_by = |selector: &str| self.ignore.iter().any(|ignored| ignored == selector);
        let family_is_selected =
            self.select.is_empty() || self.select.iter().any(|selector| selector == check.family());
        !ignored_by(check.code) && (self.names(check) || (family_is_selected && !ignored_by(check.family())))
    }
}

/// Something wrong in the settings or in a directive.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    /// What was probably meant at `span`.
    pub(crate) suggestion: Option<String>,
}

impl Problem {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, message: message.into(), suggestion: None }
    }

    fn suggesting(span: Span, message: String, suggestion: Option<&str>, otherwise: &str) -> Problem {
        let advice = if suggestion.is_some() { did_you_mean(suggestion) } else { format!(" {otherwise}") };
        Problem { span, message: message + &advice, suggestion: suggestion.map(str::to_owned) }
    }
}

/// Accepts a code or a family.
pub fn check_selector(selector: &str, span: Span) -> Result<(), Problem> {
    if family::checks().any(|check| check.matches(selector)) {
        return Ok(());
    }
    let by_name = family::checks().find(|check| check.name() == selector).map(|check| check.code);
    let suggestion =
        by_name.or_else(|| nearest(selector, family::checks().map(|check| check.code).chain(family::family_names())));
    let message = format!("{} is no check and no family of checks.", code(selector));
    Err(Problem::suggesting(span, message, suggestion, "`kleene explain` lists them."))
}

/// The settings in force for one file.
pub(crate) struct Settings {
    pub(crate) options: Options,
    selection: Selection,
}

impl Query for Settings {
    fn compute(snapshot: &Snapshot, path: &Path) -> Settings {
        let config = snapshot.config();
        let mut options = config.editor.clone();
        snapshot.settings_file_for(path).apply(path, &mut options);
        options.overlay(&snapshot.get::<Directives>(path).options);
        options.overlay(&config.flags);
        Settings { options, selection: config.selection.clone() }
    }
}

impl Settings {
    pub(crate) fn is_strict(&self) -> bool {
        self.options.profile == Some(Profile::Strict)
    }

    /// The severity of a finding that its check gave `reported`, or `None` if the check is off.
    pub(crate) fn severity(&self, check: &Check, reported: Severity) -> Option<Severity> {
        let level = self.options.checks.iter().rev().find(|(selector, _)| check.matches(selector));
        match level.map(|(_, level)| level.severity()) {
            _ if !self.can_run(check) => None,
            Some(None) if self.selection.names(check) => Some(reported),
            Some(severity) => severity,
            None => Some(reported),
        }
    }

    /// Whether a check is worth running. One that is off here may still be on in another file of the unit.
    pub(crate) fn can_run(&self, check: &Check) -> bool {
        let is_asked_for =
            || self.selection.names(check) || self.options.checks.iter().any(|(selector, _)| selector == check.code);
        self.selection.allows(check) && (!check.strict_only || self.is_strict() || is_asked_for())
    }
}

/// The nearest `.kleene.yaml`, from a folder up.
struct Nearest(Option<PathBuf>);

impl Query for Nearest {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Nearest {
        let here = Some(folder.join(SETTINGS_FILE)).filter(|file| snapshot.is_file(file));
        Nearest(here.or_else(|| snapshot.get::<Nearest>(folder.parent()?).0.clone()))
    }
}

impl Snapshot {
    pub(crate) fn settings(&self, path: &Path) -> Arc<Settings> {
        self.get(path)
    }

    /// The settings file that governs a file.
    pub fn settings_path_for(&self, path: &Path) -> Option<PathBuf> {
        self.config().settings_file.clone().or_else(|| self.get::<Nearest>(paths::folder_of(path)).0.clone())
    }

    pub(crate) fn settings_file_for(&self, path: &Path) -> Arc<SettingsFile> {
        self.settings_path_for(path).map(|file| self.get(&file)).unwrap_or_default()
    }

    pub(crate) fn baseline_for(&self, path: &Path) -> Option<PathBuf> {
        match &self.config().baseline {
            BaselineChoice::BySettings => self.settings_file_for(path).baseline.as_ref().map(|(file, _)| file.clone()),
            BaselineChoice::File(file) => Some(file.clone()),
            BaselineChoice::None => None,
        }
    }

    pub fn is_settings_file(&self, path: &Path) -> bool {
        paths::file_name(path) == SETTINGS_FILE || self.config().settings_file.as_deref() == Some(path)
    }

    /// Whether the settings keep a file out of walks. One that is open or named is checked all the same.
    pub fn is_excluded(&self, path: &Path) -> bool {
        self.settings_file_for(path).excludes(path)
    }
}
