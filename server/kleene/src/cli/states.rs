//! `kleene states`.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use kleene_db::{Effort, Snapshot};
use kleene_project::root::root_of;
use kleene_states as states;
use kleene_states::{History, Scan, Update, is_source_code};

use super::args::{ReportFormat, SelectionArgs, SettingsArgs, States};
use super::report::print_report;
use super::{say, session, warn_of};
use crate::workspace::history::{HistoryError, commits};
use crate::workspace::write::write_in;

const MAPS: &str = "docs/intent/maps";

pub(super) fn run(command: &States) -> Result<bool> {
    let config = session::config(&SettingsArgs::default(), &SelectionArgs::default())?;
    let snapshot = session::open(config).snapshot(Effort::Full);
    match command {
        States::Scan { paths, no_leads, format } => {
            let files = source_files(&snapshot, paths)?;
            let history = files.first().filter(|_| !no_leads).map(|file| history(file));
            let Scan { report, problems } = states::scan(&snapshot, &files, history.as_ref());
            // The page has them already. A program's user would not see them.
            if matches!(format, ReportFormat::Json | ReportFormat::Yaml) {
                problems.iter().for_each(|problem| say(&problem.message));
            }
            print_report(&report, *format)
        }
        States::Init { domain, output, paths, format } => {
            let files = source_files(&snapshot, paths)?;
            let Some(first) = files.first() else { bail!("there is no source code under the paths that were given") };
            let folder = match output {
                Some(folder) => session::absolute(folder)?,
                None if is_folder_name(domain) => root_of(&snapshot, first).join(MAPS).join(domain),
                None => bail!("`{domain}` cannot be the name of a folder. Choose another --domain, or give --output"),
            };
            let update = states::init(&snapshot, domain, &folder, &files, &history(first));
            apply(update.map_err(Error::msg)?, &folder, *format)
        }
        States::Review { folder, format } => {
            let folder = session::existing(folder)?;
            apply(states::review(&snapshot, &folder).map_err(Error::msg)?, &folder, *format)
        }
    }
}

/// A file that is named is always scanned, if only to say that its language is unknown.
fn source_files(snapshot: &Snapshot, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let named = paths.iter().map(|path| session::existing(path)).collect::<Result<Vec<_>>>()?;
    let mut files = session::files(snapshot, paths)?;
    files.retain(|file| is_source_code(file) || named.contains(file));
    Ok(files)
}

/// The other leads are of use without the commits. A missing `git` is the user's to mend, so it is said in every format.
fn history(file: &Path) -> History {
    commits(file).map_err(|error| {
        if let HistoryError::Git(_) = error {
            say(&format!("Commit messages are not searched: {error}."));
        }
        error.to_string()
    })
}

fn is_folder_name(name: &str) -> bool {
    !name.trim_matches(['.', ' ']).is_empty() && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
}

fn apply(update: Update, folder: &Path, format: ReportFormat) -> Result<bool> {
    warn_of(write_in(folder, &update.writes)?);
    print_report(&update.report, format)
}
