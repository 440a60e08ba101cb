"""From where OpenCode looks for the files under `instructions` in its configuration."""

import json

from ..hosts import OPENCODE
from ..listings import texts_in
from ..record import Case, Sightings
from ..sandbox import sandbox

SAMPLE = 1

# Each with its configuration, the path that this gives, and where the file is.
PLACES = {
    "from-root": ("opencode.json", "notes/style.md", "notes/style.md"),
    "pattern": ("opencode.json", "notes/*.md", "notes/style.md"),
    "missing": ("opencode.json", "notes/gone.md", "notes/style.md"),
    "inlined": ("opencode.json", "{file:notes/style.md}", "notes/style.md"),
    "own-folder/from-root": (".opencode/opencode.json", "notes/style.md", "notes/style.md"),
    "own-folder/from-beside": (".opencode/opencode.json", "notes/style.md", ".opencode/notes/style.md"),
    "own-folder/from-beside-up": (".opencode/opencode.json", "../notes/style.md", "notes/style.md"),
}


def cases() -> list[Case]:
    return [
        Case(
            name,
            configuration,
            {configuration: json.dumps({"instructions": [path]}), file: "The words of the notes.\n"},
        )
        for name, (configuration, path, file) in PLACES.items()
    ]


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    for case in cases:
        with sandbox(OPENCODE, [case]) as box:
            is_told = any("words of the notes" in text for text in texts_in(box.run(*OPENCODE.greeting).requests))
        sightings[case.id] = {OPENCODE.id: {"outcome": "whole" if is_told else "dangling"}}
    return sightings
