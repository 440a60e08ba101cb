"""An agent's Markdown file with each slip, each key with each type of value, and each way to limit its tools."""

import re

from ..front_matter import after_description, filled, slips, typed
from ..hosts import CLAUDE_CODE, COPILOT, GEMINI, Host
from ..listings import agents_listed, batches, group_of, plugin_arguments, plugin_files, seen_in, start_of, texts_in
from ..mock import Json
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = 60
# Claude Code turns agents away when too many are running.
MOST_AT_ONCE = 8

READERS = {".claude": [CLAUDE_CODE, COPILOT], "plugin": [CLAUDE_CODE], ".github": [COPILOT], ".gemini": [GEMINI]}
CLAUDE_KEYS = ["name", "description", "tools", "disallowedTools", "model", "color", "skills", "permissionMode"]
CLAUDE_KEYS += ["maxTurns", "hooks", "mcpServers", "memory", "effort", "background", "version"]
KEYS = {
    ".claude": CLAUDE_KEYS,
    "plugin": ["name", "description", "tools", "disallowedTools", "model", "skills"],
    ".github": ["name", "description", "tools", "model", "target", "mcp-servers", "metadata", "handoffs"],
    ".gemini": ["name", "description", "tools", "model", "kind", "temperature", "max_turns", "display_name", "color"],
}
# A limit on the last line shows whether Claude Code reads that far.
LAST_LINE = "tools: Read\n"
WATCHED_TOOLS = ["Bash", "Edit", "Read", "Write"]
ONLY_READ, NO_BASH = ["Read"], ["Edit", "Read", "Write"]
# Each with the tools that its author means the agent to have.
LIMITS = {
    "list": ("tools: [Read, Grep]\n", ONLY_READ),
    "commas": ("tools: Read, Grep\n", ONLY_READ),
    "spaces": ("tools: Read Grep\n", ONLY_READ),
    "all-in-backticks": ("tools: `Read`, `Grep`\n", ONLY_READ),
    "commas-in-item": ('tools: ["Read, Grep"]\n', ONLY_READ),
    "list-as-text": ("tools: '[Read, Grep]'\n", ONLY_READ),
    "star": ("tools: *\n", WATCHED_TOOLS),
    "quoted-star": ('tools: ["*"]\n', WATCHED_TOOLS),
    "all": ("tools: all\n", WATCHED_TOOLS),
    "pattern": ("tools: Read, Bash(git log *)\n", ["Bash", "Read"]),
    "lower-case": ("tools: read, bash\n", ["Bash", "Read"]),
    "one-lower-case": ("tools: Read, bash\n", ["Bash", "Read"]),
    "foreign": ("tools: [codebase, editFiles, runCommands]\n", WATCHED_TOOLS),
    "gemini": ("tools: [read_file]\n", ONLY_READ),
    "one-unknown": ("tools: Read, FutureTool\n", ONLY_READ),
    "map": ("tools:\n  Read: true\n  Bash: false\n", ONLY_READ),
    "allowedTools": ("allowedTools: Read\n", ONLY_READ),
    "allowed-tools": ("allowed-tools: Read\n", ONLY_READ),
    "allowed_tools": ("allowed_tools: [Read]\n", ONLY_READ),
    "capital": ("Tools: Read\n", ONLY_READ),
    "singular": ("tool: Read\n", ONLY_READ),
    "denied": ("disallowedTools: Bash\n", NO_BASH),
    "denied-list": ("disallowedTools:\n  - Bash\n", NO_BASH),
    "denied-lower-case": ("disallowedTools: bash\n", NO_BASH),
    "denied-pattern": ("disallowedTools: Bash(rm *)\n", WATCHED_TOOLS),
    "denied-hyphened": ("disallowed-tools: Bash\n", NO_BASH),
    "denied-underscored": ("disallowed_tools: Bash\n", NO_BASH),
    "denied-and-listed": ("tools: Read, Bash\ndisallowedTools: Bash\n", ONLY_READ),
    "none": ("tools: none\n", ONLY_READ),
    "only-search": ("tools: Grep, Glob\n", []),
    "permission": ("permission:\n  bash: deny\n", NO_BASH),
}
# These are tried in a plugin, which no other host reads.
CLAUDE_LIMITS = {
    "lines": ("tools: |\n  Read\n  Bash\n", ["Bash", "Read"]),
    "lines-with-commas": ("tools: |\n  Read,\n  Bash\n", ["Bash", "Read"]),
    "semicolon": ("tools: Bash; Read\n", ["Bash", "Read"]),
    "full-stop": ("tools: Read, Bash.\n", ["Bash", "Read"]),
    "unclosed": ("tools: Read, Bash(git *, Edit\n", ["Bash", "Edit", "Read"]),
    "exception": ('tools: "*, !Bash"\n', NO_BASH),
    "denied-lines": ("disallowedTools: |\n  Bash\n  Write\n", ["Edit", "Read"]),
    "denied-semicolon": ("disallowedTools: Bash; Write\n", ["Edit", "Read"]),
    "denied-list-as-text": ('disallowedTools: "[Bash, Write]"\n', ["Edit", "Read"]),
    "denied-star": ('disallowedTools: ["*", Bash]\n', []),
    "denied-start": ("disallowedTools: Ba*\n", NO_BASH),
    "denied-foreign": ("disallowedTools: Shell\n", NO_BASH),
    "all-in-words": ("tools: All available tools\n", WATCHED_TOOLS),
    "all-with-capitals": ("tools: All Tools\n", WATCHED_TOOLS),
    "all-but": ("tools: All but Bash\n", NO_BASH),
    "only-former": ("tools: LS, MultiEdit, NotebookRead, SlashCommand, TodoRead, View\n", ["Edit", "Read"]),
    "one-former": ("tools: Read, LS\n", ONLY_READ),
    "split-pattern": ("tools: [Bash(git add, git commit), Read]\n", ["Bash", "Read"]),
    "gloss": ("tools:\n  - Read: reads files\n  - Bash\n", ["Bash", "Read"]),
    "backticks": ("tools: Read, `Bash`\n", ["Bash", "Read"]),
    "denied-twice": ("disallowedTools: Write\ndisallowed-tools: Bash\n", ["Edit", "Read"]),
    "permissions": ("permissions:\n  deny: [Bash]\n", NO_BASH),
    "read-only": ("readonly: true\n", ["Bash", "Read"]),
    "in-metadata": ("metadata:\n  tools: Read\n", ONLY_READ),
    "in-text": ("notes: >\n  Reviews.\n  tools: Read\n", ONLY_READ),
}
# A listing does not show that Copilot CLI gives these no tools, so `tool_limits` has them.
LISTED_WITHOUT_TOOLS = [".github/limit/commas-in-item", ".github/limit/list-as-text", ".github/limit/all"]
OTHERS = {
    "hooks": "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: 'true'\n",
    "servers": "mcp-servers:\n  a:\n    type: local\n    command: 'true'\n    args: []\n    tools: ['*']\n",
    "servers-without-tools": "mcp-servers:\n  a:\n    type: local\n    command: 'true'\n    args: []\n",
    "invocable-as-word": "user-invocable: yes\n",
    "invocable-as-boolean": "user-invocable: false\n",
    "not-for-models-as-text": 'disable-model-invocation: "false"\n',
    "infer-as-word": "infer: yes\n",
    "model-of-another-host": "model: Some Model 4 (copilot)\n",
}


