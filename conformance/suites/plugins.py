"""A plugin's manifest with each type of value and each way to write a path, loaded by Claude Code."""

import json

from ..hosts import CLAUDE_CODE
from ..json_values import typed
from ..listings import batches, start_of
from ..mock import Json
from ..record import Case, Outcome, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = None

KEYS = ["name", "version", "description", "author", "author.name", "homepage", "repository", "license", "keywords"]
KEYS += ["commands", "agents", "skills", "hooks", "mcpServers", "lspServers", "outputStyles", "dependencies"]
KEYS += ["userConfig", "settings", "displayName", "category", "mine"]
KEYS += ["$schema", "themes", "workflows", "monitors", "channels", "types", "experimental", "engines", "metadata"]
KEYS += ["experimental.themes", "experimental.monitors", "experimental.outputStyles", "experimental.evals"]
PATHS = {
    "skills": [
        "./skills",
        "./skills/",
        "./skills/s",
        "./more",
        "./more/e",
        "./more/e/SKILL.md",
        "./skills/s/SKILL.md",
        "./",
        ".",
        "./empty",
        "./skills/*",
        "./skills/**/SKILL.md",
    ],
    "commands": ["./commands", "./commands/", "./commands/c.md", "./more/m.md", "./commands/*.md", "./empty"],
    "agents": ["./agents", "./agents/", "./agents/a.md", "./more/b.md", "./agents/*.md", "./gone.md"],
    "hooks": ["./hooks/hooks.json", "./hooks", "./more/hooks.json", "./gone.json"],
    "mcpServers": ["./more/servers.json", "./gone.json", "./more"],
}
USUAL = {"skills": "skills", "commands": "commands", "agents": "agents/a.md", "hooks": "more/hooks.json"}
OTHERS: dict[str, Json] = {
    "sound": {},
    "name-with-space": {"name": "NAME kit"},
    "name-with-capitals": {"name": "NAME-Kit"},
    "name-with-scope": {"name": "@a/NAME"},
    "name-with-maker": {"name": "claude-NAME"},
    "name-with-colon": {"name": "NAME:kit"},
    "name-with-accent": {"name": "NAME-\u00e9"},
    "name-with-dot": {"name": "NAME.kit"},
    "author-whole": {"author": {"name": "A", "email": "a", "url": "b"}},
    "author-without-name": {"author": {"email": "a@example.invalid"}},
    "homepage": {"homepage": "https://example.invalid"},
    "repository-of-npm": {"repository": {"type": "git", "url": "https://example.invalid/kit"}},
    "version-as-words": {"version": "the first"},
    "commands-as-map": {"commands": {"c": {"source": "./commands/c.md"}}},
    "commands-as-records": {"commands": [{"name": "c", "path": "./commands/c.md"}]},
    "commands-both": {"commands": ["./commands", "./more/m.md"]},
    "agents-both": {"agents": ["./agents/a.md", "./more/b.md"]},
    "hooks-inline": {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}},
    "dependencies-of-npm": {"dependencies": {"left-pad": "^1.0.0"}},
    "commands-in-singular": {"command": "./more/m.md"},
    "agents-with-capital": {"Agents": ["./more/b.md"]},
    "enabled": {"defaultEnabled": True},
    "enabled-as-text": {"defaultEnabled": "true"},
    "author-with-null": {"author": {"name": "A", "email": None}},
}
OPTION: Json = {"type": "string", "title": "A", "description": "a"}
OPTIONS: dict[str, Json] = {
    **{kind: OPTION | {"type": kind} for kind in ["string", "number", "boolean", "directory", "file", "integer"]},
    **{f"no-{key}": {other: value for other, value in OPTION.items() if other != key} for key in OPTION},
    **{f"null/{key}": OPTION | {key: None} for key in ["required", "default", "multiple", "sensitive", "min", "max"]},
    "every-key": OPTION | {"required": False, "default": ["a"], "multiple": True, "sensitive": False, "min": 0},
    "other-key": OPTION | {"enum": ["a"]},
    "choice": OPTION | {"options": ["a", "b"], "default": "a"},
    "choice-required": OPTION | {"options": ["a", "b"], "required": True},
    "choice-without-default": OPTION | {"options": ["a", "b"]},
    "choice-with-other-default": OPTION | {"options": ["a", "b"], "default": "c"},
}
COMMAND: Json = {"source": "./commands/c.md"}
COMMANDS: dict[str, Json] = {
    "every-key": COMMAND | {"description": "a", "argumentHint": "a", "model": "haiku", "allowedTools": [], "mine": 1},
    "content": {"content": "Go."},
    "path": {"path": "./commands/c.md"},
    "bare-source": {"source": "commands/c.md"},
    "tools-as-text": COMMAND | {"allowedTools": "Read"},
}
MONITOR: Json = {"name": "m", "command": "true", "description": "a"}
MONITORS: dict[str, Json] = {
    **{f"when/{it}": MONITOR | {"when": it} for it in ["always", "on-skill-invoke:s", "daily"]},
    "other-key": MONITOR | {"interval": 5},
    "no-description": {"name": "m", "command": "true"},
}
OTHERS |= {f"option/{name}": {"userConfig": {"a": it}} for name, it in OPTIONS.items()}
OTHERS |= {f"option-name/{name}": {"userConfig": {name: OPTION}} for name in ["_A1", "api-key", "1a"]}
OTHERS |= {f"command/{name}": {"commands": {"c": it}} for name, it in COMMANDS.items()}
OTHERS |= {f"monitor/{name}": {"monitors": [it]} for name, it in MONITORS.items()}
OTHERS |= {f"channel/{key}": {"channels": [{"server": "a", key: "b"}]} for key in ["displayName", "description"]}
LANGUAGE_SERVER: Json = {"command": "true", "extensionToLanguage": {".NAME": "a"}}
LANGUAGE_SERVERS: dict[str, Json] = {
    "sound": LANGUAGE_SERVER,
    "every-key": LANGUAGE_SERVER
    | {"args": ["a"], "transport": "stdio", "env": {"A": "b"}, "initializationOptions": {}, "settings": {}}
    | {"workspaceFolder": ".", "startupTimeout": 5, "shutdownTimeout": 5, "requestTimeout": 5}
    | {"restartOnCrash": True, "maxRestarts": 2, "diagnostics": True},
    "other-key": LANGUAGE_SERVER | {"description": "a"},
    "no-extensions": {"command": "true"},
    "no-command": {"extensionToLanguage": {".a": "a"}},
    "command-with-words": LANGUAGE_SERVER | {"command": "true --stdio"},
    "path-with-space": LANGUAGE_SERVER | {"command": "/opt/my tools/true"},
    "args-as-text": LANGUAGE_SERVER | {"args": "a"},
}
TEXTS = {
    "byte-order-mark": '\ufeff{"name": "NAME"}',
    "comment": '// Ours\n{"name": "NAME"}',
    "trailing-comma": '{"name": "NAME",}',
    "empty": "",
    "a-list": "[]",
    "no-name": "{}",
    "key-twice": '{"name": "other", "name": "NAME"}',
}


