"""How the command of a hook in Claude Code gets at the data of a call, and how it stops one."""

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
    "stdin-by-path": "cat /dev/stdin",
    **{it: f'echo "${it}"' for it in VARIABLES},
    "in-braces": 'echo "${CLAUDE_TOOL_INPUT}"',
    "field": "echo '${tool_input.file_path}'",
    "template": "echo '{{file_path}}'",
}
REFUSAL = {"permissionDecision": "deny"}
ANSWERS = {
    "whole-form": {"hookSpecificOutput": {"hookEventName": "PreToolUse", **REFUSAL}},
    "without-event": {"hookSpecificOutput": REFUSAL},
    "at-the-top": REFUSAL,
    "permission-block": {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "block"}},
    "decision-block": {"decision": "block"},
    "decision-deny": {"decision": "deny"},
}
REFUSING = f"echo '{json.dumps(ANSWERS['whole-form'])}'\n"
FOLDERS = ["CLAUDE_PROJECT_DIR", "CLAUDE_PROJECT_ROOT", "CLAUDE_PLUGIN_ROOT", "workspaceFolder"]
# It is in the prompt, the path, the command and the output.
MARK = "quince"
CALLS = [f"Write {MARK}.txt", f"Bash echo {MARK}"]


def cases() -> list[Case]:
    found = [
        case(f"data/{event}/{name}", f'{read} >> "$CLAUDE_PROJECT_DIR/got"')
        for event in ["PreToolUse", "PostToolUse", "UserPromptSubmit"]
        for name, read in READS.items()
    ]
    for name, read in {"stdin": "cat", "variable": 'echo "$CLAUDE_TOOL_INPUT"'}.items():
        script = f'{read} >> "$CLAUDE_PROJECT_DIR/got"\n'
        found.append(case(f"script/PreToolUse/{name}", 'sh "$CLAUDE_PROJECT_DIR"/hook.sh', script))
    found += [case(f"guard/PreToolUse/from-{it}", f'sh "${{{it}}}/hook.sh" || true', REFUSING) for it in FOLDERS]
    found += [case(f"guard/PreToolUse/{name}", f"echo '{json.dumps(it)}'") for name, it in ANSWERS.items()]
    return found + [
        case(f"guard/{event}/exit-{status}", f'echo "Blocked" >&2; exit {status}')
        for event in ["PreToolUse", "UserPromptSubmit"]
        for status in [1, 2]
    ]


def case(case_id: str, command: str, script: str = "") -> Case:
    hooks = {case_id.split("/")[1]: [{"hooks": [{"type": "command", "command": command}]}]}
    files = {".claude/settings.json": json.dumps({"hooks": hooks}, indent=1)}
    return Case(case_id, ".claude/settings.json", files | ({"hook.sh": script} if script else {}))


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
