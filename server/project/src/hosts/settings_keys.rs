//! The keys of Claude Code's settings. One value of another shape costs the whole file.

use super::shape::OtherKeys::{Dropped, Take};
use super::shape::Shape::{self, *};
use super::shape::{optional, required};

/// Optional fields, as each shape with the keys that have it.
macro_rules! fields {
    ($($shape:expr => $($key:literal)+;)+) => {
        &[$($(optional($key, $shape),)+)+]
    };
}

const TEXTS: Shape = List(&Text);
const OPEN: Shape = Map(&Any);
const DISABLE: Shape = OneOf(&["disable"]);
pub(super) const SHELL: Shape = OneOf(&["bash", "powershell"]);

pub const MODES: &[&str] = &["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"];

pub const PERMISSIONS: Shape = Record(
    fields! {
        List(&Any) => "allow" "ask" "deny";
        OneOf(MODES) => "defaultMode";
        TEXTS => "additionalDirectories";
        DISABLE => "disableAutoMode" "disableBypassPermissionsMode";
        Boolean => "blockReadsOutsideWorkingDirectories" "blockWritesOutsideWorkingDirectories" "denyInsteadOfPrompting"
            "webFetchAllowRulesSkipAsk";
        Any => "blockReadsExemptPaths" "workingDirectoriesAsGiven" "workingDirectoriesExclude";
    },
    Dropped,
);

const NETWORK: Shape = Record(
    fields! {
        Boolean => "allowAllUnixSockets" "allowLocalBinding" "allowManagedDomainsOnly" "strictAllowlist";
        TEXTS => "allowMachLookup" "allowUnixSockets" "allowedDomains" "deniedDomains" "trustGitOverSsh";
        Number => "httpProxyPort" "socksProxyPort";
        List(&Integer(1)) => "allowLocalPorts";
        OPEN => "tlsTerminate";
    },
    Take(&Any),
);

const FILESYSTEM: Shape = Record(
    fields! {
        Boolean => "allowManagedReadPathsOnly" "disabled";
        TEXTS => "allowRead" "allowWrite" "denyRead" "denyWrite";
        List(&Any) => "deny";
    },
    Take(&Any),
);

const CREDENTIALS: Shape = Record(
    fields! {
        Boolean => "allowPlaintextInject";
        OneOf(&["standard", "none"]) => "preset";
        List(&OPEN) => "awsPairs" "envVars" "files";
        OPEN => "sigv4";
    },
    Take(&Any),
);

const SANDBOX: Shape = Record(
    fields! {
        Boolean => "allowAppleEvents" "allowManagedExcludedCommandsOnly" "allowNestedUserNamespaces"
            "allowNewRepositories" "allowUnsandboxedCommands" "autoAllowBashIfSandboxed" "enableWeakerNestedSandbox"
            "enableWeakerNetworkIsolation" "enabled" "failIfUnavailable";
        TEXTS => "excludedCommands";
        NETWORK => "network";
        FILESYSTEM => "filesystem";
        CREDENTIALS => "credentials";
        Map(&TEXTS) => "ignoreViolations";
        Record(&[required("command", Text), optional("args", TEXTS)], Take(&Any)) => "ripgrep";
    },
    Take(&Any),
);

/// Not plain `Text`, whose fix would sign each commit with the word "false".
const SIGNATURE: Shape = TextThat("text, or `\"\"` for none", |_| true);
const ATTRIBUTION: Shape = Record(fields! { SIGNATURE => "commit" "pr"; Boolean => "sessionUrl"; }, Take(&Any));

const STATUS_LINE: Shape = Record(
    &[
        required("type", OneOf(&["command"])),
        required("command", Text),
        optional("padding", Number),
        optional("hideVimModeIndicator", Boolean),
    ],
    Take(&Any),
);
const FILE_SUGGESTION: Shape = Record(&[required("type", OneOf(&["command"])), required("command", Text)], Take(&Any));
const SPINNER_VERBS: Shape =
    Record(&[required("mode", OneOf(&["append", "replace"])), required("verbs", TEXTS)], Take(&Any));
const WORKTREE: Shape = Record(
    fields! { TEXTS => "sparsePaths" "symlinkDirectories"; OneOf(&["fresh", "head"]) => "baseRef"; },
    Take(&Any),
);
const VOICE: Shape =
    Record(fields! { Boolean => "autoSubmit" "enabled"; OneOf(&["hold", "tap"]) => "mode"; }, Take(&Any));
const AUTO_MODE: Shape = Record(
    fields! { TEXTS => "allow" "environment" "hard_deny" "soft_deny"; Boolean => "classifyAllShell"; },
    Take(&Any),
);

