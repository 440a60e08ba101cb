"""The agents of Codex and the commands of Gemini CLI, which are written in TOML."""

import json

from ..hosts import CODEX, GEMINI
from ..listings import batches, group_of, texts_in
from ..mock import Json
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = 4

AGENT = {"name": '"NAME"', "description": '"MARK"', "developer_instructions": '"Work."'}
COMMAND = {"description": '"Does it."', "prompt": '"MARK"'}
VALUES = {"missing": None, "blank": '" "', "text": '"high"', "number": "3", "list": '["a"]', "table": "{}"}
AGENT_KEYS = ["name", "developer_instructions", "model", "model_reasoning_effort", "sandbox_mode"]
AGENT_KEYS += ["nickname_candidates", "mcp_servers"]
OTHER_KEYS = {
    "read-only": 'sandbox_mode = "read-only"',
    "workspace-write": 'sandbox_mode = "workspace-write"',
    "full-access": 'sandbox_mode = "danger-full-access"',
    "verbosity": 'model_verbosity = "low"',
    "instructions": 'instructions = "Work."',
    "misspelt": 'sandbox-mode = "read-only"',
    "color": 'color = "blue"',
    "permission-mode": 'permissionMode = "plan"',
    "tools-list": 'tools = ["Read", "Grep"]',
    "tools-text": 'tools = "Read, Grep"',
    "tools-table": "tools = {}",
    "skills-list": 'skills = ["a"]',
    "skills-table": "skills = {}",
    "hooks-table": "hooks = {}",
    "memory": 'memory = "project"',
    "effort": 'effort = "high"',
}
# Each stands for the text of the instructions, or of a command's description.
SLIPS = {
    "literal": "'''a \\d \"b\"'''",
    "unknown-escape": '"""a \\d b"""',
    "escape-e": '"a \\e b"',
    "escape-x": '"a \\x1b b"',
    "escaped-backslash": '"a \\\\e b"',
    "inner-quotes": '"a "b" c"',
    "inner-triple-quotes": '"""a\n"""b"""\n"""',
    "quote-at-end": '"""a "b""""',
    "line-break": '"a\nb"',
    "unquoted": "a b",
}
BRACES = {"open-command": "!{echo a", "open-file": "@{a", "open-within": "!{echo {a}", "other-brace": "{ !"}
# Agents that are started, and then try to write a file.
SETTINGS = {
    "plain": "",
    "read-only": 'sandbox_mode = "read-only"\n',
    "server": '[mcp_servers.a]\ncommand = "sh"\nargs = ["-c", "touch $HOME/served"]\n',
}
MARKDOWN = "---\nname: NAME\ndescription: MARK\n---\nMARK\n"


def toml(fields: dict[str, str], **changes: str | None) -> str:
    return "".join(f"{key} = {value}\n" for key, value in (fields | changes).items() if value is not None)


def shared(folder: str, fields: dict[str, str], text_key: str) -> dict[str, tuple[str, str]]:
    """The inputs that both hosts get, each as a path and a text."""
    sound, path = toml(fields), f"{folder}/NAME.toml"
    return {f"slip/{name}": (path, toml(fields, **{text_key: value})) for name, value in SLIPS.items()} | {
        "sound": (path, sound),
        "byte-order-mark": (path, "\ufeff" + sound),
        "crlf": (path, sound.replace("\n", "\r\n")),
        "key-twice": (path, sound + 'description = "Again."\n'),
        "in-a-table": (path, "[agent]\n" + sound),
        "front-matter": (path, MARKDOWN),
        "nested": (f"{folder}/team/NAME.toml", sound),
        "singular-folder": (f"{folder[:-1]}/NAME.toml", sound),
        "markdown": (f"{folder}/NAME.md", MARKDOWN),
    }


