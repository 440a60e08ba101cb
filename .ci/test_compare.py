"""Tests bench/compare.py, with a wrapper that alters what a real binary prints.

Usage: KLEENE=target/debug/kleene python3 .ci/test_compare.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
KLEENE = Path(os.environ["KLEENE"]).resolve()
MAPPING = "commands/release/intent-mapping.yaml"
WRAPPER = """#!{python}
import json, subprocess, sys
run = subprocess.run([{kleene!r}, *sys.argv[1:]], stdout=subprocess.PIPE, text=True)
status, text = run.returncode, run.stdout
if sys.argv[1] == "check":
    document, text = json.loads(text), None
    findings = document["findings"]
    misspelt = next((it for it in findings if it["code"] == "intent/action_target"), None)
    {on_check}
else:
    {on_report}
sys.stdout.write(json.dumps(document, sort_keys=True) if text is None else text)
sys.exit(status)
"""


class CompareTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.add("release-kit-broken", "group/kit")

    def add(self, workspace: str, name: str) -> Path:
        return Path(shutil.copytree(REPOSITORY / "test-workspaces" / workspace, self.scratch / "all" / name))

    def compare(self, status: int, *flags: str, on_check: str = "pass", on_report: str = "pass") -> str:
        wrapper = self.scratch / "wrapper"
        script = WRAPPER.format(python=sys.executable, kleene=str(KLEENE), on_check=on_check, on_report=on_report)
        wrapper.write_text(script)
        wrapper.chmod(0o755)
        command = [str(REPOSITORY / "bench/compare.py"), str(KLEENE), "./wrapper", "all", *flags]
        run = subprocess.run(command, cwd=self.scratch, capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def test_the_order_of_keys_does_not_count(self) -> None:
        self.assertIn("The builds agree.", self.compare(0))

    def test_repositories_are_found_at_any_depth_and_without_a_marker(self) -> None:
        self.add("skills-broken", "group/kit/nested")
        (self.add("skills-broken", "download") / ".kleene.yaml").unlink()
        checkout = self.add("skills-broken", "owner/checkout")
        (checkout / ".kleene.yaml").unlink()
        (checkout / ".git").mkdir()
        output = self.compare(1, on_check="status = 0")
        self.assertIn("Repositories: 3.", output)
        for name in "group/kit", "download", "owner/checkout":
            self.assertIn(f"all/{name} (strict): exit status: 1 -> 0", output)

    def test_a_removed_finding_is_counted_under_its_profile(self) -> None:
        output = self.compare(1, on_check="if 'strict' in sys.argv: findings.remove(misspelt)")
        self.assertRegex(output, r"profile +added +removed +changed\nintent/action_target +strict +0 +1 +0\n\n")
        self.assertRegex(output, rf"removed all/group/kit/{MAPPING}:\d+:\d+: \w+: .+ \[strict\]")

    def test_a_repeated_finding_is_an_added_one(self) -> None:
        output = self.compare(1, on_check="findings.append(misspelt)")
        self.assertRegex(output, r"intent/action_target +default +1 +0 +0\n")

    def test_a_changed_finding_names_its_fields(self) -> None:
        for change, shown in [
            ("misspelt['data']['extra'] = None", r"data\.extra: \(absent\) -> null"),
            ("misspelt['fixes'] = []", r"fixes: \[\{.+ -> \[\]"),
            ("misspelt['start']['line'] = 999", r"start\.line: \d+ -> 999"),
            ("misspelt['message'] = 'Other.'", r'message: ".+" -> "Other\."'),
        ]:
            with self.subTest(change):
                output = self.compare(1, on_check=change)
                self.assertRegex(output, r"intent/action_target +default +0 +0 +1\n")
                self.assertRegex(output, shown)

    def test_the_list_is_capped_unless_all_is_asked_for(self) -> None:
        add = "findings += [{**misspelt, 'message': f'Extra {n}.'} for n in range(12)]"
        capped = self.compare(1, on_check=add)
        self.assertEqual(capped.count("Extra"), 10)
        self.assertIn("and 2 more", capped)
        self.assertEqual(self.compare(1, "--all", on_check=add).count("Extra"), 12)

    def test_the_summary_and_the_order_count(self) -> None:
        self.assertIn("version: 1 -> true", self.compare(1, on_check="document['version'] = True"))
        self.assertIn("another order", self.compare(1, on_check="findings.reverse()"))

    def test_a_broken_build_is_trouble(self) -> None:
        for change, cause in [
            ("status = 101", "crashed with status 101"),
            ("status = 2", "could not run"),
            ("text = ''", "invalid JSON"),
            ("del document['findings']", "without a list of whole findings"),
            ("del misspelt['start']", "without a list of whole findings"),
        ]:
            with self.subTest(change):
                self.assertIn(cause, self.compare(2, on_check=change))

    def test_an_empty_folder_is_trouble(self) -> None:
        shutil.rmtree(self.scratch / "all/group")
        self.assertIn("all holds no repository", self.compare(2))

    def test_reports_are_compared_for_each_of_several_subjects(self) -> None:
        kit = self.scratch / "all/group/kit"
        shutil.copy(kit / MAPPING, kit / "intent-mapping.yaml")
        alter = "text += 'Altered.' if 'dot' in sys.argv and 'strict' in sys.argv else ''"
        self.compare(0, on_report=alter)
        output = self.compare(1, "--reports", on_report=alter)
        self.assertEqual(output.count("\n+Altered.\n"), 2, output)
        self.assertIn("+++ new all/group/kit: kleene graph ./intent-mapping.yaml --format dot --profile strict", output)


if __name__ == "__main__":
    unittest.main()
