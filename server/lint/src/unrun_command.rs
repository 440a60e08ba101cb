//! A `` !`command` `` that Claude Code does not run, alike in skills and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::fix::Fix;
use crate::{Severity, Sink};

/// Reports each that follows an opening bracket, a label or a `=`. After a word, the `!` may just end a sentence.
pub fn report(snapshot: &Snapshot, path: &Path, severity: Severity, sink: &mut Sink<'_>) {
    let Some(text) = snapshot.text(path) else { return };
    for found in pattern!(r"(?:[(（=:：]|:\*\*)(!`([^`\n]+)`)").captures_iter(&text) {
        let [Some(whole), Some(command)] = [1, 2].map(|group| found.get(group).map(|it| Span::from(it.range()))) else {
            continue;
        };
        let markdown = snapshot.markdown(path).unwrap_or_default();
        if markdown.code_spans.binary_search_by_key(&command, |it| it.span).is_err() {
            continue;
        }
        let message = format!(
            "Claude Code runs {} only after a space or at the start of a line, so the model gets no output here. Put a space before the `!`.",
            code(&text[command])
        );
        let fix = Fix::new("Put a space before the `!`").edit(path, [TextEdit::insert(whole.start(), " ")]);
        sink.report(whole, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]).offer([fix]);
    }
}
