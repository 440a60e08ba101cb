//! `kleene gate done`: the user's own build and tests, with a stop after three failures in a row.

use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use kleene_project::settings::Config;
use kleene_quality as quality;
use kleene_quality::DocumentRole;

use super::counter::Counter;
use super::{open, root};
use crate::cli::args::DoneGateArgs;
use crate::cli::hook::Event;
use crate::cli::{hook, print};

const MOST_ATTEMPTS: u64 = 3;
/// Of each stream, so that a long log does not fill the agent's context.
const LINES_FOR_AGENT: usize = 60;

pub(super) fn run(args: &DoneGateArgs) -> Result<ExitCode> {
    let event = args.hook.then(Event::read).transpose()?;
    let snapshot = open(&args.settings)?;
    if event.is_some_and(|event| {
        event.is_in_other_subagent(&quality::agent_for(&snapshot, Config::of(&snapshot).base(), DocumentRole::Plan))
    }) {
        return Ok(ExitCode::SUCCESS);
    }
    let counter = Counter::of(&root(&snapshot))?;
    let (program, arguments) = args.command.split_first().context("no command is given")?;
    let mut command = Command::new(program);
    if !args.hook {
        command.stdin(Stdio::inherit()).stdout(Stdio::inherit()).stderr(Stdio::inherit());
    }
    let output = command.args(arguments).output().with_context(|| format!("cannot run {}", program.display()))?;
    if output.status.success() {
        counter.reset()?;
        return if args.hook {
            Ok(ExitCode::SUCCESS)
        } else {
            print("PASS: the command succeeded.\n").map(|()| ExitCode::SUCCESS)
        };
    }
    let failures = counter.add_failure()?;
    let advice = match failures {
        ..MOST_ATTEMPTS => format!("This was attempt {failures} of {MOST_ATTEMPTS}. Mend the cause and try again."),
        _ => format!("It has failed {failures} times in a row. Stop and ask a person."),
    };
    let verdict = format!("FAIL: the command ended with {}. {advice}", output.status);
    match (args.hook, failures) {
        (false, _) => print(&format!("{verdict}\n")).map(|()| ExitCode::FAILURE),
        (true, ..MOST_ATTEMPTS) => Ok(hook::block(&[tail(&output.stdout), tail(&output.stderr), verdict].concat())),
        (true, _) => hook::halt(&verdict),
    }
}

fn tail(stream: &[u8]) -> String {
    let text = String::from_utf8_lossy(stream);
    text.lines().skip(text.lines().count().saturating_sub(LINES_FOR_AGENT)).flat_map(|line| [line, "\n"]).collect()
}
