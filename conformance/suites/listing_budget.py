"""So many skills that Claude Code's list of them may pass its budget."""

from ..hosts import CLAUDE_CODE
from ..listings import skills_listed
from ..record import Case, Seen, Sightings
from ..sandbox import sandbox

SAMPLE = None

# How many skills there are, the length of each description, and the other lines of each.
LISTINGS = [(28, 800, ""), (30, 800, ""), (110, 200, ""), (116, 200, ""), (40, 800, "disable-model-invocation: true\n")]


def cases() -> list[Case]:
    return [listing(*shape) for shape in LISTINGS]


def listing(count: int, length: int, more: str) -> Case:
    files = {
        f".claude/skills/k{index:03}/SKILL.md": f"---\nname: k{index:03}\ndescription: {'x' * length}\n{more}---\nGo.\n"
        for index in range(count)
    }
    return Case(f"{count}-of-{length}{'-hidden' if more else ''}", max(files), files)


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: observe_one(case)} for case in cases}


def observe_one(case: Case) -> Seen:
    with sandbox(CLAUDE_CODE, [case]) as box:
        entries = skills_listed(CLAUDE_CODE, box.run(*CLAUDE_CODE.greeting))
    bare = [entry for entry in entries if entry[0].startswith("- k") and not entry["told"]]
    return {"outcome": "undescribed" if bare else "whole", "told": f"{len(bare)} without a description"}
