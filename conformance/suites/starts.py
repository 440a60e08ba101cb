"""What Claude Code puts before its model when a user starts a plugin's skill, command or agent."""

from ..front_matter import filled
from ..hosts import CLAUDE_CODE
from ..listings import plugin_arguments, plugin_files, texts_in
from ..record import Case, Outcome, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = None

HELPER = "---\nname: helper\ndescription: Helps.\n---\nThe words of the helper.\n"
NOTES = "The words of the notes.\n"
# Each with its fields, its body, a text that reaches the model if it works, and what it comes to if not.
STARTS: dict[str, tuple[str, str, str, Outcome]] = {
    "skill/agent-in-fork": ("context: fork\nagent: kit:helper\n", "Go.", "words of the helper", "ignored"),
    **{
        f"{kind}/agent-without-prefix": ("context: fork\nagent: helper\n", "Go.", "words of the helper", "ignored")
        for kind in ["skill", "command"]
    },
    "skill/agent-alone": ("agent: kit:helper\n", "Go.", "words of the helper", "ignored"),
    "skill/root-in-braces": ("", "Run ${CLAUDE_PLUGIN_ROOT}/notes.md.", "/plugin/notes.md", "dangling"),
    "skill/root-bare": ("", "Run $CLAUDE_PLUGIN_ROOT/notes.md.", "/plugin/notes.md", "dangling"),
    "skill/folder-in-braces": ("", "Run ${CLAUDE_SKILL_DIR}/SKILL.md.", "NAME/SKILL.md", "dangling"),
    "skill/folder-bare": ("", "Run $CLAUDE_SKILL_DIR/SKILL.md.", "NAME/SKILL.md", "dangling"),
    "command/agent-in-fork": ("context: fork\nagent: kit:helper\n", "Go.", "words of the helper", "ignored"),
    "command/agent-alone": ("agent: kit:helper\n", "Go.", "words of the helper", "ignored"),
    "skill/data-in-braces": ("", "Run ${CLAUDE_PLUGIN_DATA}/notes.md.", "kit-inline/notes.md", "dangling"),
    "skill/data-bare": ("", "Run $CLAUDE_PLUGIN_DATA/notes.md.", "kit-inline/notes.md", "dangling"),
    **{
        f"{kind}/root-{name}": ("", f"Run {variable}/notes.md.", "/plugin/notes.md", "dangling")
        for kind in ["command", "agent"]
        for name, variable in {"in-braces": "${CLAUDE_PLUGIN_ROOT}", "bare": "$CLAUDE_PLUGIN_ROOT"}.items()
    },
    "agent/initial-prompt": ("initialPrompt: The first words.\n", "Go.", "The first words", "ignored"),
    "agent/may-delegate": ("", "Go.", "subagent_type", "ignored"),
    "agent/one-delegate-denied": ("disallowedTools: Agent(Explore)\n", "Go.", "subagent_type", "ignored"),
    "command/import": ("", "Read @${CLAUDE_PLUGIN_ROOT}/notes.md now.", "words of the notes", "dangling"),
    "command/import-missing": ("", "Read @${CLAUDE_PLUGIN_ROOT}/gone.md now.", "words of the notes", "dangling"),
}
SHOW_VARIABLES = {"command": "printenv CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_SKILL_DIR | sed 's|$|/notes.md|'"}


def cases() -> list[Case]:
    return [start(name, fields, body) for name, (fields, body, _, _) in STARTS.items()]


def start(case_id: str, fields: str, body: str) -> Case:
    token = token_of(case_id)
    kind = case_id.split("/")[0]
    path = f"plugin/skills/{token}/SKILL.md" if kind == "skill" else f"plugin/{kind}s/{token}.md"
    text = filled(f"---\nname: NAME\ndescription: Does it.\n{fields}---\n{body}\n", case_id)
    others = {"plugin/agents/helper.md": HELPER, "plugin/notes.md": NOTES}
    return Case(case_id, path, {path: text} | others | plugin_files("plugin"))


def observe(cases: list[Case]) -> Sightings:
    with sandbox(CLAUDE_CODE, cases) as box:
        return {case.id: {CLAUDE_CODE.id: {"outcome": outcome_of(box, case)}} for case in cases}


def outcome_of(box: Sandbox, case: Case) -> Outcome:
    _, body, sign, failure = STARTS[case.id]
    # A variable that is left in the text would still work if the shell had it.
    calls = [("Bash", SHOW_VARIABLES)] if "$CLAUDE" in body else []
    name = f"kit:{case.token}"
    starting = ["--agent", name, "-p", "Go."] if case.id.startswith("agent/") else ["-p", f"/{name}"]
    arguments = [*starting, *plugin_arguments("plugin"), "--allowedTools", "Bash"]
    run = box.run(*arguments, script=lambda _: [calls.pop()] if calls else [])
    return "whole" if any(sign.replace("NAME", case.token) in text for text in texts_in(run.requests)) else failure
