"""The inputs, what each host did with them, and the files in which both are kept."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

FOLDER = Path(__file__).with_name("record")

Outcome = Literal[
    # All of it is loaded.
    "whole",
    # It loads, but a key or a restriction in it does nothing.
    "ignored",
    # It loads, but a path in it leads to nothing, which a build may yet make.
    "dangling",
    # It loads, but the model gets other text than was written.
    "rewritten",
    # It tries to run a command that was only shown, which the permissions of an empty home stop.
    "runs",
    # It loads without a part of its description, or without any.
    "cut",
    "undescribed",
    # It loads, but something else that it sets or lists is lost.
    "partial",
    # It is listed, but the host refuses to start it.
    "refused",
    "gone",
    # The host does not start.
    "stops",
    # The host does not look where it lies.
    "unseen",
]


class Seen(TypedDict):
    outcome: Outcome
    # The description that the host's model got, or a word on what was lost.
    told: NotRequired[str]
    # Which of Bash, Edit, Read and Write an agent was given.
    tools: NotRequired[list[str]]
    # For each call, such as `Bash zork run`: allow, ask, deny or unset.
    decisions: NotRequired[dict[str, str]]


# By the id of a case, and then by that of a host.
Sightings = dict[str, dict[str, Seen]]


def token_of(case_id: str) -> str:
    """A word for one case alone, by which it is found among the many of one run."""
    return "k" + hashlib.sha256(case_id.encode()).hexdigest()[:7]


@dataclass(frozen=True)
class Case:
    id: str
    # The file that the case is about.
    subject: str
    files: dict[str, str]
    # Symbolic links, each with its target.
    links: dict[str, str] = field(default_factory=dict)

    @property
    def token(self) -> str:
        return token_of(self.id)

    @property
    def is_marked(self) -> bool:
        """Whether it has a description whose start and end can be told."""
        return any(f"A{self.token}" in text for text in self.files.values())

    def write(self, folder: Path) -> None:
        for name in [*self.files, *self.links]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).write_bytes(text.encode())
        for name, target in self.links.items():
            (folder / name).symlink_to(target)


def read(suite: str) -> Sightings:
    path = FOLDER / f"{suite}.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
    return {row["id"]: row["hosts"] for row in rows}


def write(suite: str, cases: list[Case], sightings: Sightings) -> None:
    rows = [
        {"id": case.id, "subject": case.subject, "hosts": sightings[case.id], "files": case.files}
        | ({"links": case.links} if case.links else {})
        for case in cases
    ]
    replace(FOLDER / f"{suite}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(path)


def changes(old: Sightings, new: Sightings) -> list[str]:
    """A line for each thing that a host now does otherwise."""
    return [
        f"{case_id}: {host}: {json.dumps(old.get(case_id, {}).get(host))} -> {json.dumps(hosts.get(host))}"
        for case_id, hosts in new.items()
        for host in sorted(hosts.keys() | old.get(case_id, {}).keys())
        if old.get(case_id, {}).get(host) != hosts.get(host)
    ]
