"""A sound skill, agent or command in each place where people put one."""

import json
import os.path

from ..front_matter import SOUND, filled
from ..hosts import CLAUDE_CODE, CODEX, HOSTS, OPENCODE, Host
from ..listings import NO_BUDGET, agents_listed, plugin_arguments, plugin_files, seen_in, skills_listed
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = None

HOMES = [".claude", ".agents", ".codex", ".opencode", ".github", ".gemini", ".cursor", "plugin", "docs"]
PLACES = {
    "skill": [
        "skills/NAME/SKILL.md",
        "skill/NAME/SKILL.md",
        "skills/group/NAME/SKILL.md",
        "skills/.hidden/NAME/SKILL.md",
        "skills/.NAME/SKILL.md",
        "skills/_NAME/SKILL.md",
        "skills/outer-NAME/inner/SKILL.md",
        "skills/NAME/skill.md",
        "skills/NAME.md",
        "skills/NAME/SKILLS.md",
        "skills/NAME/NAME.md",
        "skills/NAME/README.md",
        "NAME/SKILL.md",
        ".claude-plugin/skills/NAME/SKILL.md",
    ],
    "agent": [
        "agents/NAME.md",
        "agent/NAME.md",
        "agents/group/NAME.md",
        "agents/NAME.agent.md",
        "agents/_NAME.md",
        ".claude-plugin/agents/NAME.md",
        "modes/NAME.md",
        "modes/group/NAME.md",
    ],
    "command": ["commands/NAME.md", "command/NAME.md", "commands/group/NAME.md"],
}


def cases() -> list[Case]:
    found = [
        placed(f"{kind}/{home}/{place}", home, place)
        for kind, places in PLACES.items()
        for home in HOMES
        for place in places
    ]
    for home in HOMES:
        found += [linked(f"skill/{home}/link-to-{what}", home, what) for what in ["file", "folder"]]
    return found


def placed(case_id: str, home: str, place: str) -> Case:
    path = f"{home}/{place}".replace("NAME", token_of(case_id))
    files = {path: filled(SOUND, case_id)} | plugin_files(home)
    if "outer-" in path:
        outer = os.path.dirname(os.path.dirname(path))
        name = token_of(outer)
        path_inside = path.replace(outer, f"{home}/skills/{name}")
        files[path_inside] = files.pop(path)
        files[f"{home}/skills/{name}/SKILL.md"] = filled(SOUND, outer)
        path = path_inside
    return Case(case_id, path, files)


def linked(case_id: str, home: str, what: str) -> Case:
    token = token_of(case_id)
    path, real = f"{home}/skills/{token}/SKILL.md", f"{home}/store/{token}.d/SKILL.md"
    link, target = (path, real) if what == "file" else (os.path.dirname(path), os.path.dirname(real))
    links = {link: os.path.relpath(target, os.path.dirname(link))}
    return Case(case_id, path, {real: filled(SOUND, case_id)} | plugin_files(home), links)


def observe(cases: list[Case]) -> Sightings:
    by_host = {host.id: observe_on(host, cases) for host in HOSTS}
    return {case.id: {host: seen[index] for host, seen in by_host.items()} for index, case in enumerate(cases)}


def observe_on(host: Host, cases: list[Case]) -> list[Seen]:
    with sandbox(host, cases) as box:
        plugin = plugin_arguments("plugin") if host == CLAUDE_CODE else []
        run = box.run(*host.greeting, *plugin, variables=NO_BUDGET)
        listing = skills_listed(host, run) + (agents_listed(host, run) if host not in (CODEX, OPENCODE) else [])
        config = json.loads(box.run("debug", "config").stdout) if host == OPENCODE else {}
    names = " ".join([*config.get("agent", {}), *config.get("command", {})])
    is_found = [case.token in names or seen_in(listing, case)["outcome"] != "gone" for case in cases]
    return [{"outcome": "whole" if found else "unseen"} for found in is_found]
