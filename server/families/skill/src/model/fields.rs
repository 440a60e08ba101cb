//! The keys of a skill's front matter, as of the host versions in [`super::hosts::HOSTS`].

use kleene_project::hosts::Host;
use kleene_project::hosts::Host::*;
use kleene_syntax::wording::{code, or};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Text,
    Boolean,
    OneOf(&'static [&'static str]),
    /// A list of texts, or one text.
    List,
    /// A list of tools, or one text that is split at commas or spaces.
    Tools,
    Map,
    MapOfText,
}

pub(crate) struct Field {
    pub(crate) key: &'static str,
    pub(crate) shape: Shape,
    pub(crate) is_in_specification: bool,
    pub(crate) readers: &'static [Host],
    /// Whether it lets the skill do more, so that no fix may bring it to life.
    pub(crate) grants: bool,
    pub(crate) purpose: &'static str,
}

const fn specified(key: &'static str, shape: Shape, readers: &'static [Host], purpose: &'static str) -> Field {
    Field { key, shape, is_in_specification: true, readers, grants: false, purpose }
}

const fn extension(key: &'static str, shape: Shape, readers: &'static [Host], purpose: &'static str) -> Field {
    Field { is_in_specification: false, ..specified(key, shape, readers, purpose) }
}

const EVERY_HOST: &[Host] = &[ClaudeCode, Codex, OpenCode, Copilot, ClaudeAi];
const BY_SPECIFICATION: &[Host] = &[ClaudeCode, OpenCode, ClaudeAi];

pub(crate) const FIELDS: &[Field] = &[
    specified(
        "name",
        Shape::Text,
        EVERY_HOST,
        "What the skill is called: 1 to 64 lowercase letters, digits and single inner hyphens, equal to its folder's name.",
    ),
    specified(
        "description",
        Shape::Text,
        EVERY_HOST,
        "What the skill does and when to use it. It is all that a model sees when it picks a skill.",
    ),
    specified("license", Shape::Text, BY_SPECIFICATION, "The skill's licence, or the bundled file that has it."),
    specified(
        "compatibility",
        Shape::Text,
        BY_SPECIFICATION,
        "What the skill needs of its environment, in at most 500 characters.",
    ),
    specified(
        "metadata",
        Shape::MapOfText,
        &[ClaudeCode, Codex, OpenCode, ClaudeAi],
        "Any other facts about the skill. Codex reads `short-description` here.",
    ),
    Field {
        grants: true,
        ..specified("allowed-tools", Shape::Tools, BY_SPECIFICATION, "Tools that the skill may use without asking.")
    },
    extension(
        "when_to_use",
        Shape::Text,
        &[ClaudeCode],
        "More on when to pick the skill. Together with the description it is cut at 1,536 characters.",
    ),
    extension(
        "argument-hint",
        Shape::Text,
        &[ClaudeCode, Copilot],
        "What completion shows after the skill's name. Quote it if it starts with a bracket.",
    ),
    extension("arguments", Shape::List, &[ClaudeCode], "Names for the skill's arguments, in order."),
    extension(
        "disable-model-invocation",
        Shape::Boolean,
        &[ClaudeCode, Copilot],
        "If true, only a user can start the skill.",
    ),
    extension(
        "user-invocable",
        Shape::Boolean,
        &[ClaudeCode, Copilot],
        "If false, the skill is not offered as a slash command.",
    ),
    extension("background", Shape::Boolean, &[ClaudeCode], "Whether the skill runs in the background."),
    extension("disallowed-tools", Shape::Tools, &[ClaudeCode], "Tools that are taken away while the skill runs."),
    extension("model", Shape::Text, &[ClaudeCode], "The model to use while the skill runs."),
    extension(
        "effort",
        Shape::OneOf(&["low", "medium", "high", "xhigh", "max"]),
        &[ClaudeCode],
        "How hard the model thinks while the skill runs.",
    ),
    extension(
        "context",
        Shape::OneOf(&["fork"]),
        &[ClaudeCode, Copilot],
        "With `fork`, the skill runs in a subagent, apart from the conversation.",
    ),
    extension("agent", Shape::Text, &[ClaudeCode], "The kind of subagent to use with `context: fork`."),
    Field {
        grants: true,
        ..extension("hooks", Shape::Map, &[ClaudeCode], "Commands to run on events while the skill is active.")
    },
    extension(
        "paths",
        Shape::List,
        &[ClaudeCode],
        "Globs of the files that the skill is for. Quote one that starts with `*`.",
    ),
    extension(
        "shell",
        Shape::OneOf(&["bash", "powershell"]),
        &[ClaudeCode],
        "The shell for commands that are inlined in the skill.",
    ),
];

pub(crate) const BOOLEANS: &[&str] = &["true", "false", "yes", "no", "on", "off", "1", "0"];

pub(crate) fn field(key: &str) -> Option<&'static Field> {
    FIELDS.iter().find(|field| field.key == key)
}

impl Shape {
    pub(crate) fn describe(self) -> String {
        match self {
            Shape::Text => "text".to_owned(),
            Shape::Boolean => "true or false".to_owned(),
            Shape::OneOf(choices) => or(choices.iter().map(code)),
            Shape::List => "a list of texts, or one text".to_owned(),
            Shape::Tools => "a list of tools, or one text with commas or spaces between them".to_owned(),
            Shape::Map => "a map".to_owned(),
            Shape::MapOfText => "a map from text to text".to_owned(),
        }
    }
}
