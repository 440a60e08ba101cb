//! Completion of keys, tools and events.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_project::hosts::opencode::CONFIGURATION;
use kleene_project::hosts::settings::{EVENTS, MODES, PERMISSIONS, SETTINGS, TOOL_EVENTS};
use kleene_project::hosts::shape::Shape;
use kleene_project::hosts::tools::{CLAUDE_TOOLS, OPENCODE_TOOLS};

use crate::model::file::{Role, role_of};

pub(crate) fn complete(completer: &mut Completer<'_>) {
    let Some(role) = role_of(completer.snapshot, completer.path) else { return };
    if role == Role::FrontMatter {
        let events = EVENTS.replace(' ', ": ") + ":";
        return completer.table(&[
            ("hooks", &events),
            ("hooks.*", "matcher: hooks:"),
            ("hooks.*.hooks", "type: command: timeout:"),
        ]);
    }
    let Some(place) = completer.json_place() else { return };
    let keys: Vec<&str> = place.keys.iter().map(String::as_str).collect();
    let words = if role == Role::OpenCodeConfiguration {
        of_opencode(&keys, place.is_key)
    } else {
        of_claude(role, &keys, place.is_key)
    };
    let (span, kind) = (completer.word("$"), if place.is_key { CompletionKind::Key } else { CompletionKind::Value });
    for word in words {
        let completion = completer.offer(span, word, kind, "");
        completion.text = if place.is_in_quotes { word.to_owned() } else { format!("\"{word}\"") };
    }
}

fn keys_of(shape: &Shape) -> Vec<&'static str> {
    shape.fields().iter().map(|field| field.key).collect()
}

fn of_claude(role: Role, keys: &[&str], is_key: bool) -> Vec<&'static str> {
    let words = |text: &'static str| text.split(' ').collect();
    match (role, keys, is_key) {
        (Role::Settings, [], true) => keys_of(&SETTINGS),
        (Role::Settings, ["permissions"], true) => keys_of(&PERMISSIONS),
        (Role::Settings, ["permissions", "defaultMode"], false) => MODES.to_vec(),
        (Role::Settings, ["permissions", "allow" | "ask" | "deny"], false) => CLAUDE_TOOLS.to_vec(),
        (Role::PluginHooks, [], true) => words("hooks description"),
        (Role::Servers, [], true) => words("mcpServers"),
        (Role::Servers, ["mcpServers", _], true) => words("type command args env url headers"),
        (Role::Servers, ["mcpServers", _, "type"], false) => words("stdio http sse"),
        (_, ["hooks"], true) => words(EVENTS),
        (_, ["hooks", _], true) => words("matcher hooks"),
        (_, ["hooks", event, "matcher"] | ["hooks", event, "hooks", "if"], false) if TOOL_EVENTS.contains(event) => {
            CLAUDE_TOOLS.to_vec()
        }
        (_, ["hooks", _, "hooks"], true) => words("type command prompt url if timeout"),
        (_, ["hooks", _, "hooks", "type"], false) => words("command prompt agent http"),
        _ => Vec::new(),
    }
}

fn of_opencode(keys: &[&str], is_key: bool) -> Vec<&'static str> {
    let within = if let ["agent", _, rest @ ..] = keys { rest } else { keys };
    match (within, is_key) {
        ([], true) if keys.is_empty() => keys_of(&CONFIGURATION),
        ([], true) => keys_of(&kleene_project::hosts::opencode::INLINE_AGENT),
        (["permission" | "tools"], true) => OPENCODE_TOOLS.split(' ').collect(),
        (["permission", ..], false) => vec!["allow", "ask", "deny"],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use kleene_lint::completer::Completer;

    use crate::testing::at_cursor;

    fn offered(files: &str) -> Vec<String> {
        let (fixture, path, offset) = at_cursor(files);
        let snapshot = fixture.snapshot();
        let text = snapshot.text(&path).unwrap();
        let mut completer = Completer::new(&snapshot, &path, &text, offset);
        super::complete(&mut completer);
        completer.found.into_iter().map(|found| found.text).collect()
    }

    #[test]
    fn what_fits_is_offered_in_a_file_that_is_half_typed() {
        for (file, text, word) in [
            (".claude/settings.json", r#"{"permissions": {"allow": ["Read"], "deny": ["Bash(a)", "We$0"#, "WebFetch"),
            (".claude/settings.json", r#"{"hooks": {"Stop": [], $0}}"#, "\"PreToolUse\""),
            (".claude/settings.json", r#"{"hooks": {"PreToolUse": [{"matcher": "Edit|$0"}]}}"#, "Write"),
            (".claude/settings.json", r#"{"perm$0"}"#, "permissions"),
            ("opencode.json", r#"{"agent": {"a": {"permission": {"bash": {"*": "$0"}}}}}"#, "deny"),
        ] {
            assert!(offered(&format!("//- {file}\n{text}\n")).contains(&word.to_owned()), "{text}");
        }
        assert_eq!(offered("//- .claude/settings.json\n{\"permissions\": {\"deny\": [\"Bash(git $0\"]}}\n"), [""; 0]);
    }
}
