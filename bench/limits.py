"""Times `kleene check` on files at and past its limits: `python3 bench/limits.py [NAME...]`.

Every run must fit in 1 GiB, and a refusal must come within 5 seconds. A file that is checked is timed at a tenth of
its size too.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Command, Run, release_binary, run_once

Files = dict[str, str]

FULL = (8 << 20) - 4096
HEADER = "---\nname: a\ndescription: Does one job.\n"
STATE = "# State: S-001\n## What the code does\nWhen `x`.\nFile: `{}:1`\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
PACK = "# ResearchPack: x\n## Key APIs\n"


def fill(unit: str, size: int) -> str:
    """As many copies as fit, each with its number in place of `@@`."""
    return "".join(unit.replace("@@", f"{n:07}") for n in range(size // len(unit.replace("@@", "0" * 7).encode())))


def mapping(text: str) -> Files:
    return {"intent-mapping.yaml": text}


def skill(fields: str = "", body: str = "") -> Files:
    return {"skills/a/SKILL.md": f"{HEADER}{fields}---\n{body}"}


def source(name: str, text: str) -> Files:
    return {name: text, "map/S-001-a.md": STATE.format(name)}


def manifest(text: str) -> Files:
    return {".claude-plugin/plugin.json": text}


def rules(count: int, flags: int, keyword: str = "k{:05}") -> Files:
    declared = "".join(f"  f{n}: {{keywords: [{keyword.format(n)}]}}\n" for n in range(flags))
    condition = "{{f{}: T, f{}: T}}".format
    listed = (
        f"- {{name: r{n}, action: show_help, conditions: {condition(n % flags, (n + 1 + n // flags) % flags)}}}\n"
        for n in range(count)
    )
    return mapping(f"intent_flags:\n{declared}rules:\n{''.join(listed)}fallback: show_menu\n")


REFUSED: dict[str, Callable[[], Files]] = {
    "size, YAML": lambda: mapping("#" * (9 << 20)),
    "size, Markdown": lambda: skill(body="x" * (9 << 20)),
    "size, JSON": lambda: manifest(" " * (9 << 20)),
    "size, source": lambda: source("a.py", " " * (9 << 20)),
    "nesting, YAML": lambda: mapping("[" * FULL),
    "nesting, front matter": lambda: skill("metadata: " + "{a: " * (FULL // 5) + "\n"),
    "nesting, Markdown": lambda: skill(body=">" * FULL),
    "nesting, JSON": lambda: manifest("[" * FULL),
    "nesting, source": lambda: source("a.js", "(" * FULL),
    "nesting, tool": lambda: {"src/tools/a.ts": "(" * FULL, ".idumb/a": ""},
    "aliases, YAML": lambda: mapping(BOMB),
    "aliases, front matter": lambda: skill(BOMB),
    "rules": lambda: rules(20_001, 50),
    "flags": lambda: rules(1, 5_001),
}
CHECKED: dict[str, Callable[[int], Files]] = {
    "rules and flags": lambda size: rules(20_000 * size // FULL, 5_000 * size // FULL),
    "long line, YAML": lambda size: mapping(f"intent_flags: {{}}\nrules: []\nx: [{fill('a@@, ', size)}]\n"),
    "long line, description": lambda size: skill(f"when_to_use: {fill('word ', size)}\n"),
    "long line, Markdown": lambda size: skill(body=fill("a `b/c.md` *d* ", size)),
    "long line, JSON": lambda size: manifest('{"name": "a", "keywords": [' + fill('"k@@",', size) + '""]}'),
    "long line, source": lambda size: source("a.js", "if (x) y();" + fill("f(a@@, b.c);", size)),
    "long line, state": lambda size: {"map/S-001-a.md": "# State: S-001\nSource: " + fill("a: `b` S-001 ", size)},
    "long line, pack": lambda size: {"a.md": PACK + fill("call `f(a)` [x] ", size // 8)},
    "findings, links on one line": lambda size: skill(body=fill("[a](b@@.md) ", size)),
    "findings, links": lambda size: skill(body=fill("[a](b@@.md)\n\n", size)),
    "findings, unknown keys": lambda size: skill(fill("key@@: a\n", size)),
    "findings, repeated keys": lambda size: mapping(fill("a: 1\n", size)),
    "findings, suppressions": lambda size: skill(body=fill("<!-- kleene: ignore[skill/bom] --> ", size)),
    "findings, mentions": lambda size: {
        ".opencode/agent/a.md": "---\npermission:\n  task:\n" + fill("    a@@: allow\n", size) + "---\n"
    },
    "findings, branches": lambda size: source("a.py", fill("if x == 1@@:\n    y = 1\n", size)),
    "findings, transitions": lambda size: {
        "map/S-001-a.md": "# State: S-001\nExits to:\n" + fill("- [S-1@@](./S-1@@.md)\n", size)
    },
    "findings, review": lambda size: (
        source("a.py", "") | {"map/REVIEW.md": "## 2. Undefined\n" + fill("- S-1@@\n", size)}
    ),
    "findings, scenarios": lambda size: {
        "scenarios.yaml": "scenarios:\n" + fill("- {id: S@@, feature_ref: F@@}\n", size),
        "features.yaml": "features: [{id: F, name: A}]\n",
    },
    "lines, pack": lambda size: {"a.md": PACK + fill("- `f@@(a)` does a job\n", size // 8)},
    "lines, agent": lambda size: {".claude/agents/a.md": f"{HEADER}---\n" + fill("Ask @b-@@ or /c:@@.\n", size)},
}
# Bytes of address space, then seconds of processor time.
MEMORY = ["prlimit", f"--as={1 << 30}"]
CAPS = [*MEMORY, "--cpu=5"]


def check(kleene: str, files: Files, caps: Command) -> Run:
    with tempfile.TemporaryDirectory() as temporary:
        for name, text in files.items():
            path = Path(temporary) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return run_once([*caps, kleene, "check"], Path(temporary))


def main() -> None:
    kleene, wanted = release_binary(), sys.argv[1:]
    print(f"{'':32}{'s':>8}{'MiB':>8}{'growth':>8}")
    for name in (name for name in [*REFUSED, *CHECKED] if not wanted or any(it in name for it in wanted)):
        run = check(kleene, REFUSED[name](), CAPS) if name in REFUSED else check(kleene, CHECKED[name](FULL), MEMORY)
        growth = f"{run.seconds / check(kleene, CHECKED[name](FULL // 10), []).seconds:8.1f}" if name in CHECKED else ""
        print(f"{name:32}{run.seconds:8.2f}{run.mib:8.0f}{growth}", flush=True)


if __name__ == "__main__":
    main()
