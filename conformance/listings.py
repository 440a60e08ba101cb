"""What a host tells its model of the skills and agents that it loaded."""

import html
import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from .hosts import CLAUDE_CODE, CODEX, COPILOT, GEMINI, Host
from .mock import Json
from .record import Case, Seen
from .sandbox import Run

# Claude Code would otherwise leave descriptions out of a long listing.
NO_BUDGET = {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1000000"}


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts_in(part)


def entries(run: Run, start: str, entry: str) -> list[re.Match[str]]:
    """The matches of `entry` in whatever follows `start`."""
    if not run.requests:
        raise RuntimeError(f"the host sent nothing to its model: {run.stderr}")
    listings = {text.partition(start)[2] for text in texts_in(run.requests)}
    return [found for listing in sorted(listings) for found in re.finditer(entry, listing, re.DOTALL | re.MULTILINE)]


def skills_listed(host: Host, run: Run) -> list[re.Match[str]]:
    if host == CLAUDE_CODE:
        return entries(run, "available for use with the Skill tool:", r"^- [^\n]*?(?:: (?P<told>[^\n]*))?$")
    if host == CODEX:
        return entries(run, "<skills_instructions>", r"^- [^\n]*?: (?P<told>[^\n]*?) ?\(file: [^\n]*\)$")
    return entries(run, "<available_skills>", r"<skill>.*?<description>(?P<told>.*?)</description>.*?</skill>")


def agents_listed(host: Host, run: Run) -> list[re.Match[str]]:
    if host == CLAUDE_CODE:
        return entries(run, "Available agent types", r"^- [^\n]*?: (?P<told>.*?) \(Tools: [^\n]*\)$")
    if host == COPILOT:
        return entries(run, "User-provided custom agents:", r"^- \*\*[^\n]*?\*\*: ?(?P<told>.*?)(?=\n- \*\*|\Z)")
    assert host == GEMINI
    return entries(run, "sub-agents are available:", r"^- \S* -> (?P<told>.*?)(?=\n- \S* -> |\n\nRemember)")


def seen_in(listing: list[re.Match[str]], case: Case) -> Seen:
    entry = next((entry for entry in listing if case.token in entry[0].lower()), None)
    return seen_as(case, html.unescape(entry["told"] or "")) if entry else {"outcome": "gone"}


def seen_as(case: Case, description: str) -> Seen:
    """For a case that was loaded with this description. A host may take one from the body, or make one up."""
    told = " ".join(description.split())
    start, end, body = (f"{mark}{case.token}" for mark in "AZB")
    # A host that found no front matter may quote its lines as if they were prose.
    if start in told and "description:" not in told.lower():
        return {"outcome": "whole" if end in told and body not in told else "cut", "told": told}
    is_its_own = told and not case.is_marked and case.token not in told
    return {"outcome": "whole" if is_its_own else "undescribed", "told": told}


def batches(cases: list[Case], size: int) -> Iterator[list[Case]]:
    """Cases that can share a run. Those of two folders cannot, since one may hide the other."""
    for _, group in groupby(sorted(cases, key=group_of), key=group_of):
        members = list(group)
        yield from (members[start : start + size] for start in range(0, len(members), size))


def group_of(case: Case) -> str:
    return case.id.split("/")[0]


def plugin_files(home: str) -> dict[str, str]:
    """What makes the folder `plugin` a plugin."""
    return {"plugin/.claude-plugin/plugin.json": '{"name": "kit"}\n'} if home == "plugin" else {}


def plugin_arguments(home: str) -> list[str]:
    return ["--plugin-dir", "plugin"] if home == "plugin" else []


def start_of(run: Run) -> Json:
    """The event in which Claude Code lists all that it has loaded."""
    events: Iterator[Json] = map(json.loads, run.stdout.splitlines())
    return next(event for event in events if event.get("subtype") == "init")
