"""Installing the hosts, and what each needs to run against the mock without an account."""

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PINS = Path(__file__).with_name("package.json")


@dataclass(frozen=True)
class Places:
    home: Path
    workspace: Path
    api: str


@dataclass(frozen=True)
class Host:
    id: str
    program: str
    package: str
    # The arguments that make it send one request to its model.
    greeting: tuple[str, ...]
    # Writes its files into the empty home, and gives its environment.
    prepare: Callable[[Places], dict[str, str]]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def prepare_claude_code(places: Places) -> dict[str, str]:
    trust = {"projects": {str(places.workspace): {"hasTrustDialogAccepted": True}}}
    write(places.home / ".claude.json", json.dumps(trust))
    switches = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"]
    return {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": places.api} | dict.fromkeys(switches, "1")


def prepare_codex(places: Places) -> dict[str, str]:
    settings = [
        'model_provider = "mock"',
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "features.plugins = false",
        f'model_providers.mock = {{name = "mock", base_url = "{places.api}/v1", '
        'env_key = "KEY", wire_api = "responses"}',
        f'projects."{places.workspace}".trust_level = "trusted"',
    ]
    write(places.home / ".codex/config.toml", "\n".join(settings))
    return {"KEY": "dummy"}


def prepare_opencode(places: Places) -> dict[str, str]:
    settings = {
        "provider": {"anthropic": {"options": {"baseURL": f"{places.api}/v1", "apiKey": "dummy"}}},
        "enabled_providers": ["anthropic"],
        "model": "anthropic/claude-sonnet-4-5",
        "share": "disabled",
    }
    features = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
    return {f"OPENCODE_DISABLE_{feature}": "1" for feature in features} | {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
        "npm_config_offline": "true",
        "npm_config_registry": places.api,
    }


def prepare_copilot(places: Places) -> dict[str, str]:
    provider = {"TYPE": "anthropic", "BASE_URL": places.api, "API_KEY": "dummy"}
    return {f"COPILOT_PROVIDER_{key}": value for key, value in provider.items()} | {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "claude-sonnet-4.5",
    }


def names_in(agent: Path) -> list[str]:
    return [agent.stem, *re.findall(r"^name: *(\S+)", agent.read_text(), re.MULTILINE)]


def prepare_gemini(places: Places) -> dict[str, str]:
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    write(places.home / ".gemini/settings.json", json.dumps(settings))
    write(places.home / ".gemini/trustedFolders.json", json.dumps({str(places.workspace): "TRUST_FOLDER"}))
    # It offers a project's agent only once the user has accepted that very text under its name.
    agents = [path for path in places.workspace.glob(".gemini/agents/**/*.md") if path.is_file()]
    accepted = {name: hashlib.sha256(path.read_bytes()).hexdigest() for path in agents for name in names_in(path)}
    write(places.home / ".gemini/acknowledgments/agents.json", json.dumps({str(places.workspace): accepted}))
    return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": places.api}


CLAUDE_CODE = Host(
    "claude-code",
    "claude",
    "@anthropic-ai/claude-code",
    ("-p", "hello", "--output-format", "stream-json", "--verbose"),
    prepare_claude_code,
)
CODEX = Host(
    "codex", "codex", "@openai/codex", ("exec", "--disable", "omit_skill_descriptions", "hello"), prepare_codex
)
OPENCODE = Host("opencode", "opencode", "opencode-ai", ("run", "hello"), prepare_opencode)
COPILOT = Host("copilot", "copilot", "@github/copilot", ("-p", "hello"), prepare_copilot)
GEMINI = Host("gemini", "gemini", "@google/gemini-cli", ("-m", "gemini-2.5-pro", "-p", "hello"), prepare_gemini)
HOSTS = [CLAUDE_CODE, CODEX, OPENCODE, COPILOT, GEMINI]


def install_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "kleene-ci" / f"hosts-{hashlib.sha256(PINS.read_bytes()).hexdigest()[:12]}"


def install() -> None:
    """Installs the pinned versions from npm, unless they are there."""
    folder = install_folder()
    if not (folder / "installed").exists():
        write(folder / "package.json", PINS.read_text())
        subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--loglevel=error"], cwd=folder, check=True)
        (folder / "installed").touch()


def versions() -> dict[str, str]:
    modules = install_folder() / "node_modules"
    return {host.id: json.loads((modules / host.package / "package.json").read_text())["version"] for host in HOSTS}
