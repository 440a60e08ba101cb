"""Measures repair and `intent init` on real plugins: `python3 bench/routing.py FOLDER [--old BINARY]`.

FOLDER holds plugins with mappings, and is left as it is. With `--old`, an edit is timed beside that binary.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import Server, edit_session, release_binary

MAPPING = "intent-mapping.yaml"
# A phrase in the double quotes of a description, as YAML has it written.
PHRASE = re.compile(r'(?<![\w\\])"(\w[^"\[<{]*?)[,.]?"')
ROUNDS = 5

Finding = dict[str, Any]


class Kleene:
    def __init__(self, binary: str) -> None:
        self.binary = binary

    def run(self, folder: Path, *args: str) -> str:
        return subprocess.run([self.binary, *args], cwd=folder, capture_output=True, text=True, check=False).stdout

    def findings(self, folder: Path) -> list[Finding]:
        found: list[Finding] = json.loads(self.run(folder, "check", "--select", "intent", "--format", "json"))[
            "findings"
        ]
        return found


def missed(findings: list[Finding]) -> set[tuple[str, str]]:
    misroutes = [it for it in findings if it["code"] == "intent/trigger_misroute"]
    return {(it["path"], phrase) for it in misroutes for phrase in it["data"]["phrases"]}


def dead(findings: list[Finding]) -> set[tuple[str, str]]:
    return {(it["path"], it["data"]["rule"]) for it in findings if it["code"] == "intent/shadowed_rule"}


def copy(plugin: Path, scratch: Path) -> Path:
    target = Path(tempfile.mkdtemp(dir=scratch)) / plugin.name
    shutil.copytree(plugin, target, copy_function=shutil.copyfile)
    (target / ".kleene.yaml").touch()
    return target


def repair(kleene: Kleene, plugin: Path) -> str:
    before = kleene.findings(plugin)
    kleene.run(plugin, "check", "--select", "intent", "--fix", "--unsafe-fixes")
    after = kleene.findings(plugin)
    again = kleene.run(plugin, "check", "--select", "intent", "--diff", "--unsafe-fixes")
    cells = [len(missed(before)), len(missed(before) - missed(after)), len(missed(after) - missed(before))]
    return " | ".join(map(str, [*cells, len(dead(after) - dead(before)), "changes" if again else "nothing"]))


def hide_phrases(plugin: Path, third: int) -> None:
    """Takes every third phrase out of each description."""
    for skill in plugin.glob("skills/*/SKILL.md"):
        head, end, body = skill.read_text().partition("\n---")
        start = head.find("description:")
        phrases = list(PHRASE.finditer(head, start))
        for phrase in reversed(phrases[third::3]):
            head = head[: phrase.start()] + head[phrase.end() :]
        skill.write_text(head + end + body)


def init(kleene: Kleene, original: Path, scratch: Path) -> str:
    """A mapping that was written without some phrases is checked against the descriptions that have them all."""
    plugin = copy(original, scratch)
    for file in plugin.rglob(MAPPING):
        file.unlink()
    # A mapping whose rules never win lists every phrase as missed.
    names = [
        it["data"]["skill"]
        for it in with_mapping(kleene, plugin, "intent_flags: {}\nrules: []\n")
        if "skill" in it["data"]
    ]
    idle = "intent_flags: {}\nrules:\n" + "".join(f"- {{name: r, condition: {{f: T}}, action: {it}}}\n" for it in names)
    phrases = missed(with_mapping(kleene, plugin, idle))
    found = with_mapping(kleene, plugin, kleene.run(plugin, "intent", "init", "--output", "-"))
    errors = sum(it["severity"] == "error" for it in found)
    hidden_in_all = arrived = 0
    for third in range(3):
        partial = copy(plugin, scratch)
        hide_phrases(partial, third)
        hidden = phrases - missed(with_mapping(kleene, partial, idle))
        mapping = kleene.run(partial, "intent", "init", "--output", "-")
        hidden_in_all += len(hidden)
        arrived += len(hidden - missed(with_mapping(kleene, plugin, mapping)))
    return f"{errors} | {len(phrases - missed(found))} of {len(phrases)} | {arrived} of {hidden_in_all}"


def with_mapping(kleene: Kleene, plugin: Path, mapping: str) -> list[Finding]:
    (plugin / MAPPING).write_text(mapping)
    return kleene.findings(plugin)


def action_times(kleene: Kleene, plugin: Path, mapping: Path) -> list[float]:
    """For each line that names a rule or has a finding, the median time of code actions right after an edit."""
    text, uri = mapping.read_text(), mapping.as_uri()
    lines = {number for number, line in enumerate(text.splitlines()) if re.search(r"\bname:", line)}
    lines |= {it["start"]["line"] - 1 for it in kleene.findings(plugin) if it["path"].endswith(MAPPING)}
    server = Server([kleene.binary, "lsp"], plugin)

    def ask(method: str, params: dict[str, Any]) -> None:
        server.send(id=1, method=method, params=params)
        while server.receive().get("id") != 1:
            pass

    actions = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}
    ask("initialize", {"rootUri": plugin.as_uri(), "capabilities": {"textDocument": actions}})
    server.send(method="initialized", params={})
    document = {"uri": uri, "languageId": "yaml", "version": 0, "text": text}
    server.send(method="textDocument/didOpen", params={"textDocument": document})
    server.wait_until_idle()
    times: dict[int, list[float]] = {line: [] for line in lines}
    for version, line in enumerate(sorted(lines) * ROUNDS, start=1):
        change = {
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"text": f"{text}# {version}\n"}],
        }
        server.send(method="textDocument/didChange", params=change)
        server.findings(uri)
        whole = {"start": {"line": line, "character": 0}, "end": {"line": line, "character": 999}}
        started = time.perf_counter()
        ask("textDocument/codeAction", {"textDocument": {"uri": uri}, "range": whole, "context": {"diagnostics": []}})
        times[line].append(1000 * (time.perf_counter() - started))
    server.process.kill()
    return [statistics.median(of_line) for of_line in times.values()]


def speed(kleene: Kleene, old: str | None, plugin: Path) -> str:
    mapping = next(plugin.rglob(MAPPING))
    actions = action_times(kleene, plugin, mapping)
    binaries = [kleene.binary, *filter(None, [old])]
    edits = [[edit_session([it, "lsp"], plugin, mapping, 100).edit_p95_ms for it in binaries] for _ in range(3)]
    cells = [statistics.median(actions), max(actions), *map(statistics.median, zip(*edits, strict=True))]
    return " | ".join(f"{ms:.1f} ms" for ms in cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--old", metavar="BINARY")
    parser.add_argument("--no-times", action="store_true", help="leave out the times, which need a quiet machine")
    args = parser.parse_args()
    kleene = Kleene(release_binary())
    plugins = sorted(it.parent for it in args.folder.resolve().rglob("skills") if any(it.glob("*/SKILL.md")))
    mapped = [plugin for plugin in plugins if any(plugin.rglob(MAPPING))]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        print("| Plugin | Missed | Brought home | Broken | New dead rules | Second run |")
        for plugin in mapped:
            print(f"| {plugin.name} | {repair(kleene, copy(plugin, scratch))} |")
        print("\n| Plugin | Errors after init | Phrases that arrive | Hidden phrases that arrive |")
        for plugin in plugins:
            print(f"| {plugin.name} | {init(kleene, plugin, scratch)} |")
        if not args.no_times:
            print("\n| Plugin | Code actions, median | Slowest line | Edit, 95th percentile | The same, old |")
            for plugin in mapped:
                print(f"| {plugin.name} | {speed(kleene, args.old, copy(plugin, scratch))} |")


if __name__ == "__main__":
    main()
