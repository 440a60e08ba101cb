//! Claude Code's hook protocol: an event as JSON on standard input. Status 2 blocks, and the agent reads standard error.

use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cli::print;

const BLOCK: u8 = 2;

#[derive(Deserialize)]
pub(super) struct Event {
    cwd: Option<PathBuf>,
    #[serde(default)]
    tool_input: Value,
    /// The subagent in which the event happens.
    agent_type: Option<String>,
}

impl Event {
    /// Also moves to the agent's working directory, from which paths are meant.
    pub(super) fn read() -> Result<Event> {
        let event: Event = serde_json::from_reader(io::stdin().lock())
            .context("--hook needs a hook event as JSON on standard input")?;
        if let Some(folder) = event.cwd.as_ref().filter(|folder| folder.is_dir()) {
            std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
        }
        Ok(event)
    }

    /// What a tool such as Write or Edit has just changed.
    pub(super) fn written_file(&self) -> Option<&Path> {
        self.tool_input["file_path"].as_str().map(Path::new)
    }

    pub(super) fn starts(&self, agent: &str) -> bool {
        self.tool_input["subagent_type"].as_str().is_some_and(|name| is_agent(name, agent))
    }

    pub(super) fn is_in_other_subagent(&self, agent: &str) -> bool {
        self.agent_type.as_deref().is_some_and(|name| !name.is_empty() && !is_agent(name, agent))
    }
}

/// A plugin's agent is called `plugin:agent`.
fn is_agent(name: &str, agent: &str) -> bool {
    name == agent || name.rsplit(':').next() == Some(agent)
}

pub(super) fn block(reason: &str) -> ExitCode {
    _ = writeln!(io::stderr(), "{}", reason.trim_end());
    ExitCode::from(BLOCK)
}

/// Lets the agent go on, with a word to the user.
pub(super) fn tell(message: &str) -> Result<ExitCode> {
    answer(&json!({"systemMessage": message}))
}

/// Ends the agent's run. To block would send it back to try again.
pub(super) fn halt(reason: &str) -> Result<ExitCode> {
    answer(&json!({"continue": false, "stopReason": reason}))
}

fn answer(json: &Value) -> Result<ExitCode> {
    print(&format!("{json}\n")).map(|()| ExitCode::SUCCESS)
}
