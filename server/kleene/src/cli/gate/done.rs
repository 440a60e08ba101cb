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
    let event = args.hook.then(Event::read_in_project).transpose()?;
    let snapshot = open(&args.settings)?;
    let (agent, root) =
        (quality::agent_for(&snapshot, Config::of(&snapshot).base(), DocumentRole::Plan), root(&snapshot));
    let counter = Counter::of(&root)?;
    let has_given_up = || counter.failures() >= MOST_ATTEMPTS;
    match event {
        // No answer to a subagent's stop reaches the agent that started it, so that one is told afterwards.
        Some(event) if event.is_after_a_tool() && event.starts(&agent, &snapshot, &root) && has_given_up() => {
            return hook::block(&format!("`{agent}` is not done: its tests fail. {}", giving_up(counter.failures())));
        }
        Some(event) if event.is_after_a_tool() || event.is_in_other_subagent(&agent) => return Ok(ExitCode::SUCCESS),
        Some(event) if event.ends_a_subagent() && event.stop_hook_active == Some(true) && has_given_up() => {
            return hook::halt(&format!("FAIL: {}", giving_up(counter.failures())));
        }
        _ => {}
    }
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
        _ => giving_up(failures),
    };
    let verdict = format!("FAIL: the command ended with {}. {advice}", output.status);
    let log = [tail(&output.stdout), tail(&output.stderr)].concat();
    match event {
        None => print(&format!("{verdict}\n")).map(|()| ExitCode::FAILURE),
        Some(_) if failures < MOST_ATTEMPTS => hook::block(&format!("{log}{verdict}")),
        // It gets one more turn to say so, since its last words are all that its parent gets.
        Some(event) if event.ends_a_subagent() && event.stop_hook_active.is_some() => hook::block(&format!(
            "{log}{verdict} Change nothing more. End now, and say in your last message that the tests fail, and why."
        )),
        Some(_) => hook::halt(&verdict),
    }
}

fn giving_up(failures: u64) -> String {
    format!("It has failed {failures} times in a row. Stop and ask a person.")
}

fn tail(stream: &[u8]) -> String {
    let text = String::from_utf8_lossy(stream);
    text.lines().skip(text.lines().count().saturating_sub(LINES_FOR_AGENT)).flat_map(|line| [line, "\n"]).collect()
}
