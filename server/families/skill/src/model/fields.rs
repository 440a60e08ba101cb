//! The keys of a skill's front matter, as of the host versions in [`kleene_project::hosts::HOSTS`].

use kleene_lint::front_matter::ValueForm;
use kleene_project::hosts::Host;
use kleene_project::hosts::Host::*;
use kleene_project::hosts::keys::{CONTEXTS, EFFORTS};
use kleene_syntax::wording::{code, or};
use kleene_syntax::yaml::{Node, ScalarType};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldType {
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
    pub(crate) takes: FieldType,
    pub(crate) is_in_specification: bool,
    pub(crate) readers: &'static [Host],
    /// Whether it lets the skill do more, so that no fix may bring it to life.
    pub(crate) grants: bool,
    pub(crate) purpose: &'static str,
}

const fn specified(key: &'static str, takes: FieldType, readers: &'static [Host], purpose: &'static str) -> Field {
    Field { key, takes, is_in_specification: true, readers, grants: false, purpose }
}

const fn extension(key: &'static str, takes: FieldType, readers: &'static [Host], purpose: &'static str) -> Field {
    Field { is_in_specification: false, ..specified(key, takes, readers, purpose) }
}

const EVERY_HOST: &[Host] = &[ClaudeCode, Codex, OpenCode, Copilot, Gemini, ClaudeAi];
const BY_SPECIFICATION: &[Host] = &[ClaudeCode, OpenCode, ClaudeAi];

pub(crate) const FIELDS: &[Field] = &[
    specified(
        "name",
        FieldType::Text,
        EVERY_HOST,
        "What the skill is called: 1 to 64 lowercase letters, digits and single inner hyphens, equal to its folder's name.",
    ),
    specified(
        "description",
        FieldType::Text,
        EVERY_HOST,
        "What the skill does and when to use it. It is all that a model sees when it picks a skill.",
    ),
    specified("license", FieldType::Text, BY_SPECIFICATION, "The skill's licence, or the bundled file that has it."),
    specified(
        "compatibility",
        FieldType::Text,
        BY_SPECIFICATION,
        "What the skill needs of its environment, in at most 500 characters.",
    ),
    specified(
        "metadata",
        FieldType::MapOfText,
        &[ClaudeCode, Codex, OpenCode, ClaudeAi],
        "Any other facts about the skill. Codex reads `short-description` here.",
    ),
    Field {
        grants: true,
        ..specified("allowed-tools", FieldType::Tools, BY_SPECIFICATION, "Tools that the skill may use without asking.")
    },
    extension(
        "when_to_use",
        FieldType::Text,
        &[ClaudeCode],
        "More on when to pick the skill. Together with the description it is cut at 1,536 characters.",
    ),
    extension(
        "argument-hint",
        FieldType::Text,
        &[ClaudeCode, Copilot],
        "What completion shows after the skill's name. Quote it if it starts with a bracket.",
    ),
    extension("arguments", FieldType::List, &[ClaudeCode], "Names for the skill's arguments, in order."),
    extension(
        "disable-model-invocation",
        FieldType::Boolean,
        &[ClaudeCode, Copilot],
        "If true, only a user can start the skill.",
    ),
    extension(
        "user-invocable",
        FieldType::Boolean,
        &[ClaudeCode, Copilot],
        "If false, the skill is not offered as a slash command.",
    ),
    extension("background", FieldType::Boolean, &[ClaudeCode], "Whether the skill runs in the background."),
    extension("disallowed-tools", FieldType::Tools, &[ClaudeCode], "Tools that are taken away while the skill runs."),
    extension("model", FieldType::Text, &[ClaudeCode], "The model to use while the skill runs."),
    extension("effort", FieldType::OneOf(EFFORTS), &[ClaudeCode], "How hard the model thinks while the skill runs."),
    extension(
        "context",
        FieldType::OneOf(CONTEXTS),
        &[ClaudeCode, Copilot],
        "With `fork`, the skill runs in a subagent, apart from the conversation.",
    ),
    extension("agent", FieldType::Text, &[ClaudeCode], "The kind of subagent to use with `context: fork`."),
    Field {
        grants: true,
        ..extension("hooks", FieldType::Map, &[ClaudeCode], "Commands to run on events while the skill is active.")
    },
    extension(
        "paths",
        FieldType::List,
        &[ClaudeCode],
        "Globs of the files that the skill is for. Quote one that starts with `*`.",
    ),
    extension(
        "shell",
        FieldType::OneOf(&["bash", "powershell"]),
        &[ClaudeCode],
        "The shell for commands that are inlined in the skill.",
    ),
];

const BOOLEANS: &[&str] = &["true", "false", "yes", "no", "on", "off", "1", "0"];

pub(crate) fn field(key: &str) -> Option<&'static Field> {
    // Claude Code takes this one key in an agent's spelling too.
    let key = if key == "disallowedTools" { "disallowed-tools" } else { key };
    FIELDS.iter().find(|field| field.key == key)
}

pub(crate) fn value_form(key: &str) -> Option<ValueForm> {
    Some(match field(key)?.takes {
        FieldType::Text => ValueForm::Text,
        FieldType::List | FieldType::Tools => ValueForm::List,
        _ => ValueForm::Other,
    })
}

impl FieldType {
    pub(crate) fn admits(self, value: Node<'_>) -> bool {
        match self {
            FieldType::Text => value.scalar_type() == Some(ScalarType::String),
            FieldType::Boolean => {
                value.text().is_some_and(|text| BOOLEANS.iter().any(|word| text.eq_ignore_ascii_case(word)))
            }
            FieldType::OneOf(choices) => value.text().is_some_and(|text| choices.contains(&text)),
            FieldType::List | FieldType::Tools => {
                FieldType::Text.admits(value)
                    || (value.is_sequence() && value.items().all(|item| item.text().is_some()))
            }
            FieldType::Map | FieldType::MapOfText => value.is_mapping(),
        }
    }

    pub(crate) fn describe(self) -> String {
        match self {
            FieldType::Text => "text".to_owned(),
            FieldType::Boolean => "true or false".to_owned(),
            FieldType::OneOf(choices) => or(choices.iter().map(code)),
            FieldType::List => "a list of texts, or one text".to_owned(),
            FieldType::Tools => "a list of tools, or one text with commas or spaces between them".to_owned(),
            FieldType::Map => "a map".to_owned(),
            FieldType::MapOfText => "a map from text to text".to_owned(),
        }
    }
}
