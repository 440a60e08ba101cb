//! `kleene check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use kleene_analysis as analysis;
use kleene_db::{Effort, Snapshot};
use kleene_lint::{Diagnostic, FileDiagnostics, Severity};
use kleene_project::paths;
use kleene_project::settings::{BaselineChoice, Config, is_excluded, is_settings_file, settings_path_for};
use rayon::prelude::*;

use super::args::{CheckArgs, CheckFormat};
use super::progress::Progress;
use super::{baseline, fix, hook, output, session, status};
use crate::huge_pages;

/// An agent that is handed more than this would mend none of them.
const MOST_FOR_AN_AGENT: usize = 20;
/// Among more files than this, few that are read early would still be in memory when their turn comes.
const MOST_KEPT_UNTIL_CHECKED: usize = 5000;
const BYTES_KEPT_AMONG_MANY: usize = 1 << 20;

pub(super) struct Findings {
    pub(super) files_checked: usize,
    pub(super) in_baseline: usize,
    /// By path and position.
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) fn run(args: &CheckArgs) -> Result<ExitCode> {
    if args.hook {
        return after_write(args);
    }
    if args.statistics && matches!(args.format, CheckFormat::Sarif | CheckFormat::Github) {
        bail!("--statistics needs --format text, concise or json");
    }
    let open = if args.fix { session::open_for_fixing } else { session::open_for_one_run };
    let mut database = open(config(args)?);
    let mut files = session::files(&database.snapshot(Effort::Full), &args.paths)?;
    huge_pages::allow_for(files.len());
    refuse_unread_baseline(&database.snapshot(Effort::Full))?;
    let fixing = (args.fix || args.diff).then(|| fix::run(&mut database, &mut files, args)).transpose()?;

    let snapshot = database.snapshot(Effort::Full);
    if let Some(path) = &args.write_baseline {
        let findings = collect(&snapshot, files.clone(), args);
        return baseline::write(&snapshot, path, &files, &findings.diagnostics).map(|()| ExitCode::SUCCESS);
    }
    let findings = collect(&snapshot, files, args);
    output::write(&snapshot, &findings, fixing.as_ref(), args)?;
    if let Some(fixing) = &fixing {
        fixing.tell(&snapshot, &findings);
    }
    let passed = !findings.diagnostics.iter().any(|found| args.fail_on.is_reached_by(found.severity()))
        && !fixing.is_some_and(|fixing| fixing.has_stalled());
    // The process is about to end, and freeing everything one by one would only delay that.
    std::mem::forget((snapshot, database, findings));
    Ok(status(passed))
}

fn config(args: &CheckArgs) -> Result<Config> {
    let baseline = match (&args.write_baseline, &args.baseline) {
        (Some(_), _) => BaselineChoice::None,
        (None, Some(path)) => BaselineChoice::File(session::existing(path)?),
        (None, None) => BaselineChoice::BySettings,
    };
    Ok(Config { baseline, ..session::config(&args.settings, &args.selection)? })
}

fn refuse_unread_baseline(snapshot: &Snapshot) -> Result<()> {
    if let BaselineChoice::File(path) = &Config::of(snapshot).baseline
        && let Some(cause) = analysis::baseline_problem(snapshot, path)
    {
        bail!("cannot use {}: {cause}", paths::relative(path, Config::of(snapshot).base()));
    }
    Ok(())
}

/// Hands an agent the errors and warnings of the file that it has just written.
fn after_write(args: &CheckArgs) -> Result<ExitCode> {
    let event = hook::Event::read()?;
    let Some(file) = event.written_file().filter(|file| file.is_file()) else { return Ok(ExitCode::SUCCESS) };
    let snapshot = session::open_for_one_run(config(args)?).snapshot(Effort::Full);
    refuse_unread_baseline(&snapshot)?;
    let file = session::existing(file)?;
    let mut found =
        if is_excluded(&snapshot, &file) { Vec::new() } else { analysis::diagnostics(&snapshot, &file).diagnostics };
    found.retain(|found| found.severity() != Severity::Info);
    let line = |it: &Diagnostic| {
        format!(
            "{}: {}[{}]: {}\n",
            it.place.label(Config::of(&snapshot).base()),
            it.severity().name(),
            it.code(),
            it.message()
        )
    };
    let lines: String = found.iter().take(MOST_FOR_AN_AGENT).map(line).collect();
    let more = (found.len() > MOST_FOR_AN_AGENT).then(|| format!("`kleene check` lists all {}.", found.len()));
    match found.is_empty() {
        true => Ok(ExitCode::SUCCESS),
        false => hook::block(&format!(
            "Kleene found faults in the file that was just written:\n{lines}{}",
            more.unwrap_or_default()
        )),
    }
}

/// `None` for a file that is not ours.
fn check_and_release(snapshot: &Snapshot, file: &Path, args: &CheckArgs) -> Option<FileDiagnostics> {
    let mut result = analysis::diagnostics(snapshot, file);
    let is_only_counted = |found: &&mut Diagnostic| args.write_baseline.is_none() && !output::is_listed(found, args);
    result.diagnostics.iter_mut().filter(is_only_counted).for_each(Diagnostic::abridge);
    // The output works out each fix, from the file's trees.
    if !result.diagnostics.iter().any(Diagnostic::may_have_fixes) {
        snapshot.release(file);
    }
    (!result.members.is_empty()).then(|| FileDiagnostics { members: Vec::new(), ..result })
}

fn collect(snapshot: &Snapshot, files: Vec<PathBuf>, args: &CheckArgs) -> Findings {
    let progress = Progress::new(2 * files.len());
    if files.len() > MOST_KEPT_UNTIL_CHECKED {
        snapshot.borrow_at_most(BYTES_KEPT_AMONG_MANY);
    }
    files.par_iter().inspect(|_| progress.step()).for_each(|file| analysis::prepare(snapshot, file));
    let mut settings: BTreeSet<PathBuf> = files.iter().filter(|it| is_settings_file(snapshot, it)).cloned().collect();
    let others = files.into_par_iter().inspect(|_| progress.step()).filter(|file| !is_settings_file(snapshot, file));
    let check = |file: PathBuf| Some((check_and_release(snapshot, &file, args)?, settings_path_for(snapshot, &file)));
    let (checked, mut governing): (Vec<_>, Vec<_>) = others.filter_map(check).unzip();
    // A slip in the settings changes what the other files get, so it is shown even if only those were named.
    governing.dedup();
    settings.extend(governing.into_iter().flatten());

    let (files_checked, in_baseline) = (checked.len(), checked.iter().map(|result| result.in_baseline).sum());
    let of_settings = settings.iter().flat_map(|file| analysis::diagnostics(snapshot, file).diagnostics);
    let mut diagnostics: Vec<Diagnostic> =
        checked.into_iter().flat_map(|result| result.diagnostics).chain(of_settings).collect();
    diagnostics.sort_by_cached_key(|found| paths::relative(&found.place.path, Config::of(snapshot).base()));
    Findings { files_checked, in_baseline, diagnostics }
}
