//! What Claude Code wants of its settings, of hooks and of MCP servers.

use kleene_syntax::pattern;
use kleene_syntax::yaml::{Entry, Node};

use super::plugin_shapes::URL;
use super::settings_keys::SHELL;
pub use super::settings_keys::{MODES, PERMISSIONS, SETTINGS};
use super::shape::OtherKeys::Take;
use super::shape::Shape::{self, *};
use super::shape::{Field, Mismatch, optional, required};

/// The shared one, and then the user's own.
pub const SETTINGS_FILES: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

const TEXTS: Shape = List(&Text);

/// Some of the keys that count only in the settings of the home folder.
pub const USERS_KEYS: [&str; 2] = ["autoMode", "footerLinksRegexes"];

/// Some of the variables that are dropped from the `env` of a project. They move the host's own files, or report on it.
pub const USERS_VARIABLES: [&str; 8] = [
    "HOME",
    "XDG_CONFIG_HOME",
    "TMP",
    "TMPDIR",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_TMPDIR",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR",
    "CLAUDE_CODE_ENABLE_TELEMETRY",
];
/// It counts in the personal settings of a project too, but not in the shared ones.
pub const PERSONAL_KEY: &str = "skipDangerousModePermissionPrompt";

/// Those that come with it.
pub const OUTPUT_STYLES: [&str; 3] = ["default", "Explanatory", "Learning"];

/// As `claude doctor` lists them.
pub const EVENTS: &str = "PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit \
    UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact \
    PostCompact PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated \
    TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded \
    CwdChanged FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand";
/// Their matchers are held against the name of a tool.
pub const TOOL_EVENTS: [&str; 5] =
    ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"];
/// Their matchers are held against why they happen. There may be more causes than these.
pub const CAUSES: [(&str, &[&str]); 4] = [
    ("SessionStart", &["startup", "resume", "clear", "compact", "fork"]),
    ("SessionEnd", &["clear", "resume", "logout", "prompt_input_exit", "other"]),
    ("PreCompact", &["manual", "auto"]),
    ("PostCompact", &["manual", "auto"]),
];
/// Their hooks were seen to fire whatever the matcher.
pub const UNMATCHED_EVENTS: [&str; 3] = ["UserPromptSubmit", "Stop", "PostToolBatch"];
/// These can stop a call. Claude Code does not go on without one of them, and drops its whole file.
pub const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// How long a plugin's `SessionEnd` hook may run. One second was seen to be enough, and two too long.
pub const SECONDS_AT_THE_END: f64 = 1.5;

/// Fields of the JSON that a hook gets on its standard input. None of them is in its environment.
pub const HOOK_INPUT: [&str; 8] = [
    "tool_input.file_path",
    "tool_input.command",
    "tool_input",
    "tool_name",
    "tool_response",
    "prompt",
    "transcript_path",
    "agent_type",
];

pub fn is_event(name: &str) -> bool {
    EVENTS.split(' ').any(|event| event == name)
}

/// Such a matcher is held against a tool's name exactly. Any other is a regular expression.
pub fn is_list_of_names(matcher: &str) -> bool {
    pattern!("^[a-z0-9_|, -]+$").is_match(matcher)
}

/// False where a hook of this type was seen not to run.
pub fn is_run(hook_type: &str, event: &str) -> bool {
    match event {
        "SessionStart" | "Setup" => !["prompt", "agent", "http"].contains(&hook_type),
        "SessionEnd" | "SubagentStart" | "PreCompact" | "PostCompact" | "Notification" => {
            !["prompt", "agent"].contains(&hook_type)
        }
        "PermissionRequest" => hook_type != "agent",
        _ => true,
    }
}

