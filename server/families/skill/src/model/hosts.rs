//! What each host does with a faulty skill. Hosts change monthly: this is the one place to update.

use Host::*;
use Loss::*;
use kleene_lint::{Finding, Severity, Sink};
use kleene_project::hosts::Host;
use kleene_syntax::Span;
use kleene_syntax::wording::and;

/// The limits of the Agent Skills specification, in characters, and its advice on lines.
pub(crate) const NAME_LIMIT: usize = 64;
pub(crate) const DESCRIPTION_LIMIT: usize = 1024;
pub(crate) const COMPATIBILITY_LIMIT: usize = 500;
pub(crate) const ADVISED_LINES: usize = 500;
/// Where Claude Code cuts `description` and `when_to_use` together.
pub(crate) const LISTING_LIMIT: usize = 1536;
/// What claude.ai refuses in a name.
pub(crate) const RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    NotLoaded,
    DescriptionLost,
    DescriptionCut,
    KeepsOne,
    Refused,
}

pub(crate) type Losses = &'static [(Host, Loss)];

pub(crate) const UNREAD_FRONT_MATTER: Losses = &[
    (ClaudeCode, DescriptionLost),
    (Codex, NotLoaded),
    (OpenCode, NotLoaded),
    (Copilot, NotLoaded),
    (ClaudeAi, Refused),
];
/// OpenCode reads the whole file as YAML, which works if the body is only headings.
pub(crate) const UNCLOSED_BEFORE_HEADINGS: Losses = &[(ClaudeCode, DescriptionLost), (Codex, NotLoaded)];
pub(crate) const UNFOUND_FILE: Losses =
    &[(ClaudeCode, NotLoaded), (Codex, NotLoaded), (OpenCode, NotLoaded), (Copilot, NotLoaded)];
pub(crate) const BYTE_ORDER_MARK: Losses = &[(Codex, NotLoaded)];
pub(crate) const TAB: Losses = &[(Codex, NotLoaded)];
pub(crate) const REPEATED_KEY: Losses = &[(Codex, NotLoaded), (OpenCode, NotLoaded)];
pub(crate) const HASH_IN_DESCRIPTION: Losses =
    &[(ClaudeCode, DescriptionCut), (Codex, DescriptionCut), (OpenCode, DescriptionCut)];
pub(crate) const DASHES_IN_DESCRIPTION: Losses = &[(ClaudeCode, DescriptionCut)];
pub(crate) const PAST_LISTING_LIMIT: Losses = &[(ClaudeCode, DescriptionCut)];
pub(crate) const NO_DESCRIPTION: Losses =
    &[(ClaudeCode, DescriptionLost), (Codex, NotLoaded), (OpenCode, DescriptionLost), (ClaudeAi, Refused)];
pub(crate) const DESCRIPTION_IS_COLLECTION: Losses =
    &[(ClaudeCode, DescriptionLost), (Codex, NotLoaded), (OpenCode, NotLoaded)];
pub(crate) const NO_NAME: Losses = &[(OpenCode, NotLoaded), (Copilot, NotLoaded), (ClaudeAi, Refused)];
pub(crate) const LONG_NAME: Losses = &[(Codex, NotLoaded), (Copilot, NotLoaded)];
pub(crate) const NAME_BREAKS_SPECIFICATION: Losses = &[(Copilot, NotLoaded)];
pub(crate) const NAME_IS_COLLECTION: Losses = &[(Codex, NotLoaded), (OpenCode, NotLoaded), (Copilot, NotLoaded)];
/// A number or a boolean as the name or the description.
pub(crate) const UNQUOTED_SCALAR: Losses = &[(OpenCode, NotLoaded)];
pub(crate) const METADATA_IS_NO_MAP: Losses = &[(Codex, NotLoaded)];
pub(crate) const LINKED_FILE: Losses = &[(Codex, NotLoaded)];
pub(crate) const NESTED: Losses = &[(ClaudeCode, NotLoaded)];
pub(crate) const SAME_NAME: Losses = &[(OpenCode, KeepsOne)];
pub(crate) const UPLOAD: Losses = &[(ClaudeAi, Refused)];

/// Whether a host mends a value on one line that is not YAML, by quoting it before it parses again.
/// `key` is `None` for a value that is not at the top level.
pub(crate) fn repairs(host: Host, key: Option<&str>, value: &str) -> bool {
    let starts_quoted = value.starts_with(['"', '\'']);
    match host {
        ClaudeCode => {
            let looks_quoted = starts_quoted && value.ends_with(&value[..1]);
            key.is_some()
                && !looks_quoted
                && (value.contains(": ")
                    || value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`']))
        }
        Codex => !starts_quoted && (value.contains(": ") || value.starts_with(['[', '{', '@', '`'])),
        OpenCode => key.is_some_and(|key| !key.contains('-')) && !starts_quoted && value.contains(':'),
        Copilot | Gemini | ClaudeAi => false,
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
pub(crate) struct Hosts {
    pub(crate) in_force: Vec<Host>,
    pub(crate) origin: HostOrigin,
}

/// What says which hosts are in force.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HostOrigin {
    Settings,
    Location,
    /// Nothing says, so they are the measured ones.
    Assumed,
}

/// What a fault comes to on the hosts.
pub(crate) struct Impact {
    pub(crate) severity: Severity,
    /// The ids of the hosts that fail, among those in force and the measured ones.
    pub(crate) failing: Vec<&'static str>,
    /// What they do, as a sentence. Empty if none fails.
    pub(crate) consequence: String,
}

impl Impact {
    pub(crate) fn report<'s>(&self, sink: &'s mut Sink<'_>, span: Span, message: &str) -> &'s mut Finding {
        sink.report(span, message).severity(self.severity).data("hosts", self.failing.as_slice())
    }
}

impl Hosts {
    pub(crate) fn has(&self, host: Host) -> bool {
        self.in_force.contains(&host)
    }

    /// An error if a host in force loses something, and otherwise a warning.
    pub(crate) fn impact_of(&self, losses: &[(Host, Loss)]) -> Impact {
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
        Impact {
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
