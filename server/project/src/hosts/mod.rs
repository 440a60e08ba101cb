//! The coding agents that load the files.

pub mod shape;

use std::path::Path;

use Host::*;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    ClaudeCode,
    Codex,
    #[serde(rename = "opencode")]
    OpenCode,
    Copilot,
    Gemini,
    /// Uploading to claude.ai.
    ClaudeAi,
}

pub struct HostFacts {
    pub host: Host,
    pub id: &'static str,
    pub label: &'static str,
    /// The version that was run, on Linux. Without one, the facts are from the host's documentation and its users' reports.
    pub measured_on: Option<&'static str>,
    /// The folders that mark a skill as meant for it.
    pub homes: &'static [&'static str],
}

/// In the order of [`Host`].
pub const HOSTS: [HostFacts; 6] = [
    HostFacts {
        host: ClaudeCode,
        id: "claude-code",
        label: "Claude Code",
        measured_on: Some("2.1.358"),
        homes: &[".claude"],
    },
    HostFacts { host: Codex, id: "codex", label: "Codex", measured_on: Some("0.177.3"), homes: &[".codex"] },
    HostFacts { host: OpenCode, id: "opencode", label: "OpenCode", measured_on: Some("1.19.5"), homes: &[".opencode"] },
    HostFacts { host: Copilot, id: "copilot", label: "Copilot", measured_on: None, homes: &[".github/skills"] },
    HostFacts { host: Gemini, id: "gemini", label: "Gemini CLI", measured_on: None, homes: &[".gemini"] },
    HostFacts { host: ClaudeAi, id: "claude-ai", label: "claude.ai", measured_on: None, homes: &[] },
];

impl Host {
    pub fn facts(self) -> &'static HostFacts {
        &HOSTS[self as usize]
    }
}

/// Claude Code's tools. Any other name may be a newer tool.
pub const CLAUDE_TOOLS: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "NotebookEdit",
    "Read",
    "Skill",
    "Task",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "Write",
];

/// `.claude/settings.json`, whose permissions name skills and agents.
pub fn is_host_settings(path: &Path) -> bool {
    [".claude/settings.json", ".claude/settings.local.json"].iter().any(|name| path.ends_with(name))
}
