//! Valid YAML that a host still cuts short: at a ` #` in the description, or at any `---`.

use std::path::Path;

use kleene_project::hosts::loading::{Cause, Loss, swallowed};
use kleene_project::hosts::{Host, Kind};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::wording::{code, quoted};
use kleene_syntax::yaml::{Entry, Node, ScalarStyle, double_quoted};
use kleene_syntax::{Span, TextEdit};

use super::quote;
use crate::fix::Fix;
use crate::hosts::Reception;
use crate::{Severity, Sink};

pub fn report_cuts(sink: &mut Sink<'_>, path: &Path, front_matter: &FrontMatter, hosts: &Reception) {
    if let Some(entry) = front_matter.yaml.root().entry("description") {
        at_hash(sink, path, entry, hosts);
    }
    at_dashes(sink, path, front_matter, hosts);
}

fn at_hash(sink: &mut Sink<'_>, path: &Path, entry: Entry<'_>, hosts: &Reception) {
    let Some(lost) = swallowed(entry) else { return };
    let text = entry.value.document().text();
    let words = &text[lost];
    let may_be_meant = !words[1..].starts_with(|c: char| !c.is_whitespace());
    let whole = if entry.value.span().is_empty() { lost } else { entry.value.span().cover(lost) };
    let fix = Fix::new("Put the whole description in quotes").edit(path, quote(text, whole));
    let fix = if may_be_meant { fix.preferred() } else { fix.safe() }.uncovering();
    let fault = format!("YAML reads {} as a comment, so it is lost.", quoted(words));
    // A host that does not get this far yet will cut there too.
    let later = hosts.losses_by(&Cause::Syntax).into_iter().map(|(host, _)| (host, Loss::Cut));
    let mut losses: Vec<_> = hosts.losses_by(&Cause::Hash).into_iter().chain(later).collect();
    losses.sort();
    losses.dedup_by_key(|(host, _)| *host);
    let mut impact = hosts.impact(&losses);
    let advice = if may_be_meant {
        impact.severity = impact.severity.max(Severity::Warning);
        "If it is part of the description, put that in quotes; if not, move it to a line of its own."
    } else {
        "Put the description in quotes."
    };
    impact.report(sink, lost, &fault, advice).data("lost", words).offer([fix]);
}

fn at_dashes(sink: &mut Sink<'_>, path: &Path, front_matter: &FrontMatter, hosts: &Reception) {
    let impact = hosts.impact_of(&Cause::Dashes);
    let (text, start) = (front_matter.yaml.text(), front_matter.open.end());
    let Some(at) = text.as_str()[start..].find("---").filter(|_| !impact.failing.is_empty()) else { return };
    let dashes = Span::at(start + at, 3);
    let value = front_matter.yaml.root().leaves().find(|leaf| leaf.span().contains(dashes));
    let in_value = value.and_then(Node::text).and_then(|value| Some(value[value.find("---")?..].trim_end()));
    let fault = match in_value {
        Some(lost) => format!("`---` can end the front matter even in mid-line, which loses {}.", quoted(lost)),
        None => "`---` can end the front matter even in mid-line.".to_owned(),
    };
    let around = value.map_or(text.line_at(dashes.start()), Node::span);
    let all = text[around].match_indices("---").map(|(at, _)| TextEdit::replace(Span::at(around.start() + at, 3), "—"));
    let keeping = value.and_then(escaped).map(|edit| {
        Fix::new("Quote the value and escape a dash, which keeps its text").safe().uncovering().edit(path, [edit])
    });
    let fixes = keeping.into_iter().chain([Fix::new("Change `---` to a dash").uncovering().edit(path, all)]);
    let fixes = fixes.filter(|_| !wakes_a_grant(front_matter, dashes));
    let is_limit =
        |it: &Entry<'_>| it.span().start() > dashes.start() && ["tools", "disallowedTools"].contains(&it.name());
    let is_cut_for_claude = hosts.audience.kind == Kind::Agent && impact.failing.contains(&Host::ClaudeCode);
    let advice = match front_matter.yaml.root().entries().find(is_limit).filter(|_| is_cut_for_claude) {
        Some(limit) => format!("{} is lost too, and limits nothing. Use another dash.", code(limit.name())),
        None => "Use another dash.".to_owned(),
    };
    impact.report(sink, dashes, &fault, &advice).data("lost", in_value).offer(fixes);
}

/// Written as an escape, a dash is the same text to YAML and no marker to a host.
fn escaped(value: Node<'_>) -> Option<TextEdit> {
    let (text, span) = (value.document().text(), value.span());
    let has_comment = text[Span::new(span.start(), text.line_at(span.start()).end())].contains('#');
    let source = match value.style()? {
        ScalarStyle::DoubleQuoted => text[span].to_owned(),
        ScalarStyle::Recovered => return None,
        ScalarStyle::Block | ScalarStyle::Plain if has_comment => return None,
        _ => double_quoted(value.text()?),
    };
    Some(TextEdit::replace(span, source.replace("---", "--\\x2D").replace("\\x2D-", "\\x2D\\x2D")))
}

/// Whether a key that lets the file do more lies past the cut, and so would come to life.
fn wakes_a_grant(front_matter: &FrontMatter, dashes: Span) -> bool {
    let mut lost = front_matter.yaml.root().entries().filter(|entry| entry.span().end() > dashes.start());
    lost.any(|entry| ["allowed-tools", "permissionMode", "hooks", "mcpServers"].contains(&entry.name()))
}