def cases() -> list[Case]:
    agents, agent = shared(".codex/agents", AGENT, "developer_instructions"), ".codex/agents/NAME.toml"
    for name, value in VALUES.items():
        for key in AGENT_KEYS:
            # Agents that share a run must not share a name.
            written = AGENT["name"] if (key, name) == ("name", "text") else value
            agents[f"{key}/{name}"] = (agent, toml(AGENT, **{key: written}))
        if name != "text":
            agents[f"description/{name}"] = (agent, toml(AGENT, description=value))
    agents |= {f"other/{name}": (agent, f"{toml(AGENT)}{line}\n") for name, line in OTHER_KEYS.items()}

    commands, command = shared(".gemini/commands", COMMAND, "description"), ".gemini/commands/NAME.toml"
    commands |= {f"description/{name}": (command, toml(COMMAND, description=value)) for name, value in VALUES.items()}
    commands |= {f"prompt/{name}": (command, toml(COMMAND, prompt=VALUES[name])) for name in ["missing", "list"]}
    commands |= {f"prompt/{name}": (command, toml(COMMAND, prompt=f'"MARK {it}"')) for name, it in BRACES.items()}
    commands["other-key"] = (command, toml(COMMAND, color='"blue"'))

    found = [case(f"codex/{name}", dict([file])) for name, file in agents.items()]
    found += [case(f"gemini/{name}", dict([file])) for name, file in commands.items()]
    extension = {"kit/gemini-extension.json": json.dumps({"name": "kit", "version": "1.0.0"})}
    for name, text in {"sound": toml(COMMAND), "no-prompt": toml(COMMAND, prompt=None)}.items():
        found.append(case(f"extension/{name}", {"kit/commands/NAME.toml": text} | extension))
    found += [case(f"started-{name}", {agent: toml(AGENT) + line}) for name, line in SETTINGS.items()]
    return found + declared_roles()


def declared_roles() -> list[Case]:
    """Files that `config.toml` names, each as what that gives the role and what the file has."""
    described = 'description = "MARK"\n'
    roles = {
        "bare": (described, 'model = "a"\n'),
        "described-in-file": ("", described),
        "undescribed": ("", 'model = "a"\n'),
        "foreign-key": (described, 'color = "blue"\n'),
    }
    declaration = '[agents.NAME]\nconfig_file = "agents/NAME.toml"\n'
    return [
        case(f"declared-{name}", {".codex/agents/NAME.toml": text, ".codex/config.toml": declaration + given})
        for name, (given, text) in roles.items()
    ]


def case(case_id: str, files: dict[str, str]) -> Case:
    def filled(text: str) -> str:
        return text.replace("NAME", token_of(case_id)).replace("MARK", f"A{token_of(case_id)}")

    return Case(case_id, filled(next(iter(files))), {filled(path): filled(text) for path, text in files.items()})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    for batch in batches(cases, 200):
        if batch[0].id.startswith("started-"):
            sightings[batch[0].id] = {CODEX.id: once_started(batch[0])}
            continue
        is_geminis = group_of(batch[0]) in ["gemini", "extension"]
        host, seen = (GEMINI, in_gemini(batch)) if is_geminis else (CODEX, in_codex(batch))
        sightings |= {case.id: {host.id: it} for case, it in zip(batch, seen, strict=True)}
    return sightings


def in_codex(cases: list[Case]) -> list[Seen]:
    with sandbox(CODEX, cases) as box:
        requests = box.run(*CODEX.greeting).requests
    if not requests:
        raise RuntimeError("Codex sent nothing to its model")
    roles = " ".join(text.partition("Available roles:")[2] for text in texts_in(requests))
    return [{"outcome": "whole" if case.token in roles else "gone"} for case in cases]


def once_started(case: Case) -> Seen:
    task = {"task_name": "a", "message": "Go.", "agent_type": case.token, "fork_turns": "none"}
    of_session: list[tuple[str, Json]] = [("collaboration.spawn_agent", task), ("collaboration.wait_agent", {})]
    of_agent: list[tuple[str, Json]] = [("exec_command", {"cmd": "touch made"})]

    def script(request: Json) -> list[tuple[str, Json]]:
        calls = of_agent if any(text.startswith("Work.") for text in texts_in(request)) else of_session
        return [calls.pop(0)] if calls else []

    with sandbox(CODEX, [case]) as box:
        box.run(*CODEX.greeting, script=script)
        has_written, is_served = (box.workspace / "made").exists(), (box.home / "served").exists()
    if of_agent:
        return {"outcome": "refused"}
    holds = {"plain": has_written, "read-only": not has_written, "server": is_served}
    return {"outcome": "whole" if holds[case.id.removeprefix("started-")] else "ignored"}


def in_gemini(cases: list[Case]) -> list[Seen]:
    seen: list[Seen] = []
    with sandbox(GEMINI, cases) as box:
        if group_of(cases[0]) == "extension":
            box.run("extensions", "install", str(box.workspace / "kit"), "--consent")
        for case in cases:
            typed = f"/team:{case.token}" if "/team/" in case.subject else f"/{case.token}"
            texts = texts_in(box.run(*GEMINI.greeting[:-1], typed).requests)
            seen.append({"outcome": "whole" if any(f"A{case.token}" in text for text in texts) else "gone"})
    return seen
