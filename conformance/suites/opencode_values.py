"""OpenCode's configuration, agents and commands with each type of value."""

import json
import urllib.error
from pathlib import Path

from .. import front_matter, json_values
from ..calls import ask_opencode, opencode_server
from ..hosts import OPENCODE
from ..mock import Json
from ..record import Case, Outcome, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = 40

KEYS = ["model", "logLevel", "share", "autoupdate", "instructions", "skills", "skills.paths", "permission", "tools"]
KEYS += ["permission.bash", "permission.webfetch", "agent", "agent.a", "agent.a.mode", "agent.a.tools", "command.c"]
KEYS += ["mcp", "mcp.m", "lsp", "formatter", "compaction.auto", "watcher.ignore", "provider.p", "provider.p.models"]
KEYS += ["server.port", "snapshot", "theme", "experimental.batch_tool"]
KEYS += ["formatter.f.command", "lsp.rust.command", "provider.p.models.m.limit", "provider.p.options.timeout"]
KEYS += ["references.r", "agent.a.prompt"]
AGENT_KEYS = ["name", "description", "mode", "model", "temperature", "tools", "permission", "color", "steps"]
AGENT_KEYS += ["hidden", "options", "prompt", "mine"]
FIELDS = {"agents": AGENT_KEYS, "commands": ["description", "agent", "model", "subtask"], "modes": ["tools"]}
# PROBE is a word that the loaded configuration must hold.
CONFIGS: dict[str, Json] = {
    "sound": {"permission": {"bash": {"PROBE": "deny"}}},
    "permissions": {"permissions": {"bash": "deny"}},
    "permissions-as-list": {"permissions": [{"action": "bash", "resource": "*", "effect": "deny"}]},
    "agent-permissions": {"agent": {"a": {"permissions": {"bash": "deny"}}}},
    "misspelt": {"permision": {"bash": {"PROBE": "deny"}}},
    "unknown": {"mine": "PROBE"},
    "unknown-within": {"compaction": {"mine": "PROBE"}},
    "action-unknown": {"permission": {"bash": "never"}},
    "action-capital": {"permission": {"bash": {"rm *": "Deny"}}},
    "patterns-for-webfetch": {"permission": {"webfetch": {"*": "deny"}}},
    "servers-of-another-host": {"mcpServers": {"PROBE": {"command": "true"}}},
    "server-sound": {"mcp": {"PROBE": {"type": "local", "command": ["true"], "enabled": False}}},
    "server-command-as-text": {"mcp": {"m": {"type": "local", "command": "true"}}},
    "server-without-type": {"mcp": {"m": {"command": ["true"]}}},
    "server-of-other-type": {"mcp": {"m": {"type": "stdio", "command": ["true"]}}},
    "server-env": {"mcp": {"m": {"type": "local", "command": ["true"], "env": {"A": "PROBE"}}}},
    "server-switch": {"mcp": {"PROBE": {"enabled": False}}},
    "servers-nested": {"mcp": {"servers": {"PROBE": {"type": "local", "command": ["true"], "disabled": True}}}},
    "agents-plural": {"agents": {"PROBE": {"description": "Does it."}}},
    "commands-plural": {"commands": {"PROBE": {"template": "Go."}}},
    "providers-plural": {"providers": {"PROBE": {}}},
    "skills-as-list": {"skills": ["PROBE"]},
    "model-as-record": {"model": {"providerID": "a", "model": "b"}},
    "command-without-template": {"command": {"c": {"description": "Does it."}}},
    "color-name": {"agent": {"a": {"color": "blue"}}},
    "color-hex": {"agent": {"PROBE": {"color": "#00ff00"}}},
    "color-short": {"agent": {"a": {"color": "#0f0"}}},
    "file": {"agent": {"a": {"prompt": "{file:./level.txt}"}}},
    "file-as-action": {"permission": {"bash": "{file:./level.txt}"}},
    "file-missing": {"agent": {"a": {"prompt": "{file:./gone.md}"}}},
    "file-is-folder": {"agent": {"a": {"prompt": "{file:.}"}}},
    "variable": {"username": "{env:HOME}"},
    "server-arguments": {"mcp": {"m": {"type": "local", "command": ["true"], "args": ["PROBE"]}}},
    "server-secret-as-number": {"mcp": {"m": {"type": "remote", "url": "a", "oauth": {"clientId": 1}}}},
    "formatter-env": {"formatter": {"f": {"command": ["true"], "env": {"A": "PROBE"}}}},
    "lsp-off": {"lsp": {"rust": {"disabled": True, "command": "true"}}},
    "lsp-on": {"lsp": {"rust": {"disabled": False}}},
    "lsp-without-command": {"lsp": {"rust": {"initialization": {}}}},
    "lsp-own": {"lsp": {"go": {"command": ["PROBE"], "extensions": [".go"]}}},
    "lsp-own-without-extensions": {"lsp": {"go": {"command": ["PROBE"]}}},
    "lsp-built-in": {"lsp": {"gopls": {"command": ["PROBE"]}}},
    "provider-key-outside": {"provider": {"p": {"apiKey": "PROBE"}}},
    "provider-address-outside": {"provider": {"p": {"baseURL": "PROBE"}}},
    "plugin-with-options": {"plugin": [["./a.js", {"a": 1}]]},
    "policy-without-effect": {"experimental": {"policies": [{"action": "provider.use", "resource": "a"}]}},
    "origins-as-text": {"server": {"cors": "a"}},
    "output-of-no-lines": {"tool_output": {"max_lines": 0}},
    "image-width-as-text": {"attachment": {"image": {"max_width": "1"}}},
    "enterprise-url-as-number": {"enterprise": {"url": 1}},
    "provider-env-as-text": {"provider": {"p": {"env": "KEY"}}},
    "provider-key-empty": {"provider": {"p": {"options": {"apiKey": None}}}},
    "reference-to-folder": {"references": {"r": {"path": "PROBE"}}},
}
MODELS: dict[str, Json] = {
    "sound": {"limit": {"context": 9, "output": 1}, "cost": {"input": 0, "output": 0.5}, "interleaved": "mine"},
    "limit-without-output": {"limit": {"context": 9}},
    "cost-without-output": {"cost": {"input": 1}},
    "modality-unknown": {"modalities": {"input": ["file"]}},
    "status-unknown": {"status": "stable"},
    "reasoning-as-map": {"reasoning": {"effort": "high"}},
    "variant-as-text": {"variants": {"high": "high"}},
    "variants-as-list": {"variants": [{"id": "high"}]},
    "header-as-number": {"headers": {"A": 1}},
    "key-unknown": {"tools": True},
}
# With `enabled`, OpenCode takes a faulty server for a mere switch.
SWITCHED_ON: dict[str, Json] = {
    "sound": {"type": "local", "command": ["PROBE"]},
    "command-as-text": {"type": "local", "command": "PROBE"},
    "variable-as-number": {"type": "local", "command": ["PROBE"], "environment": {"PORT": 5432}},
    "without-type": {"command": ["PROBE"]},
    "of-other-type": {"type": "http", "url": "PROBE"},
    "without-url": {"type": "remote", "uri": "PROBE"},
    "oauth-true": {"type": "remote", "url": "PROBE", "oauth": True},
    "timeout-as-text": {"type": "remote", "url": "PROBE", "timeout": "5"},
}
DEFAULT_AGENTS: dict[str, Json] = {
    "primary": {"default_agent": "plan"},
    "subagent": {"default_agent": "explore"},
    "hidden": {"default_agent": "title"},
    "made-primary": {"default_agent": "explore", "agent": {"explore": {"mode": "primary"}}},
    "own": {"default_agent": "a", "agent": {"a": {}}},
    "own-subagent": {"default_agent": "a", "agent": {"a": {"mode": "subagent"}}},
    "own-hidden": {"default_agent": "a", "agent": {"a": {"hidden": True}}},
    "own-renamed": {"default_agent": "a", "agent": {"a": {"name": "Boss"}}},
    "disabled": {"default_agent": "build", "agent": {"build": {"disable": True}}},
}
# OpenCode fills these in before it parses the text.
SUBSTITUTIONS = {
    "unquoted": '{"subagent_depth": {env:DO_NOT_TRACK}}',
    "quoted-number": '{"subagent_depth": "{env:DO_NOT_TRACK}"}',
    "unquoted-part": '{"snapshot": {env:UNSET}true}',
    "in-line-comment": '{\n  // "username": "{file:./gone.md}"\n}',
    "in-late-comment": '{"snapshot": true // or {file:./gone.md}\n}',
    "in-block-comment": '{/* "username": "{file:./gone.md}" */}',
}
# Each server writes down what it was given, which is to be the value of LANG.
VARIABLES = {"own": "{env:LANG}", "of-a-shell": "${LANG}", "of-an-editor": "${env:LANG}"}
SERVERS: dict[str, Json] = {}
for form, variable in VARIABLES.items():
    writer = ["sh", "-c", 'echo "$A$0" > given.txt']
    SERVERS[f"environment/{form}"] = {"type": "local", "command": [*writer, ""], "environment": {"A": variable}}
    SERVERS[f"argument/{form}"] = {"type": "local", "command": [*writer, variable]}
