"""How the command of a hook in Claude Code gets at the data of a call, and with which status it stops one."""

import json

from ..calls import claude_input, once
from ..hosts import CLAUDE_CODE
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 6

VARIABLES = ["CLAUDE_TOOL_INPUT", "CLAUDE_FILE_PATH", "CLAUDE_FILE_PATHS", "CLAUDE_TOOL_INPUT_FILE_PATH"]
VARIABLES += ["CLAUDE_TOOL_NAME", "TOOL_INPUT", "TOOL_NAME", "FILE_PATH", "CLAUDE_COMMAND", "CLAUDE_TOOL_OUTPUT"]
VARIABLES += ["CLAUDE_USER_PROMPT"]
READS = {
    "stdin": "cat",
    **{it: f'echo "${it}"' for it in VARIABLES},
    "in-braces": 'echo "${CLAUDE_TOOL_INPUT}"',
    "field": "echo '${tool_input.file_path}'",
    "template": "echo '{{file_path}}'",
}
# It is in the prompt, the path, the command and the output.
MARK = "quince"
CALLS = [f"Write {MARK}.txt", f"Bash echo {MARK}"]


def cases() -> list[Case]:
    found = [
        case(f"data/{event}/{name}", f'{read} >> "$CLAUDE_PROJECT_DIR/got"')
        for event in ["PreToolUse", "PostToolUse", "UserPromptSubmit"]
        for name, read in READS.items()
    ]
    return found + [
        case(f"guard/{event}/exit-{status}", f'echo "Blocked" >&2; exit {status}')
        for event in ["PreToolUse", "UserPromptSubmit"]
        for status in [1, 2]
    ]


def case(case_id: str, command: str) -> Case:
    hooks = {case_id.split("/")[1]: [{"hooks": [{"type": "command", "command": command}]}]}
    return Case(case_id, ".claude/settings.json", {".claude/settings.json": json.dumps({"hooks": hooks}, indent=1)})


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        calls = once([claude_input(call, box.workspace) for call in CALLS])
        box.run("-p", MARK, "--allowedTools", "Bash,Write", script=calls)
        if case.id.startswith("guard/"):
            return "ignored" if (box.workspace / f"{MARK}.txt").exists() else "whole"
        got = (box.workspace / "got").read_text()
    return "whole" if any(word in got for word in [MARK, "Bash", "Write"]) else "ignored"
