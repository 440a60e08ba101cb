//! From flags and paths to a database and the files to look at.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, bail};
use kleene_db::{Database, Snapshot};
use kleene_project::paths;
use kleene_project::settings::{Config, Selection, is_excluded};
use rayon::prelude::*;

use super::args::{SelectionArgs, SettingsArgs};
use crate::workspace;
use crate::workspace::{Disk, ListedDisk, PinnedDisk};

pub(super) fn config(settings: &SettingsArgs, selection: &SelectionArgs) -> Result<Config> {
    let settings_file = settings.config.as_deref().map(existing).transpose()?;
    if let Some(folder) = settings_file.as_ref().filter(|file| file.is_dir()) {
        bail!("--config needs a file, but {} is a folder", folder.display());
    }
    Ok(Config {
        folders: vec![working_directory()?],
        flags: settings.options().map_err(Error::msg)?,
        settings_file,
        selection: Selection { select: selection.select.clone(), ignore: selection.ignore.clone() },
        ..Config::default()
    })
}

pub(super) fn open(config: Config) -> Database {
    Database::new(Arc::new(Disk), config)
}

/// It does not see what is written afterwards.
pub(super) fn open_for_fixing(config: Config) -> Database {
    Database::new(Arc::new(PinnedDisk::default()), config)
}

/// For a command that changes no file.
pub(super) fn open_for_one_run(config: Config) -> Database {
    Database::for_one_run(Arc::new(ListedDisk::new()), config)
}

fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell the working directory")
}

/// A path from the command line, in the form that the analysis needs.
pub(super) fn existing(path: &Path) -> Result<PathBuf> {
    path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    absolute(path)
}

pub(super) fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(paths::normalize(&working_directory()?.join(path)))
}

/// The files that are named, and those that a walk of the named folders meets, in order.
pub(super) fn files(snapshot: &Snapshot, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in named {
        let path = existing(path)?;
        if !path.is_dir() {
            files.push(path);
            continue;
        }
        path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
        // The snapshot's walk is shared with the checks, but it refuses a home folder, which the user may name.
        let mut met = snapshot.walk(&path).unwrap_or_default().to_vec();
        if met.is_empty() {
            met = workspace::files_under(&Disk, &path, &|| false).files;
        }
        let (found, before) = (met.len(), files.len());
        files.par_extend(met.into_par_iter().filter(|file| !is_excluded(snapshot, file)));
        if found > 0 && files.len() == before {
            super::say(&format!("The settings exclude every file in {}.", path.display()));
        }
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
    Ok(files)
}
