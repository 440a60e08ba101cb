//! `--fix` and `--diff`: running the fix loop, writing its result and saying what it did.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use kleene_analysis::fix::{Fate, FixRun, fix_all};
use kleene_analysis::is_ours;
use kleene_db::{Database, Effort, Snapshot, Source};
use kleene_lint::fix::{FileWrite, Safety};
use kleene_project::paths;
use kleene_project::root::root_of;
use kleene_project::secrets::concealed;
use kleene_project::settings::Config;
use kleene_syntax::wording::count;
use serde_json::{Value, json};
use similar::TextDiff;

use super::args::{CheckArgs, OnStall};
use super::check::Findings;
use super::{output, say, session, warn_of};
use crate::workspace::write::{ChangedMeanwhile, remove_strays, write_all};

/// How often the fixes are worked out, if another run or an editor keeps changing their files.
const MOST_TRIES: usize = 5;

pub(super) struct Fixing {
    outcome: FixRun,
    was_written: bool,
    is_preview: bool,
}

/// Afterwards `database` and `files` are as the disk is.
pub(super) fn run(database: &mut Database, files: &mut Vec<PathBuf>, args: &CheckArgs) -> Result<Fixing> {
    for _ in 1..MOST_TRIES {
        match try_once(database, files, args) {
            Err(error) if error.is::<ChangedMeanwhile>() => {
                let config = Config::of(&database.snapshot(Effort::Full)).clone();
                *database = session::open_for_fixing(config);
                *files = session::files(&database.snapshot(Effort::Full), &args.paths)?;
            }
            result => return result,
        }
    }
    try_once(database, files, args)
}

fn try_once(database: &mut Database, files: &mut Vec<PathBuf>, args: &CheckArgs) -> Result<Fixing> {
    let snapshot = database.snapshot(Effort::Full);
    let outcome = fix_all(&snapshot, files, if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe });
    let is_aborted = outcome.stall.is_some() && args.on_stall == OnStall::Abort;
    let was_written = !args.diff && !is_aborted;
    if was_written {
        refuse_stale(&snapshot, files, &outcome.writes)?;
        remove_strays(files, |file| root_of(&snapshot, file))?;
        warn_of(write_all(&outcome.writes, |file| root_of(&snapshot, file))?);
        if !outcome.writes.is_empty() {
            *database = session::open_for_one_run(Config::of(&snapshot).clone());
        }
        files.retain(|file| !outcome.writes.iter().any(|write| write.path == *file && write.after.is_none()));
        files.extend(outcome.writes.iter().filter(|write| write.before.is_none()).map(|write| write.path.clone()));
    }
    Ok(Fixing { outcome, was_written, is_preview: args.diff })
}

/// If another run has changed a checked file, both the fixes and the findings that remain may be out of date.
fn refuse_stale(snapshot: &Snapshot, files: &[PathBuf], writes: &[FileWrite]) -> Result<()> {
    let now = session::open(Config::default()).snapshot(Effort::Full);
    let mut read = files.iter().filter(|file| is_ours(snapshot, file)).chain(writes.iter().map(|write| &write.path));
    match read.find(|file| snapshot.source(file) != now.source(file)) {
        Some(file) => Err(anyhow!(ChangedMeanwhile).context(format!("nothing was written: {}", file.display()))),
        None => Ok(()),
    }
}

impl Fixing {
    pub(super) fn has_stalled(&self) -> bool {
        self.outcome.stall.is_some()
    }

    /// The changes as a unified diff.
    pub(super) fn diff(&self, base: &Path) -> String {
        let of_file = |write: &FileWrite| {
            let name = paths::relative(&write.path, base);
            let side = |prefix: &str, source: &Option<Source>| match source {
                Some(source) => {
                    let text = concealed(&write.path, &source.text).unwrap_or_else(|| source.text.clone());
                    (format!("{prefix}/{name}"), [source.encoding.mark(), &text].concat())
                }
                None => ("/dev/null".to_owned(), String::new()),
            };
            let ((old_name, old), (new_name, new)) = (side("a", &write.before), side("b", &write.after));
            TextDiff::from_lines(&old, &new).unified_diff().header(&old_name, &new_name).to_string()
        };
        self.outcome.writes.iter().map(of_file).collect::<String>().replace('\u{1b}', "\\u{1b}")
    }

    pub(super) fn to_json(&self, base: &Path) -> Value {
        let attempts = self.outcome.attempts.iter().map(|attempt| {
            let (result, cause) = describe(&attempt.fate);
            json!({"path": paths::relative(&attempt.path, base), "code": attempt.code, "title": attempt.title, "result": result, "cause": cause})
        });
        let files: Vec<String> = self.outcome.writes.iter().map(|write| paths::relative(&write.path, base)).collect();
        let diff = self.is_preview.then(|| self.diff(base));
        json!({"written": self.was_written, "files": files, "stall": self.outcome.stall, "attempts": attempts.collect::<Value>(), "diff": diff})
    }

    /// Says on standard error what was done, and after a stall what was tried and what remains.
    pub(super) fn tell(&self, snapshot: &Snapshot, remaining: &Findings) {
        let FixRun { writes, attempts, stall, .. } = &self.outcome;
        if let Some(stall) = stall {
            say(&format!("Fixing stalled on {}. It tried:", stall.explanation()));
        }
        for attempt in attempts.iter().filter(|attempt| stall.is_some() || attempt.fate != Fate::Applied) {
            let (result, cause) = describe(&attempt.fate);
            let lead = if matches!(attempt.fate, Fate::Dropped(_)) { "it caused " } else { "" };
            let cause = cause.map(|cause| format!(", because {lead}{cause}")).unwrap_or_default();
            say(&format!(
                "  {}: {} ({}): {result}{cause}",
                paths::relative(&attempt.path, Config::of(snapshot).base()),
                attempt.title,
                attempt.code
            ));
        }
        let applied = attempts.iter().filter(|attempt| attempt.fate == Fate::Applied).count();
        // A file that moved is written in one place and removed in another.
        let moves = writes.iter().filter(|write| write.renamed_from.is_some()).count();
        let amount = format!("{} to {}", count(applied, "fix"), count(writes.len() - moves, "file"));
        say(&match (self.was_written, self.is_preview) {
            _ if writes.is_empty() => "Nothing was changed.".to_owned(),
            (true, _) => format!("Applied {amount}."),
            (false, true) => format!("--fix would apply {amount}. Nothing was written."),
            (false, false) => "Nothing was written, because of --on-stall abort.".to_owned(),
        });
        if stall.is_some() {
            say(&format!("What remains: {}.", output::tally(&remaining.diagnostics)));
        }
    }
}

fn describe(fate: &Fate) -> (&'static str, Option<&str>) {
    match fate {
        Fate::Applied => ("applied", None),
        Fate::Ineffective => ("ineffective", None),
        Fate::Dropped(cause) | Fate::Withheld(cause) => ("dropped", Some(cause)),
    }
}
