//! A `` !`command` `` that Claude Code runs though it is only shown, alike in skills and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::{Host, Kind};
use kleene_syntax::markdown::Document;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::fix::Fix;
use crate::{Severity, Sink};

pub fn report(snapshot: &Snapshot, path: &Path, kind: Kind, severity: Severity, sink: &mut Sink<'_>) {
    let (Some(text), front_matter) = (snapshot.text(path), snapshot.front_matter(path)) else { return };
    let start = front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start);
    let found = pattern!(r"(?:^|\s)(!`[^`\n]+`)|(```!)\s*\n").captures_iter(&text.as_str()[start..]);
    let commands: Vec<Span> =
        found.filter_map(|it| it.get(1).or(it.get(2))).map(|it| Span::from(it.range()).shifted(start)).collect();
    if commands.is_empty() {
        return;
    }
    let markdown = snapshot.markdown(path).unwrap_or_default();
    let (shown, meant): (Vec<Span>, Vec<Span>) = commands.iter().partition(|&&it| is_only_shown(&text, &markdown, it));
    let tools = front_matter.iter().filter_map(|it| it.yaml.root().get("allowed-tools")).flat_map(Node::leaves);
    let may_be_meant = !meant.is_empty() || tools.filter_map(Node::text).any(|tool| tool.contains("Bash"));
    for span in shown {
        let (is_inline, noun) = (text[span].starts_with('!'), kind.noun());
        let advice = match is_inline {
            true => "Write `\\!` to show it only.".to_owned(),
            false => format!("Move the example to a file beside the {noun}."),
        };
        let message = format!(
            "Claude Code runs {} even here, and does not start the {noun} unless that is permitted. {advice}",
            code(&text[span])
        );
        let escape = [TextEdit::insert(span.start(), "\\")];
        let fix = is_inline.then(|| Fix::new("Put a backslash before the `!`").edit(path, escape));
        let severity = if may_be_meant || fills_its_block(&text, &markdown, span) { Severity::Info } else { severity };
        sink.report(span, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]).offer(fix);
    }
}

/// Such a block is there to hold the command's output.
fn fills_its_block(text: &Text, markdown: &Document, command: Span) -> bool {
    let block = markdown.code_block_at(command.start());
    block.is_some_and(|block| {
        text[block.span]
            .split(['\n', '\r'])
            .map(str::trim)
            .all(|line| line.is_empty() || line.starts_with(['!', '`', '~']))
    }) && text[command].starts_with('!')
}

/// Whether a reader of the Markdown would take it for an example.
fn is_only_shown(text: &Text, markdown: &Document, command: Span) -> bool {
    let before = &text.as_str()[..command.start()];
    let in_block = markdown.code_block_at(command.start()).is_some_and(|block| {
        // A block that opens with the mark is itself a command.
        text[command].starts_with('!') || text.line_of(block.span.start()) < text.line_of(command.start())
    });
    let in_comment = before.rfind("<!--").is_some_and(|open| !before[open..].contains("-->"));
    in_block || in_comment || markdown.code_spans.iter().any(|code| code.span.contains(Span::at(command.start(), 1)))
}
