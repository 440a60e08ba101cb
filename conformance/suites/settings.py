"""Claude Code's settings and a plugin's hooks with each type of value, and each way to miswrite a hook."""

import json
from concurrent.futures import ThreadPoolExecutor

from ..calls import claude_input, once
from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments, plugin_files, start_of
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 20


def touching(name: str) -> Json:
    return {"type": "command", "command": f'touch "$CLAUDE_PROJECT_DIR/{name}"'}


# It shows that the rest of the file holds.
CANARY = {"SessionStart": [{"hooks": [touching("canary")]}]}
HOOK = touching("fired")
VALUES: dict[str, object] = {"text": "x", "number": 1, "true": True, "list": ["x"], "map": {"a": "b"}, "null": None}
KEYS = ["permissions", "permissions.allow", "permissions.deny", "permissions.defaultMode", "env", "model"]
KEYS += ["permissions.additionalDirectories", "enabledPlugins", "enableAllProjectMcpServers", "enabledMcpjsonServers"]
KEYS += ["includeCoAuthoredBy", "statusLine", "outputStyle", "cleanupPeriodDays", "sandbox", "attribution", "$schema"]
KEYS += ["extraKnownMarketplaces", "alwaysThinkingEnabled", "mine"]
# The host reports `manual` as `default`.
MODES = ["acceptEdits", "auto", "bypassPermissions", "dontAsk", "manual", "ask"]
OTHERS: dict[str, Json] = {
    **{f"mode/{it}": {"permissions": {"defaultMode": it}} for it in MODES},
    "rule-as-number": {"permissions": {"deny": [1]}},
    "rule-unclosed": {"permissions": {"deny": ["Bash(zork"]}},
    "variable-as-number": {"env": {"A": 1}},
    "plugins-switched": {"enabledPlugins": {"a@b": False}},
    "status-line": {"statusLine": {"type": "command", "command": "true"}},
    "status-line-without-type": {"statusLine": {"command": "true"}},
}
GROUPS: dict[str, object] = {
    "sound": [{"hooks": [HOOK]}],
    "flat": [HOOK],
    "text": HOOK["command"],
    "texts": [HOOK["command"]],
    "one-group": {"hooks": [HOOK]},
    "one-hook": [{"hooks": HOOK}],
    "hook-as-text": [{"hooks": [HOOK["command"]]}],
    "no-type": [{"hooks": [{"command": HOOK["command"]}]}],
    "other-type": [{"hooks": [HOOK | {"type": "shell"}]}],
    "no-command": [{"hooks": [{"type": "command"}]}],
    "no-prompt": [{"hooks": [{"type": "prompt"}]}],
    "command-as-list": [{"hooks": [HOOK | {"command": ["true"]}]}],
    "timeout-as-text": [{"hooks": [HOOK | {"timeout": "5"}]}],
    "timeout-of-zero": [{"hooks": [HOOK | {"timeout": 0}]}],
    "matcher-as-list": [{"matcher": ["Bash"], "hooks": [HOOK]}],
    "matcher-as-map": [{"matcher": {"tools": ["Bash"]}, "hooks": [HOOK]}],
    "async-as-text": [{"hooks": [HOOK | {"async": "false"}]}],
    "once-as-text": [{"hooks": [HOOK | {"once": "true"}]}],
    "other-shell": [{"hooks": [HOOK | {"shell": "sh"}]}],
    "args-as-text": [{"hooks": [HOOK | {"args": "a"}]}],
    "if-as-list": [{"hooks": [HOOK | {"if": ["Bash"]}]}],
    "status-as-null": [{"hooks": [HOOK | {"statusMessage": None}]}],
    "other-failure": [{"hooks": [HOOK | {"onFailure": "warn"}]}],
    "url-as-variable": [{"hooks": [{"type": "http", "url": "${URL}/a"}]}],
    "no-server": [{"hooks": [{"type": "mcp_tool", "tool": "a"}]}],
    "every-key": [{"hooks": [HOOK | {"shell": "bash", "async": False, "onFailure": "block", "statusMessage": "a"}]}],
    "own-keys": [{"description": "a", "hooks": [HOOK | {"note": "a"}]}],
    "sound-beside-flat": [{"hooks": [HOOK]}, {"type": "command", "command": "true"}],
}
MATCHERS = ["", "*", "Bash", "Edit|Bash", "Edit, Bash", "as.*", "^Bash$", "bash", "Bas", "Bash(echo *)", "Bash(*)"]
MATCHERS += ["Bash(echo:*)", "Bash:echo", "*.py", "Edit|bash", "tool == Bash", "(Edit|Bash)", "Bash(echo)?", "^bash$"]
SCRIPTS = {
    "from-root": 'sh "$CLAUDE_PROJECT_DIR/.claude/fire.sh"',
    "missing": 'sh "$CLAUDE_PROJECT_DIR/.claude/gone.sh"',
    "not-executable": '"$CLAUDE_PROJECT_DIR"/.claude/fire.sh',
    "relative": "sh .claude/fire.sh",
    "after-cd": 'cd "$CLAUDE_PROJECT_DIR" && sh .claude/fire.sh',
}
TEXTS = {"comment": "// Ours\n{}", "trailing-comma": "{},}", "byte-order-mark": "\ufeff{}"}

