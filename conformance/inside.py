"""Kleene's own hooks, plugin and configuration inside the real hosts, and its witnesses put to them.

Run it as `python3 -m conformance.inside`, with KLEENE naming the binary.
"""

import json
import os
import shutil
import subprocess
import sys
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import hosts
from .calls import claude_decisions, once, opencode_decisions, opencode_server, starting
from .hosts import CLAUDE_CODE, OPENCODE, Host
from .listings import texts_in
from .mock import Json, Script
from .record import Case
from .sandbox import Run, Sandbox, is_isolated, restart_isolated, sandbox
from .suites import decisions

REPOSITORY = Path(__file__).parent.parent
KLEENE = Path(os.environ.get("KLEENE") or REPOSITORY / "target/debug/kleene").resolve()
GATES = Path(os.environ.get("KLEENE_SHARED") or REPOSITORY / "../shared").resolve() / "cases/gates"
PLUGIN = ("--plugin-dir", str(REPOSITORY / "editors/claude-code"))
BROKEN_SKILL = "---\nname: ship\n---\nGo.\n"
IMPLEMENTER = "---\nname: code-implementer\ndescription: Works.\n---\nWork.\n"


@contextmanager
def workspace(host: Host, files: dict[str, str]) -> Iterator[Sandbox]:
    with sandbox(host, [Case("", "", files)]) as box:
        box.environment = box.prepare()
        box.environment["PATH"] += f":{KLEENE.parent}"
        yield box


def in_turn(*calls: tuple[str, Json]) -> Script:
    """One call in each turn of the main conversation."""
    pending = list(calls)
    return lambda request: [pending.pop(0)] if pending and is_main(request) else []


def is_main(request: Json) -> bool:
    return "hello" in texts_in(request["messages"][:1])


def told(run: Run, to_main: bool) -> str:
    return " ".join(texts_in([request["messages"] for request in run.requests if is_main(request) == to_main]))


def with_done_gate(test: str, flags: str = "--hook") -> dict[str, str]:
    hooks = [{"type": "command", "command": f"kleene gate done {flags} -- sh test.sh"}]
    settings = {"hooks": {"SubagentStop": [{"hooks": hooks}], "PostToolUse": [{"matcher": "Agent", "hooks": hooks}]}}
    files = {".claude/settings.json": json.dumps(settings), ".claude/agents/a.md": IMPLEMENTER}
    return files | {"test.sh": f'pwd >> "$HOME/ran"; {test}\n', "src/keep": ""}


class Gates(unittest.TestCase):
    def test_three_failures_reach_the_subagent_and_then_its_parent(self) -> None:
        with workspace(CLAUDE_CODE, with_done_gate("echo 'No such file: rates.json'; exit 1")) as box:
            script = in_turn(("Bash", {"command": "cd src"}), starting("code-implementer"))
            run = box.run(*CLAUDE_CODE.greeting, script=script)
            self.assertEqual((box.home / "ran").read_text().split(), [str(box.workspace)] * 3)
        for words in ["attempt 1 of 3", "attempt 2 of 3", "rates.json", "Stop and ask a person"]:
            self.assertIn(words, told(run, to_main=False))
        self.assertIn("Stop and ask a person", told(run, to_main=True))

    def test_a_mistyped_flag_sends_no_agent_back(self) -> None:
        with workspace(CLAUDE_CODE, with_done_gate("exit 1", "--hok")) as box:
            run = box.run(*CLAUDE_CODE.greeting, script=once([starting("general-purpose")]))
        self.assertEqual(sum(not is_main(request) for request in run.requests), 1)

    def test_no_spelling_and_no_skill_gets_an_agent_past_its_gate(self) -> None:
        skill = "---\nname: build\ndescription: Builds.\ncontext: fork\nagent: code-implementer\n---\nWork.\n"
        with workspace(
            CLAUDE_CODE, {".claude/agents/a.md": IMPLEMENTER, ".claude/skills/build/SKILL.md": skill}
        ) as box:
            for call in [starting("Code Implementer"), ("Skill", {"skill": "build"})]:
                run = box.run(*CLAUDE_CODE.greeting, *PLUGIN, "--allowedTools", "Skill", script=once([call]))
                self.assertTrue(all(map(is_main, run.requests)))
                self.assertIn("there is no implementation plan", told(run, to_main=True))
            self.assertEqual(box.run("-p", "/build", *PLUGIN).requests, [])

    @unittest.skipUnless(GATES.is_dir(), "needs the corpus")
    def test_the_cases_of_the_corpus(self) -> None:
        for name, runs, words in [
            ("agent-changed-folder", 1, "Body"),
            ("failure-names-a-missing-file", 0, "attempt 2 of 3"),
            ("third-failure", 3, "Stop and ask a person"),
        ]:
            with self.subTest(name), workspace(CLAUDE_CODE, {}) as box:
                shutil.copytree(GATES / name, box.workspace, dirs_exist_ok=True)
                steps = json.loads((GATES / name / "script.json").read_text())[0]["steps"]
                run = box.run(*CLAUDE_CODE.greeting, script=in_turn(*((it["tool"], it["input"]) for it in steps)))
                ran = (box.home / "ran").read_text().splitlines() if runs else []
                self.assertEqual(ran, [f"TESTS RAN in {box.workspace}"] * runs)
                self.assertIn(words, " ".join(texts_in([it for it in run.requests if not is_main(it)])))


