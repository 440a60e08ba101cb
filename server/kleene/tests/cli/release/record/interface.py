"""Commands, flags, exit statuses, codes, and the fields of each output."""

import re
from collections import defaultdict

from recorder import Files, Json, Outcome, Release, split_archive

MAPPING = "commands/release/intent-mapping.yaml"
MAP = "docs/intent/maps/rentals"
FAILING = "-- {kleene} no-such-command"
PASSING = "-- {kleene} --version"
# Programs match on the values of these fields. Of the others only the type counts, since wording may change.
ENUMERATIONS = re.compile(
    r"(^\.version|\.(family|severity|safety|status|overall|grade|kind|type|layer|outcome|engine|priority|relation|level"
    r"|dimension|check_id|columnKind|stall|continue)) = "
)
UNDER_A_CODE = re.compile(r"\[[^]]")
SKILL = "---\nname: ship\ndescription: Ships.\n---\n"
DESIGN = {
    "features.yaml": "features: [{ id: F1, name: Search }]\n",
    "scenarios.yaml": "scenarios: [{ id: S1, feature_ref: F1 }]\n",
}
# Inputs for the codes whose manual page has none, and for the fields that its example does not bring out.
MORE_EXAMPLES: list[tuple[str, Files]] = [
    ("skill/bom", {"skills/ship/SKILL.md": "\ufeff" + SKILL}),
    ("syntax/encoding", {"intent-mapping.yaml": "rules: []\0\n"}),
    ("skill/body_size", {"skills/ship/SKILL.md": SKILL + "a\n" * 500}),
    ("skill/description", {"skills/ship/SKILL.md": SKILL.replace("Ships.", "Ships. " * 150)}),
    (
        "design/V8",
        {**DESIGN, "features.yaml": "features: [{ id: F1, name: Search }]\nlibraries: [{ name: tantivy }]\n"},
    ),
    (
        "design/V13",
        {
            **DESIGN,
            "architecture.yaml": "stack: [{ technology: LangGraph }]\nagentic: { perception: Mail }\n",
        },
    ),
]


def fields(outcome: Outcome) -> list[str]:
    """Each field with its type. What `data` holds depends on the code, so it is listed under that."""

    def is_promised(fact: str) -> bool:
        path, is_value, _ = fact.partition(" = ")
        if ".data." in path:
            return not is_value and UNDER_A_CODE.search(path) is not None
        return not UNDER_A_CODE.search(path) and (not is_value or ENUMERATIONS.search(fact) is not None)

    return sorted(filter(is_promised, outcome.facts))


class Fields:
    """Expects each field of one kind of output in the first run that has it."""

    def __init__(self) -> None:
        self.seen: set[str] = set()

    def keep(self, outcome: Outcome) -> Outcome:
        new = [it for it in fields(outcome) if it not in self.seen]
        self.seen.update(new)
        return outcome.has(*new)


def accepted_values(entry: str) -> list[str]:
    if listed := re.search(r"\[possible values: ([^]]*)]", entry):
        return re.findall(r"[\w-]+", listed[1])
    return re.findall(r"(?m)^ +- ([\w-]+)", entry)


def command_lines(release: Release, command: str) -> None:
    page = release.ask(f"{command} --help")
    with release.case(f"kleene {command}".strip() + " takes its flags") as case:
        for entry in re.split(r"(?m)^(?= {2}-\w| {6}--| {2}<)", page)[1:]:
            flag = re.match(r" +(?:(-\w), )?(--[\w-]+)(?: <(\w+)>)?", entry)
            if not flag:
                for value in accepted_values(entry):
                    case.run(f"{command} {value}", 0)
                continue
            values = accepted_values(entry) or ["intent" if flag[3] == "CODE" else "x"]
            for name in filter(None, flag.group(1, 2)):
                # `--help` ends the run once the flags before it are accepted.
                ending = "" if flag[2] in ("--help", "--version") else "--help"
                for written in [f"{name}={value}" for value in values] if flag[3] else [name]:
                    case.run(f"{command} {written} {ending}", 0)
    listed = page.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"(?m)^ {2}([\w-]+)", listed):
        if name != "help":
            command_lines(release, f"{command} {name}".strip())