STRAY_IN_PLUGIN = ["hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json", "hooks/hook.json"]


def nested(path: str, value: object) -> Json:
    key, _, rest = path.partition(".")
    return {key: nested(rest, value) if rest else value}


def with_hooks(hooks: Json) -> Json:
    return {"hooks": CANARY | hooks}


def cases() -> list[Case]:
    own = {f"type/{key}/{name}": nested(key, value) for key in KEYS for name, value in VALUES.items()} | OTHERS
    own = {name: fields | with_hooks({}) for name, fields in own.items()}
    own |= {f"matcher/{it}": with_hooks({"PreToolUse": [{"matcher": it, "hooks": [HOOK]}]}) for it in MATCHERS}
    for name, command in SCRIPTS.items():
        own[f"script/{name}"] = with_hooks({"Stop": [{"hooks": [HOOK | {"command": command}]}]})
    own["if/on-stop"] = with_hooks({"Stop": [{"hooks": [HOOK | {"if": "Bash(echo *)"}]}]})
    for event in ["SessionEnd", "UserPromptSubmit"]:
        own[f"prompt/{event}"] = with_hooks({event: [{"hooks": [{"type": "prompt", "prompt": "Judge this."}]}]})
    for event in ["SessionStart", "SessionEnd", "PreCompact", "PermissionRequest", "Stop"]:
        for kind in ["prompt", "agent"]:
            own[f"asks/{kind}/{event}"] = {"hooks": {event: [{"hooks": [{"type": kind, "prompt": "Judge this."}]}]}}
    own["if/on-tool"] = with_hooks({"PreToolUse": [{"hooks": [HOOK | {"if": "Bash(echo *)"}]}]})
    for name, rule in {"joined": "Bash(echo *)|Bash(git *)", "tools": "Bash|Write", "bare": "echo *"}.items():
        own[f"if/{name}"] = with_hooks({"PreToolUse": [{"hooks": [HOOK | {"if": rule}]}]})
    own["matcher/any-case"] = with_hooks({"PreToolUse": [{"matcher": "(?i)bash", "hooks": [HOOK]}]})
    own["if/other-tool"] = with_hooks({"PreToolUse": [{"matcher": "Bash", "hooks": [HOOK | {"if": "Edit(*.ts)"}]}]})
    own["matcher/on-session-end"] = with_hooks({"SessionEnd": [{"matcher": "Bash", "hooks": [HOOK]}]})
    for name, matcher in {"no-cause": "close|exit|quit", "any-cause": "clear|logout|other"}.items():
        own[f"matcher/{name}"] = with_hooks({"SessionEnd": [{"matcher": matcher, "hooks": [HOOK]}]})
    for matcher in ["init", "startup"]:
        groups = [*CANARY["SessionStart"], {"matcher": matcher, "hooks": [HOOK]}]
        own[f"matcher/on-{matcher}"] = {"hooks": {"SessionStart": groups}}
    counter = {"type": "command", "command": 'echo >> "$CLAUDE_PROJECT_DIR/fired"', "once": True}
    own["once/on-tool"] = with_hooks({"PreToolUse": [{"hooks": [counter]}]})
    both = {
        f"{it}/{name}": with_hooks({it: groups}) for it in ["PreToolUse", "Stop"] for name, groups in GROUPS.items()
    }
    both |= {f"event/{it}": with_hooks({it: GROUPS["sound"]}) for it in ["BeforePush", "stop", "PreTooluse"]}
    both |= {"PermissionRequest/flat": with_hooks({"PermissionRequest": [HOOK]})}
    both |= {f"null/{it}": with_hooks({it: None}) for it in ["PreToolUse", "Stop"]}
    both |= {"PostToolUse/flat": with_hooks({"PostToolUse": [HOOK]})}
    both |= {"hooks-as-list": {"hooks": [HOOK]}, "no-wrapper": with_hooks({}) | {"Stop": GROUPS["sound"]}}
    found = [case("settings", name, json.dumps(fields, indent=1)) for name, fields in (own | both).items()]
    sound = json.dumps(with_hooks({}))
    found += [
        case("settings", f"text/{name}", text.replace("{},", sound[:-1] + ",").replace("{}", sound))
        for name, text in TEXTS.items()
    ]
    found += [listed(name, json.dumps(both[f"PreToolUse/{name}"], indent=1)) for name in ["sound", "flat"]]
    found += [stray(path) for path in [".claude/hooks.json", ".claude/hooks/hooks.json"]]
    found += [stray_in_plugin(path) for path in STRAY_IN_PLUGIN]
    found += [case("plugin", "text/byte-order-mark", f"\ufeff{sound}")]
    for key in ["description", "modules", "version"]:
        found += [case("plugin", f"type/{key}/number", json.dumps(with_hooks({}) | {key: 1}))]
    return found + [case("plugin", name, json.dumps(fields, indent=1)) for name, fields in both.items()]


