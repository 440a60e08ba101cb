//! Claude Code's variables without their braces, alike in skills, agents and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::fix::Fix;
use crate::{Severity, Sink};

/// Reports the first path from such a variable in a file's body, with a fix for all of them.
pub fn report(snapshot: &Snapshot, path: &Path, body_start: usize, severity: Severity, sink: &mut Sink<'_>) {
    let Some(text) = snapshot.text(path) else { return };
    let body = &text.as_str()[body_start..];
    let is_unset = |name: &str| !body.contains(&format!("{name}=")) && !body.contains(&format!("{name}:"));
    // A hook does have the variable, so a part that is about hooks may be right.
    let is_about_hooks = |name: Span| {
        let markdown = snapshot.markdown(path).unwrap_or_default();
        let title = markdown.headings.first().map_or("", |heading| &heading.text);
        let start = markdown.heading_before(name.start()).map_or(body_start, |heading| heading.span.start());
        let part = &text[Span::new(start, text.line_at(name.start()).end())];
        [title, part].iter().any(|words| pattern!(r"\bhooks?\b").is_match(words))
    };
    let uses = pattern!(r#"(?-i)\$(CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA|CLAUDE_SKILL_DIR)"?/"#).captures_iter(body);
    let names = uses.filter_map(|found| found.get(1)).filter(|name| is_unset(name.as_str()));
    let names: Vec<Span> =
        names.map(|name| Span::from(name.range()).shifted(body_start)).filter(|&name| !is_about_hooks(name)).collect();
    let Some(&first) = names.first() else { return };
    let message = format!(
        "Claude Code does not fill in {}, and its shell has no such variable. Write {}.",
        code(format!("${}", &text[first])),
        code(format!("${{{}}}", &text[first]))
    );
    let edits = names.iter().map(|&name| TextEdit::replace(name, format!("{{{}}}", &text[name])));
    let finding = sink.report(first, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]);
    finding.offer([Fix::new("Add the braces").edit(path, edits).preferred()]);
}
