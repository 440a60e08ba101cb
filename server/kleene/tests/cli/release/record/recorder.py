"""Takes each step of a case with a released binary, and writes it down for `../steps.rs` to take again."""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Files = dict[str, str]

TIMEOUT_SECONDS = 60
LINE_WIDTH = 120
TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}


def facts(value: Any, path: str = "") -> Iterator[str]:
    """What is true of some JSON, in the notation of `../facts.rs`."""
    yield f"{path}: {TYPES.get(type(value), 'null')}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from facts(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from facts(item, f"{path}[]")
            if isinstance(item, dict) and isinstance(item.get("code"), str):
                yield from facts(item, f"{path}[{item['code']}]")
    else:
        yield f"{path} = {json.dumps(value, ensure_ascii=False)}"


def split_archive(text: str, unnamed: str) -> Files:
    files: Files = {}
    name = unnamed
    for line in text.splitlines(keepends=True):
        if line.startswith("//- "):
            name = line.removeprefix("//- ").strip()
            files[name] = ""
        else:
            files[name] = files.get(name, "") + line
    return files


def files_in(folder: Path) -> Files:
    paths = sorted(it for it in folder.rglob("*") if it.is_file())
    return {it.relative_to(folder).as_posix(): it.read_bytes().decode() for it in paths}


def fnv(text: str) -> str:
    digest = 0xCBF29CE484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"{digest:016x}"


