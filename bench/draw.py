"""Draws errors and warnings from checkouts of public repositories, to be labelled by a reader who sees no rule."""

import argparse
import csv
import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

Row = list[str]


def faults_in(kleene: str, checkout: Path) -> list[Row]:
    run = subprocess.run([kleene, "check", "--format", "json"], cwd=checkout, capture_output=True, check=False)
    if not run.stdout:
        sys.exit(f"Kleene could not check {checkout}: {run.stderr.decode()}")
    return [
        [checkout.name, found["path"], str(found["start"]["line"]), found["code"], found["severity"], found["message"]]
        for found in json.loads(run.stdout)["findings"]
        if found["severity"] != "info"
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--kleene", default="target/release/kleene", help="the binary")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", default="0")
    options = parser.parse_args()

    chance, kleene = random.Random(options.seed), str(Path(options.kleene).resolve())
    everything = [faults_in(kleene, checkout) for checkout in sorted(options.checkouts)]
    # One from each repository in turn, and at most a fifth from any.
    shares = [chance.sample(faults, min(len(faults), options.size // 5)) for faults in everything]
    drawn = [row for turn in itertools.zip_longest(*shares) for row in turn if row][: options.size]

    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    table.writerow(["repository", "path", "line", "code", "severity", "message"])
    table.writerows(sorted(drawn))
    print(f"Drew {len(drawn)} of {sum(map(len, everything))} errors and warnings.", file=sys.stderr)


main()
