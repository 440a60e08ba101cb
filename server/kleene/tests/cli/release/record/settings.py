"""Settings, directives and the flags that stand for them: each is accepted, and has its effect."""

import json
import re
from typing import Any

from interface import MAPPING, SKILL, bad_examples
from recorder import Files, Json, Release

SETTINGS = ".kleene.yaml"
CHECK = "check --format json"
PLAIN_VALUES: dict[str, list[Any]] = {"string": ["word"], "boolean": [True, False], "integer": [3]}
# Which codes are found, and how severe they are.
FINDING = re.compile(r"\.findings\[[^]]+]\.severity = ")


def samples(schema: Json, whole: Json) -> list[Any]:
    """Few values that between them have every key and every choice of a schema."""
    match schema:
        case {"$ref": reference}:
            return samples(whole["definitions"][reference.rpartition("/")[2]], whole)
        case {"const": value}:
            return [value]
        case {"enum": values}:
            return list(values)
        case {"anyOf": choices}:
            return [value for choice in choices for value in samples(choice, whole)]
        case {"items": item}:
            return [[value] for value in samples(item, whole)]
        case {"propertyNames": {"enum": names}, "additionalProperties": inner}:
            return [dict.fromkeys(names, value) for value in samples(inner, whole)]
        case {"properties": properties}:
            values = {key: samples(inner, whole) for key, inner in properties.items()}
            count = max(map(len, values.values()))
            return [{key: each[index % len(each)] for key, each in values.items()} for index in range(count)]
    return PLAIN_VALUES[schema["type"]]


def accepted(release: Release) -> None:
    schema = json.loads(release.ask("schema"))
    # The codes have cases of their own.
    checks = schema["definitions"]["checks"]
    checks["properties"] = {it: checks["properties"][it] for it in ("intent", "intent/schema")}
    with release.case("every key and value of the settings is accepted") as case:
        case.write({"word": "", SETTINGS: "no_such_key: 1\n"})
        case.run(CHECK, 1).has(".findings[syntax/settings]: object")
        for sample in samples(schema, schema):
            case.write({SETTINGS: json.dumps(sample) + "\n"})
            case.run(CHECK, 0).lacks(".findings[syntax/settings]: object")


def effect(
    release: Release,
    start: str | Files,
    *,
    setting: str = "",
    directive: tuple[str, str, str] | None = None,
    flag: str = "",
    command: str = CHECK,
    watched: re.Pattern[str] = FINDING,
) -> None:
    """Writes down what a setting changes. A directive is given as a file, a text in it and what is put before that."""
    for form in filter(None, [setting, directive, flag]):
        name = form[2].strip() if isinstance(form, tuple) else form
        with release.case(f"`{name}` has its effect") as case:
            if isinstance(start, str):
                case.unpack(f"workspaces/{start}")
            else:
                case.write(start)
            before = case.run(command)
            if isinstance(form, tuple):
                case.edit(form[0], form[1], form[2] + form[1])
            elif form == setting:
                case.write({SETTINGS: setting + "\n"})
            after = case.run(f"{command} {flag}" if form == flag else command)
            changed = [it for it in before.facts ^ after.facts if watched.match(it)]
            gained, lost = sorted(after.facts.intersection(changed)), sorted(before.facts.intersection(changed))
            if not changed or ".findings[syntax/settings]: object" in after.facts:
                raise SystemExit(f"`{name}` has no effect, or is refused:\n{after.stdout}")
            before.has(*lost).lacks(*gained)
            after.has(*gained).lacks(*lost, *([".findings[syntax/settings]: object"] if watched is FINDING else []))


def general(release: Release) -> None:
    kit, top = "release-kit-broken", "intent_flags:"
    strict = (MAPPING, top, "# kleene: profile=strict\n")
    effect(release, kit, setting="profile: strict", directive=strict, flag="--profile strict")
    for checks in [
        "intent/action_target: off",
        "intent/action_target: warning",
        "intent/shadowed_rule: error",
        "intent/subset_collision: warning",
        "intent: info, intent/shadowed_rule: error",
    ]:
        effect(release, kit, setting=f"checks: {{ {checks} }}")
    for glob in "hotfix/", "skills/hotfix", "skills/h*/SKILL.md", "'**/hotfix/*.md'":
        effect(release, "skills-broken", setting=f"version: 1\nexclude: [{glob}]")
    overrides = [
        "{ files: [skills/], checks: { skill: off } }",
        "{ files: [hotfix/], reason: Old., checks: { skill: info } }",
    ]
    effect(release, "skills-broken", setting=f"overrides: [{', '.join(overrides)}]")
    other = {"skills/ship/SKILL.md": SKILL + "[a](gone.md)\n", "other.yaml": "checks: { skill: error }\n"}
    effect(release, other, flag="--config other.yaml")


