//! What OpenCode wants of its configuration, and of the agents and commands in it or beside it.

use kleene_syntax::pattern;

use super::shape::OtherKeys::{Dropped, Take};
use super::shape::Shape::{self, *};
use super::shape::{optional, required};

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

/// It hands any other key to the model's provider.
pub const AGENT: Shape = Record(
    &[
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
    ],
    Take(&Any),
);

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
            optional("oauth", Either(&[OPEN, Only(false)])),
            optional("enabled", Boolean),
            optional("disabled", Boolean),
            optional("codemode", Boolean),
            optional("timeout", TIMEOUT),
        ],
        Dropped,
    ),
    // This switches a server that is defined elsewhere.
    Record(&[required("enabled", Boolean)], Dropped),
]);

const PROVIDER: Shape = Record(
    &[optional("name", Text), optional("npm", Text), optional("options", OPEN), optional("models", Map(&OPEN))],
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
const SWITCH_OR_MAP: Shape = Either(&[Boolean, Map(&OPEN)]);

pub const CONFIGURATION: Shape = Record(
    &[
        optional("$schema", Text),
        optional("agent", Map(&AGENT)),
        optional("mode", Map(&AGENT)),
        optional("command", Map(&INLINE_COMMAND)),
        optional("permission", PERMISSION),
        optional("tools", Map(&Boolean)),
        optional("mcp", Record(&[optional("servers", OPEN), optional("timeout", OPEN)], Take(&SERVER))),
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
        optional("server", Record(&[optional("port", COUNT), optional("hostname", Text)], Take(&Any))),
        optional("compaction", COMPACTION),
        optional("experimental", Record(&[optional("batch_tool", Boolean)], Take(&Any))),
        optional("lsp", SWITCH_OR_MAP),
        optional("formatter", SWITCH_OR_MAP),
        optional("references", OPEN),
        optional("reference", OPEN),
        optional("attachment", OPEN),
        optional("enterprise", OPEN),
        optional("tool_output", OPEN),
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
