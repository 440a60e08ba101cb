use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::SETTINGS_FILES;
use kleene_syntax::yaml::Node;

use crate::model::file::{ConfigFile, Role};

check! {
    /// Hooks lie in a file of `.claude` that Claude Code does not read, such as `.claude/hooks.json`.
    ///
    /// Only a plugin has a `hooks.json`. A project's hooks go under `hooks` in `.claude/settings.json`. If the settings
    /// have hooks too, this file may be their source or an earlier form, and the finding is info.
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
    when: |file| file.role == Role::StrayHooks,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let has_any = |hooks: Node<'_>| hooks.leaves().any(|leaf| leaf.filled_text().is_some());
    let (snapshot, base) = (file.snapshot, file.base());
    let is_linked_into_plugin = snapshot.real_path_in(base, &base.join("hooks").join("hooks.json")) == file.path;
    // Whether it parses is of no account.
    let document = snapshot.json(file.path).filter(|_| !is_linked_into_plugin);
    let hooks = document.as_ref().and_then(|it| it.root().entry("hooks"));
    let Some(hooks) = hooks.filter(|it| has_any(it.value)) else { return };
    let message =
        "Claude Code looks for no hooks in this file, so none of them fires. Move them to `.claude/settings.json`.";
    let finding = sink.report(hooks.key.span(), message);
    let mut settings = SETTINGS_FILES.iter().filter_map(|name| snapshot.json(&base.join(name)));
    if settings.any(|it| it.root().get("hooks").is_some_and(has_any)) {
        finding.severity(Severity::Info);
    }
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
}
