"""A command's Markdown file with each slip, and each key with each type of value."""

from ..front_matter import filled, slips, typed
from ..hosts import CLAUDE_CODE, COPILOT
from ..listings import NO_BUDGET, batches, group_of, plugin_arguments, plugin_files, seen_in, skills_listed, start_of
from ..record import Case, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = 50

READERS = {".claude": [CLAUDE_CODE, COPILOT], "plugin": [CLAUDE_CODE]}
KEYS = ["name", "description", "allowed-tools", "argument-hint", "model", "user-invocable"]


def cases() -> list[Case]:
    return [command(f"{home}/{name}", home, text) for home in READERS for name, text in [*slips(), *typed(KEYS)]]


def command(case_id: str, home: str, text: str) -> Case:
    path = f"{home}/commands/{token_of(case_id)}.md"
    return Case(case_id, path, {path: filled(text, case_id)} | plugin_files(home))


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {case.id: {} for case in cases}
    for batch in batches(cases, 50):
        home = group_of(batch[0])
        for host in READERS[home]:
            with sandbox(host, batch) as box:
                run = box.run(*host.greeting, *plugin_arguments(home), variables=NO_BUDGET)
            listing = skills_listed(host, run)
            typeable = start_of(run)["slash_commands"] if host == CLAUDE_CODE else []
            for case in batch:
                seen = sightings[case.id][host.id] = seen_in(listing, case)
                # The model is not told of a plugin's command without a description, but the user can type it.
                if seen["outcome"] == "gone" and any(case.token in name for name in typeable):
                    seen["outcome"] = "undescribed"
                # A command needs no description, so it can lose only one that it has.
                if seen["outcome"] == "undescribed" and not case.is_marked:
                    seen["outcome"] = "whole"
    return sightings