const COMMAND_HOOK: &[Field] = &[
    required("type", OneOf(&["command"])),
    required("command", Text),
    optional("args", TEXTS),
    optional("shell", SHELL),
    optional("async", Boolean),
    optional("asyncRewake", Boolean),
    ON_FAILURE,
    IF,
    TIMEOUT,
    STATUS,
    ONCE,
];
const PROMPT_HOOK: &[Field] = &[
    required("type", OneOf(&["prompt"])),
    required("prompt", Text),
    optional("model", Text),
    optional("continueOnBlock", Boolean),
    IF,
    TIMEOUT,
    STATUS,
    ONCE,
];
const AGENT_HOOK: &[Field] = &[
    required("type", OneOf(&["agent"])),
    required("prompt", Text),
    optional("model", Text),
    IF,
    TIMEOUT,
    STATUS,
    ONCE,
];
const HTTP_HOOK: &[Field] = &[
    required("type", OneOf(&["http"])),
    required("url", URL),
    optional("headers", Map(&Text)),
    optional("allowedEnvVars", TEXTS),
    ON_FAILURE,
    IF,
    TIMEOUT,
    STATUS,
    ONCE,
];
const TOOL_HOOK: &[Field] = &[
    required("type", OneOf(&["mcp_tool"])),
    required("server", Text),
    required("tool", Text),
    optional("input", Map(&Any)),
    ON_FAILURE,
    IF,
    TIMEOUT,
    STATUS,
    ONCE,
];
const ON_FAILURE: Field = optional("onFailure", OneOf(&["continue", "block"]));
const IF: Field = optional("if", Text);
const TIMEOUT: Field = optional("timeout", Positive);
const STATUS: Field = optional("statusMessage", Text);
const ONCE: Field = optional("once", Boolean);

const HOOK: Shape = Either(&[
    Record(COMMAND_HOOK, Take(&Any)),
    Record(PROMPT_HOOK, Take(&Any)),
    Record(AGENT_HOOK, Take(&Any)),
    Record(HTTP_HOOK, Take(&Any)),
    Record(TOOL_HOOK, Take(&Any)),
]);
const GROUPS: Shape = List(&Record(&[optional("matcher", Text), required("hooks", List(&HOOK))], Take(&Any)));

/// The keys beside `hooks` in a plugin's file of hooks.
pub const PLUGIN_HOOKS: Shape = Record(&[optional("description", Text), optional("modules", TEXTS)], Take(&Any));

/// What is wrong with the hooks of one event. Those of an unknown event are not looked at, and `null` stands for none.
pub fn hook_mismatches(event: Entry<'_>) -> Vec<Mismatch<'_>> {
    if is_event(event.name()) && !event.value.is_null() { GROUPS.mismatches_of(event) } else { Vec::new() }
}

/// Whether Claude Code skips a whole file of settings.
pub fn is_refused(settings: Node<'_>) -> bool {
    let mut guards =
        settings.get("hooks").into_iter().flat_map(Node::entries).filter(|it| GUARD_EVENTS.contains(&it.name()));
    !SETTINGS.takes(settings) || guards.any(|event| !hook_mismatches(event).is_empty())
}

/// Claude Code keeps these names for servers of its own, and drops a project's that has one.
pub const RESERVED_SERVERS: [&str; 3] = ["workspace", "computer-use", "claude-in-chrome"];

/// Some of the variables that are empty in the headers of a remote server. Each is in the record.
pub const WITHHELD_VARIABLES: [&str; 3] = ["ANTHROPIC_API_KEY", "AWS_SECRET_ACCESS_KEY", "NPM_TOKEN"];

const REMOTE_TYPES: Shape = OneOf(&["http", "sse", "ws", "streamable-http"]);
pub const LOCAL_SERVER: Shape = Record(
    &[
        optional("type", Either(&[OneOf(&["stdio"]), REMOTE_TYPES])),
        required("command", Filled(&Text)),
        optional("args", TEXTS),
        optional("env", Map(&Text)),
        optional("timeout", Integer(1)),
        optional("alwaysLoad", Boolean),
    ],
    Take(&Any),
);
pub const REMOTE_SERVER: Shape = Record(
    &[
        required("type", REMOTE_TYPES),
        required("url", Text),
        optional("headers", Map(&Text)),
        optional("timeout", Integer(1)),
        optional("alwaysLoad", Boolean),
    ],
    Take(&Any),
);
