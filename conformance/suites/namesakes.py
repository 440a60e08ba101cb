"""Two skills or two agents with one name, side by side."""

from ..front_matter import SOUND, filled
from ..hosts import CLAUDE_CODE, CODEX, COPILOT, GEMINI, OPENCODE, Host
from ..listings import agents_listed, plugin_arguments, plugin_files, skills_listed
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = None

READERS = {
    ".claude/skills": [CLAUDE_CODE],
    "plugin/skills": [CLAUDE_CODE],
    ".agents/skills": [CODEX, OPENCODE, COPILOT, GEMINI],
    ".claude/agents": [CLAUDE_CODE, COPILOT],
    "plugin/agents": [CLAUDE_CODE],
    ".github/agents": [COPILOT],
}


def cases() -> list[Case]:
    return [pair(folder) for folder in READERS]


def pair(folder: str) -> Case:
    ending = "/SKILL.md" if folder.endswith("skills") else ".md"
    files = {f"{folder}/{it}{ending}": filled(SOUND.replace("NAME", "twin"), it) for it in ["one", "two"]}
    return Case(folder, max(files), files | plugin_files(folder.split("/")[0]))


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {host.id: observe_on(host, case) for host in READERS[case.id]} for case in cases}


def observe_on(host: Host, case: Case) -> Seen:
    with sandbox(host, [case]) as box:
        run = box.run(*host.greeting, *plugin_arguments(case.id.split("/")[0]))
    listed = skills_listed if case.id.endswith("skills") else agents_listed
    told = " ".join(entry["told"] or "" for entry in listed(host, run))
    return {"outcome": "whole" if all(token_of(it) in told for it in ["one", "two"]) else "gone"}
