#!/usr/bin/env python3
"""Lists the findings that one build of Kleene adds, removes or changes against another, in both profiles.

A repository is a folder with `.kleene.yaml` or `.git`, at any depth in FOLDER, or a subfolder with none inside it.
The exit status is 0 if the builds agree, 1 if they differ, and 2 if they could not be compared.
"""

import argparse
import difflib
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

PROFILES = ["default", "strict"]
KINDS = ["added", "removed", "changed"]
FAMILIES = ["syntax", "skill", "intent", "design", "quality", "component", "states"]
FORMATS = {"report": ["json", "yaml", "text", "markdown"], "graph": ["mermaid", "dot"]}
# What is left over on both sides is taken for one finding if it agrees in one of these, the closest first.
IDENTITIES = [("path", "code", "start", "message"), ("path", "code", "start"), ("path", "code", "message")]
SHOWN_PER_CODE = 10
TIMEOUT_SECONDS = 600
# Kleene's status for a command that could not run, and this script's.
TROUBLE = 2

Json = dict[str, Any]


class Trouble(Exception):
    """The builds could not be compared."""


class Builds(NamedTuple):
    old: Path
    new: Path


@dataclass
class Difference:
    repository: Path
    profile: str
    old: Json | None
    new: Json | None

    @property
    def kind(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def finding(self) -> Json:
        return self.new or self.old or {}


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    # What differs apart from findings, ready to print.
    notes: list[str] = field(default_factory=list)
    old_findings: int = 0
    new_findings: int = 0
    reports: int = 0


def is_root(folder: Path) -> bool:
    return (folder / ".kleene.yaml").exists() or (folder / ".git").exists()


def subfolders(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.is_dir())


def holds_root(folder: Path) -> bool:
    return any(is_root(Path(inner)) for inner, _, _ in os.walk(folder))


def repositories(folder: Path) -> list[Path]:
    if is_root(folder):
        return [folder]
    return [it for inner in subfolders(folder) for it in (repositories(inner) if holds_root(inner) else [inner])]


@dataclass
class Run:
    description: str
    status: int
    output: str
    errors: str

    def json(self) -> Any:
        try:
            return json.loads(self.output)
        except ValueError as error:
            raise self.trouble(f"printed invalid JSON ({error})") from error

    def trouble(self, cause: str) -> Trouble:
        return Trouble(f"{self.description} {cause}\n{self.errors}".rstrip())


def run(binary: Path, repository: Path, *arguments: str) -> Run:
    command = [str(binary), *arguments]
    description = f"in {repository}, `{shlex.join(command)}`"
    try:
        done = subprocess.run(
            command, cwd=repository, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS
        )
        result = Run(description, done.returncode, done.stdout.decode(), done.stderr.decode())
    except (OSError, UnicodeError, subprocess.TimeoutExpired) as error:
        raise Trouble(f"{description} failed: {error}") from error
    if result.status not in (0, 1, TROUBLE):
        raise result.trouble(f"crashed with status {result.status}")
    return result


def is_finding(value: Any) -> bool:
    match value:
        case {"path": str(), "code": str(), "severity": _, "message": _, "start": {"line": _, "column": _}}:
            return True
    return False


def check(binary: Path, repository: Path, profile: str) -> tuple[list[Json], Json]:
    """The findings, and all else that the run says."""
    result = run(binary, repository, "check", "--format", "json", "--profile", profile)
    if result.status == TROUBLE:
        raise result.trouble("could not run")
    document = result.json()
    findings = document.pop("findings", None) if isinstance(document, dict) else None
    if not isinstance(findings, list) or not all(map(is_finding, findings)):
        raise result.trouble("printed JSON without a list of whole findings")
    return findings, {**document, "exit status": result.status, "standard error": result.errors}


def canonical(value: Any) -> str:
    """Unlike `==`, this tells 1 from 1.0 and from true."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def changed_fields(old: Json, new: Json, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each field that differs, with its two values."""
    for key in old | new:
        before, after = (canonical(side[key]) if key in side else "(absent)" for side in (old, new))
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from changed_fields(old[key], new[key], f"{prefix}{key}.")
        elif before != after:
            yield prefix + key, f"{before} -> {after}"


def pair_off(old: list[Json], new: list[Json], fields: tuple[str, ...] | None) -> list[tuple[Json, Json]]:
    """Takes the findings that agree in `fields`, or in everything, out of both lists."""

    def key(finding: Json) -> str:
        return canonical(finding if fields is None else [finding[name] for name in fields])

    waiting = defaultdict(list)
    for finding in old:
        waiting[key(finding)].append(finding)
    pairs, unpaired = [], []
    for finding in new:
        if partners := waiting[key(finding)]:
            pairs.append((partners.pop(0), finding))
        else:
            unpaired.append(finding)
    old[:], new[:] = [finding for left in waiting.values() for finding in left], unpaired
    return pairs


def compare_checks(builds: Builds, repository: Path, profile: str) -> Comparison:
    (old, old_summary), (new, new_summary) = (check(binary, repository, profile) for binary in builds)
    notes = [f"{name}: {change}" for name, change in changed_fields(old_summary, new_summary)]
    comparison = Comparison(old_findings=len(old), new_findings=len(new))
    is_identical = canonical(old) == canonical(new)

    pair_off(old, new, None)
    if not (is_identical or old or new):
        notes.append("the same findings come in another order")
    changed = [pair for fields in IDENTITIES for pair in pair_off(old, new, fields)]
    pairs = [*((None, it) for it in new), *((it, None) for it in old), *changed]
    comparison.differences = [Difference(repository, profile, *pair) for pair in pairs]
    comparison.notes = [f"{repository} ({profile}): {note}" for note in notes]
    return comparison


def subjects(binary: Path, repository: Path, path: Path, family: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Narrows `path` down until it holds one thing to report on. Gives each report with the arguments that name it."""
    # On a file, `--family` would make the file one of that family.
    is_folder = (repository / path).is_dir()
    arguments = (f"./{path.as_posix()}", *(["--family", family] if is_folder else []))
    result = run(binary, repository, "report", *arguments, "--format", "json")
    if result.status != TROUBLE:
        yield canonical(result.json()), arguments
    elif is_folder and "several" in result.errors:
        for inner in sorted((repository / path).iterdir()):
            if inner.name != ".git" and not inner.is_symlink():
                yield from subjects(binary, repository, path / inner.name, family)


def all_subjects(builds: Builds, repository: Path) -> list[tuple[str, ...]]:
    """Of either build, so that a subject which only one of them sees is a difference."""
    found: set[tuple[str, ...]] = set()
    for binary in builds:
        # The files of one design set all lead to the same report.
        found.update(dict(it for family in FAMILIES for it in subjects(binary, repository, Path(), family)).values())
    return sorted(found)


def transcript(result: Run) -> list[str]:
    errors = [f"standard error: {line}" for line in result.errors.splitlines()]
    return [*result.output.split("\n"), *errors, f"exit status: {result.status}"]


def compare_reports(builds: Builds, repository: Path) -> Comparison:
    commands = [
        [command, *subject, "--format", form, "--profile", profile]
        for subject in all_subjects(builds, repository)
        for command, forms in FORMATS.items()
        for form in forms
        for profile in PROFILES
    ]
    comparison = Comparison(reports=len(commands))
    for command in commands:
        old, new = (transcript(run(binary, repository, *command)) for binary in builds)
        label = f"{repository}: kleene {shlex.join(command)}"
        if diff := "\n".join(difflib.unified_diff(old, new, f"old {label}", f"new {label}", lineterm="")):
            comparison.notes.append(diff)
    return comparison


def headline(repository: Path, finding: Json) -> str:
    place = f"{repository / finding['path']}:{finding['start']['line']}:{finding['start']['column']}"
    return f"{place}: {finding['severity']}: {finding['message']}"


def print_table(differences: list[Difference]) -> None:
    counts = Counter((it.finding["code"], it.profile, it.kind) for it in differences)
    width = max(len(code) for code, _, _ in counts) + 2
    print(f"{'code':{width}}{'profile':8}" + "".join(f"{kind:>9}" for kind in KINDS))
    for code, profile in sorted({(code, profile) for code, profile, _ in counts}):
        print(f"{code:{width}}{profile:8}" + "".join(f"{counts[code, profile, kind]:9}" for kind in KINDS))
    print()


def print_findings(differences: list[Difference], most: int | None) -> None:
    # A difference that both profiles have is listed once.
    by_code: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for it in sorted(differences, key=lambda it: KINDS.index(it.kind)):
        fields = changed_fields(it.old, it.new) if it.old and it.new else iter([])
        details = "".join(f"\n            {name}: {change}" for name, change in fields)
        by_code[it.finding["code"]][f"{it.kind:8}{headline(it.repository, it.finding)}", details].append(it.profile)
    for code, entries in sorted(by_code.items()):
        print(code)
        for (line, details), profiles in list(entries.items())[:most]:
            print(f"  {line} [{', '.join(profiles)}]{details}")
        if most is not None and len(entries) > most:
            print(f"  and {len(entries) - most} more, which --all lists")
        print()


def executable(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found).absolute()
    raise Trouble(f"{name} is no executable file")


def compare(builds: Builds, roots: list[Path], with_reports: bool) -> list[Comparison]:
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        jobs = [pool.submit(compare_checks, builds, root, profile) for root in roots for profile in PROFILES]
        jobs += [pool.submit(compare_reports, builds, root) for root in roots if with_reports]
        return [job.result() for job in jobs]
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", metavar="OLD", help="a kleene binary")
    parser.add_argument("new", metavar="NEW", help="another")
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+", help="a repository, or a folder of them")
    parser.add_argument("--all", action="store_true", help=f"list every finding, not {SHOWN_PER_CODE} for each code")
    parser.add_argument("--reports", action="store_true", help="also compare every report and graph, in every format")
    arguments = parser.parse_args()

    builds = Builds(executable(arguments.old), executable(arguments.new))
    roots: list[Path] = []
    for folder in arguments.folders:
        if not (found := repositories(folder)):
            raise Trouble(f"{folder} holds no repository")
        roots += found
    comparisons = compare(builds, roots, arguments.reports)

    differences = [difference for it in comparisons for difference in it.differences]
    notes = [note for it in comparisons for note in it.notes]
    if differences:
        print_table(differences)
        print_findings(differences, None if arguments.all else SHOWN_PER_CODE)
    if notes:
        print(*notes, "", sep="\n")
    old, new = sum(it.old_findings for it in comparisons), sum(it.new_findings for it in comparisons)
    reports = f" Reports and graphs: {sum(it.reports for it in comparisons)}." if arguments.reports else ""
    print(f"Repositories: {len(roots)}. Findings in both profiles: {old} old, {new} new.{reports}")
    print("The builds differ." if differences or notes else "The builds agree.")
    return 1 if differences or notes else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Trouble, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(TROUBLE)
