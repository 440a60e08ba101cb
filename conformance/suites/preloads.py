"""Which of the skills that an agent lists Claude Code gives to it."""

from ..calls import once, starting
from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments, plugin_files, texts_in
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = None

AGENT = "---\nname: worker\ndescription: Works.\nskills: [ship]\n---\nWork.\n"
FIELDS = {"plain": "", "for-users": "disable-model-invocation: true\n", "for-models": "user-invocable: false\n"}


def cases() -> list[Case]:
    return [case(home, name, fields) for home in [".claude", "plugin"] for name, fields in FIELDS.items()]


def case(home: str, name: str, fields: str) -> Case:
    skill = f"---\nname: ship\ndescription: Ships.\n{fields}---\nThe words of the skill.\n"
    files = {f"{home}/agents/worker.md": AGENT, f"{home}/skills/ship/SKILL.md": skill}
    return Case(f"{home}/{name}", f"{home}/agents/worker.md", files | plugin_files(home))


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    home = case.id.split("/")[0]
    agent = "kit:worker" if home == "plugin" else "worker"
    with sandbox(CLAUDE_CODE, [case]) as box:
        run = box.run(*CLAUDE_CODE.greeting, *plugin_arguments(home), script=once([starting(agent)]))
    return "whole" if any("words of the skill" in text for text in texts_in(run.requests)) else "ignored"
