use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::{EVENTS, is_event};
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::ConfigFile;

check! {
    /// Hooks are listed under an event that Claude Code does not have.
    ///
    /// It ignores that entry, so they never fire. A near miss of a known event is a warning. Any other name with a list
    /// under it may be newer than Kleene, and is info.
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
    let mut unknown: Vec<_> =
        file.events().filter(|it| !is_event(it.name()) && it.value.leaves().any(|it| !it.is_null())).collect();
    // JSON has no comments, so notes stand among the events. `config/hook_shape` has an inner `hooks`.
    unknown.retain(|it| {
        !it.name().starts_with(['_', '$', '/']) && !["description", "comment", "hooks"].contains(&it.name())
    });
    // Several texts in a row are the fields of one hook, in another program's form.
    unknown.dedup_by(|one, other| one.value.text().is_some() && other.value.text().is_some());
    for event in unknown {
        let name = event.name();
        let is_slip = |meant: &&str| {
            name.to_lowercase().contains(&meant.to_lowercase())
                || strsim::osa_distance(&name.to_lowercase().replace(['-', '_'], ""), &meant.to_lowercase()) <= 2
        };
        let meant = nearest(name, EVENTS.split(' ')).filter(is_slip);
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
            None if event.value.is_sequence() => _ = finding.severity(Severity::Info),
            _ => {}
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
