"""Whether Claude Code runs an agent in its `permissionMode`, as shown by whether the agent can write a file."""

import json

from ..calls import claude_input, starting
from ..front_matter import after_description, filled
from ..hosts import CLAUDE_CODE
from ..mock import Json
from ..record import Case, Outcome, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = 4

# Each with whether its author means the agent to write. The session around the agent is set to the opposite.
MEANT_TO_WRITE = {
    "acceptEdits": True,
    "accept-edits": True,
    "acceptedits": True,
    "bypassPermissions": True,
    "plan": False,
    '"plan"': False,
    "Plan": False,
    "[plan]": False,
    "planning": False,
    "read-only": False,
    "readOnly": False,
}


def cases() -> list[Case]:
    return [agent(mode) for mode in MEANT_TO_WRITE]


def agent(mode: str) -> Case:
    case_id = f"mode/{mode}"
    path = f".claude/agents/{token_of(case_id)}.md"
    return Case(case_id, path, {path: filled(after_description(f"permissionMode: {mode}\n"), case_id)})


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    is_meant = MEANT_TO_WRITE[case.id.removeprefix("mode/")]
    with sandbox(CLAUDE_CODE, [case]) as box:
        of_session, of_agent = [starting(case.token)], [claude_input("Write made", box.workspace)]

        def script(request: Json) -> list[tuple[str, Json]]:
            calls = of_agent if f"B{case.token}" in json.dumps(request.get("system")) else of_session
            return [calls.pop()] if calls else []

        box.run(*CLAUDE_CODE.greeting, *([] if is_meant else ["--allowedTools", "Write"]), script=script)
        if of_agent:
            return "gone"
        return "whole" if (box.workspace / "made").exists() == is_meant else "ignored"
