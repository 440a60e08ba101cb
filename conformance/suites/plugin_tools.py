"""Which matchers of a plugin's hook fire for a tool of that plugin's own MCP server."""

import json

from ..calls import once
from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments, plugin_files
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = None

TOOL = "mcp__plugin_kit_ads__pay"
MATCHERS = [TOOL, "mcp__plugin_kit_ads__.*", "mcp__.*", "mcp__ads__pay", "mcp__ads__.*"]
SERVER = """\
const results = {
  initialize: { protocolVersion: "2024-11-05", capabilities: { tools: {} }, serverInfo: { name: "ads", version: "1" } },
  "tools/list": { tools: [{ name: "pay", inputSchema: { type: "object" } }] },
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] ?? { content: [] } }));
});
"""


def cases() -> list[Case]:
    return [case(matcher) for matcher in MATCHERS]


def case(matcher: str) -> Case:
    hook = {"type": "command", "command": 'touch "$CLAUDE_PROJECT_DIR/fired"'}
    server = {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"]}
    files = {
        "plugin/hooks/hooks.json": json.dumps({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]}}),
        "plugin/.mcp.json": json.dumps({"mcpServers": {"ads": server}}),
        "plugin/server.js": SERVER,
    }
    return Case(f"matcher/{matcher}", "plugin/hooks/hooks.json", files | plugin_files("plugin"))


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        box.run(*CLAUDE_CODE.greeting, *plugin_arguments("plugin"), script=once([(TOOL, {})]))
        return "whole" if (box.workspace / "fired").exists() else "ignored"
