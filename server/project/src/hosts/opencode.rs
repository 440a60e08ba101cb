//! What OpenCode wants of its configuration, and of the agents and commands in it or beside it.

use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{json, pattern};

use super::shape::OtherKeys::{Dropped, Take};
use super::shape::Shape::{self, *};
use super::shape::{Fault, Field, Mismatch, optional, required};

/// Of its own agents, those that no session can start with.
pub const SUBAGENTS: [&str; 2] = ["general", "explore"];
/// A project's, in the order in which they are merged.
pub const CONFIGURATIONS: [&str; 4] =
    ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"];
pub const HIDDEN_AGENTS: [&str; 3] = ["compaction", "title", "summary"];

/// The language servers that it has by itself.
pub const LANGUAGE_SERVERS: &str = "astro,bash,biome,clangd,clojure-lsp,csharp,dart,deno,dockerfile,elixir-ls,eslint,\
    fsharp,gleam,gopls,haskell-language-server,jdtls,julials,kotlin-ls,lua-ls,nixd,ocaml-lsp,oxlint,php intelephense,\
    prisma,pyright,razor,ruby-lsp,rust,sourcekit-lsp,svelte,terraform,texlab,tinymist,ty,typescript,vue,yaml-ls,zls";

const COUNT: Shape = Integer(1);
const TEXTS: Shape = List(&Text);
const OPEN: Shape = Map(&Any);

const ACTION: Shape = OneOf(&["allow", "ask", "deny"]);
const RULES: Shape = Either(&[ACTION, Map(&ACTION)]);
const PERMISSION: Shape = Either(&[
    ACTION,
    Record(
        &[
            optional("todowrite", ACTION),
            optional("question", ACTION),
            optional("webfetch", ACTION),
            optional("websearch", ACTION),
            optional("doom_loop", ACTION),
        ],
        Take(&RULES),
    ),
]);
const COLOR: Shape = Either(&[
    TextThat("a quoted code such as `\"#3366ff\"`", |text| pattern!("^#[0-9a-fA-F]{6}$").is_match(text)),
    OneOf(&["primary", "secondary", "accent", "success", "warning", "error", "info"]),
]);

const AGENT_FIELDS: &[Field] = &[
    optional("prompt", Text),
    optional("name", Either(&[Undated, Null])),
    optional("description", Undated),
    optional("mode", OneOf(&["primary", "subagent", "all"])),
    optional("model", Undated),
    optional("variant", Undated),
    optional("temperature", Number),
    optional("top_p", Number),
    optional("tools", Map(&Boolean)),
    optional("permission", PERMISSION),
    optional("disable", Boolean),
    optional("hidden", Boolean),
    optional("options", OPEN),
    optional("color", COLOR),
    optional("steps", COUNT),
    optional("maxSteps", COUNT),
];
/// It hands any other key to the model's provider.
pub const INLINE_AGENT: Shape = Record(AGENT_FIELDS, Take(&Any));
/// In a file, the body takes the place of `prompt`.
pub const AGENT: Shape = Record(AGENT_FIELDS.split_at(1).1, Take(&Any));

pub const COMMAND: Shape = Record(
    &[
        optional("description", Undated),
        optional("agent", Undated),
        optional("model", Undated),
        optional("variant", Undated),
        optional("subtask", Boolean),
    ],
    Take(&Any),
);
const INLINE_COMMAND: Shape = Record(
    &[
        required("template", Text),
        optional("description", Text),
        optional("agent", Text),
        optional("model", Text),
        optional("variant", Text),
        optional("subtask", Boolean),
    ],
    Dropped,
);