PRIMARY = "---\nmode: primary\nname: {}\n---\nWork.\n"
PRIMARY_NAMES = {"list": "[a]", "map": "{a: b}", "number": "3"}
AGENTS = {
    "tools-of-claude": "tools: Read, Grep\n",
    "tools-as-switches": "tools:\n  bash: false\n",
    "tools-with-words": "tools:\n  bash: no\n",
    "color-unquoted": "color: #00ff00\n",
    "color-of-theme": "color: accent\n",
    "permissions": "permissions:\n  bash: deny\n",
    "action-as-boolean": "permission:\n  bash: false\n",
    "action-empty": "permission:\n  bash:\n",
}


def cases() -> list[Case]:
    configs = [*json_values.typed(KEYS), *((f"other/{name}", config) for name, config in CONFIGS.items())]
    configs += [(f"variable/{name}", {"mcp": {"m": server}}) for name, server in SERVERS.items()]
    configs += [(f"model/{name}", {"provider": {"p": {"models": {"m": model}}}}) for name, model in MODELS.items()]
    configs += [(f"on/{name}", {"mcp": {"m": server | {"enabled": True}}}) for name, server in SWITCHED_ON.items()]
    configs += [("on/nested", {"mcp": {"servers": {"m": SWITCHED_ON["command-as-text"]}}})]
    configs += [(f"default/{name}", config) for name, config in DEFAULT_AGENTS.items()]
    found = [one(f"config/{name}", "opencode.json", json.dumps(config, indent=1)) for name, config in configs]
    found += [one(f"config/substitution/{name}", "opencode.json", text) for name, text in SUBSTITUTIONS.items()]
    for kind, keys in FIELDS.items():
        texts = [*front_matter.typed(keys)]
        if kind == "agents":
            texts += [(f"other/{name}", front_matter.after_description(lines)) for name, lines in AGENTS.items()]
            texts += [(f"primary-name/{it}", PRIMARY.format(name)) for it, name in PRIMARY_NAMES.items()]
        found += [one(f"{kind}/{name}", f".opencode/{kind}/a.md", text) for name, text in texts]
    return found


