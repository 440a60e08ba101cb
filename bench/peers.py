"""Times Kleene beside its peers on a folder of skills: `python3 bench/peers.py FOLDER`.

A peer that is not on PATH is installed under target/peers first.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import astuple
from functools import partial
from pathlib import Path

from measure import REPOSITORY, Command, churn, edit_session, release_binary, run_in_turn

PEERS = REPOSITORY / "target/peers"
INSTALLS: dict[str, Command] = {
    "agnix": [sys.executable, "-m", "pip", "install", "--quiet", "--prefix", str(PEERS), "agnix"],
    "agnix-lsp": ["cargo", "install", "--quiet", "--root", str(PEERS), "agnix-lsp"],
    "rg": ["cargo", "install", "--quiet", "--root", str(PEERS), "ripgrep"],
    "yaml-language-server": ["npm", "install", "--global", "--prefix", str(PEERS), "yaml-language-server"],
}
ROUNDS, SESSIONS = 21, 5
# Without a pause between them, all edits would be over before a build had written a few files.
TYPING_PAUSE_SECONDS = 0.02


def peer(name: str) -> str:
    path = os.pathsep.join([os.environ["PATH"], str(PEERS / "bin")])
    if not shutil.which(name, path=path):
        subprocess.run(INSTALLS[name], check=True)
    return shutil.which(name, path=path) or sys.exit(f"{name} could not be installed")


def compare_servers(servers: dict[str, tuple[Command, int]], root: Path, file: Path) -> None:
    sessions = [
        {name: edit_session(it, root, file, edits) for name, (it, edits) in servers.items()} for _ in range(SESSIONS)
    ]
    print(f"\n{'':22}{'first ms':>10}{'edit ms':>10}{'p95 ms':>10}{'MiB':>10}")
    for name in servers:
        columns = zip(*(astuple(session[name]) for session in sessions), strict=True)
        print(f"{name:22}" + "".join(f"{statistics.median(column):10.2f}" for column in columns))


def compare_during_churn(server: Command, folder: Path, skill: Path) -> None:
    """Works on a copy of the folder, in which a build writes to `dist`, which git ignores."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(shutil.copytree(folder, Path(temporary) / "copy", symlinks=True, copy_function=shutil.copyfile))
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
        (root / "dist").mkdir(exist_ok=True)
        with (root / ".gitignore").open("a") as rules:
            rules.write("\n/dist/\n")
        session = partial(edit_session, server, root, root / skill, 100, pause_seconds=TYPING_PAUSE_SECONDS)
        pairs = [(session(), session(beside=churn(root / "dist"))) for _ in range(SESSIONS)]
    quiet, busy = zip(*pairs, strict=True)
    quiet_ms = statistics.median(it.edit_ms for it in quiet)
    print(f"\n{'':22}{'edit ms':>10}{'p95 ms':>10}{'ratio':>10}")
    for name, sessions in {"quiet": quiet, "during churn": busy}.items():
        edit_ms = statistics.median(it.edit_ms for it in sessions)
        p95_ms = statistics.median(it.edit_p95_ms for it in sessions)
        print(f"{name:22}{edit_ms:10.2f}{p95_ms:10.2f}{edit_ms / quiet_ms:10.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    skills = sorted((it for it in folder.rglob("SKILL.md") if "name: " in it.read_text()), key=os.path.getsize)
    if not skills:
        sys.exit(f"{folder} has no SKILL.md with a name")
    kleene = release_binary()

    commands = {
        "kleene check": [kleene, "check", "."],
        "agnix": [peer("agnix"), "."],
        "ripgrep, only reading": [peer("rg"), "--hidden", "--count", "--glob=*.md", "^name:", "."],
    }
    runs = run_in_turn(commands, folder, ROUNDS)
    print(f"{'':22}{'ms':>10}{'MiB':>10}{'ratio':>10}")
    for name, run in runs.items():
        print(f"{name:22}{1000 * run.seconds:10.1f}{run.mib:10.1f}{run.seconds / runs['kleene check'].seconds:10.2f}")

    skill = skills[len(skills) // 2]
    print(f"\nEdits to the skill of median size, {skill.relative_to(folder)}:", end="")
    compare_servers({"kleene lsp": ([kleene, "lsp"], 200), "agnix-lsp": ([peer("agnix-lsp")], 200)}, folder, skill)

    print("\nThe same edits to kleene lsp, with pauses, and while a build writes ignored files:", end="")
    compare_during_churn([kleene, "lsp"], folder, skill.relative_to(folder))

    # This peer reads only YAML, so it gets a mapping.
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(shutil.copytree(REPOSITORY / "test-workspaces/release-kit", Path(temporary) / "kit"))
        print("\nEdits to the mapping of test-workspaces/release-kit:", end="")
        servers = {
            "kleene lsp": ([kleene, "lsp"], 200),
            "yaml-language-server": ([peer("yaml-language-server"), "--stdio"], 10),
        }
        compare_servers(servers, root, root / "commands/release/intent-mapping.yaml")


if __name__ == "__main__":
    main()