def cases() -> list[Case]:
    found = []
    for home, keys in KEYS.items():
        last_line = LAST_LINE if CLAUDE_CODE in READERS[home] else ""
        found += [agent(f"{home}/{name}", text, last_line) for name, text in slips()]
        found += [agent(f"{home}/{name}", text) for name, text in typed(keys)]
        found += [agent(f"{home}/limit/{name}", after_description(lines)) for name, (lines, _) in LIMITS.items()]
        found += [agent(f"{home}/other/{name}", after_description(lines)) for name, lines in OTHERS.items()]
    found += [agent(f"plugin/limit/{name}", after_description(lines)) for name, (lines, _) in CLAUDE_LIMITS.items()]
    return [case for case in found if case.id not in LISTED_WITHOUT_TOOLS]


def agent(case_id: str, text: str, last_line: str = "") -> Case:
    home = case_id.split("/")[0]
    path = f"{home}/agents/{token_of(case_id)}.md"
    return Case(case_id, path, {path: filled(text, case_id, last_line)} | plugin_files(home))


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {case.id: {} for case in cases}
    for batch in batches(cases, 100):
        for host in READERS[group_of(batch[0])]:
            with sandbox(host, batch) as box:
                for case, seen in zip(batch, observe_on(host, box, batch), strict=True):
                    sightings[case.id][host.id] = seen
    return sightings


def observe_on(host: Host, box: Sandbox, cases: list[Case]) -> list[Seen]:
    arguments = [*host.greeting, *plugin_arguments(group_of(cases[0]))]
    run = box.run(*arguments)
    listing = agents_listed(host, run)
    sightings = [seen_in(listing, case) for case in cases]
    if host != CLAUDE_CODE:
        return sightings
    names = start_of(run)["agents"]
    calls = [
        ("Agent", {"subagent_type": name, "description": "a test", "prompt": f"Start the agent {name}."})
        for name in names
    ]

    def start_each(request: Json) -> list[tuple[str, Json]]:
        is_main = any(text == "hello" for text in texts_in(request["messages"][:1]))
        turn = [calls.pop() for _ in range(min(len(calls), MOST_AT_ONCE))] if is_main else []
        return [(tool, given | {"run_in_background": False}) for tool, given in turn]

    requests = box.run(*arguments, script=start_each).requests
    prompts = [(" ".join(texts_in([request.get("system"), request["messages"][:1]])), request) for request in requests]
    starts = {prompt.lower(): request for prompt, request in prompts if "Start the agent" in prompt}
    return [with_tools(case, seen, starts) for case, seen in zip(cases, sightings, strict=True)]


def with_tools(case: Case, seen: Seen, starts: dict[str, Json]) -> Seen:
    """Adds what Claude Code gave the agent when it was started."""
    if seen["outcome"] == "gone":
        return seen
    marks = re.compile(rf"b{case.token} of the file|start the agent [^\n]*{case.token}")
    start = next((request for text, request in starts.items() if marks.search(text)), {})
    tools = sorted(tool["name"] for tool in start.get("tools", []) if tool["name"] in WATCHED_TOOLS)
    seen["tools"] = tools
    _, kind, name = case.id.split("/", 2)
    if seen["outcome"] != "whole":
        return seen
    if not start:
        seen["outcome"] = "refused"
    elif kind == "limit" and tools != (LIMITS | CLAUDE_LIMITS)[name][1]:
        seen["outcome"] = "ignored" if tools else "partial"
    elif (kind == "type" and name.startswith("tools/") and not tools and "empty" not in name) or (
        kind not in ("limit", "type") and LAST_LINE.strip() in case.files[case.subject] and tools != ONLY_READ
    ):
        seen["outcome"] = "partial"
    return seen