def commands(release: Release) -> None:
    command_lines(release, "")
    with release.case("a command that cannot run has status 2", "workspaces/release-kit") as case:
        for command in [
            "no-such-command",
            "check --no-such-flag --help",
            "check --format=no-such-format --help",
            "check --select=intent/no_such_code --help",
            "check missing",
            "check --baseline missing.json",
            "check --config missing.yaml",
            "route missing.yaml ship",
            "report missing",
            "graph missing",
            "gate plan .",
            "gate done -- ./missing",
            "states scan missing",
            "explain intent/no_such_code",
        ]:
            case.run(command, 2, KLEENE_STATE_DIR="{root}/state")
    with release.case("findings decide the status of check", "workspaces/release-kit-broken") as case:
        case.run("check --select intent/action_target", 1).prints("intent/action_target")
        case.run("check --select intent/shadowed_rule", 0).prints("intent/shadowed_rule")
        case.run("check --select intent/shadowed_rule --fail-on warning", 1)
        case.run("check --select intent/action_target,intent/shadowed_rule --ignore intent/action_target", 0)
        case.run(f"check --select intent/action_target skills/kit-ship {MAPPING}", 1)
    with release.case("only --fix writes, and only --unsafe-fixes guesses", "workspaces/release-kit-broken") as case:
        case.run("check --diff", 1).prints(f"--- a/{MAPPING}", "+    condition: { has_ship: T, has_beta: T }")
        case.read(MAPPING, "has_beta: yes")
        case.run("check --fix", 1)
        case.read(MAPPING, "has_beta: T", "kit-shpi")
        case.run("check --fix --unsafe-fixes --select intent/action_target", 0)
        case.read(MAPPING, lacks=("kit-shpi",))
    with release.case("the commands without input print") as case:
        case.run("help check", 0).prints("--fail-on")
        case.run("schema", 0).has(".properties.checks: object")
        case.run("explain intent", 0).prints("intent/shadowed_rule")
        case.run("explain intent/shadowed_rule", 0).prints("intent/shadowed_rule")


def bad_examples(release: Release, code: str) -> list[Files]:
    blocks = re.findall(r"(?ms)^Bad:\n\n(`{3,})\w*\n(.*?)^\1$", release.ask(f"explain {code}"))
    return [split_archive(text, "intent-mapping.yaml") for _, text in blocks]


def codes(release: Release) -> None:
    every = release.codes()
    with release.case("every code is listed and can be selected") as case:
        case.run("explain", 0).prints(*(f"\n{code} " for code in every))
        case.run(f"check --select {','.join(every)}", 0)

    seen: set[str] = set()
    examples = [(code, files) for code in every for files in bad_examples(release, code)] + MORE_EXAMPLES
    for code, files in examples:
        # A suppression is unused only if its check runs.
        selected = ",".join(it for it in every if it == code or f"[{it}]" in "".join(files.values()))
        for profile in "default", "strict":
            command = f"check --format json --select {selected} --profile {profile}"
            with release.scratch() as trial:
                trial.write(files)
                outcome = trial.run(command)
            own = f".findings[{code}]"
            found = [it for it in outcome.facts if it == f"{own}: object" or it.startswith(f"{own}.data.")]
            if new := sorted(it for it in found if " = " not in it and it not in seen):
                seen.update(new)
                with release.case(f"{code} is found, with its data") as case:
                    case.write(files)
                    case.run(command).has(*new)
    print("No example brings out:", *(code for code in every if f".findings[{code}]: object" not in seen))


def outputs(release: Release) -> None:
    check_outputs(release)
    reports(release)
    routes(release)
    gates(release)
    states(release)


