//! What a key that no host reads was meant to do, as far as its value shows, alike in skills, agents and commands.

use kleene_project::hosts::Kind;
use kleene_syntax::pattern;
use kleene_syntax::words::name_parts;
use kleene_syntax::yaml::{Entry, Node};

use crate::Severity;

pub struct Aim {
    /// A sentence on how to reach it.
    pub advice: &'static str,
    pub severity: Severity,
}

pub fn aim_of(kind: Kind, fields: Node<'_>, entry: Entry<'_>, body: &str) -> Option<Aim> {
    let info = |advice| Some(Aim { advice, severity: Severity::Info });
    match entry.value.text() {
        _ if !entry.value.document().is_whole() => None,
        Some(text) if text.trim().lines().count() > 2 && text.len() > body.len() => Some(Aim {
            advice: "The model is given only the body, so move this text there.",
            severity: if body.trim().is_empty() { Severity::Warning } else { Severity::Info },
        }),
        _ if kind != Kind::Agent && declares_blanks(entry, body) => {
            info("To have arguments filled in by Claude Code, list their names under `arguments`, and write `$name`.")
        }
        _ if has_unseen_triggers(fields, entry) => {
            info("The model goes by the `description`, so put these words there.")
        }
        _ if kind == Kind::Skill && fields.get("paths").is_none() && selects_files(entry) => {
            info("To tie a skill to some files in Claude Code, list them under `paths`.")
        }
        _ => None,
    }
}

/// Whether it lists a name that the body has as `{{name}}`.
fn declares_blanks(entry: Entry<'_>, body: &str) -> bool {
    let keys = entry.value.entries().map(|it| it.name());
    let items = entry.value.items().filter_map(|item| item.get("name").unwrap_or(item).text());
    body.contains("{{") && keys.chain(items).take(20).any(|name| body.contains(&format!("{{{{{name}}}}}")))
}

fn phrases_in(value: Node<'_>) -> impl Iterator<Item = &str> {
    value.leaves().filter_map(Node::text).flat_map(|text| text.split(',')).map(str::trim)
}

fn has_unseen_triggers(fields: Node<'_>, entry: Entry<'_>) -> bool {
    let is_shown = |phrase: &str| {
        let shown = ["description", "when_to_use"].into_iter().filter_map(|key| fields.get(key)?.text());
        shown.map(str::to_lowercase).any(|text| text.contains(&phrase.to_lowercase()))
    };
    // One word by itself, such as `manual`, is a switch. A user starts a skill by `/name` in any case.
    let is_phrase = |text: &str| !text.starts_with('/') && (text.contains(' ') || entry.value.text() != Some(text));
    name_parts(entry.name()).iter().any(|word| word.trim_end_matches('s') == "trigger")
        && phrases_in(entry.value).any(|phrase| is_phrase(phrase) && !is_shown(phrase))
}

/// Whether it is a key such as `globs` or `applyTo` with a pattern such as `src/**`, and not only one for every file.
fn selects_files(entry: Entry<'_>) -> bool {
    let is_pattern = |text: &str| text.contains('*') && text.contains(char::is_alphanumeric) && !text.contains(' ');
    !entry.value.is_mapping()
        && phrases_in(entry.value).any(is_pattern)
        && pattern!(r"^(globs?|appl(y|ies)[_-]?to|(file[_-]?)?patterns?|files)$").is_match(entry.name())
}
