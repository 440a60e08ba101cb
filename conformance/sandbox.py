"""Running a host with no network but loopback, an empty home, a cleared environment and a dummy key."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .hosts import Host, Places, install_folder
from .mock import Json, MockApi, Script, no_calls
from .record import Case

LONGEST_RUN_SECONDS = 300


def is_isolated() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def restart_isolated() -> None:
    """Starts this program again, in a network namespace of its own."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    shell = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    os.execvp("unshare", ["unshare", "--net", *as_root, *shell, sys.executable, *sys.orig_argv[1:], "--isolated"])


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str
    # What the host sent to its model.
    requests: list[Json]


class Sandbox:
    """One host, with a home and a workspace that last for several runs."""

    def __init__(self, host: Host, folder: Path, api: MockApi) -> None:
        self.host, self.folder, self.api = host, folder, api
        self.workspace, self.home = folder / "workspace", folder / "home"
        for name in ["workspace", "home", "tmp"]:
            (folder / name).mkdir()
        subprocess.run(["git", "init", "--quiet", self.workspace], check=True)
        self.environment: dict[str, str] | None = None

    def run(self, *arguments: str, script: Script = no_calls, variables: dict[str, str] | None = None) -> Run:
        self.api.requests, self.api.script = [], script
        with self.running(*arguments, variables=variables) as child:
            status = child.wait(LONGEST_RUN_SECONDS)
        output, errors = [(self.folder / name).read_text(errors="replace") for name in ["stdout", "stderr"]]
        return Run(status, output, errors, self.api.requests)

    @contextlib.contextmanager
    def running(self, *arguments: str, variables: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
        if not is_isolated():
            raise RuntimeError("a host may run only where loopback is the only network")
        self.environment = self.environment or self.prepare()
        # Into files, since a host may leave children behind that hold a pipe open.
        with open(self.folder / "stdout", "w") as stdout, open(self.folder / "stderr", "w") as stderr:
            child = subprocess.Popen(
                [install_folder() / "node_modules/.bin" / self.host.program, *arguments],
                cwd=self.workspace,
                env=self.environment | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        try:
            yield child
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()

    def prepare(self) -> dict[str, str]:
        node = Path(shutil.which("node") or sys.exit("The hosts need Node.js on the PATH."))
        return self.host.prepare(Places(self.home, self.workspace, self.api.url)) | {
            "HOME": str(self.home),
            "TMPDIR": str(self.folder / "tmp"),
            "PATH": f"{node.parent}:/usr/bin:/bin",
            "PWD": str(self.workspace),
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
        }


@contextlib.contextmanager
def sandbox(host: Host, cases: Iterable[Case] = ()) -> Iterator[Sandbox]:
    """A sandbox whose workspace holds the files of all these cases."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, MockApi() as api:
        box = Sandbox(host, Path(folder), api)
        for case in cases:
            case.write(box.workspace)
        try:
            yield box
        finally:
            api.shutdown()
