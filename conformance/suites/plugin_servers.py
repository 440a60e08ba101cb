"""Whether a plugin's MCP server starts, and whether `mcpServers` gives a plugin's agent the tool of one."""

import json

from ..calls import once
from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments, plugin_files, start_of
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox
from .plugin_tools import SERVER
from .servers import URL

SAMPLE = 3

SOUND = {"mcpServers": {"ads": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"]}}}
AGENTS = {
    "named": "mcpServers: [ads]\n",
    "named-with-tools": "tools: Read\nmcpServers: [ads]\n",
    "inline": "mcpServers:\n  - ads:\n      command: node\n      args: [plugin/server.js]\n",
}
MANIFESTS = {"alone": {}, "beside-inline": SOUND}
BODY = "The words of the helper."


def cases() -> list[Case]:
    found = [*map(agent, AGENTS), *map(untyped, MANIFESTS), *map(placed, [".mcp.json", ".claude-plugin/.mcp.json"])]
    servers = json.dumps({"mcpServers": {"workspace": SOUND["mcpServers"]["ads"]}})
    files = {"plugin/.mcp.json": servers, "plugin/server.js": SERVER} | plugin_files("plugin")
    return [*found, Case("name/workspace", "plugin/.mcp.json", files)]


def placed(path: str) -> Case:
    files = {f"plugin/{path}": json.dumps(SOUND), "plugin/server.js": SERVER}
    return Case(f"place/{path}", f"plugin/{path}", files | plugin_files("plugin"))


def agent(name: str) -> Case:
    path = "plugin/agents/helper.md"
    files = {path: f"---\nname: helper\ndescription: Helps.\n{AGENTS[name]}---\n{BODY}\n", "plugin/server.js": SERVER}
    servers = {} if name == "inline" else {"plugin/.mcp.json": json.dumps(SOUND)}
    return Case(f"agent/{name}", path, files | servers | plugin_files("plugin"))


def untyped(name: str) -> Case:
    files = {
        "plugin/.mcp.json": json.dumps({"mcpServers": {"ads": {"url": URL}}}),
        "plugin/.claude-plugin/plugin.json": json.dumps({"name": "kit", **MANIFESTS[name]}),
        "plugin/server.js": SERVER,
    }
    return Case(f"no-type/{name}", "plugin/.mcp.json", files)


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    is_agent = case.id.startswith("agent/")
    start = {"subagent_type": "kit:helper", "description": "a test", "prompt": "Go.", "run_in_background": False}
    with sandbox(CLAUDE_CODE, [case]) as box:
        calls = once([("Agent", start)] if is_agent else [])
        # With tool search, a request would not list the tools of a server.
        variables = {"ENABLE_TOOL_SEARCH": "false"}
        run = box.run(*CLAUDE_CODE.greeting, *plugin_arguments("plugin"), script=calls, variables=variables)
    if not is_agent:
        states = {server["name"]: server["status"] for server in start_of(run)["mcp_servers"]}
        name = case.id.removeprefix("name/") if case.id.startswith("name/") else "ads"
        return "whole" if states.get(f"plugin:kit:{name}") == "connected" else "gone"
    request = next(request for request in run.requests if BODY in json.dumps(request.get("system")))
    return "whole" if any(tool["name"].endswith("ads__pay") for tool in request["tools"]) else "ignored"
