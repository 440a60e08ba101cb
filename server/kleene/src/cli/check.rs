//! `kleene check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use kleene_analysis::settings::Config;
use kleene_analysis::{Diagnostic, Effort, Severity, Snapshot, paths};
use rayon::prelude::*;

use super::args::{CheckArgs, CheckFormat, FailOn};
use super::{fix, output, print, session};

pub(super) struct Findings {
    pub(super) files_checked: usize,
    /// By path and position.
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) fn run(args: &CheckArgs) -> Result<bool> {
    let config = session::config(&args.settings, &args.selection)?;
    let mut database = session::open(Config { is_one_run: !args.fix, ..config });
    let mut files = session::files(&database.snapshot(Effort::Full), &args.paths)?;
    let fixing = (args.fix || args.diff).then(|| fix::run(&mut database, &mut files, args)).transpose()?;

    let snapshot = database.snapshot(Effort::Full);
    let findings = collect(&snapshot, &files);
    match args.format {
        CheckFormat::Json => print(&output::json(&snapshot, &findings, fixing.as_ref())?)?,
        // Standard output stays a patch that can be applied.
        CheckFormat::Text if args.diff => {
            print(&fixing.as_ref().map(|fixing| fixing.diff(snapshot.config().base())).unwrap_or_default())?
        }
        CheckFormat::Text => print(&output::text(&snapshot, &findings))?,
    }
    if let Some(fixing) = &fixing {
        fixing.tell(&snapshot, &findings);
    }
    let limit = match args.fail_on {
        FailOn::Error => Severity::Error,
        FailOn::Warning => Severity::Warning,
    };
    let passed = findings.diagnostics.iter().all(|found| found.severity() > limit)
        && !fixing.is_some_and(|fixing| fixing.has_stalled());
    // The process is about to end, and freeing everything one by one would only delay that.
    std::mem::forget((snapshot, database, findings));
    Ok(passed)
}

fn collect(snapshot: &Snapshot, files: &[PathBuf]) -> Findings {
    files.par_iter().for_each(|file| snapshot.prepare(file));
    let results = files.par_iter().filter(|file| !snapshot.is_settings_file(file)).map(|file| {
        let result = snapshot.diagnostics(file);
        result.diagnostics.is_empty().then(|| snapshot.release(file));
        (file, result)
    });
    let checked: Vec<_> = results.filter(|(_, result)| !result.members.is_empty()).collect();

    // A slip in the settings changes what the other files get, so it is shown even if only those were named.
    let governing = checked.iter().filter_map(|(file, _)| snapshot.settings_path_for(file));
    let settings: BTreeSet<PathBuf> =
        files.iter().filter(|file| snapshot.is_settings_file(file)).cloned().chain(governing).collect();

    let files_checked = checked.len();
    let of_settings = settings.iter().flat_map(|file| snapshot.diagnostics(file).diagnostics);
    let mut diagnostics: Vec<Diagnostic> =
        checked.into_iter().flat_map(|(_, result)| result.diagnostics).chain(of_settings).collect();
    diagnostics.sort_by_cached_key(|found| paths::relative(&found.place.path, snapshot.config().base()));
    Findings { files_checked, diagnostics }
}
