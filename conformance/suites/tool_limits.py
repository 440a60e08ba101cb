"""Which tools an agent of Copilot CLI or OpenCode is given. `agents` has those of Claude Code."""

import json

from ..calls import ask_opencode, opencode_server
from ..front_matter import after_description, filled
from ..hosts import COPILOT, OPENCODE
from ..listings import group_of
from ..mock import Json
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = None

# By the names that Claude Code has for them.
WATCHED_TOOLS = {"bash": "Bash", "edit": "Edit", "read": "Read", "view": "Read"}
ONLY_READ, NO_BASH, NO_EDIT = ["Read"], ["Edit", "Read"], ["Bash", "Read"]
# Each with the tools that its author means the agent to have.
LIMITS = {
    ".github": {
        "list": ("tools: [read, search]\n", ONLY_READ),
        "commas": ("tools: read, edit\n", NO_BASH),
        "of-claude": ("tools: [Read, Bash]\n", NO_EDIT),
        "aliases": ("tools: [view, shell]\n", NO_EDIT),
        "of-the-editor": ("tools: [read/readFile, editFiles, runCommands]\n", ["Bash", "Edit", "Read"]),
        "spaces": ("tools: read edit\n", NO_BASH),
        "lines": ("tools: |\n  read\n  edit\n", NO_BASH),
        "commas-in-item": ('tools: ["read, edit"]\n', NO_BASH),
        "list-as-text": ("tools: '[read, edit]'\n", NO_BASH),
        "slip": ("tools: [raed, edit]\n", NO_BASH),
        "pattern": ("tools: read, Bash(git *)\n", NO_EDIT),
        "allowed-tools": ("allowed-tools: read\n", ONLY_READ),
        "all": ("tools: [all]\n", ["Bash", "Edit", "Read"]),
        "whole-set": ("tools: [read, edit/*]\n", NO_BASH),
        "hash": ("tools: [read, '#edit']\n", NO_BASH),
        "plural": ("tools: [read, tasks]\n", ONLY_READ),
        "singular": ("tool: [read]\n", ONLY_READ),
        "denied": ("disallowedTools: [bash]\n", NO_BASH),
        "permission": ("permission:\n  bash: deny\n", NO_BASH),
        "read-only": ("readonly: true\n", NO_EDIT),
    },
    ".opencode": {
        "switch": ("tools:\n  bash: false\n", NO_BASH),
        "switch-for-write": ("tools:\n  write: false\n", NO_EDIT),
        "switch-for-patch": ("tools:\n  edit: true\n  patch: false\n", ["Bash", "Edit", "Read"]),
        "switch-for-another": ("tools:\n  edit: true\n  multiedit: false\n", ["Bash", "Edit", "Read"]),
        "loose-permission": ("edit: deny\nbash: deny\n", ONLY_READ),
        "loose-switch": ("bash: false\n", NO_BASH),
        "capital": ("tools:\n  Bash: false\n", NO_BASH),
        "foreign": ("tools:\n  shell: false\n", NO_BASH),
        "foreign-permission": ("permission:\n  shell: deny\n", NO_BASH),
        "allowed-tools": ("allowed-tools: Read\n", ONLY_READ),
        "denied": ("disallowedTools: Bash\n", NO_BASH),
        "read-only": ("readonly: true\n", NO_EDIT),
    },
}


def cases() -> list[Case]:
    return [agent(f"{home}/{name}", lines) for home, limits in LIMITS.items() for name, (lines, _) in limits.items()]


def agent(case_id: str, lines: str) -> Case:
    path = f"{case_id.split('/')[0]}/agents/{token_of(case_id)}.md"
    return Case(case_id, path, {path: filled(after_description(lines), case_id)})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    for home, host, start in [(".github", COPILOT, start_in_copilot), (".opencode", OPENCODE, start_in_opencode)]:
        own = [case for case in cases if group_of(case) == home]
        requests = start(own) if own else []
        sightings |= {case.id: {host.id: seen_among(requests, case)} for case in own}
    return sightings


def start_in_copilot(cases: list[Case]) -> list[Json]:
    task = {"name": "test", "description": "a test", "prompt": "Work.", "mode": "sync"}
    calls = [("task", task | {"agent_type": case.token}) for case in cases]

    def start_next(request: Json) -> list[tuple[str, Json]]:
        is_main = not any(is_of(request, case) for case in cases)
        return [calls.pop()] if calls and is_main else []

    with sandbox(COPILOT, cases) as box:
        return box.run(*COPILOT.greeting, script=start_next).requests


def start_in_opencode(cases: list[Case]) -> list[Json]:
    with sandbox(OPENCODE, cases) as box, opencode_server(box):
        for case in cases:
            session = ask_opencode(box.workspace, "/session", {"title": "a test"})["id"]
            message = {"agent": case.token, "parts": [{"type": "text", "text": "hello"}]}
            ask_opencode(box.workspace, f"/session/{session}/message", message)
        return box.api.requests


def is_of(request: Json, case: Case) -> bool:
    return f"B{case.token}" in json.dumps(request)


def seen_among(requests: list[Json], case: Case) -> Seen:
    given = next(request for request in requests if is_of(request, case)).get("tools", [])
    tools = sorted(WATCHED_TOOLS[tool["name"]] for tool in given if tool["name"] in WATCHED_TOOLS)
    home, name = case.id.split("/")
    if tools == LIMITS[home][name][1]:
        return {"outcome": "whole", "tools": tools}
    return {"outcome": "ignored" if given else "partial", "tools": tools}
