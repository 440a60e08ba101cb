"""Which forms of an import in a CLAUDE.md or a skill bring a file's text to the model."""

from ..hosts import CLAUDE_CODE
from ..listings import texts_in
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox

SAMPLE = 6

NOTES = "notes/style.md"
WORDS = "The words of the notes.\n"
# Each with the file that imports, its text, and the file that is meant.
PATHS = {
    "from-root": ("CLAUDE.md", f"See @{NOTES} for more.", NOTES),
    "from-folder": (".claude/CLAUDE.md", f"@../{NOTES}", NOTES),
    "from-wrong-folder": (".claude/CLAUDE.md", f"@{NOTES}", NOTES),
    "in-bold-from-wrong-folder": (".claude/CLAUDE.md", f"**@{NOTES}**", NOTES),
    "missing": ("CLAUDE.md", "@notes/gone.md", NOTES),
    "rule-from-wrong-folder": (".claude/CLAUDE.md", "@.claude/rules/style.md", ".claude/rules/style.md"),
}
SKILL = ".claude/skills/a/SKILL.md"
IN_SKILL = {
    "path/skill/from-root": (f"@{NOTES}", NOTES),
    "path/skill/from-nowhere": (f"@../{NOTES}", NOTES),
    "skill/from-folder": (f"@../../../{NOTES}", NOTES),
    "skill/beside": ("@style.md", ".claude/skills/a/style.md"),
    "skill/beside-from-root": ("@.claude/skills/a/style.md", ".claude/skills/a/style.md"),
}
FORMS = {
    "before-full-stop": "See @PATH.",
    "before-comma": "See @PATH, and go on.",
    "before-colon": "- @PATH: the style",
    "before-bracket": "Go on (see @PATH).",
    "before-other-script": "详见 @PATH。",
    "before-long-dash": "See @PATH—now",
    "with-anchor": "See @PATH#part",
    "in-bold": "See **@PATH** now",
    "in-link-text": "[@PATH](PATH)",
    "in-table": "| a |\n|-|\n| @PATH |",
    "in-quotes": 'See "@PATH" now',
    "in-tags": "<rules>\n@PATH\n</rules>",
    "in-spaced-tags": "<rules>\n\n@PATH\n\n</rules>",
    "after-bracket": "The style (@PATH) holds.",
    "after-colon": "Style:@PATH",
    "after-other-script": "详见@PATH",
    "after-import": "@import PATH",
    "after-include": "@include ./PATH",
    "after-import-in-quotes": '@import "./PATH"',
    "path-in-quotes": '@"PATH"',
    "from-slash": "@/PATH",
    "with-backslash": "@notes\\style.md",
    "pattern": "@notes/*.md",
    "folder": "@notes/",
}
SPACED = {"bare": "@my notes/style.md", "in-quotes": '@"my notes/style.md"', "escaped": "@my\\ notes/style.md"}
# The files that lead from a CLAUDE.md to the notes, each of which imports the next.
CHAINS = {
    "beside": {"notes/a.md": "@style.md"},
    "from-root": {"notes/a.md": f"@{NOTES}"},
    "missing": {"AGENTS.md": "@notes/gone.md"},
    "in-text-file": {"a.txt": f"@{NOTES}"},
}
CHAINS = {f"path/chain/{name}": files for name, files in CHAINS.items()} | {
    f"hops/{hops}": {f"{it}.md": f"@{it + 1}.md" if it + 1 < hops else f"@{NOTES}" for it in range(1, hops)}
    for hops in [4, 5]
}
ENDINGS = ["txt", "json", "yaml", "toml", "ts", "sql", "rst", "mdc", "mdx", "jsonc", "prisma", "tf", "ipynb", "pdf"]


def cases() -> list[Case]:
    inputs = {f"path/{name}": it for name, it in PATHS.items()}
    inputs |= {f"form/{name}": ("CLAUDE.md", text.replace("PATH", NOTES), NOTES) for name, text in FORMS.items()}
    inputs |= {f"ending/{it}": ("CLAUDE.md", f"@notes/style.{it}", f"notes/style.{it}") for it in ENDINGS}
    inputs |= {f"space/{name}": ("CLAUDE.md", text, f"my {NOTES}") for name, text in SPACED.items()}
    inputs |= {f"script/{it}": ("CLAUDE.md", f"@{it}", "规范.md") for it in ["规范.md", "./规范.md"]}
    head = "---\nname: a\ndescription: Does it.\n---\n"
    inputs |= {name: (SKILL, f"{head}Follow {text}", notes) for name, (text, notes) in IN_SKILL.items()}
    found = [Case(name, path, {path: text + "\n", notes: WORDS}) for name, (path, text, notes) in inputs.items()]
    return found + [
        Case(name, "CLAUDE.md", {"CLAUDE.md": f"@{next(iter(files))}\n", NOTES: WORDS} | files)
        for name, files in CHAINS.items()
    ]


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(case)}} for case in cases}


def outcome_of(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        texts = texts_in(box.run(*(["-p", "/a"] if case.subject == SKILL else CLAUDE_CODE.greeting)).requests)
    if any("words of the notes" in text for text in texts):
        return "whole"
    return "dangling" if case.id.startswith("path/") else "ignored"
