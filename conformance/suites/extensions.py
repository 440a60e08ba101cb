"""The skills of a Codex plugin, and the skills and agents of a Gemini extension, once each is installed."""

import json

from ..front_matter import DESCRIPTION, SOUND, after_description, file_with, filled
from ..hosts import CODEX, GEMINI, write
from ..listings import agents_listed, batches, group_of, seen_in, skills_listed
from ..record import Case, Seen, Sightings, token_of
from ..sandbox import sandbox

SAMPLE = None

MANIFESTS = {"codex": {}, "codex-skills": {"skills": "./skills/"}, "codex-other": {"skills": "./other/"}}
MARKETPLACE = {"name": "shop", "plugins": [{"name": "kit", "source": {"source": "local", "path": "./kit"}}]}
CODEX_SKILLS = {"sound": SOUND, "nested": SOUND, "no-description": file_with("name: NAME\n")}
GEMINI_FILES = {
    "skills/sound": SOUND,
    "skills/nested": SOUND,
    "skills/no-name": file_with(DESCRIPTION),
    "agents/sound": SOUND,
    "agents/nested": SOUND,
    "agents/tools-with-commas": after_description("tools: Read, Grep\n"),
    "agents/color": after_description("color: blue\n"),
}


def cases() -> list[Case]:
    found = [
        case(f"{group}/{folder}/{name}", text)
        for group in MANIFESTS
        for folder in ["skills", "other"]
        for name, text in CODEX_SKILLS.items()
    ]
    return found + [case(f"gemini/{name}", text) for name, text in GEMINI_FILES.items()]


def case(case_id: str, text: str) -> Case:
    group, folder, name = case_id.split("/")
    place = f"{folder}/group" if name.startswith("nested") else folder
    path = f"kit/{place}/{token_of(case_id)}" + (".md" if folder == "agents" else "/SKILL.md")
    manifest = "kit/.codex-plugin/plugin.json" if group in MANIFESTS else "kit/gemini-extension.json"
    fields = {"name": "kit", "version": "1.0.0"} | MANIFESTS.get(group, {})
    return Case(case_id, path, {path: filled(text, case_id), manifest: json.dumps(fields)})


def observe(cases: list[Case]) -> Sightings:
    sightings: Sightings = {}
    for batch in batches(cases, 50):
        host, seen = (CODEX, in_codex(batch)) if group_of(batch[0]) in MANIFESTS else (GEMINI, in_gemini(batch))
        sightings |= {case.id: {host.id: it} for case, it in zip(batch, seen, strict=True)}
    return sightings


def in_codex(cases: list[Case]) -> list[Seen]:
    # A sound skill beside each shows whether the host looks there.
    canaries = [case(f"{it.id}-canary", SOUND) for it in cases]
    with sandbox(CODEX, cases + canaries) as box:
        write(box.workspace / ".agents/plugins/marketplace.json", json.dumps(MARKETPLACE))
        box.run("plugin", "marketplace", "add", "./", "--enable", "plugins")
        box.run("plugin", "add", "kit@shop", "--enable", "plugins")
        listing = skills_listed(CODEX, box.run(*CODEX.greeting, "--enable", "plugins"))
    return [
        {"outcome": "unseen"} if seen_in(listing, canary)["outcome"] == "gone" else seen_in(listing, it)
        for it, canary in zip(cases, canaries, strict=True)
    ]


def in_gemini(cases: list[Case]) -> list[Seen]:
    with sandbox(GEMINI, cases) as box:
        box.run("extensions", "install", str(box.workspace / "kit"), "--consent")
        run = box.run(*GEMINI.greeting)
    listing = skills_listed(GEMINI, run) + agents_listed(GEMINI, run)
    return [seen_in(listing, case) for case in cases]
