//! A key that Claude Code does not read, and that is no slip for one that it does.

use kleene_lint::{Severity, Sink, stray_key};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use crate::Component;

/// These only name a file or dress it up, and no host minds them.
const LABELS: [&str; 5] = ["name", "description", "color", "displayName", "$schema"];

pub(super) fn check(component: &Component<'_>, fields: Node<'_>, entry: Entry<'_>, sink: &mut Sink<'_>) {
    if LABELS.contains(&entry.name()) {
        return;
    }
    let (key, span) = (code(entry.name()), entry.key.span());
    let kind = component.kind().hosted();
    match kind.and_then(|kind| stray_key::aim_of(kind, fields, entry, component.file.body())) {
        Some(aim) => _ = sink.report(span, format!("Claude Code ignores {key}. {}", aim.advice)).severity(aim.severity),
        None if component.is_strict() => {
            let message =
                format!("Kleene knows no key {key} that Claude Code reads here. Remove it if no other program does.");
            sink.report(span, message).severity(Severity::Info);
        }
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
    use crate::testing::{Fixture, check};

    #[test]
    fn a_value_shows_what_its_key_was_for() {
        check(&CHECK, "//- .claude/agents/a.md\n---\nname: a\ntriggers: [ship]\n#<^^^^^^ info: put these words\n---\n");
        check(
            &CHECK,
            "//- .claude/commands/a.md\n---\nprompt: |\n#<^^^^ warning: only the body\n  A.\n  B.\n  C.\n---\n",
        );
    }

    #[test]
    fn any_other_key_is_for_the_strict_profile() {
        for (path, text) in [
            (".claude/agents/a.md", "---\nname: a\ndescription: A.\ncolor: red\nmine: 1\n---\nGo."),
            (".claude/commands/a.md", "---\ndescription: A.\nmine: 1\n---\nGo."),
            (".claude-plugin/plugin.json", r#"{"name": "kit", "mine": 1}"#),
        ] {
            for (profile, expected) in [("default", 0), ("strict", 1)] {
                let fixture = Fixture::new(&format!("//- .kleene.yaml\nprofile: {profile}\n//- {path}\n{text}\n"));
                let found = fixture.diagnostics(path);
                assert_eq!(
                    found.iter().filter(|it| it.code() == CHECK.check.code).count(),
                    expected,
                    "{path} {profile}"
                );
            }
        }
    }
}
