"""Each key of Claude Code's settings with a wrong value, and all of them with right ones. Is the file lost?"""

import json

from ..hosts import CLAUDE_CODE
from ..mock import Json
from ..record import Case, Outcome, Sightings
from ..sandbox import sandbox
from .settings import nested, with_hooks

SAMPLE = 15

FLAGS = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled attribution.sessionUrl autoCompactEnabled
    autoDreamEnabled autoMemoryEnabled autoMode.classifyAllShell autoScrollEnabled axScreenReader
    bashEditDiffEnabled disableAllHooks disableReplyCheck emojiCompletionEnabled fastMode forceRemoteSettingsRefresh
    idleCompaction includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled
    permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories
    permissions.denyInsteadOfPrompting permissions.webFetchAllowRulesSkipAsk precomputeCompactionEnabled
    prefersReducedMotion promptSuggestionEnabled respectGitignore respondToBashCommands sandbox.allowAppleEvents
    sandbox.allowManagedExcludedCommandsOnly sandbox.allowNestedUserNamespaces sandbox.allowNewRepositories
    sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed sandbox.credentials.allowPlaintextInject
    sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable
    sandbox.filesystem.allowManagedReadPathsOnly sandbox.filesystem.disabled sandbox.network.allowAllUnixSockets
    sandbox.network.allowLocalBinding sandbox.network.allowManagedDomainsOnly sandbox.network.strictAllowlist
    showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration spinnerTipsEnabled
    switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename
    todoFeatureEnabled verbose voice.autoSubmit voice.enabled voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings
"""
NULLABLE_FLAGS = """
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly autoContinueAtUsageLimit
    autoUploadSessions channelsEnabled disableAgentView disableArtifact disableBundledSkills
    disableClaudeAiConnectors disableCommandPluginSources disableDirectMcpSkills disableMcpEvents
    disableRemoteControl disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit
    disableWorkflows enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels
    fastModePerSessionOptIn fileCheckpointingEnabled isolatePeerMachines remoteControlAtStartup
    skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight syncClaudeAiPlugins
    syncClaudeAiSkills useAutoModeDuringPlan
"""
TEXTS = """
    $schema advisorModel agent apiKeyHelper attribution.commit attribution.pr attributionProject autoMemoryDirectory
    awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language
    minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage prUrlTemplate
    processWrapper proxyAuthHelper remote.defaultEnvironmentId requiredMaximumVersion requiredMinimumVersion
    timeFormat timeZone
"""
LISTS = """
    allowedHttpHookUrls autoMode.allow autoMode.environment autoMode.hard_deny autoMode.soft_deny availableModels
    claudeMdExcludes companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers fallbackModel
    forceLoginOrgUUID httpHookAllowedEnvVars permissions.additionalDirectories pluginSuggestionMarketplaces
    sandbox.excludedCommands sandbox.filesystem.allowRead sandbox.filesystem.allowWrite sandbox.filesystem.deny
    sandbox.filesystem.denyRead sandbox.filesystem.denyWrite sandbox.network.allowMachLookup
    sandbox.network.allowUnixSockets sandbox.network.allowedDomains sandbox.network.deniedDomains
    sandbox.network.trustGitOverSsh worktree.sparsePaths worktree.symlinkDirectories
"""
FORGIVEN = """
    additionalMarketplaces allowedMcpServers allowedProviders appendPlugins askUserQuestionTimeout
    attributionProjectPolicy autoCompactWindow availableModelsMatch bashOutputMaxChars crossSessionInbound
    deniedMcpServers deniedModels desktopMcpServersListScope dialogExpiry editorMode effortLevel
    extraKnownMarketplaces footerLinksRegexes forceLoginGatewayUrl forceLoginMethod gatewayInternalNetworks
    inferenceIdpOidc keybindingFlavor lockedEffortLevel managedMcpServers maxEffortLevel maxProseWidth modelPicker
    modelPricing modelSettings pluginRedirects policyHelper preferredNotifChannel prependPlugins promptCacheTtl
    spellcheck spinnerTipsOverride sshHostCommands strictPluginOnlyCustomization subagentPromptCacheTtl
    subagentStatusLine taskOutputMaxChars teammateMode theme ultracode viewMode vimInsertModeRemaps
