//! Which keys and types each host takes in front matter.

use kleene_syntax::yaml::{Entry, Node};

use super::Host::*;
use super::Kind::*;
use super::loading::Loss;
use super::shape::OtherKeys::{Refused, Take};
use super::shape::Shape::{self, *};
use super::shape::{Field, optional, required};
use super::{Reader, Route, opencode};

/// The limits of the Agent Skills specification, in characters.
pub const NAME_LIMIT: usize = 64;
pub const DESCRIPTION_LIMIT: usize = 1024;
/// Where Claude Code cuts `description` and `when_to_use` together.
pub const LISTING_LIMIT: usize = 1536;

pub struct Rules {
    pub shape: &'static Shape,
    /// What it costs if a value does not have that shape.
    pub on_mismatch: Loss,
    /// What it costs if the front matter cannot be found or read.
    pub on_unreadable: Loss,
    /// Whether a file may go without a description.
    pub description_is_optional: bool,
    pub description_limit: Option<Limit>,
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub characters: usize,
    /// Whether a character such as an emoji counts twice.
    pub is_in_utf16: bool,
    pub on_excess: Loss,
}

pub(super) const TEXT: &Shape = &Text;
const TEXTS: Shape = List(&Text);
const OPEN: Shape = Map(&Any);
const ANYTHING: Shape = Record(&[], Take(&Any));

fn is_short(name: &str) -> bool {
    name.chars().count() <= NAME_LIMIT
}

const CODEX_SKILL: Shape = Record(
    &[
        optional("name", Either(&[TextThat("at most 64 characters", is_short), Number, Boolean, Null])),
        required("description", Filled(&Scalar)),
        optional(
            "metadata",
            Either(&[Record(&[optional("short-description", Either(&[Scalar, Null]))], Take(&Any)), Null]),
        ),
    ],
    Take(&Any),
);
const OPENCODE_SKILL: Shape = Record(&[required("name", Undated), required("description", Undated)], Take(&Any));
const GEMINI_SKILL: Shape = Record(&[required("name", Text), required("description", Text)], Take(&Any));

const COPILOT_NAME: Field = optional(
    "name",
    TextThat("at most 64 letters, digits, spaces and `-_.:`", |name| {
        is_short(name)
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || " _.:-".contains(c))
    }),
);
const COPILOT_TOOLS: Field = optional("allowed-tools", Either(&[Text, TEXTS]));
const COPILOT_HINT: Field = optional("argument-hint", Either(&[Text, Null]));
const COPILOT_COMMAND: Shape =
    Record(&[COPILOT_NAME, optional("description", Text), COPILOT_TOOLS, COPILOT_HINT], Take(&Any));
const COPILOT_SKILL: Shape = Record(
    &[
        COPILOT_NAME,
        optional("description", Text),
        COPILOT_TOOLS,
        COPILOT_HINT,
        optional("user-invocable", Boolean),
        optional("disable-model-invocation", Boolean),
    ],
    Take(&Any),
);

const CLAUDE_HOOKS: Field = optional("hooks", Either(&[OPEN, Nothing]));
const CLAUDE_AGENT: Shape = Record(
    &[
        required(
            "name",
            Filled(&TextThat("text with no `:` that does not start with `-`", |name| {
                !name.contains(':') && !name.starts_with('-')
            })),
        ),
        required("description", Filled(&Text)),
        CLAUDE_HOOKS,
    ],
    Take(&Any),
);
const COPILOT_SERVER: Shape = Either(&[
    Record(&[required("command", Text), required("tools", Any)], Take(&Any)),
    Record(&[required("url", Text), required("tools", Any)], Take(&Any)),
]);
const COPILOT_AGENT: Shape = Record(
    &[
        optional("name", Text),
        required("description", Text),
        optional("tools", Either(&[Text, TEXTS])),
        optional("model", Either(&[Text, Filled(&TEXTS)])),
        optional("skills", TEXTS),
        optional("user-invocable", Boolean),
        optional("disable-model-invocation", Boolean),
        optional("infer", Boolean),
        optional("hooks", Map(&List(&Any))),
        optional("mcp-servers", Either(&[Map(&COPILOT_SERVER), Null])),
    ],
    Take(&Any),
);
/// A newer version may have more tools, so only the form of a name is judged.
const GEMINI_TOOL: Shape = TextThat("a tool of Gemini CLI, such as `read_file`", |name| {
    name.starts_with("mcp_") || name.starts_with("discovered_") || !name.contains(char::is_uppercase)
});
const GEMINI_AGENT: Shape = Record(
    &[
        optional("kind", OneOf(&["local"])),
        required(
            "name",
            UndatedAnd(&TextThat("lowercase letters, digits, `-` and `_`", |name| {
                !name.is_empty() && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
            })),
        ),
        required("description", Filled(&Undated)),
        optional("display_name", Undated),
        optional("tools", List(&GEMINI_TOOL)),
        optional("mcp_servers", Map(&OPEN)),
        optional("model", Undated),
        optional("temperature", Number),
        optional("max_turns", Integer(1)),
        optional("timeout_mins", Integer(1)),
    ],
    Refused,
);
const UPLOAD: Shape = Record(&[required("name", Filled(&Text)), required("description", Filled(&Text))], Take(&Any));

