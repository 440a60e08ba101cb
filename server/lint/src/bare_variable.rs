//! Claude Code's variables without their braces, alike in skills, agents and commands.

use std::cell::LazyCell;
use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::markdown::{Document, is_shell};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::fix::Fix;
use crate::{Severity, Sink};

pub const OF_PLUGIN: [&str; 2] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];
pub const OF_SKILL: &str = "CLAUDE_SKILL_DIR";

/// Reports the first use of one of the variables that the host would fill in, with a fix for all of them.
pub fn report(snapshot: &Snapshot, path: &Path, filled: &[&str], severity: Severity, sink: &mut Sink<'_>) {
    let Some(text) = snapshot.text(path) else { return };
    let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
    let body = &text.as_str()[start..];
    let is_set = |name: &str| body.contains(&format!("{name}=")) || body.contains(&format!("{name}:"));
    let unset: Vec<&str> =
        filled.iter().copied().filter(|name| body.contains(&format!("${name}")) && !is_set(name)).collect();
    if unset.is_empty() {
        return;
    }
    let markdown = snapshot.markdown(path).unwrap_or_default();
    // A script that tests a variable is ready for it to be empty.
    let is_tested = |name: &&str| ["-n", "-z"].iter().any(|test| text.contains(&format!("{test} \"${name}\"")));
    let tested: Vec<&str> = unset.iter().copied().filter(is_tested).collect();
    let about_hooks = LazyCell::new(|| parts_about_hooks(&text, &markdown, start));
    let names: Vec<Span> = (pattern!(r"\$(CLAUDE_\w+)").captures_iter(body))
        .filter_map(|found| found.get(1).filter(|name| unset.contains(&name.as_str())))
        .map(|name| Span::from(name.range()).shifted(start))
        .filter(|&name| is_used(&text, &markdown, name, &[]) && !about_hooks.iter().any(|part| part.contains(name)))
        .collect();
    // A test is no fault by itself, but without braces it would keep a mended path from being reached.
    let Some(&first) = names.iter().find(|&&name| is_used(&text, &markdown, name, &tested)) else { return };
    let message = format!(
        "Claude Code does not fill in {}, and its shell has no such variable. Write {}.",
        code(format!("${}", &text[first])),
        code(format!("${{{}}}", &text[first]))
    );
    let edits = names.iter().map(|&name| TextEdit::replace(name, format!("{{{}}}", &text[name])));
    let finding = sink.report(first, message).severity(severity).data("hosts", vec![Host::ClaudeCode.facts().id]);
    finding.offer([Fix::new("Add the braces").edit(path, edits).preferred().inert()]);
}

/// Whether its value is wanted, as the start of a path or in a shell's command. Elsewhere it may only be spoken of.
fn is_used(text: &Text, markdown: &Document, name: Span, tested: &[&str]) -> bool {
    let (before, after) = (text.before_on_line(name.start()), &text.as_str()[name.end()..]);
    let is_path = pattern!(r#"^"?/"#).is_match(after) || pattern!(r#"\bcd "?\$$"#).is_match(before);
    let is_in_shell = || markdown.code_block_at(name.start()).is_some_and(|block| is_shell(block.language(text)));
    is_path || (is_in_shell() && !pattern!(r"(^|\s)#|\\\$$").is_match(before) && !tested.contains(&&text[name]))
}

/// A hook does have the variables. These are the sections with that word in their headings, and in any other what
/// follows the word, up to the next heading.
fn parts_about_hooks(text: &Text, markdown: &Document, start: usize) -> Vec<Span> {
    let word = pattern!(r"\bhooks?\b");
    let sections = markdown.headings.iter().zip(markdown.sections(text));
    let titled = sections.filter(|(heading, _)| word.is_match(&heading.text)).map(|(_, section)| section);
    let headings = markdown.headings.iter().map(|heading| heading.span.start());
    let bounds: Vec<usize> = [start].into_iter().chain(headings).chain([text.len()]).collect();
    let after_word = bounds.windows(2).filter_map(|pair| {
        let found = word.find(&text[Span::new(pair[0], pair[1])])?;
        Some(Span::new(text.line_at(pair[0] + found.start()).start(), pair[1]))
    });
    titled.chain(after_word).collect()
}