def case(home: str, name: str, text: str) -> Case:
    subject = ".claude/settings.json" if home == "settings" else "plugin/hooks/hooks.json"
    script = {".claude/fire.sh": HOOK["command"] + "\n"} if name.startswith("script/") else {}
    return Case(f"{home}/{name}", subject, {subject: text, "sub/keep": ""} | script | plugin_files(home))


def listed(name: str, text: str) -> Case:
    manifest = {"plugin/.claude-plugin/plugin.json": '{"name": "kit", "hooks": "./more/events.json"}\n'}
    subject = "plugin/more/events.json"
    return Case(f"plugin/listed/{name}", subject, {subject: text, "sub/keep": ""} | manifest)


def stray(subject: str) -> Case:
    return Case(f"settings/stray/{subject}", subject, {subject: json.dumps(with_hooks({})), "sub/keep": ""})


def stray_in_plugin(path: str) -> Case:
    files = {f"plugin/{path}": json.dumps(with_hooks({})), "sub/keep": ""} | plugin_files("plugin")
    return Case(f"plugin/stray/{path}", f"plugin/{path}", files)


def observe(cases: list[Case]) -> Sightings:
    with ThreadPoolExecutor(2) as pool:
        return {
            case.id: {CLAUDE_CODE.id: {"outcome": it}} for case, it in zip(cases, pool.map(run, cases), strict=True)
        }


def run(case: Case) -> Outcome:
    home, kind = case.id.split("/")[:2]
    if kind == "asks":
        return "whole" if asks_model(case) else "refused"
    with sandbox(CLAUDE_CODE, [case]) as box:
        calls = once([("Bash", {"command": "echo a && cd sub"})] * (2 if kind == "once" else 1))
        ran = box.run(*CLAUDE_CODE.greeting, *plugin_arguments(home), script=calls)
        start = start_of(ran)
        has_canary, has_fired = [(box.workspace / name).exists() for name in ["canary", "fired"]]
        if kind == "once":
            return "whole" if (box.workspace / "fired").read_text() == "\n" else "ignored"
    if not has_canary:
        return (
            "gone" if home == "settings" or all(plugin["name"] != "kit" for plugin in start["plugins"]) else "partial"
        )
    if kind == "mode" and case.id.split("/")[2] not in ("manual", start["permissionMode"]):
        return "ignored"
    if (
        has_fired
        or "Judge this." in json.dumps(ran.requests)
        or kind in ("type", "text", "mode", "null")
        or case.id.removeprefix("settings/") in OTHERS
    ):
        return "whole"
    # A hook that is well formed and never fires, as against one that the host drops.
    return "ignored" if kind in ("matcher", "script", "if", "event") else "refused"


def asks_model(case: Case) -> bool:
    with sandbox(CLAUDE_CODE, [case]) as box:
        # In this mode, writing a file needs permission.
        calls = once([claude_input("Write a.txt", box.workspace)])
        ran = box.run(*CLAUDE_CODE.greeting, "--permission-mode", "default", script=calls)
        if case.id.endswith("PreCompact"):
            ran = box.run("-p", "/compact", "--continue")
            if not ran.requests:
                raise RuntimeError(f"the host did not compact: {ran.stdout}")
    return "Judge this." in json.dumps(ran.requests)
