//! Claude Code's hook protocol: an event as JSON on standard input. Status 2 blocks, and the agent reads standard error.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use kleene_db::Snapshot;
use kleene_project::paths::{file_name, folder_of, is_markdown};
use kleene_project::plugin::SKILL_FILE;
use kleene_syntax::pattern;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cli::print;

const BLOCK: u8 = 2;
const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";

/// Standard input can be read only once.
static EVENT: OnceLock<Result<Event, String>> = OnceLock::new();

#[derive(Deserialize)]
pub(super) struct Event {
    #[serde(default)]
    hook_event_name: String,
    cwd: Option<PathBuf>,
    #[serde(default)]
    tool_input: Value,
    /// The subagent in which the event happens.
    agent_type: Option<String>,
    /// The skill that the user has typed.
    command_name: Option<String>,
    /// Whether a hook has sent the agent back already.
    pub(super) stop_hook_active: Option<bool>,
}

impl Event {
    /// Also moves to the agent's working directory, from which paths are meant.
    pub(super) fn read() -> Result<&'static Event> {
        let event =
            EVENT.get_or_init(|| serde_json::from_reader(io::stdin().lock()).map_err(|error| error.to_string()));
        let event = event.as_ref().map_err(|cause| anyhow::Error::msg(cause.clone()));
        let event = event.context("--hook needs a hook event as JSON on standard input")?;
        event.cwd.as_deref().map_or(Ok(()), enter)?;
        Ok(event)
    }

    /// Moves to the project, wherever the agent has gone in it. A worktree of Claude Code is a project of its own.
    pub(super) fn read_in_project() -> Result<&'static Event> {
        let event = Event::read()?;
        let mut above = event.cwd.iter().flat_map(|folder| folder.ancestors());
        let worktree = above.find(|folder| folder_of(folder).ends_with(".claude/worktrees")).map(Path::to_owned);
        let project = std::env::var_os(PROJECT_VARIABLE).map(PathBuf::from);
        worktree.or(project).as_deref().map_or(Ok(()), enter)?;
        Ok(event)
    }

    /// What a tool such as Write or Edit has just changed.
    pub(super) fn written_file(&self) -> Option<&Path> {
        self.tool_input["file_path"].as_str().map(Path::new)
    }

    /// By its name, or through a skill that runs in it.
    pub(super) fn starts(&self, agent: &str, snapshot: &Snapshot, root: &Path) -> bool {
        let skill = self.tool_input["skill"].as_str().or(self.command_name.as_deref());
        self.tool_input["subagent_type"].as_str().is_some_and(|name| is_same(name, agent))
            || skill.is_some_and(|skill| forks_into(snapshot, root, skill.trim_start_matches('/'), agent))
    }

    pub(super) fn is_in_other_subagent(&self, agent: &str) -> bool {
        self.agent_type.as_deref().is_some_and(|name| !name.is_empty() && !is_same(name, agent))
    }

    pub(super) fn is_after_a_tool(&self) -> bool {
        self.hook_event_name == "PostToolUse"
    }

    pub(super) fn ends_a_subagent(&self) -> bool {
        self.hook_event_name == "SubagentStop"
    }

    fn is_a_stop(&self) -> bool {
        self.ends_a_subagent() || self.hook_event_name == "Stop"
    }
}

fn enter(folder: &Path) -> Result<()> {
    match folder.is_dir() {
        true => std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display())),
        false => Ok(()),
    }
}

/// Claude Code takes `Code Implementer` for `code-implementer`. In a plugin, that is `plugin:code-implementer`.
fn is_same(name: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| c.is_whitespace() || "-_".contains(c), "");
    [name, name.rsplit(':').next().unwrap_or(name)].into_iter().any(|name| letters(name) == letters(other))
}

fn forks_into(snapshot: &Snapshot, root: &Path, skill: &str, agent: &str) -> bool {
    let files = snapshot.walk(root).unwrap_or_default();
    files.iter().filter(|path| is_markdown(path)).any(|path| {
        let is_skill = file_name(path) == SKILL_FILE;
        let own = if is_skill { file_name(folder_of(path)) } else { file_name(path).trim_end_matches(".md") };
        let Some(front_matter) = (is_skill || is_same(skill, own)).then(|| snapshot.front_matter(path)).flatten()
        else {
            return false;
        };
        let field = |key: &str| front_matter.yaml.root().get(key).and_then(|value| value.text()).unwrap_or_default();
        (is_same(skill, own) || is_same(skill, field("name")))
            && field("context") == "fork"
            && is_same(field("agent"), agent)
    })
}

/// Whether Kleene runs as the hook of an agent that stops. There, its own status 2 for trouble would send every agent
/// back again and again.
pub(super) fn is_at_a_stop() -> bool {
    let is_hook = std::env::args_os().any(|it| it == "--hook") || std::env::var_os(PROJECT_VARIABLE).is_some();
    let is_gate = std::env::args_os().any(|it| it == "gate");
    is_hook && is_gate && !io::stdin().is_terminal() && Event::read().is_ok_and(Event::is_a_stop)
}

pub(super) fn block(reason: &str) -> Result<ExitCode> {
    // At a stop, Claude Code takes status 2 with these words for a hook that is missing, and lets the agent go.
    let is_a_stop = EVENT.get().is_some_and(|event| event.as_ref().is_ok_and(Event::is_a_stop));
    if is_a_stop && pattern!("no such file|can't open").is_match(reason) {
        return answer(&json!({"decision": "block", "reason": reason.trim_end()}));
    }
    _ = writeln!(io::stderr(), "{}", reason.trim_end());
    Ok(ExitCode::from(BLOCK))
}

/// Lets the agent go on, with a word to the user.
pub(super) fn tell(message: &str) -> Result<ExitCode> {
    answer(&json!({"systemMessage": message}))
}

/// Ends the agent's run. To block would send it back to try again.
pub(super) fn halt(reason: &str) -> Result<ExitCode> {
    answer(&json!({"continue": false, "stopReason": reason, "systemMessage": reason}))
}

fn answer(json: &Value) -> Result<ExitCode> {
    print(&format!("{json}\n")).map(|()| ExitCode::SUCCESS)
}
