use std::path::Path;

use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::{SETTINGS_FILES, is_event};
use kleene_project::manifests::{PluginFolder, plugin_manifest};
use kleene_syntax::yaml::Node;

use crate::model::file::{ConfigFile, Role};

check! {
    /// Hooks lie in a file that Claude Code does not read, such as `.claude/hooks.json`.
    ///
    /// Only a plugin has a `hooks.json`. A project's hooks go under `hooks` in `.claude/settings.json`. If the settings
    /// have hooks too, this file may be their source or an earlier form, and the finding is info.
    ///
    /// A plugin's hooks go in `hooks/hooks.json`, or in a file that its manifest names. One in `.claude-plugin` or at the
    /// plugin's top is not read, and nor is `hooks/hook.json`. That too is info if the plugin has other hooks. A
    /// `hooks.json` beside another host's manifest is left to that host.
    ///
    /// ```text bad
    /// //- .claude/hooks.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}
    /// ```
    code: "config/hook_location",
    severity: Error,
    reads: ConfigFile,
    when: |file| matches!(file.role, Role::StrayHooks | Role::StrayPluginHooks),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let (snapshot, base) = (file.snapshot, file.base());
    let usual = base.join("hooks").join("hooks.json");
    let is_linked_into_plugin = snapshot.real_path_in(base, &usual) == file.path;
    // Whether it parses is of no account.
    let document = snapshot.json(file.path).filter(|_| !is_linked_into_plugin);
    let hooks = document.as_ref().and_then(|it| it.root().entry("hooks"));
    let Some(hooks) = hooks.filter(|it| has_any(it.value)) else { return };
    let has_hooks = |path: &Path| snapshot.json(path).is_some_and(|it| it.root().get("hooks").is_some_and(has_any));
    let (advice, has_others) = match file.role {
        Role::StrayHooks => {
            ("Move them to `.claude/settings.json`.", SETTINGS_FILES.iter().any(|name| has_hooks(&base.join(name))))
        }
        // Other hosts have other names for their events.
        _ if !hooks.value.entries().any(|event| is_event(event.name())) => return,
        _ => {
            let plugin = PluginFolder::at(snapshot, base);
            let lists_hooks =
                plugin.is_some_and(|it| it.is_unreadable || it.descriptions.iter().any(|it| !it.hooks.is_empty()));
            let has_others = lists_hooks || has_hooks(&usual) || has_hooks(&plugin_manifest(base));
            ("Move it to `hooks/hooks.json`, or name it under `hooks` in `plugin.json`.", has_others)
        }
    };
    let message = format!("Claude Code looks for no hooks in this file, so none of them fires. {advice}");
    sink.report(hooks.key.span(), message).severity(if has_others { Severity::Info } else { Severity::Error });
}

fn has_any(hooks: Node<'_>) -> bool {
    hooks.leaves().any(|leaf| leaf.filled_text().is_some())
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, expect};

    const HOOKS: &str = "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"a\"}]}]}}\n";

    #[test]
    fn they_are_lost_unless_a_plugin_lists_the_file() {
        let stray = format!("//- .claude/hooks/hooks.json\n{HOOKS}");
        expect(&CHECK, &stray, "error");
        expect(&CHECK, &format!("{stray}// Ours\n"), "error");
        expect(&CHECK, &format!("{stray}{SETTINGS}{HOOKS}"), "info");
        let manifest = r#"{"name": "kit", "hooks": "./.claude/hooks/hooks.json"}"#;
        expect(&CHECK, &format!("{stray}//- .claude-plugin/plugin.json\n{manifest}\n"), "");
        expect(&CHECK, "//- .claude/hooks.json\n{\"hooks\": {}}\n", "");
    }

    #[test]
    fn a_plugins_file_beside_its_place() {
        let plugin = |path: &str| format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n//- {path}\n{HOOKS}");
        for path in ["hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json", "hooks/hook.json"] {
            expect(&CHECK, &plugin(path), "error");
            expect(&CHECK, &format!("{}//- hooks/hooks.json\n{HOOKS}", plugin(path)), "info");
            expect(&CHECK, &plugin(path).replace("\"kit\"", &format!("\"kit\", \"hooks\": \"./{path}\"")), "");
        }
    }

    #[test]
    fn another_hosts_file_is_left_to_it() {
        let files = format!("//- .claude-plugin/plugin.json\n{{}}\n//- hooks.json\n{HOOKS}");
        expect(&CHECK, &format!("{files}//- .codex-plugin/plugin.json\n{{}}\n"), "");
        expect(&CHECK, &files.replace("Stop", "agentStop"), "");
    }
}
