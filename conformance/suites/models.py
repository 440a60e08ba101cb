"""Whether a host makes a model of the name under `model`, and whether OpenCode finds its `default_agent`."""

import json

from ..front_matter import filled
from ..hosts import CLAUDE_CODE, OPENCODE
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
MODELS += ["fable", "best", "fable-5", "default", "fast", "auto"]
# Each file, with the arguments that make OpenCode use it.
OPENCODE_MODELS = {
    "agent": (".opencode/agents/a.md", "---\nmode: all\nmodel: MODEL\n---\nGo.\n", ["--agent", "a", "Go."]),
    "command": (".opencode/commands/a.md", "---\nmodel: MODEL\n---\nGo.\n", ["--command", "a"]),
    "inline": ("opencode.json", '{"agent": {"a": {"model": "MODEL"}}}', ["--agent", "a", "Go."]),
}


def cases() -> list[Case]:
    found = [case(kind, model) for kind in PATHS for model in MODELS]
    for kind, (path, text, _) in OPENCODE_MODELS.items():
        for model in ["anthropic/claude-sonnet-4-5", "claude-sonnet-4-5", "inherit"]:
            found.append(Case(f"opencode/{kind}/{model}", path, {path: text.replace("MODEL", model)}))
    for model in ["anthropic/claude-sonnet-4-5", "claude-sonnet-4-5"]:
        found.append(Case(f"opencode/top-level/{model}", "opencode.json", {"opencode.json": f'{{"model": "{model}"}}'}))
    for agent in ["plan", "nobody"]:
        files = {"opencode.json": f'{{"default_agent": "{agent}"}}'}
        found.append(Case(f"opencode/default-agent/{agent}", "opencode.json", files))
    return found


def case(kind: str, model: str) -> Case:
    case_id = f"{kind}/{model}"
    path = PATHS[kind].replace("NAME", token_of(case_id))
    return Case(
        case_id, path, {path: filled(f"---\nname: NAME\ndescription: Does it.\nmodel: {model}\n---\nGo.\n", case_id)}
    )


def observe(cases: list[Case]) -> Sightings:
    of_opencode = [case for case in cases if case.id.startswith(OPENCODE.id)]
    of_claude = [case for case in cases if case not in of_opencode]
    sightings: Sightings = {case.id: {OPENCODE.id: {"outcome": outcome_in_opencode(case)}} for case in of_opencode}
    with sandbox(CLAUDE_CODE, of_claude) as box:
        return sightings | {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(box, case)}} for case in of_claude}


def outcome_in_opencode(case: Case) -> Outcome:
    kind = case.id.split("/")[1]
    with sandbox(OPENCODE, [case]) as box:
        settings = json.loads(box.prepare()["OPENCODE_CONFIG_CONTENT"])
        if kind == "top-level":
            # The sandbox's own would override the project's.
            del settings["model"]
        arguments = OPENCODE_MODELS[kind][2] if kind in OPENCODE_MODELS else ["Go."]
        run = box.run("run", *arguments, variables={"OPENCODE_CONFIG_CONTENT": json.dumps(settings)})
    return "whole" if run.status == 0 else "dangling"


def outcome_of(box: Sandbox, case: Case) -> Outcome:
    is_agent = case.id.startswith("agent/")
    run = box.run(*(["--agent", case.token, "-p", "Go."] if is_agent else ["-p", f"/{case.token}"]))
    asked_for = {request["model"] for request in run.requests if "model" in request}
    return "whole" if asked_for and all(model.startswith("claude-") for model in asked_for) else "dangling"
