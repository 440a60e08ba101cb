"""Asks the hosts of conformance/package.json what they load, and holds the answers against the record."""

import argparse
import importlib
import json
import pkgutil
import random
import sys
from typing import Protocol, cast

from . import hosts, record, suites
from .record import Case, Sightings
from .sandbox import restart_isolated


class Suite(Protocol):
    # How many cases `check` tries. With None, it tries all.
    SAMPLE: int | None

    def cases(self) -> list[Case]: ...

    def observe(self, cases: list[Case]) -> Sightings: ...


SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__)]


def run_suite(name: str, options: argparse.Namespace) -> list[str]:
    suite = cast(Suite, importlib.import_module(f"{suites.__name__}.{name}"))
    all_cases, old = suite.cases(), record.read(name)
    if len({case.token for case in all_cases}) != len(all_cases):
        sys.exit(f"Two cases of {name} have one id.")
    cases = [case for case in all_cases if case.id not in old or not options.new]
    if options.action == "check" and suite.SAMPLE and not options.all:
        sample = random.Random(options.seed).sample(cases, min(suite.SAMPLE, len(cases)))
        # An input that the record lacks fails every check, and not only the one that happens to draw it.
        cases = sample + [case for case in cases if case.id not in old and case not in sample]
    new = suite.observe(cases) if cases else {}
    if options.action == "record":
        record.write(name, all_cases, old | new)
    changes = record.changes(old, new)
    print(f"{name}: {len(cases)} of {len(all_cases)} inputs tried, {len(changes)} changes", flush=True)
    return changes


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m conformance", description=__doc__)
    parser.add_argument("action", choices=["record", "check"], help="write the record anew, or fail if it is wrong")
    parser.add_argument("--suite", action="append", choices=SUITES, help="only this one")
    parser.add_argument("--new", action="store_true", help="try only the inputs that the record lacks")
    parser.add_argument("--all", action="store_true", help="check every input of the slow suites too")
    parser.add_argument("--seed", default="0", help="chooses the sample of the slow suites")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.isolated:
        hosts.install()
        restart_isolated()

    changes = [change for name in options.suite or SUITES for change in run_suite(name, options)]
    for change in changes:
        print(change)
    if options.action == "record":
        record.replace(record.FOLDER / "versions.json", json.dumps(hosts.versions(), indent=2) + "\n")
    return 1 if changes and options.action == "check" else 0


sys.exit(main())