const TIMEOUT: Shape = Either(&[COUNT, OPEN]);
const OAUTH: Shape = Record(
    &[
        optional("clientId", Text),
        optional("clientSecret", Text),
        optional("scope", Text),
        optional("callbackPort", COUNT),
        optional("redirectUri", Text),
    ],
    Take(&Any),
);
const SERVER: Shape = Either(&[
    Record(
        &[
            required("type", OneOf(&["local"])),
            required("command", TEXTS),
            optional("cwd", Text),
            optional("environment", Map(&Text)),
            optional("enabled", Boolean),
            optional("disabled", Boolean),
            optional("codemode", Boolean),
            optional("timeout", TIMEOUT),
        ],
        Dropped,
    ),
    Record(
        &[
            required("type", OneOf(&["remote"])),
            required("url", Text),
            optional("headers", Map(&Text)),
            optional("oauth", Either(&[OAUTH, Only(false)])),
            optional("enabled", Boolean),
            optional("disabled", Boolean),
            optional("codemode", Boolean),
            optional("timeout", TIMEOUT),
        ],
        Dropped,
    ),
]);
/// For a server that is defined elsewhere.
const SWITCH: Shape = Record(&[required("enabled", Boolean)], Dropped);

const COST: Shape = Record(
    &[
        required("input", Number),
        required("output", Number),
        optional("cache_read", Number),
        optional("cache_write", Number),
    ],
    Take(&Any),
);
const LIMIT: Shape =
    Record(&[required("context", Number), optional("input", Number), required("output", Number)], Take(&Any));
const MODALITIES: Shape = List(&OneOf(&["text", "audio", "image", "video", "pdf"]));
const MODEL: Shape = Record(
    &[
        optional("id", Text),
        optional("name", Text),
        optional("family", Text),
        optional("release_date", Text),
        optional("attachment", Boolean),
        optional("reasoning", Boolean),
        optional("reasoning_options", List(&OPEN)),
        optional("temperature", Boolean),
        optional("tool_call", Boolean),
        optional("interleaved", Either(&[Boolean, Text, Record(&[required("field", Text)], Take(&Any))])),
        optional("cost", COST),
        optional("limit", LIMIT),
        optional("modalities", Record(&[optional("input", MODALITIES), optional("output", MODALITIES)], Take(&Any))),
        optional("experimental", Boolean),
        optional("status", OneOf(&["alpha", "beta", "deprecated", "active"])),
        optional("provider", Record(&[optional("npm", Text), optional("api", Text)], Take(&Any))),
        optional("options", OPEN),
        optional("headers", Map(&Text)),
        optional("variants", Map(&Record(&[optional("disabled", Boolean)], Take(&Any)))),
    ],
    Take(&Any),
);
const WAIT: Shape = Either(&[COUNT, Only(false)]);
pub const PROVIDER_OPTIONS: Shape = Record(
    &[
        optional("apiKey", Text),
        optional("baseURL", Text),
        optional("enterpriseUrl", Text),
        optional("setCacheKey", Boolean),
        optional("timeout", WAIT),
        optional("headerTimeout", WAIT),
        optional("chunkTimeout", WAIT),
    ],
    Take(&Any),
);
const PROVIDER: Shape = Record(
    &[
        optional("id", Text),
        optional("name", Text),
        optional("api", Text),
        optional("npm", Text),
        optional("env", TEXTS),
        optional("whitelist", TEXTS),
        optional("blacklist", TEXTS),
        optional("options", PROVIDER_OPTIONS),
        optional("models", Map(&MODEL)),
    ],
    Take(&Any),
);
const COMPACTION: Shape = Record(
    &[
        optional("auto", Boolean),
        optional("prune", Boolean),
        optional("tail_turns", Integer(0)),
        optional("preserve_recent_tokens", Integer(0)),
        optional("reserved", Integer(0)),
        optional("keep", Any),
        optional("buffer", Any),
    ],
    Dropped,
);
const FORMATTER: Shape = Record(
    &[
        optional("disabled", Boolean),
        optional("command", TEXTS),
        optional("environment", Map(&Text)),
        optional("extensions", TEXTS),
    ],
    Dropped,
);
const LANGUAGE_SERVER: Shape = Either(&[
    Record(
        &[
            required("command", TEXTS),
            optional("extensions", TEXTS),
            optional("disabled", Boolean),
            optional("env", Map(&Text)),
            optional("initialization", OPEN),
        ],
        Take(&Any),
    ),
    Record(&[required("disabled", Only(true))], Take(&Any)),
]);
const REFERENCE: Shape = Either(&[
    Text,
    Record(&[required("path", Text), optional("description", Text), optional("hidden", Boolean)], Take(&Any)),
    Record(
        &[
            required("repository", Text),
            optional("branch", Text),
            optional("description", Text),
            optional("hidden", Boolean),
        ],
        Take(&Any),
    ),
]);
const HTTP_SERVER: Shape = Record(
    &[
        optional("port", COUNT),
        optional("hostname", Text),
        optional("mdns", Boolean),
        optional("mdnsDomain", Text),
        optional("cors", TEXTS),
    ],
    Take(&Any),
);
const IMAGE: Shape = Record(
    &[
        optional("auto_resize", Boolean),
        optional("max_width", COUNT),
        optional("max_height", COUNT),
        optional("max_base64_bytes", COUNT),
    ],
    Take(&Any),
);
const POLICY: Shape = Record(
    &[
        required("action", OneOf(&["provider.use"])),
        required("effect", OneOf(&["allow", "deny"])),
        required("resource", Text),
    ],
    Take(&Any),
);
const EXPERIMENTAL: Shape = Record(
    &[
        optional("disable_paste_summary", Boolean),
        optional("batch_tool", Boolean),
        optional("openTelemetry", Boolean),
        optional("primary_tools", TEXTS),
        optional("continue_loop_on_deny", Boolean),
        optional("mcp_timeout", COUNT),
        optional("policies", List(&POLICY)),
    ],
    Take(&Any),
);