"""
CHOICES = {
    "permissions.disableBypassPermissionsMode": ["disable"],
    "permissions.disableAutoMode": ["disable"],
    "disableAutoMode": ["disable"],
    "disableDeepLinkRegistration": ["disable"],
    "defaultShell": ["bash", "powershell"],
    "defaultView": ["chat", "transcript"],
    "tui": ["default", "fullscreen"],
    "parentSettingsBehavior": ["first-wins", "merge"],
    "managedSourcesBehavior": ["first-wins", "merge"],
    "worktree.baseRef": ["fresh", "head"],
    "voice.mode": ["hold", "tap"],
    "autoUpdatesChannel": ["latest", "stable", "rc"],
    "feedbackDrafts": ["notify", "quiet", "off"],
    "sandbox.credentials.preset": ["standard", "none"],
    "daemonColdStart": ["transient", "ask"],
    "workflowSizeGuideline": ["unrestricted", "small", "medium", "large"],
}
# A right value, and then wrong ones.
OTHERS: dict[str, list[object]] = {
    "cleanupPeriodDays": [1, 0, 1.5],
    "desktopSessionCleanupPeriodDays": [0, "7"],
    "skillListingMaxDescChars": [1, 0],
    "skillListingBudgetFraction": [0.5, 0],
    "feedbackSurveyRate": [0, False],
    "attribution": [{"commit": "", "mine": 1}, {"commit": False}],
    "statusLine": [{"type": "command", "command": "true"}, {"type": "command", "command": "true", "padding": "0"}],
    "fileSuggestion": [{"type": "command", "command": "true"}, "true"],
    "spinnerVerbs": [{"mode": "append", "verbs": ["a"]}, ["a"], {"verbs": ["a"]}],
    "skillOverrides": [{"a": "on", "b": "name-only", "c": "user-invocable-only", "d": "off"}, {"a": False}],
    "modelOverrides": [{"a": "b"}, {"a": 1}],
    "pluginConfigs": [{"a@b": {"options": {"c": 1}, "mine": 1}}, {"a@b": {"options": 1}}],
    "sandbox.ignoreViolations": [{"a": ["b"]}, {"a": "b"}],
    "sandbox.ripgrep": [{"command": "rg", "args": []}, "rg"],
    "sandbox.network.allowLocalPorts": [[80], ["80"]],
}
OTHERS |= {f"sandbox.network.{it}ProxyPort": [80, "80"] for it in ["http", "socks"]}
OTHERS |= {it: [{}, True] for it in ["autoMode", "remote", "voice", "worktree", "sandbox.credentials.sigv4"]}
OTHERS |= {f"sandbox.{it}": [{}, True] for it in ["credentials", "filesystem", "network", "network.tlsTerminate"]}
OTHERS |= {f"sandbox.credentials.{it}": [[], ["a"]] for it in ["awsPairs", "envVars", "files"]}
OTHERS |= {it: [[], ["a"]] for it in ["allowedChannelPlugins", "sshConfigs"]}
OTHERS |= {f"{it}Marketplaces": [None, ["a"]] for it in ["allowed", "blocked", "strictKnown"]}


def cases() -> list[Case]:
    wrong = {FLAGS: "false", NULLABLE_FLAGS: "false", TEXTS: None, LISTS: {"a": "b"}}
    right: dict[str, tuple[str, object]] = {
        "flags": (FLAGS, False),
        "null": (NULLABLE_FLAGS, None),
        "texts": (TEXTS, ""),
        "lists": (LISTS, []),
        "forgiven": (FORGIVEN, 1.5),
    }
    written = {f"wrong/{key}": nested(key, value) for keys, value in wrong.items() for key in keys.split()}
    written |= {f"right/{name}": with_all(keys.split(), value) for name, (keys, value) in right.items()}
    written |= {f"choice/{key}/{it}": nested(key, it) for key, words in CHOICES.items() for it in [*words, "other"]}
    written |= {f"other/{key}/{json.dumps(it)}": nested(key, it) for key, values in OTHERS.items() for it in values}
    subject = ".claude/settings.json"
    return [Case(name, subject, {subject: json.dumps(fields | with_hooks({}))}) for name, fields in written.items()]


def with_all(keys: list[str], value: object) -> Json:
    settings: Json = {}
    for key in keys:
        *steps, last = key.split(".")
        inner = settings
        for step in steps:
            inner = inner.setdefault(step, {})
        inner[last] = value
    return settings


def observe(cases: list[Case]) -> Sightings:
    return {case.id: {CLAUDE_CODE.id: {"outcome": run(case)}} for case in cases}


def run(case: Case) -> Outcome:
    with sandbox(CLAUDE_CODE, [case]) as box:
        box.run("--init-only")
        return "whole" if (box.workspace / "canary").exists() else "gone"
