"""A SKILL.md with each slip, and each key with each type of value."""

from ..front_matter import after_description, file_with, filled, slips, typed
from ..hosts import CLAUDE_CODE, CODEX, COPILOT, GEMINI, OPENCODE
from ..listings import NO_BUDGET, batches, group_of, seen_in, skills_listed
from ..record import Case, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = 150

# Between them, all five hosts read these two folders.
READERS = {".claude": [CLAUDE_CODE], ".agents": [CODEX, OPENCODE, COPILOT, GEMINI]}
KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools", "argument-hint", "model"]
KEYS += ["user-invocable", "disable-model-invocation", "context", "version", "when_to_use", "arguments", "hooks"]
KEYS += ["effort", "agent", "disallowed-tools", "shell", "background"]
OTHERS = {
    "user-invocable-yes": after_description("user-invocable: yes\n"),
    "user-invocable-capital": after_description("user-invocable: True\n"),
    "short-description": after_description("metadata:\n  short-description: Does it\n"),
    "short-description-list": after_description("metadata:\n  short-description: [a]\n"),
    "short-description-number": after_description("metadata:\n  short-description: 1\n"),
    "long-compatibility": after_description(f"compatibility: {'x' * 501}\n"),
    "long-with-when-to-use": file_with(f"name: NAME\ndescription: FROM {'x' * 900}\nwhen_to_use: {'y' * 900} UPTO\n"),
    "long-in-bytes": file_with(f"name: NAME\ndescription: FROM {'語' * 900} UPTO\n"),
    "long-in-utf-16": file_with(f"name: NAME\ndescription: FROM {'🚀' * 900} UPTO\n"),
    "hint-with-bar": after_description("argument-hint: [a|b] <c>\n"),
    "hint-with-two": after_description("argument-hint: [a] [b]\n"),
    "tools-with-patterns": after_description("allowed-tools: Bash(git add:*), Bash(npm run *), Read\n"),
    "tools-star": after_description("allowed-tools: *\n"),
}


def cases() -> list[Case]:
    texts = [*slips(), *typed(KEYS), *((f"other/{name}", text) for name, text in OTHERS.items())]
    return [
        skill(f"{home}/{name}", home, text)
        for home in READERS
        for name, text in texts
        # Only Claude Code reads `when_to_use`.
        if home == ".claude" or name != "other/long-with-when-to-use"
    ]


def skill(case_id: str, home: str, text: str) -> Case:
    path = f"{home}/skills/{token_of(case_id)}/SKILL.md"
    return Case(case_id, path, {path: filled(text, case_id)})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {case.id: {} for case in cases}
    for home, hosts in READERS.items():
        for host in hosts:
            # Codex and Copilot shorten a long listing.
            for batch in batches(
                [case for case in cases if group_of(case) == home], 50 if host in (CODEX, COPILOT) else 600
            ):
                with sandbox(host, batch) as box:
                    listing = skills_listed(host, box.run(*host.greeting, variables=NO_BUDGET))
                for case in batch:
                    sightings[case.id][host.id] = seen_in(listing, case)
    return sightings
