"""A marketplace with each type of value and each way to name a source, added to Claude Code and installed from."""

import json

from ..hosts import CLAUDE_CODE
from ..json_values import typed
from ..listings import start_of
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 25

ENTRY: Json = {"name": "kit", "source": "./kit"}
SOUND: Json = {"name": "shelf", "owner": {"name": "A"}, "plugins": [ENTRY]}
KEYS = ["name", "owner", "owner.name", "plugins", "metadata", "metadata.version", "description", "version", "mine"]
ENTRY_KEYS = ["name", "source", "version", "description", "author", "homepage", "repository", "license", "keywords"]
ENTRY_KEYS += ["category", "tags", "strict", "skills", "commands", "agents", "mine"]
HOOKS: Json = {"SessionStart": [{"hooks": [{"type": "command", "command": 'touch "$CLAUDE_PROJECT_DIR/fired"'}]}]}
SOURCES = ["./kit/", "kit", "/kit", "../kit", "./gone", "./kit/../kit", "https://example.invalid/kit.git", "a/kit"]
SOURCES += ["./", "./kit/.claude-plugin", "./kit/.claude-plugin/plugin.json"]
OTHERS: dict[str, Json] = {
    "sound": {},
    "name-with-space": {"name": "my shelf"},
    "name-with-capitals": {"name": "My-Shelf"},
    "name-with-slash": {"name": "my/shelf"},
    "name-with-maker": {"name": "claude-shelf"},
    "root-and-bare": {"metadata": {"pluginRoot": "./all"}, "plugins": [ENTRY | {"source": "kit"}]},
    "root-and-dotted": {"metadata": {"pluginRoot": "./all"}, "plugins": [ENTRY | {"source": "./inner"}]},
    "root-and-two-steps": {"metadata": {"pluginRoot": "./"}, "plugins": [ENTRY | {"source": "all/kit"}]},
    "root-and-whole-path": {"metadata": {"pluginRoot": "./all"}, "plugins": [ENTRY | {"source": "./all/kit"}]},
}
MAKERS_NAMES = ["agent-skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugins", "anthropic-kit"]
MAKERS_NAMES += ["claude-code-marketplace", "claude-code-plugins", "claude-plugins-official", "claude-plugins"]
MAKERS_NAMES += ["claude-community", "claude-code-skills", "healthcare", "knowledge-work-plugins", "life-sciences"]
MAKERS_NAMES += ["official-claude-tools", "claude-tools-official", "official-tools"]
OTHERS |= {f"name/{name}": {"name": name} for name in MAKERS_NAMES}
ODD_NAMES = ["caf\u00e9", "a:b", "a+b", "-a", "_a", "a..b", "1_B.c"]
OTHERS |= {f"name/{name}": {"name": name} for name in [*ODD_NAMES, "inline", "builtin", "skills-dir"]}
OTHERS |= {f"owner-with-null/{key}": {"owner": {"name": "A", key: None}} for key in ["email", "url"]}
OTHERS |= {f"number/{it}": {it: 3} for it in ["$schema", "forceRemoveDeletedPlugins", "renames"]}
OTHERS |= {
    "number/dependencies": {"allowCrossMarketplaceDependenciesOn": 3},
    "root-as-null": {"metadata": {"pluginRoot": None}},
}
ENTRIES: dict[str, Json] = {
    "name-with-space": {"name": "my kit"},
    "name-with-maker": {"name": "claude-kit"},
    "name-unlike-manifest": {"name": "other"},
    "without-manifest": {"source": "./all/kit"},
    "source-of-no-kind": {"source": {"source": "local", "path": "./kit"}},
    "name-with-slash": {"name": "my/kit"},
    "source-by-type": {"source": {"type": "github", "repo": "a/b"}},
    "source-without-repository": {"source": {"source": "github"}},
    "skills-listed": {"skills": ["./skills/s"]},
    "skills-missing": {"skills": ["./skills/s", "./skills/gone"]},
    "skills-without-dot": {"skills": ["skills/s"]},
    "agents-folder": {"agents": ["./agents"]},
    "hooks-inline": {"hooks": HOOKS},
    "hooks-by-path": {"hooks": "./hooks.json"},
    "not-strict": {"strict": False},
    "not-strict-with-list": {"strict": False, "skills": ["./skills/s"]},
    "not-strict-with-agents": {"strict": False, "agents": []},
    "not-strict-with-commands": {"strict": False, "commands": ["./skills"]},
    "not-strict-without-manifest": {"strict": False, "source": "./all/kit", "skills": ["./skills/s"]},
}
MANIFEST_KEYS = ["$schema", "displayName", "defaultEnabled", "userConfig", "channels", "monitors", "themes", "types"]
MANIFEST_KEYS += ["workflows", "outputStyles", "lspServers", "dependencies", "settings", "experimental", "metadata"]
ENTRIES |= {f"number/{key}": {key: 3} for key in MANIFEST_KEYS}
ENTRIES |= {f"name/{name}": {"name": name} for name in ODD_NAMES}
ENTRIES |= {"option-without-type": {"userConfig": {"a": {"description": "a"}}}}
SKILL = "---\nname: s\ndescription: Does it.\n---\nGo.\n"
PLUGIN = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}\n', "kit/skills/s/SKILL.md": SKILL}
BARE_PLUGINS = {"all/kit/skills/s/SKILL.md": SKILL, "all/inner/skills/s/SKILL.md": SKILL}


