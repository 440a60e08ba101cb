"""Whether Claude Code makes a model of the name under `model`, or passes that name on as it is."""

from ..front_matter import filled
from ..hosts import CLAUDE_CODE
from ..record import Case, Outcome, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = 6

PATHS = {
    "agent": ".claude/agents/NAME.md",
    "command": ".claude/commands/NAME.md",
    "skill": ".claude/skills/NAME/SKILL.md",
}
MODELS = ["sonnet", "Opus", "haiku", "inherit", "sonnet[1m]", "opusplan", "claude-sonnet-4-5"]
MODELS += ["sonet", "inherits", "sonnet-4.5", "haiku-4-5", "opus4", "Sonnet 4.5"]


def cases() -> list[Case]:
    return [case(kind, model) for kind in PATHS for model in MODELS]


def case(kind: str, model: str) -> Case:
    case_id = f"{kind}/{model}"
    path = PATHS[kind].replace("NAME", token_of(case_id))
    return Case(
        case_id, path, {path: filled(f"---\nname: NAME\ndescription: Does it.\nmodel: {model}\n---\nGo.\n", case_id)}
    )


def observe(cases: list[Case]) -> Sightings:
    with sandbox(CLAUDE_CODE, cases) as box:
        return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(box, case)}} for case in cases}


def outcome_of(box: Sandbox, case: Case) -> Outcome:
    is_agent = case.id.startswith("agent/")
    run = box.run(*(["--agent", case.token, "-p", "Go."] if is_agent else ["-p", f"/{case.token}"]))
    asked_for = {request["model"] for request in run.requests if "model" in request}
    return "whole" if asked_for and all(model.startswith("claude-") for model in asked_for) else "dangling"
