//! Where each host looks.

use super::Host::{self, *};
use super::Kind::{self, *};
use super::{Reader, Route};

/// One folder of a project that one host reads.
pub struct Scan {
    pub host: Host,
    pub kind: Kind,
    /// Such as `.claude`.
    pub home: &'static str,
    /// What the folder in it may be called.
    pub names: &'static [&'static str],
    /// Whether it looks in subfolders, beyond a skill's own.
    pub is_deep: bool,
    pub enters_hidden: bool,
    /// Whether it goes on looking inside a skill.
    pub enters_skills: bool,
    pub follows_linked_files: bool,
}

const fn shallow(host: Host, kind: Kind, home: &'static str, names: &'static [&'static str]) -> Scan {
    Scan {
        host,
        kind,
        home,
        names,
        is_deep: false,
        enters_hidden: true,
        enters_skills: true,
        follows_linked_files: true,
    }
}

const fn deep(host: Host, kind: Kind, home: &'static str, names: &'static [&'static str]) -> Scan {
    Scan { is_deep: true, ..shallow(host, kind, home, names) }
}

const SKILLS: &[&str] = &["skills"];

const fn of_codex(home: &'static str) -> Scan {
    Scan { enters_hidden: false, follows_linked_files: false, ..deep(Codex, Skill, home, SKILLS) }
}

const fn of_copilot(home: &'static str) -> Scan {
    Scan { enters_hidden: false, enters_skills: false, ..deep(Copilot, Skill, home, SKILLS) }
}

const fn of_gemini(home: &'static str) -> Scan {
    Scan { enters_hidden: false, ..shallow(Gemini, Skill, home, SKILLS) }
}

/// In the order of the hosts.
pub const SCANS: &[Scan] = &[
    shallow(ClaudeCode, Skill, ".claude", SKILLS),
    deep(ClaudeCode, Agent, ".claude", &["agents"]),
    deep(ClaudeCode, Command, ".claude", &["commands"]),
    of_codex(".agents"),
    of_codex(".codex"),
    deep(OpenCode, Skill, ".claude", SKILLS),
    deep(OpenCode, Skill, ".agents", SKILLS),
    Scan { enters_hidden: false, ..deep(OpenCode, Skill, ".opencode", &["skills", "skill"]) },
    deep(OpenCode, Agent, ".opencode", &["agents", "agent"]),
    shallow(OpenCode, Agent, ".opencode", MODES),
    deep(OpenCode, Command, ".opencode", &["commands", "command"]),
    of_copilot(".claude"),
    of_copilot(".agents"),
    of_copilot(".github"),
    deep(Copilot, Agent, ".claude", &["agents"]),
    deep(Copilot, Agent, ".github", &["agents"]),
    shallow(Copilot, Command, ".claude", &["commands"]),
    of_gemini(".agents"),
    of_gemini(".gemini"),
    shallow(Gemini, Agent, ".gemini", &["agents"]),
];

pub const MODES: &[&str] = &["modes", "mode"];

/// A manifest with which another host than Claude Code makes a folder a plugin, and one folder that it reads there.
pub struct OtherManifest {
    pub path: &'static str,
    pub scan: Scan,
    /// Whether a key with the name of that folder puts another in its place.
    pub can_redirect: bool,
}

pub const GEMINI_MANIFEST: &str = "gemini-extension.json";

pub const OTHER_MANIFESTS: [OtherManifest; 3] = [
    OtherManifest { path: ".codex-plugin/plugin.json", scan: of_codex(""), can_redirect: true },
    OtherManifest { path: GEMINI_MANIFEST, scan: of_gemini(""), can_redirect: false },
    OtherManifest { path: GEMINI_MANIFEST, scan: shallow(Gemini, Agent, "", &["agents"]), can_redirect: false },
];

impl Scan {
    pub fn reader(&self) -> Reader {
        Reader {
            host: self.host,
            kind: self.kind,
            route: if self.names == MODES { Route::Modes } else { Route::Project },
        }
    }
}

/// Whether a folder of this name is one in which some host looks for such files.
pub fn is_home(name: &str, kind: Kind) -> bool {
    SCANS.iter().any(|scan| scan.home == name && scan.kind == kind)
}
