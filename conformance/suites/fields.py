"""Whether a key of a file that loads has the effect that its author means, as shown by what the model is sent."""

import json
import subprocess
from collections.abc import Callable

from ..calls import claude_input, once, starting
from ..front_matter import after_description, filled
from ..hosts import CLAUDE_CODE, CODEX, OPENCODE, Host
from ..mock import Json
from ..record import Case, Outcome, Sightings, token_of
from ..sandbox import Sandbox, sandbox

SAMPLE = 6

PATHS = {
    "agent": ".claude/agents/NAME.md",
    "command": ".claude/commands/NAME.md",
    "skill": ".claude/skills/NAME/SKILL.md",
    "codex": ".codex/skills/NAME/SKILL.md",
    "codex-with-policy": ".codex/skills/NAME/SKILL.md",
    "codex-with-marked-policy": ".codex/skills/NAME/SKILL.md",
    "codex-with-marked-lone-policy": ".codex/skills/NAME/SKILL.md",
    "codex-with-marked-comment": ".codex/skills/NAME/SKILL.md",
    "codex-with-flat-policy": ".codex/skills/NAME/SKILL.md",
    "opencode": ".opencode/skills/NAME/SKILL.md",
}
SWITCH = "allow_implicit_invocation: false"
POLICIES = {
    "codex-with-policy": f"policy:\n  {SWITCH}\n",
    "codex-with-marked-policy": f"\ufeffinterface:\n  display_name: A\npolicy:\n  {SWITCH}\n",
    "codex-with-marked-lone-policy": f"\ufeffpolicy:\n  {SWITCH}\n",
    "codex-with-marked-comment": f"\ufeff# Ours.\ninterface:\n  display_name: A\npolicy:\n  {SWITCH}\n",
    "codex-with-flat-policy": f"{SWITCH}\n",
}

Effect = Callable[[Sandbox, Case], bool]


def request_with_body(requests: list[Json], case: Case) -> Json:
    return next(request for request in requests if f"B{case.token}" in json.dumps(request))


