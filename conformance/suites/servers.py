"""MCP servers in each shape and place."""

import json

from ..hosts import CLAUDE_CODE
from ..listings import start_of
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 8

# Nothing listens there, in a network with only loopback.
URL = "http://127.0.0.1:9/mcp"
LOCAL: Json = {"command": "true"}
TIMEOUTS = {"in-ms": 30000, "as-text": "30", "zero": 0, "fraction": 1.5}
SERVERS: dict[str, object] = {
    "local": LOCAL,
    "stdio": LOCAL | {"type": "stdio", "args": ["a"], "env": {"A": "b"}},
    "own-keys": LOCAL | {"description": "a", "cwd": ".", "disabled": False},
    "type-local": LOCAL | {"type": "local"},
    "command-as-list": {"command": ["true"]},
    "command-empty": {"command": ""},
    "arguments-as-text": LOCAL | {"args": "a"},
    "argument-as-number": LOCAL | {"args": [1]},
    "variable-as-number": LOCAL | {"env": {"A": 1}},
    **{f"timeout-{name}": LOCAL | {"timeout": it} for name, it in TIMEOUTS.items()},
    "remote-timeout-as-text": {"type": "http", "url": URL, "timeout": "30"},
    "no-type": {"url": URL},
    "no-url": {"type": "http"},
    "header-as-number": {"type": "http", "url": URL, "headers": {"A": 1}},
    "as-text": "true",
    "empty": {},
    "address-under-other-key": {"serverUrl": URL},
    "typed-address-under-other-key": {"type": "http", "httpUrl": URL},
    "always-load": LOCAL | {"alwaysLoad": True},
    "always-load-as-text": LOCAL | {"alwaysLoad": "true"},
    "remote-always-load-as-text": {"type": "http", "url": URL, "alwaysLoad": "true"},
    **{
        f"type-{it}": {"type": it, "url": URL}
        for it in ["http", "sse", "ws", "streamable-http", "streamableHttp", "remote"]
    },
}
FILES: dict[str, tuple[str, str]] = {
    **{
        f"server/{name}": (".mcp.json", json.dumps({"mcpServers": {"a": it, "b": LOCAL}}))
        for name, it in SERVERS.items()
    },
    "file/no-wrapper": (".mcp.json", json.dumps({"a": LOCAL, "b": LOCAL})),
    "file/other-wrapper": (".mcp.json", json.dumps({"servers": {"a": LOCAL, "b": LOCAL}})),
    "file/comment": (".mcp.json", "// Ours\n" + json.dumps({"mcpServers": {"a": LOCAL, "b": LOCAL}})),
    **{
        f"place/{it}": (it, json.dumps({"mcpServers": {"a": LOCAL}}))
        for it in [".claude/settings.json", ".claude/.mcp.json", ".claude/mcp.json"]
    },
}
FILES |= {
    f"name/{it}": (".mcp.json", json.dumps({"mcpServers": {it: LOCAL, "b": LOCAL}}))
    for it in ["workspace", "computer-use", "claude-in-chrome", "workspaces"]
}
# The server makes a file in the folder that it is given.
FILES |= {
    f"argument/{it}": (".mcp.json", json.dumps({"mcpServers": {"a": {"command": "touch", "args": [f"{it}/got"]}}}))
    for it in [".", "${CLAUDE_PROJECT_DIR}", "${CLAUDE_PROJECT_DIR:-.}", "${CLAUDE_PLUGIN_ROOT}", "${workspaceFolder}"]
}


def cases() -> list[Case]:
    return [Case(name, path, {path: text}) for name, (path, text) in FILES.items()]


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": load(case)}} for case in cases}


def load(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        run = box.run(*CLAUDE_CODE.greeting, variables={"MCP_TIMEOUT": "200"})
        if case.id.startswith("argument/"):
            return "whole" if (box.workspace / "got").exists() else "ignored"
    names = [server["name"] for server in start_of(run)["mcp_servers"]]
    name = case.id.removeprefix("name/") if case.id.startswith("name/") else "a"
    return "whole" if name in names else "partial" if names else "gone"
