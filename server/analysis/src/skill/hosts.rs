//! The hosts, and what each does with a faulty skill. Hosts change monthly: this is the one place to update.

use serde::Deserialize;

use crate::Severity;
use crate::wording::and;
use Host::*;
use Loss::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    ClaudeCode,
    Codex,
    #[serde(rename = "opencode")]
    OpenCode,
    Copilot,
    /// Uploading to claude.ai.
    ClaudeAi,
}

pub(super) struct HostFacts {
    pub(super) host: Host,
    pub(super) id: &'static str,
    pub(super) label: &'static str,
    /// The version that was run, on Linux. Without one, the facts are from the host's documentation and its users' reports.
    pub(super) measured_on: Option<&'static str>,
    /// The folders that mark a skill as meant for it.
    pub(super) homes: &'static [&'static str],
}

/// In the order of [`Host`].
pub(super) const HOSTS: [HostFacts; 5] = [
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
    HostFacts { host: ClaudeAi, id: "claude-ai", label: "claude.ai", measured_on: None, homes: &[] },
];

/// The limits of the Agent Skills specification, in characters, and its advice on lines.
pub(super) const NAME_LIMIT: usize = 64;
pub(super) const DESCRIPTION_LIMIT: usize = 1024;
pub(super) const COMPATIBILITY_LIMIT: usize = 500;
pub(super) const ADVISED_LINES: usize = 500;
/// Where Claude Code cuts `description` and `when_to_use` together.
pub(super) const LISTING_LIMIT: usize = 1536;
/// What claude.ai refuses in a name.
pub(super) const RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Loss {
    NotLoaded,
    DescriptionLost,
    DescriptionCut,
    KeepsOne,
    Refused,
}

pub(super) type Losses = &'static [(Host, Loss)];

pub(super) const UNREAD_FRONT_MATTER: Losses = &[
    (ClaudeCode, DescriptionLost),
    (Codex, NotLoaded),
    (OpenCode, NotLoaded),
    (Copilot, NotLoaded),
    (ClaudeAi, Refused),
];
/// OpenCode reads the whole file as YAML, which works if the body is only headings.
pub(super) const UNCLOSED_BEFORE_HEADINGS: Losses = &[(ClaudeCode, DescriptionLost), (Codex, NotLoaded)];
pub(super) const UNFOUND_FILE: Losses =
    &[(ClaudeCode, NotLoaded), (Codex, NotLoaded), (OpenCode, NotLoaded), (Copilot, NotLoaded)];
pub(super) const BYTE_ORDER_MARK: Losses = &[(Codex, NotLoaded)];
pub(super) const TAB: Losses = &[(Codex, NotLoaded)];
pub(super) const REPEATED_KEY: Losses = &[(Codex, NotLoaded), (OpenCode, NotLoaded)];
pub(super) const HASH_IN_DESCRIPTION: Losses =
    &[(ClaudeCode, DescriptionCut), (Codex, DescriptionCut), (OpenCode, DescriptionCut)];
pub(super) const DASHES_IN_DESCRIPTION: Losses = &[(ClaudeCode, DescriptionCut)];
pub(super) const PAST_LISTING_LIMIT: Losses = &[(ClaudeCode, DescriptionCut)];
pub(super) const NO_DESCRIPTION: Losses =
    &[(ClaudeCode, DescriptionLost), (Codex, NotLoaded), (OpenCode, DescriptionLost), (ClaudeAi, Refused)];
pub(super) const DESCRIPTION_IS_COLLECTION: Losses =
    &[(ClaudeCode, DescriptionLost), (Codex, NotLoaded), (OpenCode, NotLoaded)];