pub const CONFIGURATION: Shape = Record(
    &[
        optional("$schema", Text),
        optional("agent", Map(&INLINE_AGENT)),
        optional("mode", Map(&INLINE_AGENT)),
        optional("command", Map(&INLINE_COMMAND)),
        optional("permission", PERMISSION),
        optional("tools", Map(&Boolean)),
        optional(
            "mcp",
            Record(&[optional("servers", OPEN), optional("timeout", OPEN)], Take(&Either(&[SERVER, SWITCH]))),
        ),
        optional("provider", Map(&PROVIDER)),
        optional(
            "model",
            Either(&[Text, Record(&[required("providerID", Text), required("model", Text)], Take(&Any))]),
        ),
        optional("small_model", Text),
        optional("default_agent", Text),
        optional("username", Text),
        optional("shell", Text),
        optional("logLevel", OneOf(&["DEBUG", "INFO", "WARN", "ERROR"])),
        optional("share", OneOf(&["manual", "auto", "disabled"])),
        optional("layout", OneOf(&["auto", "stretch"])),
        optional("autoshare", Boolean),
        optional("autoupdate", Either(&[Boolean, OneOf(&["notify"])])),
        optional("snapshot", Boolean),
        optional("subagent_depth", Integer(0)),
        optional("instructions", TEXTS),
        optional("disabled_providers", TEXTS),
        optional("enabled_providers", TEXTS),
        optional("plugin", List(&Either(&[Text, List(&Any)]))),
        optional("skills", Either(&[TEXTS, Record(&[optional("paths", TEXTS), optional("urls", TEXTS)], Dropped)])),
        optional("watcher", Record(&[optional("ignore", TEXTS)], Dropped)),
        optional("server", HTTP_SERVER),
        optional("compaction", COMPACTION),
        optional("experimental", EXPERIMENTAL),
        optional("lsp", Either(&[Boolean, Map(&LANGUAGE_SERVER)])),
        optional("formatter", Either(&[Boolean, Map(&FORMATTER)])),
        optional("references", Map(&REFERENCE)),
        optional("reference", Map(&REFERENCE)),
        optional("attachment", Record(&[optional("image", IMAGE)], Take(&Any))),
        optional("enterprise", Record(&[optional("url", Text)], Take(&Any))),
        optional("tool_output", Record(&[optional("max_lines", COUNT), optional("max_bytes", COUNT)], Take(&Any))),
        // Those of its terminal interface, and those of its next version that it reads already.
        optional("theme", Any),
        optional("keybinds", Any),
        optional("tui", Any),
        optional("agents", Any),
        optional("commands", Any),
        optional("snapshots", Any),
        optional("media", Any),
    ],
    Dropped,
);

