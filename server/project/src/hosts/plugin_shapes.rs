//! What Claude Code wants of `plugin.json` and `marketplace.json`.

use kleene_syntax::pattern;

use super::shape::OtherKeys::{Refused, Take};
use super::shape::Shape::{self, *};
use super::shape::{Field, optional, required};

const OPEN: Shape = Map(&Any);
const TEXTS: Shape = List(&Text);
const NAME: Shape = TextThat("a name without spaces, `/`, `:` or `@`", |name| {
    !name.is_empty() && !name.contains([' ', '\t', '/', '\\', ':', '@'])
});
/// A marketplace is stricter about the names of its entries, and about its own.
const ENTRY_NAME: Shape = TextThat(PLAIN_NAME, is_plain_name);
const MARKETPLACE_NAME: Shape = TextThat(PLAIN_NAME, |name| is_plain_name(name) && !name.contains(".."));
const PLAIN_NAME: &str = "a name of ASCII letters and digits, with `-`, `_` or `.` between them";
pub(super) const URL: Shape = TextThat("a URL", |text| {
    let is_scheme = |it: &str| {
        it.starts_with(|c: char| c.is_ascii_alphabetic())
            && it.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
    };
    text.split_once(':').is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.is_empty())
});
const SOME_TEXT: Shape = TextThat("text", |text| !text.is_empty());
const PERSON: Shape =
    Record(&[required("name", SOME_TEXT), optional("email", Text), optional("url", Text)], Take(&Any));

const PATH: Shape = TextThat("a path that starts with `./`", |path| path.starts_with("./"));
const PATHS: Shape = Either(&[PATH, List(&PATH)]);
const SKILL_PATH: Shape = TextThat("a path that starts with `./`", |path| path.starts_with("./") || path == ".");
const MARKDOWN_PATH: Shape = TextThat("a `./` path to one `.md` file", |path| is_file(path, ".md"));
const JSON_PATH: Shape = TextThat("a `./` path to one `.json` file", |path| is_file(path, ".json"));
const BUNDLE: Shape = TextThat("a bundle", |path| path.ends_with(".mcpb") || path.ends_with(".dxt"));

fn is_plain_name(name: &str) -> bool {
    pattern!("^[a-z0-9][a-z0-9._-]*$").is_match(name)
}

fn is_file(path: &str, ending: &str) -> bool {
    path.starts_with("./") && path.ends_with(ending)
}

const SKILLS: Field = optional("skills", Either(&[SKILL_PATH, List(&SKILL_PATH)]));
const AGENTS: Field = optional("agents", Either(&[MARKDOWN_PATH, List(&MARKDOWN_PATH)]));
const COMMANDS: Field = optional("commands", Either(&[PATH, List(&PATH), Map(&COMMAND)]));
const HOOKS: Field = optional("hooks", Either(&[JSON_PATH, OPEN, List(&Either(&[JSON_PATH, OPEN]))]));
const SERVERS: Shape = Either(&[JSON_PATH, BUNDLE, Map(&OPEN)]);
const MCP_SERVERS: Field = optional("mcpServers", Either(&[SERVERS, List(&SERVERS)]));

const COMMAND: Shape = Either(&[
    Record(&command(required("source", PATH)), Take(&Any)),
    Record(&command(required("content", SOME_TEXT)), Take(&Any)),
]);

const fn command(body: Field) -> [Field; 5] {
    [
        body,
        optional("description", Text),
        optional("argumentHint", Text),
        optional("model", Text),
        optional("allowedTools", TEXTS),
    ]
}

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

const OPTION: Shape = Record(
    &[
        required("type", OneOf(&["string", "number", "boolean", "directory", "file"])),
        required("title", Text),
        required("description", Text),
        optional("required", Boolean),
        optional("default", Either(&[Text, Number, Boolean, TEXTS])),
        optional("options", TEXTS),
        optional("multiple", Boolean),
        optional("sensitive", Boolean),
        optional("min", Number),
        optional("max", Number),
    ],
    Refused,
);

/// Whether a key of `userConfig` may have this name.
pub fn is_option_name(name: &str) -> bool {
    pattern!("^[a-z_][a-z0-9_]*$").is_match(name)
}

