"""Whether a hook of Claude Code runs to its end: with `args`, with a plugin's option, and by type and event."""

import json

from ..calls import once, starting
from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox
from .variables import URL, listener

SAMPLE = 4


def command(program: str, *arguments: str) -> Json:
    return {"type": "command", "command": program} | ({"args": list(arguments)} if arguments else {})


FIRING = command('touch "$CLAUDE_PROJECT_DIR/fired"')
WITH_ARGUMENTS = {
    "sound": command("sh", "${CLAUDE_PROJECT_DIR}/tools/fire.sh"),
    "whole-line": command("sh tools/fire.sh", "a"),
    "whole-line-and-none": command("sh tools/fire.sh") | {"args": []},
    "bare-variable": command("sh", "$CLAUDE_PROJECT_DIR/tools/fire.sh"),
    "in-quotes": command("sh", '"${CLAUDE_PROJECT_DIR}/tools/fire.sh"'),
    "missing": command("sh", "${CLAUDE_PROJECT_DIR}/tools/gone.sh"),
    "to-a-shell": command("sh", "-c", 'sh "$CLAUDE_PROJECT_DIR/tools/fire.sh"'),
}
BY_RUNNERS_PATH = {
    "sound": '/bin/sh "$CLAUDE_PROJECT_DIR"/tools/fire.sh',
    "missing": '/bin/sh "$CLAUDE_PROJECT_DIR"/tools/gone.sh',
    "missing-after-env": '/usr/bin/env sh "$CLAUDE_PROJECT_DIR"/tools/gone.sh',
}
SKILL_FOLDERS = {
    "from-project": "${CLAUDE_PROJECT_DIR}/.claude/skills/a",
    "from-skill": "${CLAUDE_SKILL_DIR}",
    "from-plugin": "${CLAUDE_PLUGIN_ROOT}",
}
IN_PLUGIN = {
    "option/in-line": command("touch ${user_config.name}"),
    "option/in-arguments": command("touch", "${user_config.name}"),
    "option/from-environment": command('touch "$CLAUDE_PLUGIN_OPTION_NAME"'),
    "args/sound": command("sh", "${CLAUDE_PLUGIN_ROOT}/tools/fire.sh"),
    "args/bare-variable": command("sh", "$CLAUDE_PLUGIN_ROOT/tools/fire.sh"),
}
OPTION = {"type": "string", "title": "Name", "description": "A name.", "default": "fired"}
TYPES: dict[str, Json] = {
    "http": {"type": "http", "url": URL},
    "prompt": {"type": "prompt", "prompt": "Judge this."},
    "agent": {"type": "agent", "prompt": "Judge this."},
    "command": FIRING,
}
SCRIPT = FIRING["command"] + "\n"
SLOW = command(f"sleep 2; {FIRING['command']}") | {"timeout": 10}
AT_THE_END = {"slow": SLOW, "slow-and-async": SLOW | {"async": True}, "quick": FIRING}


def cases() -> list[Case]:
    found = [case(f"args/{name}", "Stop", {"hooks": [it]}) for name, it in WITH_ARGUMENTS.items()]
    for event in ["SessionStart", "Setup", "SubagentStart", "SubagentStop"]:
        found += [case(f"type/{event}/{name}", event, {"hooks": [it]}) for name, it in TYPES.items()]
    for event in ["PreCompact", "PostCompact"]:
        for matcher in ["manual", "Manual", "compact"]:
            found += [case(f"cause/{event}/{matcher}", event, {"matcher": matcher, "hooks": [FIRING]})]
    for event in ["UserPromptSubmit", "Stop", "PostToolBatch"]:
        found += [case(f"filter/{event}", event, {"matcher": "^zork", "hooks": [FIRING]})]
    found += [case(f"runner/{name}", "Stop", {"hooks": [command(line)]}) for name, line in BY_RUNNERS_PATH.items()]
    found += [in_skill(name, folder) for name, folder in SKILL_FOLDERS.items()]
    found += [case("end/slow", "SessionEnd", {"hooks": [SLOW]})]
    found += [in_plugin(f"end/{name}", it, "SessionEnd") for name, it in AT_THE_END.items()]
    return found + [in_plugin(name, it) for name, it in IN_PLUGIN.items()]


def case(case_id: str, event: str, group: Json) -> Case:
    subject = ".claude/settings.json"
    return Case(case_id, subject, {subject: json.dumps({"hooks": {event: [group]}}), "tools/fire.sh": SCRIPT})


def in_skill(name: str, folder: str) -> Case:
    subject = ".claude/skills/a/SKILL.md"
    hooks = json.dumps({"Stop": [{"hooks": [command(f'sh "{folder}/fire.sh"')]}]})
    text = f"---\nname: a\ndescription: Does it.\nhooks: {hooks}\n---\nGo.\n"
    return Case(f"skill/{name}", subject, {subject: text, ".claude/skills/a/fire.sh": SCRIPT})


def in_plugin(name: str, hook: Json, event: str = "Stop") -> Case:
    files = {
        "plugin/hooks/hooks.json": json.dumps({"hooks": {event: [{"hooks": [hook]}]}}),
        "plugin/.claude-plugin/plugin.json": json.dumps({"name": "kit", "userConfig": {"name": OPTION}}),
        "plugin/tools/fire.sh": SCRIPT,
    }
    return Case(f"plugin/{name}", "plugin/hooks/hooks.json", files)


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    kind = case.id.split("/")[0]
    with sandbox(CLAUDE_CODE, [case]) as box, listener() as calls:
        options = ["--init"] if "/Setup/" in case.id else plugin_arguments(kind)
        script = once([starting("general-purpose")] if "/Subagent" in case.id or "Batch" in case.id else [])
        # The host keeps a hook's option as the user chose it.
        chosen = json.dumps({"pluginConfigs": {"kit@inline": {"options": {"name": "fired"}}}})
        options += ["--settings", chosen] if "/option/" in case.id else []
        ran = box.run(*(["-p", "/a"] if kind == "skill" else CLAUDE_CODE.greeting), *options, script=script)
        if kind == "cause":
            box.run("-p", "/compact", "--continue")
        if kind == "filter":
            return "ignored" if (box.workspace / "fired").exists() else "whole"
        if calls or (box.workspace / "fired").exists() or "Judge this." in json.dumps(ran.requests):
            return "whole"
    return "refused" if kind == "type" or "/option/" in case.id else "ignored"
