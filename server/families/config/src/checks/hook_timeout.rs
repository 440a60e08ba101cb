use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::SECONDS_AT_THE_END;
use kleene_syntax::yaml::Node;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A plugin's `SessionEnd` hook has a `timeout` that it does not get.
    ///
    /// Claude Code stops such a hook after a second and a half, even if it is `async`. Only a hook in the settings can
    /// ask for longer. Work that the command starts in the background, with `&`, does go on, but gets none of
    /// the hook's input unless the command has read it first. This is info, since most
    /// such hooks are done in time.
    ///
    /// ```text bad
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit", "hooks": {"SessionEnd": [{"hooks": [{"type": "command", "command": "upload", "timeout": 30}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit", "hooks": {"SessionEnd": [{"hooks": [{"type": "command", "command": "input=$(cat); echo \"$input\" | upload &"}]}]}}
    /// ```
    code: "config/hook_timeout",
    severity: Info,
    reads: ConfigFile,
    when: |file| matches!(file.role, Role::PluginHooks | Role::Manifest),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let hooks = file.groups().filter(|group| group.event == "SessionEnd").flat_map(|group| group.hooks());
    let goes_on = |hook: &Node<'_>| hook.get("command").and_then(Node::text).is_some_and(|it| it.ends_with('&'));
    for timeout in hooks.filter(|hook| !goes_on(hook)).filter_map(|hook| hook.get("timeout")) {
        if timeout.number().is_some_and(|seconds| seconds > SECONDS_AT_THE_END) {
            let message = format!(
                "Claude Code stops a plugin's `SessionEnd` hook after {SECONDS_AT_THE_END} seconds, whatever its `timeout`. If it may take longer, have a command read its input and then go on in the background."
            );
            sink.report(timeout.span(), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, expect};

    #[test]
    fn it_is_for_the_end_of_a_session_in_a_plugin() {
        const PLUGIN: &str = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n//- hooks/hooks.json\n";
        for (file, event, seconds, words) in [
            (PLUGIN, "SessionEnd", 5, "after 1.5 seconds"),
            (PLUGIN, "SessionEnd", 1, ""),
            (PLUGIN, "Stop", 5, ""),
            (SETTINGS, "SessionEnd", 5, ""),
        ] {
            let hook = format!(r#"{{"type": "command", "command": "a", "timeout": {seconds}}}"#);
            expect(&CHECK, &format!("{file}{{\"hooks\": {{\"{event}\": [{{\"hooks\": [{hook}]}}]}}}}\n"), words);
        }
    }
}
