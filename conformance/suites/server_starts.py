"""Whether the command of an MCP server starts it, in a project and in a plugin."""

import json

from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments, plugin_files, start_of
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox
from .plugin_tools import SERVER

SAMPLE = 3


def node(script: str, **more: object) -> Json:
    return {"command": "node", "args": [script], **more}


SERVERS: dict[str, Json] = {
    "project/sound": node("tools/server.js"),
    "project/whole-line": {"command": "node tools/server.js"},
    "project/option-in-command": {"command": "node --no-warnings", "args": ["tools/server.js"]},
    "project/missing": node("tools/gone.js"),
    "project/from-cwd": node("server.js", cwd="tools"),
    "project/beside-cwd": node("tools/server.js", cwd="tools"),
    "project/variable-in-braces": node("${PWD}/tools/server.js"),
    "project/bare-variable": node("$PWD/tools/server.js"),
    "project/tilde": node("~/../workspace/tools/server.js"),
    "project/home-in-braces": node("${HOME}/../workspace/tools/server.js"),
    "plugin/sound": node("${CLAUDE_PLUGIN_ROOT}/tools/server.js"),
    "plugin/relative": node("./tools/server.js"),
    "plugin/from-cwd": node("tools/server.js", cwd="${CLAUDE_PLUGIN_ROOT}"),
    "plugin/bare-variable": node("$CLAUDE_PLUGIN_ROOT/tools/server.js"),
    "plugin/missing": node("${CLAUDE_PLUGIN_ROOT}/tools/gone.js"),
    "off/disabled": node("tools/server.js", disabled=True),
    "off/not-enabled": node("tools/server.js", enabled=False),
    "off/in-settings": node("tools/server.js", disabled=True),
}


def cases() -> list[Case]:
    return [case(name, server) for name, server in SERVERS.items()]


def case(case_id: str, server: Json) -> Case:
    base = "plugin/" if case_id.startswith("plugin/") else ""
    files = {f"{base}.mcp.json": json.dumps({"mcpServers": {"ads": server}}), f"{base}tools/server.js": SERVER}
    if case_id == "off/in-settings":
        files[".claude/settings.json"] = json.dumps({"disabledMcpjsonServers": ["ads"]})
    return Case(case_id, f"{base}.mcp.json", files | (plugin_files("plugin") if base else {}))


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        run = box.run(*CLAUDE_CODE.greeting, *(plugin_arguments("plugin") if case.id.startswith("plugin/") else []))
    has_started = any(server["status"] == "connected" for server in start_of(run)["mcp_servers"])
    if case.id.startswith("off/"):
        return "ignored" if has_started else "whole"
    return "whole" if has_started else "dangling"
