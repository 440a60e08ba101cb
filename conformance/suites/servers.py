"""MCP servers in each shape and place, and imports in a CLAUDE.md."""

import json

from ..hosts import CLAUDE_CODE
from ..listings import start_of, texts_in
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 8

# Nothing listens there, in a network with only loopback.
URL = "http://127.0.0.1:9/mcp"
LOCAL: Json = {"command": "true"}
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
    "no-type": {"url": URL},
    "no-url": {"type": "http"},
    "header-as-number": {"type": "http", "url": URL, "headers": {"A": 1}},
    "as-text": "true",
    "empty": {},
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
# The server makes a file in the folder that it is given.
FILES |= {
    f"argument/{it}": (".mcp.json", json.dumps({"mcpServers": {"a": {"command": "touch", "args": [f"{it}/got"]}}}))
    for it in [".", "${CLAUDE_PROJECT_DIR}", "${CLAUDE_PROJECT_DIR:-.}", "${workspaceFolder}"]
}
IMPORTS = {
    "from-root": ("CLAUDE.md", "See @notes/style.md for more."),
    "from-folder": (".claude/CLAUDE.md", "@../notes/style.md"),
    "from-wrong-folder": (".claude/CLAUDE.md", "@notes/style.md"),
    "missing": ("CLAUDE.md", "@notes/gone.md"),
    "before-full-stop": ("CLAUDE.md", "See @notes/style.md."),
    "before-comma": ("CLAUDE.md", "See @notes/style.md, and go on."),
    "with-anchor": ("CLAUDE.md", "See @notes/style.md#part"),
    "rule-from-wrong-folder": (".claude/CLAUDE.md", "@.claude/rules/style.md"),
    "in-bold": ("CLAUDE.md", "See **@notes/style.md** now"),
}


def cases() -> list[Case]:
    servers = [Case(name, path, {path: text}) for name, (path, text) in FILES.items()]
    return servers + [importing(name, path, text) for name, (path, text) in IMPORTS.items()]


def importing(name: str, path: str, text: str) -> Case:
    notes = ".claude/rules/style.md" if name.startswith("rule") else "notes/style.md"
    return Case(f"import/{name}", path, {path: text + "\n", notes: "The words of the notes.\n"})


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": load(case)}} for case in cases}


def load(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        run = box.run(*CLAUDE_CODE.greeting, variables={"MCP_TIMEOUT": "200"})
        if case.id.startswith("argument/"):
            return "whole" if (box.workspace / "got").exists() else "ignored"
    if case.id.startswith("import/"):
        return "whole" if any("words of the notes" in text for text in texts_in(run.requests)) else "dangling"
    names = [server["name"] for server in start_of(run)["mcp_servers"]]
    return "whole" if "a" in names else "partial" if names else "gone"