class Findings(unittest.TestCase):
    def test_the_plugin_hands_them_over_by_its_hook_and_by_its_server(self) -> None:
        with workspace(CLAUDE_CODE, {}) as box:
            write = {"file_path": str(box.workspace / "skills/ship/SKILL.md"), "content": BROKEN_SKILL}
            waiting = [("Bash", {"command": "sleep 1"})] * 2
            run = box.run(
                *CLAUDE_CODE.greeting,
                *PLUGIN,
                "--allowedTools",
                "Write,Bash",
                script=in_turn(("Write", write), *waiting),
            )
        self.assertIn("error[skill/description]", told(run, to_main=True))
        self.assertRegex(told(run, to_main=True), r"(?s)<new-diagnostics>.*This skill has no description")

    def test_opencode_hands_them_over_by_its_configuration(self) -> None:
        configuration = (REPOSITORY / "editors/opencode/opencode.json").read_text()
        with workspace(OPENCODE, {"opencode.json": configuration}) as box, opencode_server(box):
            opencode_decisions(box, box.workspace, ["write skills/ship/SKILL.md"])
            self.assertIn("This skill has no front matter", " ".join(texts_in(box.api.requests)))


class Commands(unittest.TestCase):
    def test_only_a_plugins_command_answers_to_its_name(self) -> None:
        command = "---\nname: x:go\ndescription: Goes.\n---\nThe body.\n"
        files = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/commands/a.md": command}
        with workspace(CLAUDE_CODE, files | {".claude/commands/b.md": command}) as box:
            for typed, runs in [("/kit:x:go", True), ("/x:go", False)]:
                run = box.run("-p", typed, "--plugin-dir", str(box.workspace / "kit"))
                self.assertEqual("The body." in json.dumps(run.requests), runs)


class Witnesses(unittest.TestCase):
    """The hosts decide each witness as `kleene permit` does."""

    def witnesses(self, folder: Path) -> dict[str, str]:
        def kleene(*arguments: str) -> Json:
            run = subprocess.run([KLEENE, *arguments, "--format", "json"], cwd=folder, capture_output=True, check=False)
            answer: Json = json.loads(run.stdout)
            return answer

        found = [
            it["data"]["witness"] for it in kleene("check", "--select", "config")["findings"] if "witness" in it["data"]
        ]
        # An edit needs a file that has been read, and the same rules govern a write.
        tools = {"Bash": "Bash", "Edit": "Write", "Write": "Write", "bash": "bash", "edit": "write", "read": "read"}
        calls = [(tools[it["tool"]], it["argument"]) for it in found if it["tool"] in tools and it["argument"]]
        agent = ["--agent", "a"] if (folder / ".opencode").exists() else []
        # A witness for `*` may start with any word, and only these two are sure to be no programs.
        safe = [it for it in calls if it[0].lower() != "bash" or it[1].startswith(("zork", "blip", "x"))]
        return {f"{tool} {argument}": kleene("permit", *agent, tool, argument)["decision"] for tool, argument in safe}

    def test_in_claude_code(self) -> None:
        count = 0
        for number in range(24):
            with workspace(CLAUDE_CODE, decisions.trial(f"claude-code/witness/{number}").files) as box:
                expected = self.witnesses(box.workspace)
                # Only one path, since one witness may be the folder of another.
                commands = {call: it for call, it in expected.items() if call.startswith("Bash")}
                commands |= dict(sorted(expected.items() - commands.items())[:1])
                if commands:
                    self.assertEqual(claude_decisions(box, list(commands)), commands)
                count += len(commands)
        print(f"{count} witnesses hold in Claude Code.")
        self.assertGreater(count, 10)

    def test_in_opencode(self) -> None:
        count = 0
        with workspace(OPENCODE, {}) as box, opencode_server(box):
            for number in range(10):
                project = box.workspace / str(number)
                Case("", "", decisions.trial(f"opencode/witness/{number}").files | {".kleene.yaml": ""}).write(project)
                if expected := self.witnesses(project):
                    self.assertEqual(opencode_decisions(box, project, list(expected), "a"), expected)
                count += len(expected)
        print(f"{count} witnesses hold in OpenCode.")
        self.assertGreater(count, 5)


if __name__ == "__main__":
    if not is_isolated():
        hosts.install()
        restart_isolated()
    unittest.main(argv=[word for word in sys.argv if word != "--isolated"])