pub const SETTINGS: Shape = Record(
    fields! {
        PERMISSIONS => "permissions";
        OPEN => "env" "hooks";
        Text => "$schema" "advisorModel" "agent" "apiKeyHelper" "attributionProject" "autoMemoryDirectory"
            "awsAuthRefresh" "awsCredentialExport" "claudeMd" "customHeadersHelper" "downloadsMirrorUrl"
            "gcpAuthRefresh" "language" "minimumVersion" "model" "otelHeadersHelper" "outputStyle" "plansDirectory"
            "pluginTrustMessage" "prUrlTemplate" "processWrapper" "proxyAuthHelper" "requiredMaximumVersion"
            "requiredMinimumVersion" "timeFormat" "timeZone";
        Boolean => "agentPushNotifEnabled" "allowAllClaudeAiMcps" "allowClaudeInChromeWithManagedMcp"
            "allowNestedModelAccessUnderForceLogin" "alwaysThinkingEnabled" "autoCompactEnabled" "autoDreamEnabled"
            "autoMemoryEnabled" "autoScrollEnabled" "axScreenReader" "bashEditDiffEnabled" "disableAllHooks"
            "disableReplyCheck" "emojiCompletionEnabled" "fastMode" "forceRemoteSettingsRefresh" "idleCompaction"
            "includeCoAuthoredBy" "includeGitInstructions" "inputNeededNotifEnabled" "precomputeCompactionEnabled"
            "prefersReducedMotion" "promptSuggestionEnabled" "respectGitignore" "respondToBashCommands"
            "showClearContextOnPlanAccept" "showMessageTimestamps" "showThinkingSummaries" "showTurnDuration"
            "spinnerTipsEnabled" "switchModelsOnFlag" "syntaxHighlightingDisabled" "terminalProgressBarEnabled"
            "terminalTitleFromRename" "todoFeatureEnabled" "verbose" "voiceEnabled" "wheelScrollAccelerationEnabled"
            "workflowKeywordTriggerEnabled" "wslInheritsWindowsSettings";
        Either(&[Boolean, Null]) => "allowManagedHooksOnly" "allowManagedMcpServersOnly"
            "allowManagedPermissionRulesOnly" "autoContinueAtUsageLimit" "autoUploadSessions" "channelsEnabled"
            "disableAgentView" "disableArtifact" "disableBundledSkills" "disableClaudeAiConnectors"
            "disableCommandPluginSources" "disableDirectMcpSkills" "disableMcpEvents" "disableRemoteControl"
            "disableSideloadFlags" "disableSkillShellExecution" "disableWindowsBashCommandSplit" "disableWorkflows"
            "enableAllProjectMcpServers" "enableArtifact" "enableWorkflows" "enforceAvailableModels"
            "fastModePerSessionOptIn" "fileCheckpointingEnabled" "isolatePeerMachines" "remoteControlAtStartup"
            "skipAutoPermissionPrompt" "skipDangerousModePermissionPrompt" "skipWebFetchPreflight" "syncClaudeAiPlugins"
            "syncClaudeAiSkills" "useAutoModeDuringPlan";
        TEXTS => "allowedHttpHookUrls" "availableModels" "claudeMdExcludes" "companyAnnouncements" "fallbackModel"
            "httpHookAllowedEnvVars" "pluginSuggestionMarketplaces";
        Either(&[TEXTS, Text]) => "disabledMcpjsonServers" "enabledMcpjsonServers" "forceLoginOrgUUID";
        Integer(0) => "desktopSessionCleanupPeriodDays";
        Integer(1) => "cleanupPeriodDays" "skillListingMaxDescChars";
        Number => "feedbackSurveyRate";
        Positive => "skillListingBudgetFraction";
        SHELL => "defaultShell";
        OneOf(&["latest", "stable", "rc"]) => "autoUpdatesChannel";
        OneOf(&["transient", "ask"]) => "daemonColdStart";
        OneOf(&["chat", "transcript"]) => "defaultView";
        OneOf(&["first-wins", "merge"]) => "managedSourcesBehavior" "parentSettingsBehavior";
        OneOf(&["default", "fullscreen"]) => "tui";
        OneOf(&["unrestricted", "small", "medium", "large"]) => "workflowSizeGuideline";
        Either(&[OneOf(&["notify", "quiet", "off"]), Null]) => "feedbackDrafts";
        Either(&[DISABLE, Null]) => "disableAutoMode";
        Either(&[DISABLE, Boolean, Null]) => "disableDeepLinkRegistration";
        List(&OPEN) => "allowedChannelPlugins" "sshConfigs";
        Either(&[List(&OPEN), Null]) => "allowedMarketplaces" "blockedMarketplaces" "strictKnownMarketplaces";
        Map(&Text) => "modelOverrides";
        Map(&Either(&[Boolean, TEXTS])) => "enabledPlugins";
        Map(&OneOf(&["on", "name-only", "user-invocable-only", "off"])) => "skillOverrides";
        Map(&Record(fields! { OPEN => "mcpServers" "options"; }, Take(&Any))) => "pluginConfigs";
        Record(fields! { Text => "defaultEnvironmentId"; }, Take(&Any)) => "remote";
        Either(&[ATTRIBUTION, Boolean]) => "attribution";
        AUTO_MODE => "autoMode";
        FILE_SUGGESTION => "fileSuggestion";
        SANDBOX => "sandbox";
        SPINNER_VERBS => "spinnerVerbs";
        STATUS_LINE => "statusLine";
        VOICE => "voice";
        WORKTREE => "worktree";
        // A wrong value of these costs only itself. They are here so that none is taken for a slip.
        Any => "additionalMarketplaces" "allowedMcpServers" "allowedProviders" "appendPlugins" "askUserQuestionTimeout"
            "attributionProjectPolicy" "autoCompactWindow" "availableModelsMatch" "bashOutputMaxChars"
            "crossSessionInbound" "deniedMcpServers" "deniedModels" "desktopMcpServersListScope" "dialogExpiry"
            "editorMode" "effortLevel" "extraKnownMarketplaces" "footerLinksRegexes" "forceLoginGatewayUrl"
            "forceLoginMethod" "gatewayInternalNetworks" "inferenceIdpOidc" "keybindingFlavor" "lockedEffortLevel"
            "managedMcpServers" "maxEffortLevel" "maxProseWidth" "modelPicker" "modelPricing" "modelSettings"
            "pluginRedirects" "policyHelper" "preferredNotifChannel" "prependPlugins" "promptCacheTtl" "spellcheck"
            "spinnerTipsOverride" "sshHostCommands" "strictPluginOnlyCustomization" "subagentPromptCacheTtl"
            "subagentStatusLine" "taskOutputMaxChars" "teammateMode" "theme" "ultracode" "viewMode"
            "vimInsertModeRemaps";
    },
    Dropped,
);