/// What a mismatch in the configuration costs.
#[derive(Clone, Copy)]
pub enum Cost<'a> {
    /// OpenCode does not start.
    Start,
    /// It starts, but cannot run the agent.
    Agent,
    /// It drops this MCP server without a word.
    Server(Entry<'a>),
    /// It drops a key that it does not know.
    Key,
}

/// Without those that a substitution may make good.
pub fn faults_in(configuration: Node<'_>) -> Vec<(Mismatch<'_>, Cost<'_>)> {
    let lost: Vec<_> = droppable_servers(configuration).filter(|(_, server)| !SERVER.takes(server.value)).collect();
    let is_in_lost = |it: &Mismatch<'_>| lost.iter().any(|(_, server)| server.span().contains(it.span()));
    let mut faults = Vec::new();
    for mismatch in CONFIGURATION.mismatches(configuration).into_iter().filter(|it| !is_in_lost(it)) {
        let cost = match &mismatch.steps[..] {
            _ if !mismatch.is_refused() => Cost::Key,
            [group, name, key]
                if configuration.get(group).and_then(|it| it.get(name)).is_some_and(|it| costs_only_agent(it, key)) =>
            {
                Cost::Agent
            }
            _ => Cost::Start,
        };
        faults.push((mismatch, cost));
    }
    for &(steps, server) in &lost {
        for mut mismatch in SERVER.mismatches_of(server) {
            mismatch.steps.splice(..0, steps.iter().map(|&step| step.to_owned()));
            let cost = if mismatch.is_refused() { Cost::Server(server) } else { Cost::Key };
            faults.push((mismatch, cost));
        }
    }
    faults.retain(|(mismatch, _)| !may_fit_once_filled(mismatch));
    faults
}

/// Whether OpenCode still answers with a faulty value under this key. It trips over a `name` only when it lists the
/// subagents or runs that agent, and one whose name is a number comes first and so is the default.
pub fn costs_only_agent(agent: Node<'_>, key: &str) -> bool {
    key == "name"
        && agent.get("mode").and_then(Node::text) == Some("primary")
        && agent.get(key).is_some_and(|name| !Integer(0).takes(name))
}

/// The servers in which a fault does not stop OpenCode, each with the keys above it. It takes a faulty one that has
/// `enabled` for a mere switch, and skips one that is under `servers`.
fn droppable_servers(configuration: Node<'_>) -> impl Iterator<Item = (&'static [&'static str], Entry<'_>)> {
    let all = configuration.get("mcp");
    let is_definition = |server: &Entry<'_>| {
        let has = |key: &str| server.value.get(key).is_some();
        has("command") || has("url") || (has("type") && server.value.entries().len() > 2)
    };
    let switched = all.into_iter().flat_map(Node::entries).filter(|server| SWITCH.takes(server.value));
    let nested = all.and_then(|all| all.get("servers")).into_iter().flat_map(Node::entries);
    let servers = switched.map(|it| (&["mcp"][..], it)).chain(nested.map(|it| (&["mcp", "servers"][..], it)));
    servers.filter(move |(_, server)| is_definition(server))
}

/// In quotes, a substitution gives text and nothing else.
fn may_fit_once_filled(mismatch: &Mismatch<'_>) -> bool {
    let Fault::Expected(shape) = mismatch.fault else { return false };
    let takes_text = shape.choices().iter().any(|it| matches!(it, OneOf(_) | TextThat(..)));
    has_substitution(mismatch.value) && (takes_text || json::string(mismatch.value).is_none())
}

pub fn has_substitution(value: Node<'_>) -> bool {
    value.text().is_some_and(|text| pattern!(r"\{(file|env):").is_match(text))
}
