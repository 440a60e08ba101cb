"""Random permission rules, and what Claude Code and OpenCode decide under them for commands and paths."""

import json
from dataclasses import dataclass
from random import Random

from ..calls import claude_decisions, opencode_decisions, opencode_server
from ..hosts import CLAUDE_CODE, OPENCODE
from ..mock import Json
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = 8

# Each round was recorded after the evaluator had been fitted to those before it.
ROUNDS = 8
SETS_PER_ROUND = {CLAUDE_CODE.id: 45, OPENCODE.id: 20}

ACTIONS = ["allow", "ask", "deny"]
WORDS = ["run", "push", "main", "--force", "x"]
PREFIXES = ["timeout 5", "nice", "nohup", "time", "command", "xargs", "env", "A=1", "NODE_ENV=test"]
FOLDERS = ["src", "docs", "lib"]
FILES = ["a.md", "b.key", "c.ts", ".env", "Notes.MD"]
# Forms of shell that the random commands lack, under rules that tell them apart.
FORMS: list[tuple[Json, str]] = [
    ({"deny": ["Bash(zork a)"], "ask": ["Bash(blip a)"]}, "xargs zork a, xargs blip a, zork b | xargs zork a"),
    (
        {"deny": ["Bash(zork * x)"]},
        "zork a | blip x, zork a && blip x, zork a | blip x && zork, zork a | blip | blip x",
    ),
    ({"deny": ["Bash(zork * | blip)"], "allow": ["Bash(zork:*)", "Bash(blip:*)"]}, "zork a | blip, zork a|blip"),
    (
        {"deny": ["Bash(zork && blip)", "Bash(zork | blip)"], "allow": ["Bash"]},
        "zork && blip, zork | blip, blip | zork",
    ),
    ({"allow": ["Bash(zork && blip)", "Bash(zork | blip)"]}, "zork && blip, zork | blip"),
    (
        {"allow": ["Bash(zork *)"], "deny": ["Bash(zork a *)", "Read(s/**)", "Edit(e/**)"]},
        "zork b > o, zork b > e/o, zork b 2>&1, zork b > /dev/null, zork b < s/f, cat s/f, head s/f, tail -n 1 s/f, "
        "zork 'a' b, zork  a b, ./zork a, zork b $(zork a), zork b `zork c`, (zork a), zork b & zork a, "
        "zork b\nzork a, sh -c 'zork a', sudo zork a, stdbuf -o0 zork b, A=1 zork b, CI=1 zork b, zork b # x, "
        "nice -n 5 zork b",
    ),
    *(
        (
            {action: ["Bash(zork * x)"], "allow": allowed},
            "zork a && blip | blip x, zork a | blip || blip x, zork a; blip | blip x, blip | zork a && blip x, "
            "blip | zork a; blip x, zork a && blip x | blip, zork a; blip x | blip, blip && zork a | blip x, "
            "blip | zork a | blip x, nice zork a | blip x, A=1 zork a | blip x, blip | nice zork a || blip x, "
            "blip | zork a || blip x | blip, zork a '|' && blip x",
        )
        for action in ["deny", "ask"]
        for allowed in [[], ["Bash(zork:*)"], ["Bash(zork:*)", "Bash(blip:*)"]]
    ),
    *(
        ({"deny": [rule]}, "zork, zork a, blip a")
        for rule in ["Bash(zork:*, blip:*)", "Bash(zork *), Bash(blip *)", "Bash(^zork)", "Bash(zork.*)"]
    ),
]


def words(chance: Random) -> list[str]:
    return [chance.choice(["zork", "zork", "blip"]), *chance.choices(WORDS, k=chance.randrange(3))]


def command_pattern(chance: Random, has_prefix_form: bool) -> str:
    parts = words(chance)
    if chance.random() < 0.25:
        parts[chance.randrange(len(parts))] = chance.choice(["*", "*", "*x*", "p*"])
    return " ".join(parts) + chance.choice(["", " *", " *", "*", ":*" if has_prefix_form else " *"])


def simple_command(chance: Random, patterns: list[str]) -> str:
    """Most are near one of the patterns."""
    text = " ".join(words(chance))
    if patterns and chance.random() < 0.7:
        text = chance.choice(patterns).replace(":*", " *")
        text = text.replace("*", chance.choice(["zork", "blip"]), 1) if text.startswith(("*", "p*")) else text
        while "*" in text:
            text = text.replace("*", chance.choice(["", "x", "run", "push main"]), 1)
    text = " ".join(text.split())
    return f"{chance.choice(PREFIXES)} {text}" if chance.random() < 0.15 else text


def command(chance: Random, patterns: list[str]) -> str:
    parts = [simple_command(chance, patterns) for _ in range(chance.choice([1, 1, 1, 2, 2, 3]))]
    return "".join(part + chance.choice([" && ", "; ", " | ", " || "]) for part in parts[:-1]) + parts[-1]


def path(chance: Random) -> str:
    return "/".join([*chance.choices(FOLDERS, k=chance.randrange(3)), chance.choice(FILES)])