def cases() -> list[Case]:
    entries = [*typed(ENTRY_KEYS), *ENTRIES.items(), *((f"source/{it}", {"source": it}) for it in SOURCES)]
    written = [(f"top/{name}", SOUND | fields) for name, fields in [*typed(KEYS), *OTHERS.items()]]
    written += [(f"top/no-{key}", without(SOUND, key)) for key in SOUND]
    written += [(f"entry/{name}", SOUND | {"plugins": [ENTRY | fields]}) for name, fields in entries]
    written += [(f"entry/no-{key}", SOUND | {"plugins": [without(ENTRY, key)]}) for key in ENTRY]
    return [*(marketplace(case_id, json.dumps(fields, indent=1)) for case_id, fields in written), *layouts()]


def layouts() -> list[Case]:
    subject = ".claude-plugin/marketplace.json"
    skill = {"kit/more/s/SKILL.md": PLUGIN["kit/skills/s/SKILL.md"]}
    manifest = json.dumps({"name": "kit", "skills": "./more"})
    nested = {"kit/skills/core/s/SKILL.md": SKILL, "kit/plugin.json": manifest.replace("more", "skills/core/s")}
    usual = {"kit/skills/s/SKILL.md": SKILL}
    released = PLUGIN | {"kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "version": "1.0.0"})}
    other = {"other/commands/c.md": "Go.\n"}
    return [
        Case(f"layout/{name}", subject, {subject: json.dumps(SOUND | {"plugins": plugins})} | files)
        for name, plugins, files in [
            ("manifest-in-its-folder", [ENTRY], skill | {"kit/.claude-plugin/plugin.json": manifest}),
            ("manifest-at-the-top", [ENTRY], skill | {"kit/plugin.json": manifest}),
            ("nested-at-the-top", [ENTRY], nested),
            ("idle-at-the-top", [ENTRY], usual | {"kit/plugin.json": '{"name": "kit", "author": "A"}'}),
            ("nameless-at-the-top", [ENTRY], usual | {"kit/plugin.json": "{}"}),
            ("mistyped-at-the-top", [ENTRY], usual | {"kit/plugin.json": '{"name": "kit", "agents": "agents/"}'}),
            ("broken-at-the-top", [ENTRY], usual | {"kit/plugin.json": "{"}),
            ("broken-beside-a-manifest", [ENTRY], PLUGIN | {"kit/plugin.json": "{"}),
            ("version-of-both", [ENTRY | {"version": "1.0.0"}], released),
            ("version-of-entry", [ENTRY | {"version": "2.0.0"}], PLUGIN),
            ("version-against-manifest", [ENTRY | {"version": "2.0.0"}], released),
            ("entry-twice", [ENTRY, ENTRY], PLUGIN),
            ("name-twice", [ENTRY | {"source": "./other"}, ENTRY], PLUGIN | other),
        ]
    ]


def without(fields: Json, key: str) -> Json:
    return {other: value for other, value in fields.items() if other != key}


def marketplace(case_id: str, text: str) -> Case:
    subject = ".claude-plugin/marketplace.json"
    hooks = {"kit/hooks.json": json.dumps({"hooks": HOOKS})} if "hooks.json" in text else {}
    return Case(case_id, subject, {subject: text} | PLUGIN | hooks | (BARE_PLUGINS if "./all" in text else {}))


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": install(case)}} for case in cases}


def install(case: Case) -> Outcome:
    written = json.loads(case.files[case.subject])
    with sandbox(CLAUDE_CODE, [case]) as box:
        if box.run("plugin", "marketplace", "add", "./").status != 0:
            return "gone"
        if not written["plugins"]:
            return "whole"
        name = written["plugins"][0].get("name") if isinstance(written["plugins"][0], dict) else None
        installing = box.run("plugin", "install", f"{name}@{written['name']}")
        if installing.status != 0:
            return "dangling" if "path does not exist" in installing.stderr else "refused"
        if "layout/version-" in case.id and written["plugins"][0]["version"] not in box.run("plugin", "list").stdout:
            return "ignored"
        start = start_of(box.run(*CLAUDE_CODE.greeting))
        if "/hooks-" in case.id and not (box.workspace / "fired").exists():
            return "partial"
    has_skill = any(command.endswith(":s") for command in start["slash_commands"])
    return "whole" if has_skill and not start.get("plugin_errors") else "partial"
