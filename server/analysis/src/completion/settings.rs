//! Completion in `.kleene.yaml`.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_project::resolve::PathSort;
use kleene_project::settings::Level;
use kleene_project::settings::keys::{FILE_KEYS, KEYS};

use super::directives::selectors;

pub(crate) fn complete(completer: &mut Completer<'_>) {
    completer.table(&[("", "version: exclude: baseline: overrides:"), ("overrides", "files: reason:")]);
    completer.table(&[
        ("", "config:"),
        ("config", "expect:"),
        ("config.expect", "tool: argument: decision: host: agent:"),
        ("config.expect.decision", "allow ask deny unset"),
        ("config.expect.host", "claude-code opencode"),
    ]);
    for scope in ["", "overrides."] {
        let options = KEYS.iter().map(|key| (key.name, key.choices)).chain([("checks", &[][..])]);
        for (name, choices) in options.chain(FILE_KEYS.iter().filter(|_| scope.is_empty()).map(|&name| (name, &[][..])))
        {
            let (section, key) = name.split_once('.').unwrap_or(("", name));
            let (keys, own) = (format!("{}:", if section.is_empty() { key } else { section }), format!("{key}:"));
            completer.table(&[
                (scope, &keys),
                (&format!("{scope}{section}"), &own),
                (&format!("{scope}{name}"), &choices.join(" ")),
            ]);
        }
        if completer.takes_key(&format!("{scope}checks")) {
            selectors().for_each(|(code, summary)| completer.key(code, CompletionKind::Key, &summary));
        }
        completer.table(&[(&format!("{scope}checks.*"), &Level::NAMES.join(" "))]);
    }
    if completer.takes_value("exclude|baseline") || completer.takes_value("*.files") {
        completer.path(PathSort::Mention);
    }
}
