"""Runs `check` and `lsp` of an installed Kleene on copies of two test workspaces.

Usage: smoke.py COMMAND...
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

WORKSPACES = Path(__file__).resolve().parent.parent / "test-workspaces"
FAULT = "intent/shadowed_rule"
TIMEOUT_SECONDS = 120


def check(command: list[str], root: Path, status: int, text: str = "") -> None:
    run = subprocess.run([*command, "check"], cwd=root, capture_output=True, encoding="utf-8", timeout=TIMEOUT_SECONDS)
    if run.returncode != status or text not in run.stdout:
        sys.exit(f"{root.name}: expected status {status} and {text!r}, got {run.returncode}:\n{run.stdout}{run.stderr}")


def serve(command: list[str], root: Path) -> Any:
    """Holds a session in which the server must report the fault, and returns its `serverInfo`."""
    server = subprocess.Popen([*command, "lsp"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin and server.stdout
    requests, replies = server.stdin, server.stdout

    def send(**message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        requests.flush()

    def receive(awaited: str) -> Any:
        length = 0
        while (line := replies.readline()) != b"\r\n":
            if not line:
                sys.exit(f"The server ended or timed out before {awaited}.")
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        return json.loads(replies.read(length))

    def request(**message: Any) -> Any:
        send(id=message["method"], **message)
        while (reply := receive(f"it answered {message['method']}")).get("id") != message["method"]:
            pass
        if "error" in reply:
            sys.exit(f"{message['method']}: {reply['error']}")
        return reply["result"]

    watchdog = threading.Timer(TIMEOUT_SECONDS, server.kill)
    watchdog.start()
    try:
        result = request(method="initialize", params={"rootUri": root.as_uri(), "capabilities": {}})
        send(method="initialized", params={})
        mapping = root / "commands/release/intent-mapping.yaml"
        document = {"uri": mapping.as_uri(), "languageId": "yaml", "version": 1, "text": mapping.read_text("utf-8")}
        send(method="textDocument/didOpen", params={"textDocument": document})
        findings: list[Any] = []
        while not any(finding["code"] == FAULT for finding in findings):
            findings = receive(f"it reported {FAULT}").get("params", {}).get("diagnostics", [])
        request(method="shutdown")
        send(method="exit")
        requests.close()
        if status := server.wait():
            sys.exit(f"The server exited with status {status}.")
        return result["serverInfo"]
    finally:
        watchdog.cancel()
        server.kill()
        server.wait()


def main(command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sound, broken = (Path(folder).resolve() / name for name in ("release-kit", "release-kit-broken"))
        for root in sound, broken:
            shutil.copytree(WORKSPACES / root.name, root)
        check(command, sound, 0)
        check(command, broken, 1, FAULT)
        server = serve(command, broken)
    print(f"{server['name']} {server['version']}: check and lsp both report {FAULT}")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
