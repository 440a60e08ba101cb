"""The files that a release writes and its users keep. Each is written here by the release's own binary."""

import json
import re

from interface import FAILING, MAP, MAPPING, PASSING, SKILL
from recorder import Case, Files, Release, files_in

CHECK = "check --format json"
BASELINE = ".kleene-baseline.json"

# Each branch has a twin with the same condition, so only the comment in its document can tell which it is.
FEES = """\
def by_body(ride):
    if ride.late:
        warn()
    if ride.late:
        charge()

def by_nesting(ride):
    if ride.member:
        if ride.far:
            discount()
    if ride.guest:
        if ride.far:
            surcharge()

def by_place(ride):
    if ride.wet:
        dry()
    if ride.wet:
        apologise()

def by_function(ride):
    if ride.lost:
        search()

def by_body_elsewhere(ride):
    if ride.lost:
        replace()
"""
FEES_EDITED = """\
import log

def renamed(ride):
    if ride.lost:  # S-010
        replace()

def by_function(ride):
    if ride.lost:  # S-009
        search(twice)

def by_place(ride):
    if ride.wet:  # S-007
        dry(well)
    if ride.wet:  # S-008
        apologise(humbly)

def by_nesting(ride):
    if ride.guest:  # S-005
        if ride.far:  # S-006
            surcharge(more)
    if ride.member:  # S-003
        if ride.far:  # S-004
            discount(less)

def by_body(ride):
    if ride.late:  # S-002
        charge()
    if ride.late:  # S-001
        warn()
"""


def written_by(case: Case, *commands: str) -> Files:
    before = files_in(case.root)
    for command in commands:
        case.run(command, 0)
    return {name: text for name, text in files_in(case.root).items() if before.get(name) != text}


def baseline(release: Release) -> None:
    for workspace in "release-kit-broken", "skills-broken", "library-design-broken", "bike-rental-broken":
        archives = f"workspaces/{workspace}", f"stored/baseline-{workspace}"
        with release.scratch(archives[0]) as case:
            release.freeze(archives[1], written_by(case, f"check --write-baseline {BASELINE}"))
            entries = json.loads(case.text(BASELINE))["findings"]
        with release.case(f"the baseline of {workspace} hides its findings", *archives) as case:
            hidden = f".in_baseline = {len(entries)}"
            check = f"{CHECK} --select {','.join(sorted({it['code'] for it in entries}))}"
            case.run(f"{check} --baseline {BASELINE}", 0).has(hidden)
            case.write({".kleene.yaml": f"baseline: {BASELINE}\n"})
            case.run(check, 0).has(hidden)
            if workspace == "release-kit-broken":
                case.edit(MAPPING, "intent_flags:", "# Every line moves.\n\nintent_flags:")
                case.run(f"check --write-baseline {BASELINE} --select skill", 0)
                case.run(check, 0).has(hidden)
                case.edit(MAPPING, "action: show_menu", "action: kit-gone")
                case.run(check, 1).has(hidden, ".findings[intent/action_target]: object")
    baseline_digests(release)


def baseline_digests(release: Release) -> None:
    skill, file = "skills/ship/SKILL.md", f"ci/{BASELINE}"
    check = f"{CHECK} --select skill/broken_link --baseline {file}"
    with release.scratch() as case:
        case.write({skill: SKILL + "Known:\nSee [a](gone.md).\n", file: ""})
        case.run(f"check --write-baseline {file}", 0)
        release.freeze("stored/baseline-link", files_in(case.root))
    with release.case("of two findings alike, the new one is shown", "stored/baseline-link") as case:
        case.edit(skill, "Known:", "New:\nSee [a](gone.md).\nKnown:")
        case.run(check, 0).has(".in_baseline = 1", ".findings[].start.line = 6")
    with release.case("an entry outlives the wording of its message", "stored/baseline-link") as case:
        case.edit(file, '"message": "', '"message": "In other words: ')
        case.run(check, 0).has(".in_baseline = 1").lacks(".findings[]: object")


