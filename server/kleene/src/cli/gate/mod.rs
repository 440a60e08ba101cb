//! `kleene gate`: the checks between research, plan, code and done.

mod counter;
mod done;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Error, Result, bail};
use kleene_db::{Effort, Snapshot};
use kleene_project::root::root_of_folder;
use kleene_project::settings::Config;
use kleene_quality as quality;
use kleene_quality::{DocumentRole, GateOutcome};

use super::args::{DocumentGateArgs, Gate, SelectionArgs, SettingsArgs};
use super::hook::Event;
use super::report::print_report;
use super::{hook, session, status};

pub(super) fn run(gate: &Gate) -> Result<ExitCode> {
    match gate {
        Gate::Research(args) => document(args, DocumentRole::Pack, None),
        Gate::Plan { args, pack } => document(args, DocumentRole::Plan, pack.as_deref()),
        Gate::Done(args) => done::run(args),
    }
}

fn open(settings: &SettingsArgs) -> Result<Snapshot> {
    Ok(session::open(session::config(settings, &SelectionArgs::default())?).snapshot(Effort::Full))
}

/// The root of the working directory.
fn root(snapshot: &Snapshot) -> PathBuf {
    root_of_folder(snapshot, Config::of(snapshot).base())
}

fn document(args: &DocumentGateArgs, role: DocumentRole, pack: Option<&Path>) -> Result<ExitCode> {
    let event = args.hook.then(Event::read_in_project).transpose()?;
    let snapshot = open(&args.settings)?;
    let agent = quality::agent_for(&snapshot, Config::of(&snapshot).base(), role);
    if event.is_some_and(|event| !event.starts(&agent, &snapshot, &root(&snapshot))) {
        return Ok(ExitCode::SUCCESS);
    }
    let folder = args.path.clone().unwrap_or_else(|| root(&snapshot));
    let noun = if role == DocumentRole::Pack { "research pack" } else { "implementation plan" };
    let path = match session::existing(&folder)? {
        file if !file.is_dir() => file,
        _ => match newest(&snapshot, &folder, role)? {
            Some(file) => file,
            None if args.hook => {
                return hook::block(&format!(
                    "`{agent}` cannot start: there is no {noun} in {}. Write one first.",
                    folder.display()
                ));
            }
            None => bail!("there is no {noun} in {}", folder.display()),
        },
    };
    let pack = pack.map(session::existing).transpose()?;
    let GateOutcome { name, score, report } =
        quality::gate(&snapshot, &path, role, pack.as_deref()).map_err(Error::msg)?;
    match (args.hook, report.passed) {
        (false, _) => print_report(&report, args.format).map(status),
        (true, true) => hook::tell(&format!("The {noun} {name} passes with {score}/100.")),
        (true, false) => hook::block(&format!(
            "`{agent}` cannot start: the {noun} {name} does not pass.\n\n{}",
            report.page.to_text()
        )),
    }
}

fn newest(snapshot: &Snapshot, folder: &Path, role: DocumentRole) -> Result<Option<PathBuf>> {
    let files = session::files(snapshot, &[folder.to_owned()])?.into_iter();
    Ok(files
        .filter(|file| quality::is_in_role(snapshot, file, role))
        .max_by_key(|file| file.metadata().and_then(|found| found.modified()).ok()))
}
