use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::{PERSONAL_KEY, USERS_KEYS, USERS_VARIABLES};
use kleene_project::paths::file_name;
use kleene_syntax::wording::code;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A project's settings ask for a `defaultMode`, or have a key, that only a user can choose.
    ///
    /// Claude Code takes `auto` and `bypassPermissions` from the settings in the user's home folder, and not from
    /// those of a project, where the session starts in the default mode. The same goes for the keys `autoMode` and
    /// `footerLinksRegexes`, and for variables under `env` such as `TMPDIR` and `CLAUDE_CODE_ENABLE_TELEMETRY`. The shared
    /// settings cannot have `skipDangerousModePermissionPrompt` either. It is info, since a repository may hold a
    /// copy of someone's own settings.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permissions": {"defaultMode": "auto"}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"defaultMode": "acceptEdits"}}
    /// ```
    code: "config/ignored_mode",
    severity: Info,
    reads: ConfigFile,
    when: |file| file.role == Role::Settings,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields() else { return };
    let mode = fields.get("permissions").and_then(|it| it.get("defaultMode"));
    let mode = mode.filter(|it| matches!(it.text(), Some("auto" | "bypassPermissions")));
    let personal = (file_name(file.path) == "settings.json").then_some(&PERSONAL_KEY);
    let keys = USERS_KEYS.iter().chain(personal).filter_map(|key| Some(fields.entry(key)?.key));
    let variables = USERS_VARIABLES.iter().filter_map(|name| Some(fields.get("env")?.entry(name)?.key));
    for word in mode.into_iter().chain(keys).chain(variables) {
        let name = code(word.text().unwrap_or_default());
        let message =
            format!("Claude Code ignores {name} in a project's settings. Choose it in your own, or remove it.");
        sink.report(word.span(), message);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::expect;

    #[test]
    fn the_personal_file_of_a_project_cannot_choose_it_either() {
        let settings = "//- .claude/settings.local.json\n{\"permissions\": {\"defaultMode\": \"bypassPermissions\"}}\n";
        expect(&CHECK, settings, "ignores `bypassPermissions`");
        expect(&CHECK, "//- .claude/settings.json\n{\"autoMode\": {}}\n", "ignores `autoMode`");
    }

    #[test]
    fn only_the_personal_file_skips_the_question() {
        for (name, said) in [("settings", "ignores `skip"), ("settings.local", "")] {
            expect(
                &CHECK,
                &format!("//- .claude/{name}.json\n{{\"skipDangerousModePermissionPrompt\": true}}\n"),
                said,
            );
        }
    }
}
