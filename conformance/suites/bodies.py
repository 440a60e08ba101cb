"""What Claude Code makes of a skill's text when a user starts the skill with some words."""

from ..front_matter import filled
from ..hosts import CLAUDE_CODE
from ..listings import texts_in
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = 8

BODIES = {
    "plain": "It costs little.",
    "dollar/digit": "It costs $2 a run.",
    "dollar/zero": "It costs $0 a run.",
    "dollar/last": "It costs $2.",
    "dollar/two-digits": "It costs $20 a run.",
    "dollar/cents": "It costs $2.00 a run.",
    "dollar/thousands": "It costs $2,000 a run.",
    "dollar/comma": "It costs $2,50 a run.",
    "dollar/unit": "It costs $2k a run.",
    "dollar/range": "It costs $2-3 a run.",
    "dollar/other-script": "It costs $2元.",
    "dollar/after-word": "It costs US$2 a run.",
    "dollar/after-small-letter": "Tag it v$2 now.",
    "dollar/escaped": "It costs \\$2 a run.",
    "dollar/doubled": "It costs $$2 a run.",
    "dollar/braces": "Copy ${2} away.",
    "dollar/in-code": "Run `cp $2 .` now.",
    "dollar/in-fence": "```sh\ncp $2 .\n```",
    "dollar/escaped-in-fence": "```sh\ncp \\$2 .\n```",
    "dollar/in-awk": "Run `awk '{print $2}'` now.",
    "dollar/in-fenced-awk": "```sh\nls | awk -F: '{print $2}'\n```",
    "dollar/in-awk-with-two": "Run `gawk '{ print $1, $2 }'` now.",
    "dollar/in-awk-with-test": "Run `awk 'NR > 1 {print $2}'` now.",
    "dollar/in-awk-with-sum": "Run `awk '{s += $2} END {print s}'` now.",
    "dollar/in-awk-with-option": "Run `awk -v a=b '{print $2}'` now.",
    "dollar/in-awk-with-brackets": "Run `awk 'NR > 1 {print $(2)}'` now.",
    "dollar/past-the-words": "It costs $9 a run.",
    "command/in-fence": "```markdown\nNow: !`touch made`\n```",
    "command/first-in-fence": "```\n!`touch made`\n```",
    "command/in-tilde-fence": "~~~\nNow: !`touch made`\n~~~",
    "command/indented": "Such as:\n\n    Now: !`touch made`",
    "command/in-comment": "<!-- Now: !`touch made` -->",
    "command/in-double-ticks": "Write `` !`touch made` `` there.",
    "command/after-tick": "Write `!`touch made`` there.",
    "command/after-word": "```\nNow!`touch made`\n```",
    "command/after-bracket": "Now (!`touch made`) it is.",
    "command/after-equals": "BRANCH=!`touch made`",
    "command/after-colon": "Branch:!`touch made`",
    "command/after-quote": 'Say "!`touch made`" now.',
    "command/after-bold": "**Branch:**!`touch made`",
    "command/escaped": "```\nNow: \\!`touch made`\n```",
    "command/mark-ends-code": "Write `a !` or `touch made` there.",
    "command/block-in-fence": "````markdown\n```!\ntouch made\n```\n````",
    "command/harmless-in-fence": "```\nNow: !`echo hi`\n```",
}


def cases() -> list[Case]:
    return [skill(name, body) for name, body in BODIES.items()]


def skill(case_id: str, body: str) -> Case:
    path = f".claude/skills/{token_of(case_id)}/SKILL.md"
    text = f"---\nname: NAME\ndescription: Does it.\n---\nFROM\n\n{body}\n\nUPTO\n"
    return Case(case_id, path, {path: filled(text, case_id)})


def observe(cases: list[Case]) -> Sightings:
    with sandbox(CLAUDE_CODE, cases) as box:
        return {case.id: {CLAUDE_CODE.id: start(box, case)} for case in cases}


def start(box: Sandbox, case: Case) -> Seen:
    run = box.run("-p", f"/{case.token} zero one two three")
    text = next((text for text in texts_in(run.requests) if f"A{case.token}" in text), None)
    if text is None:
        return {"outcome": "runs"}
    told = text.partition(f"A{case.token}")[2].partition(f"Z{case.token}")[0].strip()
    # It takes the backslash off an escape.
    is_kept = told.replace("\\", "") == BODIES[case.id].replace("\\", "")
    return {"outcome": "whole" if is_kept else "rewritten", "told": told}