def laid_out(value: Any, indent: str = "") -> str:
    """JSON in which whatever fits on a line has one line."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent + flat) <= LINE_WIDTH or not isinstance(value, dict | list):
        return flat
    inner = indent + " "
    if isinstance(value, list):
        items = [laid_out(item, inner) for item in value]
    else:
        items = [f"{json.dumps(key)}: {laid_out(item, inner)}" for key, item in value.items()]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"


@dataclass
class Outcome:
    """What a step gave. An expectation is written down only if the release meets it."""

    step: Json
    facts: set[str]
    stdout: str = ""
    stderr: str = ""

    def has(self, *wanted: str) -> "Outcome":
        return self.expect("has", wanted, [it for it in wanted if it not in self.facts])

    def lacks(self, *unwanted: str) -> "Outcome":
        return self.expect("lacks", unwanted, [it for it in unwanted if it in self.facts])

    def prints(self, *parts: str) -> "Outcome":
        return self.expect("stdout", parts, [it for it in parts if it not in self.stdout])

    def says(self, *parts: str) -> "Outcome":
        return self.expect("stderr", parts, [it for it in parts if it not in self.stderr])

    def expect(self, key: str, expected: Iterable[str], unmet: list[str]) -> "Outcome":
        if unmet:
            raise SystemExit(f"The release fails `{key}` {unmet} in {self.step}:\n{self.stdout}{self.stderr}")
        if expected:
            self.step.setdefault(key, []).extend(expected)
        return self


class Case:
    """Some steps in a folder of their own."""

    def __init__(self, release: "Release", root: Path) -> None:
        self.release, self.root = release, root
        self.steps: list[Json] = []
        self.placeholders = {
            "{kleene}": str(release.binary),
            "{root-uri}": root.as_uri(),
            "{root-digest}": fnv(str(root)),
            "{root}": str(root),
        }

    def fill(self, text: str) -> str:
        for placeholder, value in self.placeholders.items():
            text = text.replace(placeholder, value)
        return text

    def with_placeholders(self, text: str) -> str:
        for placeholder, value in self.placeholders.items():
            text = text.replace(value, placeholder)
        return text

    def put(self, files: Files, into: str = ".") -> None:
        for name, text in files.items():
            path = self.root / into / self.fill(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.fill(text).encode())

    def unpack(self, archive: str, into: str = ".") -> None:
        self.steps.append({"do": "unpack", "archive": archive, "into": into})
        self.put(split_archive((self.release.folder / f"{archive}.txt").read_bytes().decode(), ""), into)

    def write(self, files: Files) -> None:
        self.steps.append({"do": "write", "files": files})
        self.put(files)

    def edit(self, path: str, old: str, new: str) -> None:
        self.steps.append({"do": "edit", "path": path, "old": old, "new": new})
        text = self.text(path)
        if old not in text:
            raise SystemExit(f"{path} has no {old!r}:\n{text}")
        self.put({path: text.replace(old, new, 1)})

    def remove(self, path: str) -> None:
        self.steps.append({"do": "remove", "path": path})
        (self.root / path).unlink()

    def text(self, path: str) -> str:
        return (self.root / self.fill(path)).read_bytes().decode()

    def read(self, path: str, *has: str, lacks: tuple[str, ...] = ()) -> None:
        self.steps.append({"do": "read", "path": path, "has": list(has), "lacks": list(lacks)})
        text = self.text(path)
        if not all(it in text for it in has) or any(it in text for it in lacks):
            raise SystemExit(f"The release fails {self.steps[-1]}:\n{text}")

    def run(self, command: str, status: int | None = None, event: Json | None = None, **env: str) -> Outcome:
        """Without `status`, whichever the release gives is written down, as long as the command could run."""
        arguments = shlex.split(command)
        done = subprocess.run(
            [self.release.binary, *map(self.fill, arguments)],
            cwd=self.root,
            input=self.fill(json.dumps(event)),
            env={"PATH": os.environ["PATH"], **{name: self.fill(value) for name, value in env.items()}},
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
        )
        if done.returncode not in ([0, 1] if status is None else [status]):
            raise SystemExit(f"`kleene {command}` has status {done.returncode}:\n{done.stdout}{done.stderr}")
        extras = {key: value for key, value in [("event", event), ("env", env)] if value}
        # A later release may find more, and so fail a check that this one passes.
        promised = {} if status is None and arguments[0] == "check" else {"status": done.returncode}
        self.steps.append({"do": "run", "args": arguments, **extras, **promised})
        found = facts(json.loads(done.stdout)) if done.stdout.startswith("{") else iter([])
        return Outcome(self.steps[-1], set(found), done.stdout, done.stderr)

    def serve(self, messages: list[Json]) -> Outcome:
        """Sends each message, and waits for the answer to a request or for the notification that `await` names."""
        self.steps.append({"do": "serve", "messages": messages})
        command = [str(self.release.binary), "lsp"]
        with subprocess.Popen(command, cwd=self.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            requests, replies = server.stdin, server.stdout
            assert requests and replies

            def inbox() -> Iterator[Json]:
                while header := replies.readline():
                    replies.readline()
                    yield json.loads(replies.read(int(header.split(b":")[1])))

            answers = {}
            for message in messages:
                if method := message.get("await"):
                    answers[method] = next(it for it in inbox() if it.get("method") == method)["params"]
                    continue
                body = self.fill(json.dumps({"jsonrpc": "2.0", **message})).encode()
                requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
                requests.flush()
                if "id" in message:
                    answers[message["method"]] = next(it for it in inbox() if "method" not in it)["result"]
        return Outcome(self.steps[-1], set(facts(answers)), json.dumps(answers))


class Release:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.cases: list[Json] = []

    @contextmanager
    def scratch(self, *archives: str) -> Iterator[Case]:
        """For steps that are not written down."""
        with tempfile.TemporaryDirectory() as temporary:
            case = Case(self, Path(temporary).resolve())
            for archive in archives:
                case.unpack(archive)
            yield case

    @contextmanager
    def case(self, name: str, *archives: str, only_on: str | None = None) -> Iterator[Case]:
        with self.scratch(*archives) as case:
            yield case
        self.cases.append({"name": name, **({"only_on": only_on} if only_on else {}), "steps": case.steps})

    def ask(self, command: str) -> str:
        with self.scratch() as case:
            return case.run(command, 0).stdout

    def codes(self) -> list[str]:
        return [line.split()[0] for line in self.ask("explain").splitlines() if "/" in line.partition(" ")[0]]

    def freeze(self, archive: str, files: Files) -> None:
        text = "".join(f"//- {name}\n{text}" for name, text in files.items())
        if split_archive(text, "") != files:
            raise SystemExit(f"{archive} has a file without a final newline, or with a line that starts with //-")
        self.save(f"{archive}.txt", text)

    def end_topic(self, topic: str) -> None:
        self.save(f"{topic}.json", laid_out(self.cases) + "\n")
        self.cases = []

    def save(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