def path_pattern(chance: Random) -> str:
    steps = chance.choices([*FOLDERS, *FOLDERS, "*", "**"], k=chance.randrange(3))
    last = chance.choice([*FILES, *FOLDERS, "*", "**", "**", "*.key", "*.md", "?.ts", "[ab].*"])
    return chance.choice(["", "", "", "./", "/"]) + "/".join([*steps, last])


@dataclass(frozen=True)
class Trial:
    files: dict[str, str]
    calls: list[str]


def for_claude(chance: Random) -> Trial:
    patterns = [command_pattern(chance, True) for _ in range(chance.randint(2, 6))]
    rules = [f"Bash({pattern})" for pattern in patterns]
    rules += [f"{chance.choice(['Read', 'Edit', 'Edit'])}({path_pattern(chance)})" for _ in range(chance.randint(2, 6))]
    rules += [chance.choice(["Bash", "Edit", "Write", "Read", "Write(src/**)"])] if chance.random() < 0.15 else []
    lists: dict[str, dict[str, list[str]]] = {"settings.json": {}, "settings.local.json": {}}
    for rule in rules:
        lists[chance.choice([*lists, "settings.json"])].setdefault(chance.choice(["allow", *ACTIONS]), []).append(rule)
    calls = [f"Bash {command(chance, patterns)}" for _ in range(26)]
    calls += [f"{chance.choice(['Read', 'Write'])} {it}" for it in sorted({path(chance) for _ in range(16)})]
    files = {f".claude/{name}": json.dumps({"permissions": own}) for name, own in lists.items()}
    return Trial(files, list(dict.fromkeys(calls)))


def opencode_fields(chance: Random, patterns: list[str]) -> Json:
    def rules(choices: list[str]) -> str | dict[str, str]:
        chosen = chance.sample(choices, chance.randint(1, min(5, len(choices))))
        return {it: chance.choice(ACTIONS) for it in chosen} if chance.random() < 0.8 else chance.choice(ACTIONS)

    paths = ["*", *(path_pattern(chance) for _ in range(4))]
    choices = {"bash": rules(["*", *patterns]), "edit": rules(paths), "read": rules(paths), "*": chance.choice(ACTIONS)}
    keys = chance.sample(["bash", "edit", "read"], chance.randint(1, 3))
    keys.insert(chance.choice([0, 0, 1]), chance.choice(["*", keys[0], keys[0]]))
    switches = chance.sample(["bash", "write", "edit", "read"], chance.choice([0, 0, 1, 2]))
    return {"permission": {key: choices[key] for key in keys}, "tools": {it: chance.random() < 0.3 for it in switches}}


def for_opencode(chance: Random) -> Trial:
    patterns = [command_pattern(chance, False) for _ in range(5)]
    agent = {"mode": "primary"} | (opencode_fields(chance, patterns) if chance.random() < 0.6 else {})
    calls = [f"bash {command(chance, patterns)}" for _ in range(20)]
    calls += [f"{chance.choice(['read', 'write'])} {it}" for it in sorted({path(chance) for _ in range(12)})]
    files = {"opencode.json": json.dumps(opencode_fields(chance, patterns))}
    files[".opencode/agents/a.md"] = f"---\n{json.dumps(agent)}\n---\nGo.\n"
    return Trial(files, list(dict.fromkeys(calls)))


def trial(case_id: str) -> Trial:
    if "/forms/" in case_id:
        rules, commands = FORMS[int(case_id.rsplit("/", 1)[1])]
        files = {".claude/settings.json": json.dumps({"permissions": rules})}
        return Trial(files, [f"Bash {command}" for command in commands.split(", ")])
    return (for_claude if case_id.startswith(CLAUDE_CODE.id) else for_opencode)(Random(case_id))


def cases() -> list[Case]:
    rounds = [(host, turn, count) for turn in range(1, ROUNDS + 1) for host, count in SETS_PER_ROUND.items()]
    groups: list[tuple[str, int | str, int]] = [*rounds, (CLAUDE_CODE.id, "forms", len(FORMS))]
    return [case(f"{host}/{group}/{number}") for host, group, count in groups for number in range(count)]


def case(case_id: str) -> Case:
    # Each project of OpenCode is a folder of one workspace.
    folder = f"{token_of(case_id)}/" if case_id.startswith(OPENCODE.id) else ""
    files = {folder + name: text for name, text in trial(case_id).files.items()}
    return Case(case_id, next(iter(files)), files)


def seen(decisions: dict[str, str]) -> Seen:
    return {"outcome": "whole", "decisions": decisions}


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    of_opencode = [case for case in cases if case.id.startswith(OPENCODE.id)]
    for case in (case for case in cases if case not in of_opencode):
        with sandbox(CLAUDE_CODE, [case]) as box:
            sightings[case.id] = {CLAUDE_CODE.id: seen(claude_decisions(box, trial(case.id).calls))}
    if of_opencode:
        with sandbox(OPENCODE, of_opencode) as box, opencode_server(box):
            for case in of_opencode:
                decisions = opencode_decisions(box, box.workspace / case.token, trial(case.id).calls, "a")
                sightings[case.id] = {OPENCODE.id: seen(decisions)}
    return sightings
