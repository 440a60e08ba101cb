//! What the editor or the command line brings to the analysis.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;

use super::Options;

/// The context of a database.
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
}

#[derive(Clone, Debug, Default)]
pub enum BaselineChoice {
    #[default]
    BySettings,
    File(PathBuf),
    None,
}

impl Config {
    pub fn of(snapshot: &Snapshot) -> &Config {
        snapshot.context().expect("a database is opened with a `Config`")
    }

    pub fn is_forced(&self, family: &str, path: &Path) -> bool {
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