def state_map(release: Release) -> None:
    finished_map(release)
    with release.scratch() as case:
        case.write({".kleene.yaml": "", "fees.py": FEES})
        written_by(case, "states init --domain fees --output map fees.py", "states review map")
        release.freeze("stored/map-fees", files := files_in(case.root))
    documents = {name[4:9]: name for name in files if name.startswith("map/S-")}

    with release.case("each document follows its branch", "stored/map-fees") as case:
        check = f"{CHECK} --select states/stale_reference,states/unmapped_branch,states/manifest"
        case.run(check, 0).lacks(".findings[]: object")
        case.write({"fees.py": FEES_EDITED})
        case.run(check).has(".findings[states/stale_reference]: object")
        case.run(f"{check} --fix", 0).lacks(".findings[]: object")
        for number, line in enumerate(FEES_EDITED.splitlines(), 1):
            if state := re.search(r"S-\d+", line):
                case.read(documents[state[0]], f"`fees.py:{number}`")

    with release.case("the manifest keeps ids from being reused, and names the files", "stored/map-fees") as case:
        unmapped = f"{CHECK} --select states/unmapped_branch"
        case.remove(documents["S-010"])
        case.edit("fees.py", "if ride.lost:\n        replace()", "if ride.stolen:\n        report()")
        case.run("states init --domain fees --output map fees.py --format json", 0).has('.added[].id = "S-011"')
        case.write({"more.py": "if err:\n    fail()\n"})
        case.run(unmapped, 0).lacks(".findings[]: object")
        case.edit("map/state-map.yaml", "  - fees.py\n", "  - fees.py\n  - more.py\n")
        case.run(unmapped).has(".findings[states/unmapped_branch]: object")
        case.edit("map/state-map.yaml", "no_user_states: []", "no_user_states: [err]")
        case.run(unmapped, 0).lacks(".findings[]: object")

    with release.case("review writes its own lines anew, and keeps the user's", "stored/map-fees") as case:
        review = "map/REVIEW.md"
        case.edit(review, "No source states the intent.", "We asked legal.")
        case.edit(review, "Default assumption: TODO", "Default assumption: warn once.")
        case.edit(documents["S-002"], "TODO: say what the user meets.", "The rider pays a late fee.")
        case.run("states review map", 0)
        case.read(review, "We asked legal.", "Default assumption: warn once.", "The rider pays a late fee.")


def finished_map(release: Release) -> None:
    init = "states init --domain rentals src"
    with release.scratch("workspaces/bike-rental") as case:
        release.freeze("stored/map-rentals", written_by(case, init, f"states review {MAP}"))
    with release.case("a finished map is clean, and stays so", "workspaces/bike-rental", "stored/map-rentals") as case:
        faults = [f".findings[{code}]: object" for code in release.codes() if code.startswith("states/")]
        case.run(CHECK, 0).has(".files_checked: integer").lacks(*faults)
        case.run(f"report {MAP} --format json", 0).has(".passed = true", ".counts.total = 10", '.domain = "rentals"')
        unchanged = [f".{key}[]: object" for key in ("added", "moved", "gone", "unsure")]
        case.run(f"{init} --format json", 0).lacks(*unchanged)
        written = [line for line in case.text(f"{MAP}/REVIEW.md").splitlines() if line.startswith("[S-")]
        case.run(f"states review {MAP}", 0)
        case.read(f"{MAP}/REVIEW.md", *written)


def counter(release: Release) -> None:
    stop = {"hook_event_name": "Stop"}
    for variable, system in ("KLEENE_STATE_DIR", None), ("XDG_STATE_HOME", "linux"), ("HOME", "linux"):
        archive, env = f"stored/counter-{variable.lower()}", {variable: "{root}/state"}
        with release.scratch() as case:
            case.run(f"gate done {FAILING}", 1, None, **env)
            # The file's name is a digest of the workspace's path, which is another in each test.
            files = {
                case.with_placeholders(name): case.with_placeholders(it) for name, it in files_in(case.root).items()
            }
            if not all("{root-digest}" in name for name in files):
                raise SystemExit(f"The counter is not named after its workspace: {list(files)}")
            release.freeze(archive, files)
        with release.case(f"a counter under {variable} counts on from one failure", archive, only_on=system) as case:
            case.run(f"gate done --hook {FAILING}", 2, stop, **env)
            case.run(f"gate done --hook {FAILING}", 0, stop, **env).has(".continue = false")
        with release.case(f"a success resets a counter under {variable}", archive, only_on=system) as case:
            case.run(f"gate done {PASSING}", 0, None, **env)
            case.run(f"gate done --hook {FAILING}", 2, stop, **env)
            case.run(f"gate done --hook {FAILING}", 2, stop, **env)
