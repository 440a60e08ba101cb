//! What Codex wants of an agent, and Gemini CLI of a command. Both are written in TOML.

use super::Kind;
use super::keys::claude_keys;
use super::shape::OtherKeys::{Refused, Take};
use super::shape::Shape::{self, *};
use super::shape::{optional, required};

const WORDS: Shape = Filled(&Text);
const TABLE: Shape = Map(&Any);
pub const SANDBOX: Shape = OneOf(&["read-only", "workspace-write", "danger-full-access"]);

/// An agent may also have any key of Codex's `config.toml`, and those are too many to know.
pub const CODEX_AGENT: Shape = Record(
    &[
        required("name", WORDS),
        required("description", WORDS),
        required("developer_instructions", WORDS),
        optional("nickname_candidates", List(&Text)),
        optional("model", Text),
        optional("model_reasoning_effort", Text),
        optional("sandbox_mode", SANDBOX),
        optional("mcp_servers", TABLE),
        optional("skills", TABLE),
        optional("tools", TABLE),
        optional("hooks", TABLE),
    ],
    Refused,
);

pub const GEMINI_COMMAND: Shape = Record(&[required("prompt", Text), optional("description", Text)], Take(&Any));

/// Whether a key that [`CODEX_AGENT`] lacks is sure not to be one of Codex's settings. Those are in snake case.
pub fn is_foreign_to_codex(key: &str) -> bool {
    key.contains(|c: char| c == '-' || c.is_uppercase()) || key == "color" || claude_keys(Kind::Agent).contains(&key)
}
