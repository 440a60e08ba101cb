use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::{EVENTS, is_event};
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::ConfigFile;

check! {
    /// Hooks are listed under an event that Claude Code does not have.
    ///
    /// It ignores that entry, so they never fire. A near miss of a known event is a warning. Any other name may be
    /// newer than Kleene, and is info.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"preToolUse": [{"hooks": [{"type": "command", "command": "guard"}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "guard"}]}]}}
    /// ```
    code: "config/hook_event",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let known: Vec<&str> = file.events().map(|event| event.name()).collect();
    for event in file.events().filter(|event| !is_event(event.name()) && event.value.leaves().any(|it| !it.is_null())) {
        let (name, meant) = (event.name(), nearest(event.name(), EVENTS.split(' ')));
        // Unlike `BeforePush`, a note among the events is no list of groups.
        if meant.is_none() && (name.starts_with(['_', '$', '/']) || ["description", "comment"].contains(&name)) {
            continue;
        }
        let advice = if meant.is_some() {
            did_you_mean(meant)
        } else {
            " Use one of its events, such as `PreToolUse`.".to_owned()
        };
        let finding = sink.report(
            event.key.span(),
            format!("Claude Code has no event {}, so these hooks never fire.{advice}", code(name)),
        );
        match meant {
            Some(meant) if !known.contains(&meant) => {
                file.offer(finding, format!("Change to {}", code(meant)), vec![replace_text(event.key, meant)], |it| {
                    it.preferred().uncovering()
                });
            }
            Some(_) => {}
            None => _ = finding.severity(Severity::Info),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, with_group};

    const HOOKS: &str = r#""hooks": [{"type": "command", "command": "guard"}]"#;

    #[test]
    fn only_a_near_miss_is_a_warning() {
        check_fix(&CHECK, "Stop", &with_group("stop", HOOKS), &with_group("Stop", HOOKS));
        expect(&CHECK, &with_group("BeforePush", HOOKS), "info");
    }
}
