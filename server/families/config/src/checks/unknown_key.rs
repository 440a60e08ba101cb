use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::SETTINGS;
use kleene_project::hosts::shape::Fault;
use kleene_syntax::pattern;
use kleene_syntax::wording::{code, nearest};
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A key of Claude Code's settings is a slip for another, or stands in the wrong place.
    ///
    /// Claude Code ignores a key that it does not know, so what is under it does nothing. If it is empty, that is info. Any other key may be newer
    /// than Kleene, and is left alone. It also ignores `once` on a hook of its settings, which then runs every time.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permission": {"deny": ["Read(.env)"]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Read(.env)"]}, "someNewKey": true}
    /// ```
    code: "config/unknown_key",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::Settings,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for mismatch in file.fields().into_iter().flat_map(|settings| SETTINGS.mismatches(settings)) {
        let (Fault::UnknownKey(fields), Some(entry)) = (mismatch.fault, mismatch.entry) else { continue };
        let (key, is_at_top) = (entry.name(), mismatch.steps.len() == 1);
        // With a value that the known key refuses, as in `"languages": []`, it is more likely the author's own key.
        let candidates = fields.iter().filter(|field| {
            !is_at_top || ["permissions", "hooks"].contains(&field.key) || field.shape.takes(entry.value)
        });
        let slip = nearest(key, candidates.map(|field| field.key)).filter(|known| is_slip(key, known));
        let advice = match (slip, key) {
            (Some(meant), _) => format!("Did you mean {}?", code(meant)),
            (_, "allow" | "ask" | "deny" | "defaultMode") if is_at_top => "It belongs under `permissions`.".to_owned(),
            (_, "allowedTools") => "Such rules go under `permissions.allow`.".to_owned(),
            (_, "disallowedTools" | "deniedTools") => "Such rules go under `permissions.deny`.".to_owned(),
            (_, "ignorePatterns") => {
                "To keep a file from the model, put `Read(path)` under `permissions.deny`.".to_owned()
            }
            (_, "hooks" | "env") if !is_at_top => "It belongs at the top, beside `permissions`.".to_owned(),
            _ => continue,
        };
        let finding = sink.report(entry.key.span(), format!("Claude Code ignores {} here. {advice}", code(key)));
        if entry.value.leaves().all(Node::is_null) {
            finding.severity(Severity::Info);
        }
        if let Some(meant) = slip {
            file.offer(finding, format!("Change to {}", code(meant)), vec![replace_text(entry.key, meant)], |it| {
                it.preferred().uncovering()
            });
        }
    }
    report_once(file, sink);
}

/// Many real keys differ by one word, as `enabled…` and `disabled…` do, or `defaultView` and `defaultShell`.
fn is_slip(key: &str, known: &str) -> bool {
    let in_words = |name: &str| pattern!("(?-i)[A-Z]").replace_all(name, "_$0").into_owned();
    known.len().abs_diff(key.len()) <= 2
        && known[..1].eq_ignore_ascii_case(&key[..key.ceil_char_boundary(1)])
        && nearest(&in_words(key), [in_words(known).as_str()]).is_some()
}

fn report_once(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    // Those events come only once anyway.
    let hooks = file.groups().filter(|group| !group.event.starts_with("Session")).flat_map(|group| group.hooks());
    for once in hooks.filter_map(|hook| hook.entry("once")).filter(|it| it.value.text() == Some("true")) {
        let message = "Claude Code ignores `once` in its settings, so this hook runs every time. Have the command itself note that it has run.";
        sink.report(once.key.span(), message);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, check_fix, expect, fix_titles, with_rules};

    #[test]
    fn a_slip_is_mended_only_if_that_lets_nothing_through() {
        check_fix(&CHECK, "deny", &with_rules(r#""denny": ["Bash"]"#), &with_rules(r#""deny": ["Bash"]"#));
        assert_eq!(fix_titles(&CHECK, &with_rules(r#""alow": ["Bash"]"#)), [""; 0]);
    }

    #[test]
    fn a_key_in_the_wrong_place() {
        expect(&CHECK, &format!("{SETTINGS}{{\"deny\": [\"Bash\"]}}\n"), "belongs under `permissions`");
        expect(&CHECK, &format!("{SETTINGS}{{\"ignorePatterns\": [\".env\"]}}\n"), "`Read(path)`");
        expect(&CHECK, &format!("{SETTINGS}{{\"disabledMcpjsonServers\": []}}\n"), "");
    }

    #[test]
    fn another_word_is_no_slip() {
        expect(&CHECK, &format!("{SETTINGS}{{\"defaultAgent\": \"a\"}}\n"), "");
        expect(&CHECK, &format!("{SETTINGS}{{\"languages\": [\"go\"]}}\n"), "");
        expect(&CHECK, &format!("{SETTINGS}{{\"defaultMode\": \"plan\"}}\n"), "belongs under `permissions`");
        expect(&CHECK, &format!("{SETTINGS}{{\"defaultShel\": \"bash\"}}\n"), "Did you mean `defaultShell`?");
    }

    #[test]
    fn once_matters_for_an_event_that_comes_again() {
        let hook = r#"[{"hooks": [{"type": "command", "command": "make", "once": true}]}]"#;
        expect(&CHECK, &format!("{SETTINGS}{{\"hooks\": {{\"Stop\": {hook}}}}}\n"), "runs every time");
        expect(&CHECK, &format!("{SETTINGS}{{\"hooks\": {{\"SessionStart\": {hook}}}}}\n"), "");
    }

    #[test]
    fn an_empty_key_loses_nothing() {
        expect(&CHECK, &format!("{SETTINGS}{{\"disallowedTools\": []}}\n"), "info");
        expect(&CHECK, &format!("{SETTINGS}{{\"disallowedTools\": [\"Bash\"]}}\n"), "warning");
    }
}
