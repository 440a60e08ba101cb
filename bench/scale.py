"""Times Kleene on generated workspaces of growing size: `python3 bench/scale.py [FILES...]`."""

import sys
import tempfile
from pathlib import Path

from measure import edit_session, release_binary, run_in_turn

SKILLS_IN_A_PLUGIN = 24
# Each skill has four files, and its plugin has a manifest, a mapping, an agent and a command.
FILES_IN_A_PLUGIN = 4 * SKILLS_IN_A_PLUGIN + 4
PROSE = "## Step\n\nRead the request, find the files that it names, and say what you changed in `one` line.\n\n" * 30


def plugin_files(plugin: str) -> dict[str, str]:
    names = [f"{plugin}-job{number:02}" for number in range(SKILLS_IN_A_PLUGIN)]
    flags = "".join(f"  {name}: {{ keywords: [{name}] }}\n" for name in names)
    rules = "".join(f"  - {{ name: {name}, conditions: {{ {name}: T }}, action: {name} }}\n" for name in names)
    files = {
        ".claude-plugin/plugin.json": f'{{"name": "{plugin}"}}',
        "intent-mapping.yaml": f"intent_flags:\n{flags}rules:\n{rules}fallback: show_menu\n",
        "agents/helper.md": f"---\nname: {plugin}-helper\ndescription: Helps.\nskills: [{names[0]}]\n---\n{PROSE}",
        "commands/go.md": f"---\ndescription: Starts.\n---\nAsk @{plugin}-helper.\n{PROSE}",
    }
    for name in names:
        links = "See [the guide](references/guide.md#step) and run `scripts/run.sh`.\n\n"
        files[f"skills/{name}/SKILL.md"] = f'---\nname: {name}\ndescription: Use for "{name}".\n---\n{links}{PROSE}'
        files[f"skills/{name}/references/guide.md"] = PROSE
        files[f"skills/{name}/references/notes.md"] = PROSE
        files[f"skills/{name}/scripts/run.sh"] = "true\n"
    return files


def generate(root: Path, files: int) -> None:
    (root / ".kleene.yaml").touch()
    for number in range(files // FILES_IN_A_PLUGIN):
        for name, text in plugin_files(f"kit{number}").items():
            path = root / "plugins" / f"kit{number}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def main() -> None:
    kleene = release_binary()
    columns = ["files", "check ms", "MiB", "first ms", "edit ms", "MiB", "all: edit", "MiB"]
    print("".join(f"{column:>11}" for column in columns))
    for size in [int(argument) for argument in sys.argv[1:]] or [1_000, 10_000, 100_000]:
        with tempfile.TemporaryDirectory() as temporary:
            root = Path(temporary).resolve()
            generate(root, size)
            check = run_in_turn({"check": [kleene, "check"]}, root, 5)["check"]
            skill = root / "plugins/kit0/skills/kit0-job00/SKILL.md"
            usual = edit_session([kleene, "lsp"], root, skill, 200)
            whole = edit_session([kleene, "lsp"], root, skill, 200, {"diagnostics": {"workspace": True}})
            figures = [
                1000 * check.seconds,
                check.mib,
                usual.first_ms,
                usual.edit_ms,
                usual.mib,
                whole.edit_ms,
                whole.mib,
            ]
            print(f"{size:11}" + "".join(f"{figure:11.2f}" for figure in figures))


if __name__ == "__main__":
    main()
