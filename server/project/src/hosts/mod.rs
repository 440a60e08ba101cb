//! One model of each coding agent: where it looks, how it reads front matter, and which keys and types it takes.
//!
//! Every fact here is held against `conformance/record`, which is what the real hosts did.

pub mod abilities;
pub mod folders;
pub mod keys;
pub mod loading;
pub mod obstacles;
pub mod opencode;
pub mod plugin_shapes;
mod reading;
mod repair;
pub mod settings;
mod settings_keys;
pub mod shape;
pub mod toml_files;
pub mod tools;

use std::path::Path;

use Host::*;
use serde::Deserialize;

use crate::paths::{file_name, folder_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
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
    /// The version that was run, on Linux. Without one, the facts are from the host's documentation.
    pub measured_on: Option<&'static str>,
    /// The folder that it owns in a project.
    pub home: Option<&'static str>,
    /// A project that has one of these is set up for it.
    pub configuration: &'static [&'static str],
    /// These set it up for skills too, but not for another host's agents and commands.
    pub configuration_for_skills: &'static [&'static str],
}

/// In the order of [`Host`].
pub const HOSTS: [HostFacts; 6] = [
    HostFacts {
        host: ClaudeCode,
        id: "claude-code",
        label: "Claude Code",
        measured_on: Some("2.1.358"),
        home: Some(".claude"),
        configuration: &[".claude", "CLAUDE.md"],
        configuration_for_skills: &[],
    },
    HostFacts {
        host: Codex,
        id: "codex",
        label: "Codex",
        measured_on: Some("0.177.3"),
        home: Some(".codex"),
        configuration: &[".codex"],
        configuration_for_skills: &[],
    },
    HostFacts {
        host: OpenCode,
        id: "opencode",
        label: "OpenCode",
        measured_on: Some("1.19.5"),
        home: Some(".opencode"),
        configuration: &[".opencode", "opencode.json", "opencode.jsonc"],
        configuration_for_skills: &[],
    },
    HostFacts {
        host: Copilot,
        id: "copilot",
        label: "Copilot CLI",
        measured_on: Some("1.0.102"),
        home: Some(".github"),
        configuration: &[".github/agents", ".github/skills"],
        // Its instructions also serve its editor and its reviews, and skills are all that the hosts mean to share.
        configuration_for_skills: &[".github/copilot-instructions.md", ".github/instructions"],
    },
    HostFacts {
        host: Gemini,
        id: "gemini",
        label: "Gemini CLI",
        measured_on: Some("0.72.0"),
        home: Some(".gemini"),
        // The folder alone may be that of Gemini's code review, which loads no skill.
        configuration: &[".gemini/settings.json", ".gemini/skills", ".gemini/agents", ".gemini/commands", "GEMINI.md"],
        configuration_for_skills: &[],
    },
    HostFacts {
        host: ClaudeAi,
        id: "claude-ai",
        label: "claude.ai",
        measured_on: None,
        home: None,
        configuration: &[],
        configuration_for_skills: &[],
    },
];

impl Host {
    /// Those that can be run.
    pub const MEASURED: [Host; 5] = [ClaudeCode, Codex, OpenCode, Copilot, Gemini];

    pub fn facts(self) -> &'static HostFacts {
        &HOSTS[self as usize]
    }

    pub fn built_in_agents(self) -> &'static [&'static str] {
        match self {
            Host::ClaudeCode => {
                &["Explore", "Plan", "general-purpose", "claude", "statusline-setup", "claude-code-guide"]
            }
            Host::OpenCode => &["build", "plan", "general", "explore", "compaction", "title", "summary"],
            _ => &[],
        }
    }

    pub fn label(self) -> &'static str {
        self.facts().label
    }

    /// Such as `.config/opencode`, in a repository of someone's own settings.
    pub fn with_user_folder(folder: &Path) -> Option<Host> {
        match file_name(folder) {
            "opencode" if file_name(folder_of(folder)) == ".config" => Some(OpenCode),
            ".copilot" => Some(Copilot),
            _ => None,
        }
    }

    pub fn owning(folder_name: &str) -> Option<Host> {
        HOSTS.iter().find(|facts| facts.home == Some(folder_name)).map(|facts| facts.host)
    }
}

/// What a Markdown file is to a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Skill,
    Agent,
    Command,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        ["skill", "agent", "command"][self as usize]
    }

    /// Its folder in a plugin, which is also its key in a manifest.
    pub fn plural(self) -> &'static str {
        ["skills", "agents", "commands"][self as usize]
    }
}

/// A host as it reads one kind of file. It may take a file in a plugin otherwise than one in a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reader {
    pub host: Host,
    pub kind: Kind,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Project,
    Plugin,
    /// OpenCode's older folder for agents.
    Modes,
}

/// `.claude/settings.json`, whose permissions name skills and agents.
pub fn is_host_settings(path: &Path) -> bool {
    settings::SETTINGS_FILES.iter().any(|name| path.ends_with(name))
}
