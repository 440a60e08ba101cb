"""Which of Claude Code's settings hide a file, move its memory, choose a style, or set a variable."""

import json

from ..calls import once
from ..hosts import CLAUDE_CODE
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 3

EXCLUDES = ["**/web/CLAUDE.md", "**/web/**", "web/CLAUDE.md", "./web/CLAUDE.md", "web/**", "*/CLAUDE.md", "CLAUDE.md"]
SETTINGS: dict[str, Json] = {
    **{f"excludes/{it}": {"claudeMdExcludes": [it]} for it in EXCLUDES},
    **{f"memory/{it}": {"autoMemoryDirectory": it} for it in ["~/quince", "./quince", ".claude/quince"]},
    "memory/absolute": {"autoMemoryDirectory": "/proc/self/cwd/quince"},
    "memory/variable": {"autoMemoryDirectory": "${CLAUDE_PROJECT_DIR}/quince"},
    "hides/ignorePatterns": {"ignorePatterns": ["web/a.txt"]},
    "hides/deny": {"permissions": {"deny": ["Read(web/a.txt)"]}},
}
SHOWING = {"SessionStart": [{"hooks": [{"type": "command", "command": "env"}]}]}
VARIABLES = ["QUINCE", "MAX_MCP_OUTPUT_TOKENS", "HOME", "XDG_CONFIG_HOME", "TMPDIR", "TMP", "CLAUDE_CONFIG_DIR"]
VARIABLES += ["CLAUDE_CODE_TMPDIR", "CLAUDE_CODE_PLUGIN_CACHE_DIR", "CLAUDE_CODE_ENABLE_TELEMETRY"]
SETTINGS |= {f"env/{name}": {"env": {name: "quince"}, "hooks": SHOWING} for name in VARIABLES}
STYLE = ".claude/output-styles/terse.md"
STYLES = ["Few Words", "few words", "terse", "terse.md", STYLE]
NAMELESS_STYLES = ["terse", "Terse", "terse.md"]
FILES = {"web/CLAUDE.md": "The words of the notes.\n", "web/a.txt": "The words of the file.\n"}


def cases() -> list[Case]:
    subject = ".claude/settings.json"
    found = [Case(name, subject, {subject: json.dumps(it)} | FILES) for name, it in SETTINGS.items()]
    for kind, name, values in [("named", "name: Few Words\n", STYLES), ("nameless", "", NAMELESS_STYLES)]:
        style = {STYLE: f"---\n{name}description: Terse.\n---\nThe words of the style.\n"}
        found += [
            Case(f"style/{kind}/{it}", subject, {subject: json.dumps({"outputStyle": it})} | FILES | style)
            for it in values
        ]
    return found


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        read = once([("Read", {"file_path": str(box.workspace / "web/a.txt")})])
        told = json.dumps(box.run(*CLAUDE_CODE.greeting, script=read).requests)
    holds = {
        "excludes": "words of the notes" not in told,
        "memory": "quince" in told,
        "env": f"{case.id.removeprefix('env/')}=quince" in told,
        "style": "words of the style" in told,
        "hides": "words of the file" not in told,
    }
    return "whole" if holds[case.id.split("/")[0]] else "ignored"