def suppressions(release: Release) -> None:
    kit, skill = "release-kit-broken", "skills/ship/SKILL.md"
    for directive in [
        (MAPPING, "action: kit-shpi", "# kleene: ignore[intent/action_target] -- A reason.\n    "),
        (MAPPING, "\n    params: { channel", " # kleene: ignore[intent/action_target]"),
        (MAPPING, "intent_flags:", "# kleene: ignore-file[intent/action_target, intent/shadowed_rule]\n"),
        (MAPPING, "intent_flags:", "# kleene: ignore-file[intent]\n"),
    ]:
        effect(release, kit, directive=directive)
    files = {skill: SKILL.replace("ship", "other") + "[a](gone.md)\n"}
    effect(release, files, directive=(skill, "[a]", "<!-- kleene: ignore[skill/broken_link] -->\n"))
    effect(release, files, directive=(skill, "name:", "# kleene: ignore[skill/name_mismatch]\n"))
    tool = {"src/agents/idumb-a.md": "Alone.\n", "src/tools/idumb-b.ts": "const b = 1\n"}
    effect(release, tool, directive=("src/tools/idumb-b.ts", "const", "// kleene: ignore-file[component]\n"))


def intent(release: Release) -> None:
    route, routed = f"route {MAPPING} 'release notes' --format json", re.compile(r"\.(engine|priority|top\[]) = ")
    for key, value in ("engine", "first-match"), ("priority", "higher-wins"), ("priority", "ignored"):
        effect(
            release,
            "release-kit",
            setting=f"intent: {{ {key}: {value} }}",
            directive=(MAPPING, "intent_flags:", f"# kleene: {key}={value}\n"),
            flag=f"--{key} {value}",
            command=route,
            watched=routed,
        )
    effect(release, "release-kit-broken", setting="intent: { builtin_actions: [kit-shp*] }")
    (mapping,) = bad_examples(release, "intent/undeclared_flag")[0].values()
    effect(release, {"routes/main.yaml": mapping}, setting="intent: { files: [routes/*.yaml] }")


def skill(release: Release) -> None:
    path = "skills/ship/SKILL.md"
    effect(
        release,
        {path: SKILL.replace("Ships.", "Ships <version>.")},
        setting="skill: { hosts: [claude-ai] }",
        directive=(path, "name:", "# kleene: host=claude-ai\n"),
        flag="--host claude-ai",
    )
    effect(release, {"prompts/ship.md": SKILL + "[a](gone.md)\n"}, setting="skill: { files: [prompts/*.md] }")


def design(release: Release) -> None:
    effect(
        release,
        bad_examples(release, "design/locked")[0],
        setting="design: { include_locked: true }",
        directive=("features.yaml", "status:", "# kleene: include-locked=true\n"),
        flag="--include-locked",
    )
    effect(release, "library-design", setting="design: { technologies: [Readers] }")
    effect(release, "library-design", setting="design: { agentic_technologies: [Rust] }")
    effect(release, "library-design-broken", setting="design: { allowed_names: [Elasticsearch] }")


def quality(release: Release) -> None:
    pack = "ResearchPack-cache.md"
    effect(
        release,
        "price-cache",
        setting="quality: { type: philosophy }",
        directive=(pack, "## ", "<!-- kleene: type=philosophy -->\n"),
        command=f"report {pack} --format json",
        watched=re.compile(r"\.(kind|threshold) = "),
    )
    effect(release, {"plans/cache.md": "# Cache\n"}, setting="quality: { files: [plans/*.md] }")
    for gate, key, usual in [
        ("research", "planner_agent", "implementation-planner"),
        ("plan", "implementer_agent", "code-implementer"),
    ]:
        with release.case(f"`{key}` has its effect") as case:
            case.write({SETTINGS: f"quality: {{ {key}: mine }}\n"})
            case.run(f"gate {gate} --hook", 2, {"tool_input": {"subagent_type": "mine"}}).says("mine")
            case.run(f"gate {gate} --hook", 0, {"tool_input": {"subagent_type": usual}})


def component(release: Release) -> None:
    agent = {"src/agents/idumb-a.md": "Alone.\n"}
    effect(release, "review-team", setting="component: { preset: idumb }", flag="--preset idumb")
    effect(release, agent, setting="component: { preset: none }", flag="--preset none")
    effect(release, agent, setting="component: { thresholds: { agent: 0 } }")
    effect(release, {"lib/agents/idumb-a.md": "Alone.\n"}, setting="component: { preset: idumb, folder: lib }")


def settings(release: Release) -> None:
    for record in accepted, general, suppressions, intent, skill, design, quality, component:
        record(release)
