"""Timing of commands and of language servers, on Linux."""

import json
import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = list[str]
Message = dict[str, Any]

REPOSITORY = Path(__file__).resolve().parent.parent
# A server that has used no processor time for this long has finished its scan.
SETTLING_SECONDS = 0.5
PATIENCE_SECONDS = 60
CHURN_FILES_A_SECOND = 20


def release_binary() -> str:
    """`KLEENE_BINARY` names one that is ready."""
    if "KLEENE_BINARY" in os.environ:
        return os.environ["KLEENE_BINARY"]
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=REPOSITORY, check=True)
    return str(REPOSITORY / "target/release/kleene")


@dataclass
class Run:
    seconds: float
    mib: float


def run_once(command: Command, folder: Path) -> Run:
    # A child starts with its parent's peak memory, so GNU time, which is tiny, stands between.
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--format=%M", f"--output={usage.name}", *command]
        started = time.perf_counter()
        status = subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
        seconds = time.perf_counter() - started
        if status not in (0, 1):
            raise SystemExit(f"{command[0]} ended with status {status}")
        return Run(seconds, int(usage.read().split()[-1]) / 1024)


def run_in_turn(commands: dict[str, Command], folder: Path, rounds: int) -> dict[str, Run]:
    """Medians. The commands take turns, so that a busy moment costs them all alike. The first round warms up."""
    runs = [{name: run_once(command, folder) for name, command in commands.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Run(statistics.median(it[name].seconds for it in runs), statistics.median(it[name].mib for it in runs))
        for name in commands
    }


@dataclass
class Session:
    first_ms: float
    edit_ms: float
    edit_p95_ms: float
    mib: float


class Server:
    def __init__(self, command: Command, root: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.process.stdin.flush()

    def receive(self) -> Message:
        """The next message that is not a request. Requests are answered with nothing."""
        assert self.process.stdout
        headers = dict(line.lower().split(b":") for line in iter(self.process.stdout.readline, b"\r\n"))
        message: Message = json.loads(self.process.stdout.read(int(headers[b"content-length"])))
        if "id" in message and "method" in message:
            self.send(id=message["id"], result=[{}] * len((message.get("params") or {}).get("items", [])) or None)
            return self.receive()
        return message

    def findings(self, uri: str) -> int:
        while True:
            message = self.receive()
            if message.get("method") == "textDocument/publishDiagnostics" and message["params"]["uri"] == uri:
                return len(message["params"]["diagnostics"])

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return next(int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM")) / 1024

    def wait_until_idle(self) -> None:
        def ticks() -> list[str]:
            return Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]

        before = None
        while before != ticks():
            before = ticks()
            time.sleep(SETTLING_SECONDS)


@contextmanager
def churn(folder: Path) -> Iterator[None]:
    """Keeps creating files in a folder, as a build does."""
    stop = threading.Event()

    def build() -> None:
        while not stop.wait(1 / CHURN_FILES_A_SECOND):
            (folder / f"{time.monotonic_ns()}.js").write_text("built")

    thread = threading.Thread(target=build)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def edit_session(
    command: Command,
    root: Path,
    file: Path,
    edits: int,
    options: Message | None = None,
    *,
    pause_seconds: float = 0,
    beside: AbstractContextManager[None] | None = None,
) -> Session:
    """Spoils a file's first `name` and mends it in turn. An answer counts once it has other findings.

    `beside` runs during the edits.
    """
    sound = file.read_text()
    texts = [sound, sound.replace("name: ", "name: X--" if file.suffix == ".md" else "name: a: ", 1)]
    uri = file.as_uri()
    started = time.perf_counter()
    server = Server(command, root)
    # Ends a wait for an answer that will never come.
    signal.alarm(PATIENCE_SECONDS)
    background = ExitStack()
    try:
        folders = [{"uri": root.as_uri(), "name": root.name}]
        params = {"processId": os.getpid(), "rootUri": root.as_uri(), "workspaceFolders": folders}
        server.send(id=1, method="initialize", params=params | {"capabilities": {}, "initializationOptions": options})
        while server.receive().get("id") != 1:
            pass
        server.send(method="initialized", params={})
        language = "markdown" if file.suffix == ".md" else "yaml"
        document = {"uri": uri, "languageId": language, "version": 0, "text": sound}
        server.send(method="textDocument/didOpen", params={"textDocument": document})
        findings = server.findings(uri)
        first = time.perf_counter() - started
        server.wait_until_idle()
        if beside:
            background.enter_context(beside)
        times = []
        for version in range(1, edits + 1):
            if pause_seconds:
                time.sleep(pause_seconds)
            change = {
                "textDocument": {"uri": uri, "version": version},
                "contentChanges": [{"text": texts[version % 2]}],
            }
            before, started = findings, time.perf_counter()
            server.send(method="textDocument/didChange", params=change)
            while findings == before:
                findings = server.findings(uri)
            times.append(1000 * (time.perf_counter() - started))
        return Session(1000 * first, statistics.median(times), sorted(times)[edits * 95 // 100], server.peak_mib())
    finally:
        signal.alarm(0)
        background.close()
        server.process.kill()
