"""Which of the words that a user types Claude Code puts in each numbered place of a skill or a command."""

from ..front_matter import filled
from ..hosts import CLAUDE_CODE
from ..listings import texts_in
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = 4

# Each with its hint, and a body that is meant to become "Copy" and the words.
BODIES = {
    "one-from-0": ("<from>", "Copy $0"),
    "one-from-1": ("<from>", "Copy $1"),
    "two-from-0": ("<from> <to>", "Copy $0 $1"),
    "two-from-1": ("<from> <to>", "Copy $1 $2"),
    "indexed": ("<from> <to>", "Copy $ARGUMENTS[0] $1"),
    "all": ("<from> <to>", "Copy $ARGUMENTS"),
}
PATHS = {"skill": ".claude/skills/{}/SKILL.md", "command": ".claude/commands/{}.md"}


def cases() -> list[Case]:
    return [case(f"{kind}/{name}", path) for kind, path in PATHS.items() for name in BODIES]


def case(case_id: str, path: str) -> Case:
    hint, body = BODIES[case_id.split("/")[1]]
    path = path.format(token_of(case_id))
    text = f"---\nname: NAME\ndescription: Does it.\nargument-hint: {hint}\n---\nFROM\n\n{body}\n\nUPTO\n"
    return Case(case_id, path, {path: filled(text, case_id)})


def observe(cases: list[Case]) -> Sightings:
    with sandbox(CLAUDE_CODE, cases) as box:
        return {case.id: {CLAUDE_CODE.id: start(box, case)} for case in cases}


def start(box: Sandbox, case: Case) -> Seen:
    hint, _ = BODIES[case.id.split("/")[1]]
    words = " ".join(["plum", "pear"][: len(hint.split())])
    text = next(it for it in texts_in(box.run("-p", f"/{case.token} {words}").requests) if f"A{case.token}" in it)
    told = text.partition(f"A{case.token}")[2].partition(f"Z{case.token}")[0].strip()
    return {"outcome": "whole" if told == f"Copy {words}" else "rewritten", "told": told}