const CHANNEL: Shape = Record(
    &[required("server", SOME_TEXT), optional("displayName", Text), optional("userConfig", Map(&OPTION))],
    Refused,
);

const OCCASION: Shape = TextThat("`always`, or `on-skill-invoke:` and a skill", |text| {
    text == "always" || text.starts_with("on-skill-invoke:")
});
const MONITOR: Shape = Record(
    &[
        required("name", SOME_TEXT),
        required("command", SOME_TEXT),
        required("description", SOME_TEXT),
        optional("when", OCCASION),
    ],
    Refused,
);

const LSP_SERVERS: Field = optional("lspServers", Either(&[LANGUAGE_SERVERS, List(&LANGUAGE_SERVERS)]));
const OUTPUT_STYLES: Field = optional("outputStyles", PATHS);
const THEMES: Field = optional("themes", PATHS);
const WORKFLOWS: Field = optional("workflows", PATHS);
const MONITORS: Field = optional("monitors", Either(&[JSON_PATH, List(&MONITOR)]));
const CHANNELS: Field = optional("channels", List(&CHANNEL));
const USER_CONFIG: Field = optional("userConfig", Map(&OPTION));
const TYPES: Field = optional("types", TextThat("a `./` path to one `.d.ts` file", |path| is_file(path, ".d.ts")));
const DEPENDENCIES: Field =
    optional("dependencies", List(&Either(&[Text, Record(&[required("name", Text)], Take(&Any))])));
const EXPERIMENTS: Shape =
    Record(&[THEMES, MONITORS, OUTPUT_STYLES, optional("evals", Either(&[Text, TEXTS]))], Take(&Any));
/// What is no map is passed over.
const EXPERIMENTAL: Field = optional("experimental", Either(&[EXPERIMENTS, Scalar, Null, List(&Any)]));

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
        LSP_SERVERS,
        OUTPUT_STYLES,
        THEMES,
        WORKFLOWS,
        MONITORS,
        CHANNELS,
        USER_CONFIG,
        TYPES,
        DEPENDENCIES,
        EXPERIMENTAL,
        optional("settings", OPEN),
        optional("defaultEnabled", Boolean),
    ],
    Take(&Any),
);

const METADATA: Shape =
    Record(&[optional("version", Text), optional("description", Text), optional("pluginRoot", Text)], Take(&Any));

/// An entry that does not fit cannot be installed, but the others can.
pub const MARKETPLACE: Shape = Record(
    &[
        optional("$schema", Text),
        required("name", MARKETPLACE_NAME),
        required("owner", PERSON),
        required("plugins", List(&Any)),
        optional("description", Text),
        optional("version", Text),
        optional("metadata", METADATA),
        optional("forceRemoveDeletedPlugins", Boolean),
        optional("allowCrossMarketplaceDependenciesOn", TEXTS),
    ],
    Take(&Any),
);

/// A newer version may know more kinds of source, so only the form of each is judged.
const REMOTE_SOURCE: Shape =
    Record(&[required("source", Text), optional("ref", Text), optional("sha", COMMIT)], Take(&Any));
const COMMIT: Shape =
    TextThat("a commit's whole hash, in lower case", |text| pattern!("(?-i)^[0-9a-f]{40}$").is_match(text));

pub const MARKETPLACE_ENTRY: Shape = Record(
    &[
        optional("$schema", Text),
        required("name", ENTRY_NAME),
        required("source", Either(&[Text, REMOTE_SOURCE])),
        optional("displayName", Text),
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
        LSP_SERVERS,
        OUTPUT_STYLES,
        THEMES,
        WORKFLOWS,
        MONITORS,
        CHANNELS,
        USER_CONFIG,
        TYPES,
        DEPENDENCIES,
        EXPERIMENTAL,
        optional("settings", OPEN),
        optional("defaultEnabled", Boolean),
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
        "builtin",
        "claude-code-marketplace",
        "claude-code-plugins",
        "claude-community",
        "claude-plugins",
        "claude-plugins-official",
        "healthcare",
        "inline",
        "knowledge-work-plugins",
        "life-sciences",
        "skills-dir",
    ];
    names.contains(&name) || name.starts_with("official-claude")
}