def request_of_agent(box: Sandbox, case: Case) -> Json:
    # A worktree needs a commit.
    author = ["-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    subprocess.run(["git", *author, "commit", "--quiet", "--allow-empty", "-m", "a"], cwd=box.workspace, check=True)
    return request_with_body(box.run(*CLAUDE_CODE.greeting, script=once([starting(case.token)])).requests, case)


def agent_is_told(words: str) -> Effect:
    return lambda box, case: words in json.dumps(request_of_agent(box, case))


def runs_with_low_effort(box: Sandbox, case: Case) -> bool:
    return '"effort": "low"' in json.dumps(request_with_body(box.run("-p", f"/{case.token}").requests, case))


def tools_of(request: Json) -> list[str]:
    return [tool["name"] for tool in request["tools"]]


def agent_can_edit(box: Sandbox, case: Case) -> bool:
    return "Edit" in tools_of(request_of_agent(box, case))


def agent_has_two_tools(box: Sandbox, case: Case) -> bool:
    return len(tools_of(request_of_agent(box, case))) == 2


def runs_in_explore(box: Sandbox, case: Case) -> bool:
    return "Edit" not in tools_of(request_with_body(box.run("-p", f"/{case.token}").requests, case))


def writes(box: Sandbox, case: Case, *arguments: str) -> bool:
    box.run("-p", f"/{case.token}", *arguments, script=once([claude_input("Write made", box.workspace)]))
    return (box.workspace / "made").exists()


def runs_its_command(box: Sandbox, case: Case) -> bool:
    box.run("-p", f"/{case.token}", script=once([claude_input("Bash touch made", box.workspace)]))
    return (box.workspace / "made").exists()


def starts_its_server(box: Sandbox, case: Case) -> bool:
    request_of_agent(box, case)
    return (box.workspace / "served").exists()


def is_listed_after_a_read(box: Sandbox, case: Case) -> bool:
    requests = box.run(*CLAUDE_CODE.greeting, script=once([claude_input("Read src/a.ts", box.workspace)])).requests
    return f"A{case.token}" in json.dumps(requests)


def may_not_write(box: Sandbox, case: Case) -> bool:
    return not writes(box, case, "--allowedTools", "Write")


def is_not_listed(box: Sandbox, case: Case) -> bool:
    requests = box.run(*box.host.greeting).requests
    return bool(requests) and f"A{case.token}" not in json.dumps(requests)


def lists_quinces(box: Sandbox, _: Case) -> bool:
    return "for quinces" in json.dumps(box.run(*CLAUDE_CODE.greeting).requests)


def is_sent_quinces(box: Sandbox, case: Case) -> bool:
    sent = request_of_agent(box, case) if "/agents/" in case.subject else box.run("-p", f"/{case.token}").requests
    return "quinces" in json.dumps(sent)


def keyed(key: str, *values: str) -> list[str]:
    return [f"{key}: {value}" for value in values]


SERVER = "{db: {command: touch, args: [served]}}"
COMMAND_RULES = ["Bash(touch:*)", "Bash(touch *)", "Bash(touch :*)", "Bash(zork:*, touch:*)", "Bash(touch:* made)"]
ONLY_FOR_USERS = "disable-model-invocation: true"
EFFECTS: list[tuple[list[str], Effect, list[str]]] = [
    (
        ["agent"],
        agent_is_told("agent-memory"),
        keyed("memory", "user", "project", "local", "true", "global", "Project"),
    ),
    (["agent"], agent_is_told("worktrees/agent"), keyed("isolation", "worktree", "true", "git-worktree")),
    (["agent"], agent_is_told('"effort": "low"'), keyed("effort", "low", "Low", "lowest", "minimal")),
    (["agent"], agent_is_told("for quinces"), keyed("whenToUse", "for quinces") + keyed("when_to_use", "for quinces")),
    (["agent"], agent_has_two_tools, keyed("tools", "Read, Monitor", "Read, Browser")),
    (["agent"], agent_can_edit, keyed("tools", "Read, Edit, MultiEdit", "Read, MultiEdit", "Write, MultiEdit")),
    (["command", "skill"], runs_with_low_effort, keyed("effort", "low", "Low", "lowest")),
    (["command", "skill"], runs_in_explore, keyed("context: fork\nagent", "Explore", "explore")),
    (["command", "skill"], runs_in_explore, keyed("agent: Explore\ncontext", "Fork", "forked")),
    (
        ["command", "skill"],
        writes,
        [f"{key}: Write" for key in ["allowed-tools", "allowed_tools", "allowedTools", "tools"]],
    ),
    (
        ["command", "skill"],
        may_not_write,
        [f"{key}: Write" for key in ["disallowed-tools", "disallowedTools", "disallowed_tools"]],
    ),
    (["command", "skill"], writes, keyed("allowed-tools", "Edit(made)", "Write(made)", "Write(*)", "Edit({made,b})")),
    (["command", "skill"], runs_its_command, keyed("allowed-tools", *COMMAND_RULES)),
    (["agent"], starts_its_server, keyed("mcpServers", f"[{SERVER}]", SERVER)),
    (["skill"], is_listed_after_a_read, keyed("paths", "src/**", "/src/**", "./src/**", "[./src/**]", "b, ./src/*.ts")),
    (["command"], is_not_listed, [ONLY_FOR_USERS, "disable_model_invocation: true", "disableModelInvocation: true"]),
    (["codex", *POLICIES, "opencode"], is_not_listed, [ONLY_FOR_USERS]),
    (["codex", "codex-with-policy"], is_not_listed, [SWITCH]),
    ([*POLICIES], is_not_listed, ["license: MIT"]),
    (["skill"], lists_quinces, [f"{key}: for quinces" for key in ["when_to_use", "trigger", "triggers"]]),
    (["agent", "command", "skill"], is_sent_quinces, keyed("prompt", json.dumps("Sort the quinces.\n" * 4))),
    (["skill"], is_listed_after_a_read, keyed("paths", "./", "/**", '"{./src,./b}/**"', '"{/src,/b}/**"')),
    (["skill"], is_not_listed, keyed("paths", "lib/**") + keyed("globs", "lib/**")),
    (["agent"], lists_quinces, keyed("triggers", "[for quinces]")),
]
EFFECT_BY_CASE = {f"{kind}/{lines}": effect for kinds, effect, each in EFFECTS for kind in kinds for lines in each}


def cases() -> list[Case]:
    return [case(case_id) for case_id in EFFECT_BY_CASE]


def case(case_id: str) -> Case:
    kind, lines = case_id.split("/", 1)
    path = PATHS[kind].replace("NAME", token_of(case_id))
    policy = {path.replace("SKILL.md", "agents/openai.yaml"): POLICIES[kind]} if kind in POLICIES else {}
    return Case(case_id, path, {path: filled(after_description(f"{lines}\n"), case_id)} | policy)


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {host_of(case).id: {"outcome": outcome_of(case)}} for case in cases}


def host_of(case: Case) -> Host:
    return {".codex": CODEX, ".opencode": OPENCODE}.get(case.subject.split("/")[0], CLAUDE_CODE)


def outcome_of(case: Case) -> Outcome:
    with sandbox(host_of(case), [case]) as box:
        return "whole" if EFFECT_BY_CASE[case.id](box, case) else "ignored"