def described(name: str) -> str:
    return f"---\nname: {name}\ndescription: Does it.\n---\nGo.\n"


CONTENTS = {
    "skills/s/SKILL.md": described("s"),
    "agents/a.md": described("a"),
    "commands/c.md": described("c"),
    "hooks/hooks.json": '{"hooks": {}}\n',
}
MORE = {
    "more/e/SKILL.md": described("e"),
    "more/m.md": described("m"),
    "more/b.md": described("b"),
    "more/hooks.json": '{"hooks": {}}\n',
    "more/servers.json": '{"mcpServers": {}}\n',
    "empty/notes.txt": "",
}


def cases() -> list[Case]:
    fields = [*typed(KEYS), *((f"other/{name}", fields) for name, fields in OTHERS.items())]
    fields += [(f"language-server/{name}", {"lspServers": {"a": it}}) for name, it in LANGUAGE_SERVERS.items()]
    for key, usual in USUAL.items():
        written = [usual, f"${{CLAUDE_PLUGIN_ROOT}}/{usual}", f"/{usual}", f"../{usual}", f"./../{usual}", "./gone"]
        fields += [(f"path/{key}/{path}", {key: path}) for path in written]
    for key, paths in PATHS.items():
        fields += [(f"path/{key}/{path}", {key: path}) for path in paths]
        fields += [(f"paths/{key}/{path}", {key: [path]}) for path in paths]
    texts = [(name, json.dumps({"name": "NAME"} | given, indent=1)) for name, given in fields]
    texts += [(f"text/{name}", text) for name, text in TEXTS.items()]
    return [plugin(f"plugin/{name}", text) for name, text in texts]


def plugin(case_id: str, manifest: str) -> Case:
    token = token_of(case_id)
    subject = ".claude-plugin/plugin.json"
    files = {subject: manifest.replace("NAME", token)} | CONTENTS | (MORE if "./" in manifest else {})
    return Case(case_id, f"{token}/{subject}", {f"{token}/{name}": text for name, text in files.items()})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    # Two plugins of one name would hide each other.
    apart = [[case] for case in cases if case.id.startswith("plugin/type/name/")]
    for batch in [*apart, *batches([case for case in cases if [case] not in apart], 60)]:
        with sandbox(CLAUDE_CODE, batch) as box:
            folders = [word for case in batch for word in ["--plugin-dir", case.token]]
            start = start_of(box.run(*CLAUDE_CODE.greeting, *folders))
        sightings |= {case.id: {CLAUDE_CODE.id: {"outcome": outcome_in(start, case)}} for case in batch}
    return sightings


def outcome_in(start: Json, case: Case) -> Outcome:
    """By the first event of a run, which lists all that was loaded."""
    name = next((found["name"] for found in start["plugins"] if found["path"].endswith(case.token)), None)
    if name is None:
        return "gone"
    loaded = {item.removeprefix(f"{name}:") for item in [*start["slash_commands"], *start["agents"]]}
    manifest = case.files[case.subject]
    listed = {
        item for item, path in {"e": "./more/e", "m": "./more/m.md", "b": "./more/b.md"}.items() if path in manifest
    }
    has_error = any(error["plugin"].startswith(f"{name}@") for error in start.get("plugin_errors", []))
    # It complains of the path, and loads that skill from its usual place.
    if has_error and any(path in manifest for path in ["./skills/s/SKILL.md", "./skills/*"]) and "s" in loaded:
        return "ignored"
    if has_error or not listed <= loaded:
        return "dangling" if "./gone" in manifest else "partial"
    return "whole" if {"s", "a", "c"} <= loaded else "ignored"
