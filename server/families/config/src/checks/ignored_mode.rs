use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::USERS_KEYS;
use kleene_syntax::wording::code;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A project's settings ask for a `defaultMode`, or have a key, that only a user can choose.
    ///
    /// Claude Code takes `auto` and `bypassPermissions` from the settings in the user's home folder, and not from
    /// those of a project, where the session starts in the default mode. The same goes for the keys `autoMode` and
    /// `footerLinksRegexes`. It is info, since a repository may hold a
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
    let keys = USERS_KEYS.iter().filter_map(|key| Some(fields.entry(key)?.key));
    for word in mode.into_iter().chain(keys) {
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
}
