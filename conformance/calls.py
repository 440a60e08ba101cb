"""Making a host decide on tool calls. `zork` and `blip` are no programs, so a command that is allowed does nothing."""

import json
import subprocess
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .hosts import CLAUDE_CODE
from .mock import Json, Script
from .sandbox import Sandbox

# In a network of its own, every port is free.
PORT = 4096


def once(calls: list[tuple[str, Json]]) -> Script:
    """All the calls, in reply to the first request."""
    turns = [calls]
    return lambda _: turns.pop() if turns else []


def starting(agent: str) -> tuple[str, Json]:
    return "Agent", {"subagent_type": agent, "description": "a test", "prompt": "Work.", "run_in_background": False}


def claude_input(call: str, workspace: Path) -> tuple[str, Json]:
    tool, _, argument = call.partition(" ")
    if tool == "Bash":
        return tool, {"command": argument}
    path = workspace / argument
    if tool == "Read":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("x\n")
    return tool, {"file_path": str(path)} | ({"content": "x\n"} if tool == "Write" else {})


def claude_decisions(box: Sandbox, calls: list[str]) -> dict[str, str]:
    """A file of the project is read unless a rule is against it, so for `Read`, `allow` may also be `unset`."""
    decisions = ask_claude(box, calls)
    # With every call allowed, it stops only at those that a rule asks for.
    doubtful = [call for call in calls if decisions[call] == "unset"]
    again = ask_claude(box, doubtful, "--allowedTools", "Bash,Write") if doubtful else {}
    return decisions | {call: "ask" for call, decision in again.items() if decision != "allow"}


def ask_claude(box: Sandbox, calls: list[str], *arguments: str) -> dict[str, str]:
    inputs = [claude_input(call, box.workspace) for call in calls]
    run = box.run(*CLAUDE_CODE.greeting, *arguments, script=once(inputs))
    events = [json.loads(line) for line in run.stdout.splitlines()]
    blocks = [
        block for event in events if event["type"] in ("assistant", "user") for block in event["message"]["content"]
    ]
    ids = [block["id"] for block in blocks if block["type"] == "tool_use"]
    results = {block["tool_use_id"]: str(block["content"]) for block in blocks if block["type"] == "tool_result"}
    refusals = {event["tool_use_id"]: event for event in events if event.get("subtype") == "permission_denied"}

    def decision(call_id: str) -> str:
        if any(words in results[call_id] for words in ["been denied", "denied by", "deny rule", "No such tool"]):
            return "deny"
        if call_id not in refusals:
            return "allow"
        return "ask" if refusals[call_id].get("decision_reason_type") == "rule" else "unset"

    return {call: decision(call_id) for call, call_id in zip(calls, ids, strict=True)}


@contextmanager
def opencode_server(box: Sandbox) -> Iterator[None]:
    """One server reads many projects, which is far quicker than a run for each."""
    with box.running("serve", "--port", str(PORT)) as server:
        while server.poll() is None and "listening" not in (box.folder / "stdout").read_text():
            time.sleep(0.1)
        yield


def ask_opencode(project: Path, route: str, body: Json | None = None) -> Any:
    address = f"http://127.0.0.1:{PORT}{route}?{urllib.parse.urlencode({'directory': project})}"
    request = urllib.request.Request(
        address, (body and json.dumps(body).encode()) or None, {"content-type": "application/json"}
    )
    with urllib.request.urlopen(request, timeout=120) as reply:
        return json.loads(reply.read() or "null")


def opencode_input(call: str, project: Path) -> tuple[str, Json]:
    tool, _, argument = call.partition(" ")
    if tool == "bash":
        return tool, {"command": argument, "description": "a test"}
    return tool, {"filePath": str(project / argument)} | ({"content": "x\n"} if tool == "write" else {})


def opencode_decisions(box: Sandbox, project: Path, calls: list[str], agent: str = "build") -> dict[str, str]:
    subprocess.run(["git", "init", "--quiet", project], check=True)
    box.api.script = once([opencode_input(call, project) for call in calls])
    session = f"/session/{ask_opencode(project, '/session', {'title': 'a test'})['id']}"
    ask_opencode(project, f"{session}/prompt_async", {"agent": agent, "parts": [{"type": "text", "text": "hello"}]})
    asked: set[str] = set()
    parts: list[Json] = []
    deadline = time.monotonic() + 120
    while not any(part.get("text") == "done" for part in parts):
        if time.monotonic() > deadline:
            raise TimeoutError(f"OpenCode did not finish in {project}")
        time.sleep(0.1)
        for question in ask_opencode(project, "/permission"):
            # One that is about no call is about going on after several that failed.
            asked.update([question["tool"]["callID"]] if question.get("tool") else [])
            ask_opencode(project, f"/permission/{question['id']}/reply", {"reply": "once"})
        parts = [part for message in ask_opencode(project, f"{session}/message") for part in message["parts"]]

    def decision(part: Json) -> str:
        # A tool that is denied as a whole is not even offered.
        if any(words in json.dumps(part["state"]) for words in ["rule which prevents you", "unavailable tool"]):
            return "deny"
        return "ask" if part["callID"] in asked else "allow"

    tools = [part for part in parts if part["type"] == "tool"]
    return {call: decision(part) for call, part in zip(calls, tools, strict=True)}