/// The keys that do something in Claude Code, beside `name` and `description`.
pub fn claude_keys(kind: super::Kind) -> &'static [&'static str] {
    match kind {
        Agent => &[
            "tools",
            "disallowedTools",
            "model",
            "permissionMode",
            "skills",
            "hooks",
            "mcpServers",
            "maxTurns",
            "memory",
            "effort",
            "background",
            "isolation",
        ],
        Skill | Command => &[
            "allowed-tools",
            "disallowed-tools",
            "disallowedTools",
            "argument-hint",
            "arguments",
            "when_to_use",
            "disable-model-invocation",
            "user-invocable",
            "model",
            "effort",
            "context",
            "agent",
            "background",
            "hooks",
            "paths",
            "shell",
        ],
    }
}

/// The one of those keys that has these letters, whatever their case and the marks between them.
pub fn claude_key_like(kind: super::Kind, key: &str) -> Option<&'static str> {
    let letters = |key: &str| key.replace(['-', '_'], "");
    let wanted = letters(key);
    claude_keys(kind).iter().copied().find(|known| letters(known).eq_ignore_ascii_case(&wanted))
}

pub const EFFORTS: &[&str] = &["low", "medium", "high", "xhigh", "max"];
pub const CONTEXTS: &[&str] = &["fork", "inline"];

/// Unlike its other words, Claude Code takes an effort in any letter case, and as a number.
pub fn is_an_effort(value: Node<'_>) -> bool {
    value.number().is_some() || value.text().is_some_and(|text| EFFORTS.contains(&text.to_lowercase().as_str()))
}

/// The words that Claude Code takes under a key. With any other, it passes over the key.
pub fn claude_choices(kind: super::Kind, key: &str) -> Option<&'static [&'static str]> {
    match (kind, key) {
        (_, "effort") => Some(EFFORTS),
        (Agent, "permissionMode") => Some(super::settings::MODES),
        (Agent, "memory") => Some(&["user", "project", "local"]),
        (Agent, "isolation") => Some(&["worktree"]),
        (Skill | Command, "context") => Some(CONTEXTS),
        _ => None,
    }
}

/// Whether a switch of a skill or a command is set as it would be anyway.
pub fn is_as_by_default(key: &str, value: Node<'_>) -> bool {
    matches!((key, value.text()), ("user-invocable", Some("true")) | ("disable-model-invocation", Some("false")))
}

/// Whether, of two files with one name in one folder, it lists only one.
pub fn keeps_one_namesake(Reader { host, kind, .. }: Reader) -> bool {
    matches!((host, kind), (OpenCode | Copilot | Gemini, Skill) | (ClaudeCode, Agent))
}

pub fn rules_of(Reader { host, kind, route }: Reader) -> Rules {
    let limit = |characters, is_in_utf16, on_excess| Some(Limit { characters, is_in_utf16, on_excess });
    let strict = |shape| Rules {
        shape,
        on_mismatch: Loss::NotLoaded,
        on_unreadable: Loss::NotLoaded,
        description_is_optional: kind == Command,
        description_limit: None,
    };
    let lenient =
        |shape| Rules { on_unreadable: Loss::FieldsLost, description_is_optional: kind != Skill, ..strict(shape) };
    match (host, kind) {
        (ClaudeCode, Agent) if route == Route::Plugin => lenient(&ANYTHING),
        (ClaudeCode, Agent) => strict(&CLAUDE_AGENT),
        (ClaudeCode, _) => Rules { description_limit: limit(LISTING_LIMIT, true, Loss::Cut), ..lenient(&ANYTHING) },
        (Codex, _) => Rules { description_limit: limit(DESCRIPTION_LIMIT, false, Loss::Cut), ..strict(&CODEX_SKILL) },
        (OpenCode, Skill) => strict(&OPENCODE_SKILL),
        (OpenCode, Agent) if route == Route::Modes => lenient(&opencode::AGENT),
        (OpenCode, Agent) => Rules { on_mismatch: Loss::Stops, ..lenient(&opencode::AGENT) },
        (OpenCode, Command) => Rules { on_mismatch: Loss::Stops, ..lenient(&opencode::COMMAND) },
        (Copilot, Agent) => strict(&COPILOT_AGENT),
        (Copilot, _) => Rules {
            description_limit: limit(DESCRIPTION_LIMIT, true, Loss::NotLoaded),
            ..strict(if kind == Skill { &COPILOT_SKILL } else { &COPILOT_COMMAND })
        },
        (Gemini, Skill) => strict(&GEMINI_SKILL),
        (Gemini, _) => strict(&GEMINI_AGENT),
        (ClaudeAi, _) => Rules {
            on_mismatch: Loss::Refused,
            on_unreadable: Loss::Refused,
            description_limit: limit(DESCRIPTION_LIMIT, false, Loss::Refused),
            ..strict(&UPLOAD)
        },
    }
}

/// The entry with which a skill lets only a user start it.
pub fn only_for_users(fields: Node<'_>) -> Option<Entry<'_>> {
    fields.entry("disable-model-invocation").filter(|entry| entry.value.text() == Some("true"))
}