def check_outputs(release: Release) -> None:
    json, sarif = Fields(), Fields()
    for workspace in "release-kit", "skills", "library-design", "bike-rental":
        with release.case(f"check of {workspace}-broken", f"workspaces/{workspace}-broken") as case:
            json.keep(case.run("check --format json", 1))
            json.keep(case.run("check --format json --profile strict", 1))
            sarif.keep(case.run("check --format sarif", 1))
            json.keep(case.run("check --format json --diff", 1))
            json.keep(case.run("check --format json --fix --unsafe-fixes"))
    with release.case("positions count from 1, in characters") as case:
        case.write({"skills/ship/SKILL.md": SKILL + "é𝄞 [a](gone.md)\n"})
        check = "check --select skill/broken_link --format"
        case.run(f"{check} json", 0).has(
            ".files_checked = 1",
            '.findings[].path = "skills/ship/SKILL.md"',
            *(f".findings[].{it}" for it in ["start.line = 5", "start.column = 8", "end.line = 5", "end.column = 15"]),
        )
        case.run(f"{check} sarif", 0).has(
            '.runs[].results[].ruleId = "skill/broken_link"',
            ".runs[].results[].locations[].physicalLocation.region.startColumn = 8",
        )
        case.run(f"{check} github", 0).prints("::warning file=skills/ship/SKILL.md,", "line=5", "col=8")
    with release.case("the hook of check", "workspaces/release-kit-broken") as case:
        case.run("check --hook", 2, {"cwd": "{root}", "tool_input": {"file_path": MAPPING}}).says(
            "[intent/action_target]"
        )
        case.run("check --hook", 0, {"tool_input": {"file_path": "gone.md"}})


def reports(release: Release) -> None:
    by_family: dict[str, Fields] = defaultdict(Fields)
    for family, workspace, subject, status in [
        ("intent", "release-kit", MAPPING, 0),
        ("intent", "release-kit-broken", MAPPING, 1),
        ("design", "library-design", ".", 0),
        ("design", "library-design-broken", ".", 1),
        ("quality", "price-cache", "plan-rates.md", 0),
        ("quality", "price-cache", "ResearchPack-cache.md", 0),
        ("quality", "price-cache", "ResearchPack-delivery.md", 0),
        ("quality", "price-cache", "ResearchPack-resilience.md", 0),
        ("quality", "release-kit", "skills/kit-ship/SKILL.md", 1),
        ("component", "review-team", ".", 0),
        ("component", "review-team", ". --preset idumb", 1),
        ("states", "bike-rental", MAP, 0),
        ("states", "bike-rental-broken", MAP, 1),
    ]:
        with release.case(f"the {family} report of {subject} in {workspace}", f"workspaces/{workspace}") as case:
            report, is_first = f"report {subject} --family {family}", family not in by_family
            by_family[family].keep(case.run(f"{report} --format json", status))
            if is_first:
                case.run(f"{report} --format yaml", status).prints(f"family: {family}\n")
                case.run(f"{report} --format markdown", status).prints("# ")
            if is_first and family in ("intent", "component", "states"):
                case.run(f"graph {subject} --family {family}", 0).prints("flowchart", "-->")
                case.run(f"graph {subject} --family {family} --format dot", 0).prints("digraph", "->")


def routes(release: Release) -> None:
    route, diff = Fields(), Fields()
    with release.case("route and route-diff") as case:
        case.unpack("workspaces/release-kit", "old")
        case.unpack("workspaces/release-kit-broken", "new")
        old, new = f"old/{MAPPING}", f"new/{MAPPING}"
        route.keep(case.run(f"route {old} 'ship the beta' --format json", 0)).has('.action = "kit-ship"')
        route.keep(case.run(f"route {old} 'nothing known' --format json"))
        route.keep(case.run(f"route {new} 'release notes' --format json"))
        route.keep(case.run(f"route {old} --help --format json --engine first-match"))
        diff.keep(case.run(f"route-diff {old} {new} --format json", 1)).has(".equivalent = false")
        diff.keep(case.run(f"route-diff {old} {old} --format json", 0)).has(".equivalent = true")