pub(super) const NO_NAME: Losses = &[(OpenCode, NotLoaded), (Copilot, NotLoaded), (ClaudeAi, Refused)];
pub(super) const LONG_NAME: Losses = &[(Codex, NotLoaded), (Copilot, NotLoaded)];
pub(super) const NAME_BREAKS_SPECIFICATION: Losses = &[(Copilot, NotLoaded)];
pub(super) const NAME_IS_COLLECTION: Losses = &[(Codex, NotLoaded), (OpenCode, NotLoaded), (Copilot, NotLoaded)];
/// A number or a boolean as the name or the description.
pub(super) const UNQUOTED_SCALAR: Losses = &[(OpenCode, NotLoaded)];
pub(super) const METADATA_IS_NO_MAP: Losses = &[(Codex, NotLoaded)];
pub(super) const LINKED_FILE: Losses = &[(Codex, NotLoaded)];
pub(super) const NESTED: Losses = &[(ClaudeCode, NotLoaded)];
pub(super) const SAME_NAME: Losses = &[(OpenCode, KeepsOne)];
pub(super) const UPLOAD: Losses = &[(ClaudeAi, Refused)];

impl Host {
    pub(super) fn facts(self) -> &'static HostFacts {
        &HOSTS[self as usize]
    }

    /// Whether it mends a value on one line that is not YAML, by quoting it before it parses again.
    /// `key` is `None` for a value that is not at the top level.
    pub(super) fn repairs(self, key: Option<&str>, value: &str) -> bool {
        let starts_quoted = value.starts_with(['"', '\'']);
        match self {
            ClaudeCode => {
                let looks_quoted = starts_quoted && value.ends_with(&value[..1]);
                key.is_some()
                    && !looks_quoted
                    && (value.contains(": ")
                        || value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`']))
            }
            Codex => !starts_quoted && (value.contains(": ") || value.starts_with(['[', '{', '@', '`'])),
            OpenCode => key.is_some_and(|key| !key.contains('-')) && !starts_quoted && value.contains(':'),
            Copilot | ClaudeAi => false,
        }
    }
}

impl Loss {
    fn phrase(self, is_plural: bool) -> &'static str {
        let (one, several) = match self {
            NotLoaded => ("does not load the skill", "do not load the skill"),
            DescriptionLost => ("has no description to pick it by", "have no description to pick it by"),
            DescriptionCut => ("cuts the description there", "cut the description there"),
            KeepsOne => ("keeps only one of them", "keep only one of them"),
            Refused => ("refuses the upload", "refuse the upload"),
        };
        if is_plural { several } else { one }
    }
}

/// The hosts that a skill is meant for.
pub(super) struct Hosts {
    pub(super) in_force: Vec<Host>,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Settings,
    Location,
    /// Nothing says, so they are the measured ones.
    Assumed,
}

pub(super) struct Verdict {
    pub(super) severity: Severity,
    /// The ids of the hosts that fail, among those in force and the measured ones.
    pub(super) failing: Vec<&'static str>,
    /// What they do, as a sentence. Empty if none fails.
    pub(super) consequence: String,
}

impl Hosts {
    pub(super) fn has(&self, host: Host) -> bool {
        self.in_force.contains(&host)
    }

    /// An error if a host in force loses something, and otherwise a warning.
    pub(super) fn judge(&self, losses: &[(Host, Loss)]) -> Verdict {
        let relevant: Vec<(Host, Loss)> =
            losses.iter().copied().filter(|&(host, _)| self.has(host) || host.facts().measured_on.is_some()).collect();
        let mut kinds: Vec<Loss> = Vec::new();
        for &(_, loss) in &relevant {
            kinds.extend((!kinds.contains(&loss)).then_some(loss));
        }
        let clause = |kind: &Loss| {
            let labels: Vec<&str> =
                relevant.iter().filter(|(_, loss)| loss == kind).map(|(host, _)| host.facts().label).collect();
            format!("{} {}", and(&labels), kind.phrase(labels.len() > 1))
        };
        let clauses: Vec<String> = kinds.iter().map(clause).collect();
        Verdict {
            severity: if relevant.iter().any(|&(host, _)| self.has(host)) {
                Severity::Error
            } else {
                Severity::Warning
            },
            failing: relevant.iter().map(|(host, _)| host.facts().id).collect(),
            consequence: if clauses.is_empty() { String::new() } else { clauses.join("; ") + "." },
        }
    }
}
