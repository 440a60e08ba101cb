"""OpenCode's agents and commands with each slip. `opencode_values` has the types of their values."""

import json

from ..front_matter import filled, slips
from ..hosts import OPENCODE
from ..listings import batches, group_of, seen_as
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = 20

# The last line of each shows whether OpenCode reads that far.
LAST_LINES = {"agent": ("hidden", "hidden: false\n"), "command": ("subtask", "subtask: false\n")}


def cases() -> list[Case]:
    return [one(f"{kind}/{name}", kind, text) for kind in LAST_LINES for name, text in slips()]


def one(case_id: str, kind: str, text: str) -> Case:
    path = f".opencode/{kind}s/{token_of(case_id)}.md"
    return Case(case_id, path, {path: filled(text, case_id, LAST_LINES[kind][1])})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    for batch in batches(cases, 100):
        with sandbox(OPENCODE, batch) as box:
            sightings |= {case_id: {OPENCODE.id: seen} for case_id, seen in observe_in(box, batch).items()}
    return sightings


def observe_in(box: Sandbox, cases: list[Case]) -> dict[str, Seen]:
    run = box.run("debug", "config")
    if run.status != 0:
        culprit = next(case for case in cases if case.token in run.stderr)
        (box.workspace / culprit.subject).unlink()
        stopping: dict[str, Seen] = {culprit.id: {"outcome": "stops"}}
        return stopping | observe_in(box, [case for case in cases if case != culprit])
    return {case.id: seen_in_config(json.loads(run.stdout), case) for case in cases}


def seen_in_config(config: dict[str, dict[str, dict[str, str]]], case: Case) -> Seen:
    kind = group_of(case)
    fields = next((fields for name, fields in config[kind].items() if case.token in name.lower()), None)
    if fields is None:
        return {"outcome": "gone"}
    seen = seen_as(case, fields.get("description", ""))
    key, line = LAST_LINES[kind]
    if seen["outcome"] == "undescribed" and not case.is_marked:
        seen["outcome"] = "whole"
    if seen["outcome"] == "whole" and line.strip() in case.files[case.subject] and key not in fields:
        seen["outcome"] = "partial"
    return seen
