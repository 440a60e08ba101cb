"""Records what a release promises: `python3 server/kleene/tests/cli/release/record BINARY`.

Run it on Linux. It adds a folder with the binary's version for a name, and never replaces one.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import interface
import settings
import stored
from recorder import Release, files_in

RELEASES = Path(__file__).resolve().parent.parent
WORKSPACES = RELEASES.parents[4] / "test-workspaces"
TOPICS = {
    "commands": interface.commands,
    "codes": interface.codes,
    "outputs": interface.outputs,
    "server": interface.server,
    "settings": settings.settings,
    "baseline": stored.baseline,
    "state-map": stored.state_map,
    "counter": stored.counter,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    folder = RELEASES / subprocess.check_output([binary, "--version"], text=True).split()[-1]
    if folder.exists():
        sys.exit(f"{folder} exists, and what a release promised does not change.")
    with tempfile.TemporaryDirectory() as draft:
        release = Release(binary, Path(draft) / folder.name)
        for workspace in WORKSPACES.iterdir():
            if workspace.is_dir():
                release.freeze(f"workspaces/{workspace.name}", files_in(workspace))
        for topic, record in TOPICS.items():
            record(release)
            release.end_topic(topic)
        shutil.copytree(release.folder, folder)
    print(f"Recorded {folder}.")


if __name__ == "__main__":
    main()
