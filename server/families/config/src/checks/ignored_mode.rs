use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A project's settings ask for a `defaultMode` that only a user can choose.
    ///
    /// Claude Code takes `auto` and `bypassPermissions` from the settings in the user's home folder, and not from
    /// those of a project, where the session starts in the default mode. It is info, since a repository may hold a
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
    let Some(mode) = file.fields().and_then(|fields| fields.get("permissions")?.get("defaultMode")) else { return };
    if let Some(name @ ("auto" | "bypassPermissions")) = mode.text() {
        let message =
            format!("Claude Code ignores {} in a project's settings. Choose it in your own, or remove it.", code(name));
        sink.report(mode.span(), message);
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
    }
}