def gates(release: Release) -> None:
    for gate, good, agent, title in [
        ("research", "ResearchPack-cache.md", "implementation-planner", "ResearchPack"),
        ("plan", "plan-rates.md", "code-implementer", "Implementation Plan"),
    ]:
        with release.case(f"gate {gate}", "workspaces/price-cache") as case:
            json, start = Fields(), {"tool_input": {"subagent_type": agent}}
            case.write({"thin.md": f"# {title}: Thin\nBased on: ResearchPack-cache.md\n"})
            json.keep(case.run(f"gate {gate} {good} --format json", 0)).has(".passes_gate = true")
            json.keep(case.run(f"gate {gate} thin.md --format json", 1)).has(".passes_gate = false")
            case.run(f"gate {gate} {good} --hook", 0, start).has(".systemMessage: string")
            case.run(f"gate {gate} thin.md --hook", 2, start).says("thin.md")
            case.run(f"gate {gate} thin.md --hook", 0, {"tool_input": {"subagent_type": "other"}})
    with release.case("gate plan --pack", "workspaces/price-cache") as case:
        case.run("gate plan plan-rates.md --pack ResearchPack-cache.md --format json").has(
            '.pack = "ResearchPack-cache.md"'
        )
    with release.case("gate done") as case:
        state, stop = "{root}/state", {"hook_event_name": "Stop"}
        case.run(f"gate done {PASSING}", 0, KLEENE_STATE_DIR=state)
        case.run(f"gate done {FAILING}", 1, KLEENE_STATE_DIR=state)
        case.run(f"gate done --hook {FAILING}", 2, stop, KLEENE_STATE_DIR=state).says("no-such-command")
        halted = case.run(f"gate done --hook {FAILING}", 0, stop, KLEENE_STATE_DIR=state)
        halted.has(".continue = false", ".stopReason: string")


def states(release: Release) -> None:
    scan, init = Fields(), Fields()
    with release.case("states scan, init and review", "workspaces/bike-rental-broken") as case:
        scan.keep(case.run("states scan src --format json", 0))
        case.run("states scan src --no-leads --format json", 0).lacks(".states[].leads[]: object")
        init.keep(case.run("states init --domain rentals src --format json"))
        case.write({"src/returns.py": "if ride.minutes > (:\n"})
        scan.keep(case.run("states scan src --format json", 1))
        init.keep(case.run("states init --domain rentals src --format json"))
        case.run("states init --domain unlock --output map src/unlock.ts", 0)
        case.read("map/state-map.yaml", "domain: unlock")
        Fields().keep(case.run("states review map --format json", 0))


def session(options: Json, *messages: Json) -> list[Json]:
    folders = [{"uri": "{root-uri}", "name": "root"}]
    start = {"capabilities": {}, "workspaceFolders": folders, "initializationOptions": {"kleene": options}}
    return [{"id": 0, "method": "initialize", "params": start}, {"method": "initialized", "params": {}}, *messages]


def server(release: Release) -> None:
    uri, published = f"{{root-uri}}/{MAPPING}", "textDocument/publishDiagnostics"
    mappings = {"id": 1, "method": "kleene/mappings", "params": {}}
    route = {"id": 2, "method": "kleene/route", "params": {"uri": uri, "text": "ship the beta"}}
    with release.case("capabilities and custom requests", "workspaces/release-kit") as case:
        outcome = case.serve(session({}, mappings, route))
        offered = sorted(it for it in outcome.facts if it.startswith(".initialize.capabilities") and " = " in it)
        outcome.has(*offered, '.initialize.serverInfo.name = "kleene"')
        outcome.has(*(it for it in fields(outcome) if not it.startswith(".initialize")))
    with release.case("the editor's settings", "workspaces/release-kit") as case:
        options = {"intent": {"engine": "first-match", "priority": "higher-wins"}}
        case.serve(session(options, route)).has(
            '.kleene/route.engine = "first-match"', '.kleene/route.priority = "higher-wins"'
        )
    with release.case("diagnostics for the workspace") as case:
        case.write({"skills/ship/SKILL.md": SKILL + "[a](gone.md)\n"})
        outcome = case.serve(
            session({"checks": {"skill": "info"}, "diagnostics": {"workspace": True}}, {"await": published})
        )
        outcome.has(*(it for it in fields(outcome) if it.startswith(f".{published}")))