def one(case_id: str, name: str, text: str) -> Case:
    token = token_of(case_id)
    files = {name: front_matter.filled(text, case_id)} | ({"level.txt": "deny"} if "level.txt" in text else {})
    return Case(case_id, f"{token}/{name}", {f"{token}/{name}": text for name, text in files.items()})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    for start in range(0, len(cases), 100):
        batch = cases[start : start + 100]
        with sandbox(OPENCODE, batch) as box, opencode_server(box):
            for case in batch:
                sightings[case.id] = {OPENCODE.id: {"outcome": load(box.workspace / case.token, case)}}
    return sightings


def load(project: Path, case: Case) -> Outcome:
    try:
        text = json.dumps(ask_opencode(project, "/config"))
        if "/default/" in case.id or "/type/name/" in case.id or "/primary-name/" in case.id:
            send_message(project)
    except urllib.error.HTTPError:
        return "stops"
    if "/primary-name/" in case.id:
        try:
            send_message(project, agent="a")
        except urllib.error.HTTPError:
            return "refused"
    if "/variable/" in case.id:
        ask_opencode(project, "/mcp")
        return "whole" if (project / "given.txt").read_text() == "C.UTF-8\n" else "ignored"
    kind = case.id.split("/")[0]
    if kind != "config":
        return "whole" if json.loads(text).get("command" if kind == "commands" else "agent") else "gone"
    if "PROBE" in case.files[case.subject] and "PROBE" not in text:
        return "partial" if "/on/" in case.id else "ignored"
    return "whole"


def send_message(project: Path, **choices: str) -> None:
    """Only with the first message does OpenCode choose an agent and list the others."""
    session = ask_opencode(project, "/session", {"title": "a test"})["id"]
    ask_opencode(project, f"/session/{session}/message", {"parts": [{"type": "text", "text": "hi"}], **choices})
