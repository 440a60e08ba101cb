//! What Claude Code wants of `plugin.json` and `marketplace.json`.

use super::shape::OtherKeys::{Refused, Take};
use super::shape::Shape::{self, *};
use super::shape::{Field, optional, required};

const OPEN: Shape = Map(&Any);
const TEXTS: Shape = List(&Text);
const NAME: Shape =
    TextThat("a name without spaces, `/` or `@`", |name| !name.is_empty() && !name.contains([' ', '/', '\\', '@']));
const URL: Shape = TextThat("a URL", |text| {
    let is_scheme = |it: &str| {
        it.starts_with(|c: char| c.is_ascii_alphabetic())
            && it.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
    };
    text.split_once(':').is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.is_empty())
});
const PERSON: Shape = Record(&[required("name", TextThat("text", |name| !name.is_empty()))], Take(&Any));

const PATH: Shape = TextThat("a path that starts with `./`", |path| path.starts_with("./"));
const SKILL_PATH: Shape = TextThat("a path that starts with `./`", |path| path.starts_with("./") || path == ".");
const MARKDOWN_PATH: Shape = TextThat("a `./` path to one `.md` file", |path| is_file(path, ".md"));
const JSON_PATH: Shape = TextThat("a `./` path to one `.json` file", |path| is_file(path, ".json"));
const BUNDLE: Shape = TextThat("a bundle", |path| path.ends_with(".mcpb") || path.ends_with(".dxt"));

fn is_file(path: &str, ending: &str) -> bool {
    path.starts_with("./") && path.ends_with(ending)
}

const SKILLS: Field = optional("skills", Either(&[SKILL_PATH, List(&SKILL_PATH)]));
const AGENTS: Field = optional("agents", Either(&[MARKDOWN_PATH, List(&MARKDOWN_PATH)]));
const COMMANDS: Field = optional("commands", Either(&[PATH, List(&PATH), Map(&OPEN)]));
const HOOKS: Field = optional("hooks", Either(&[JSON_PATH, OPEN, List(&Either(&[JSON_PATH, OPEN]))]));
const SERVERS: Shape = Either(&[JSON_PATH, BUNDLE, Map(&OPEN)]);
const MCP_SERVERS: Field = optional("mcpServers", Either(&[SERVERS, List(&SERVERS)]));

const LANGUAGE_SERVER: Shape = Record(
    &[
        required("command", TextThat("a program alone, with the rest in `args`", is_program)),
        required("extensionToLanguage", Map(&Text)),
        optional("args", TEXTS),
        optional("transport", Text),
        optional("env", Map(&Text)),
        optional("initializationOptions", Any),
        optional("settings", Any),
        optional("workspaceFolder", Text),
        optional("startupTimeout", Number),
        optional("shutdownTimeout", Number),
        optional("requestTimeout", Number),
        optional("restartOnCrash", Boolean),
        optional("maxRestarts", Number),
        optional("diagnostics", Boolean),
    ],
    Refused,
);
const LANGUAGE_SERVERS: Shape = Either(&[JSON_PATH, Map(&LANGUAGE_SERVER)]);

fn is_program(command: &str) -> bool {
    !command.contains(' ') || command.starts_with('/')
}

pub const PLUGIN: Shape = Record(
    &[
        required("name", NAME),
        optional("version", Text),
        optional("description", Tolerant(&Text)),
        optional("author", Tolerant(&PERSON)),
        optional("homepage", Tolerant(&URL)),
        optional("repository", Tolerant(&Text)),
        optional("license", Tolerant(&Text)),
        optional("keywords", Tolerant(&TEXTS)),
        SKILLS,
        AGENTS,
        COMMANDS,
        HOOKS,
        MCP_SERVERS,
        optional("lspServers", Either(&[LANGUAGE_SERVERS, List(&LANGUAGE_SERVERS)])),
        optional("outputStyles", Either(&[PATH, List(&PATH)])),
        optional("dependencies", List(&Either(&[Text, Record(&[required("name", Text)], Take(&Any))]))),
        optional("userConfig", Map(&OPEN)),
        optional("settings", OPEN),
    ],
    Take(&Any),
);

/// An entry that does not fit cannot be installed, but the others can.
pub const MARKETPLACE: Shape = Record(
    &[
        required("name", NAME),
        required("owner", PERSON),
        required("plugins", List(&Any)),
        optional("description", Text),
        optional("version", Text),
        optional("metadata", Record(&[optional("version", Text), optional("description", Text)], Take(&Any))),
    ],
    Take(&Any),
);

/// A newer version may know more kinds of source, so only the form of each is judged.
const REMOTE_SOURCE: Shape = Record(&[required("source", Text)], Take(&Any));

pub const MARKETPLACE_ENTRY: Shape = Record(
    &[
        required("name", NAME),
        required("source", Either(&[Text, REMOTE_SOURCE])),
        optional("version", Text),
        optional("description", Text),
        optional("author", PERSON),
        optional("homepage", URL),
        optional("repository", Text),
        optional("license", Text),
        optional("category", Text),
        optional("keywords", TEXTS),
        optional("tags", TEXTS),
        optional("strict", Boolean),
        SKILLS,
        AGENTS,
        COMMANDS,
        HOOKS,
        MCP_SERVERS,
    ],
    Take(&Any),
);

/// The kinds of remote source, each with the key that says where it is.
pub const SOURCE_KINDS: [(&str, &str); 4] =
    [("github", "repo"), ("url", "url"), ("git-subdir", "url"), ("npm", "package")];

/// Whether only Anthropic may give a marketplace this name. The host may reserve more than were tried.
pub fn is_reserved(name: &str) -> bool {
    let names = [
        "agent-skills",
        "anthropic-agent-skills",
        "anthropic-marketplace",
        "anthropic-plugins",
        "claude-code-marketplace",
        "claude-code-plugins",
        "claude-community",
        "claude-plugins",
        "claude-plugins-official",
        "healthcare",
        "knowledge-work-plugins",
        "life-sciences",
    ];
    names.contains(&name) || name.starts_with("official-claude")
}
