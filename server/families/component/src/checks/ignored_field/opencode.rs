//! What OpenCode passes over though it fits its schema.

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink};
use kleene_project::hosts::opencode::{LANGUAGE_SERVERS, PROVIDER_OPTIONS, has_substitution};
use kleene_project::hosts::shape::Shape;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, TextEdit, json, pattern};

use crate::model::file::File;
use crate::model::place::ComponentKind;

pub(super) fn check_file(file: &File, fields: Node<'_>, sink: &mut Sink<'_>) {
    let prompt = match file.place.kind {
        ComponentKind::Agent => prompt_of(fields),
        ComponentKind::Command => fields.entry("template").filter(|it| it.value.filled_text().is_some()),
        _ => None,
    };
    let Some(prompt) = prompt else { return };
    let message = format!(
        "OpenCode ignores {} in a Markdown file, whose body is the prompt. Put the text there.",
        code(prompt.name())
    );
    let severity = if file.body().trim().is_empty() { Severity::Warning } else { Severity::Info };
    sink.report(prompt.key.span(), message).severity(severity);
}

pub(super) fn check_configuration(file: &File, sink: &mut Sink<'_>) {
    let under = |key: &str| file.field(key).into_iter().flat_map(Node::entries);
    for (_, agent) in file.inline(ComponentKind::Agent) {
        if let Some(prompt) = prompt_of(agent).filter(|_| agent.get("prompt").is_none()) {
            let message = format!("OpenCode takes no prompt from {}. Here it is called `prompt`.", code(prompt.name()));
            let fix = Fix::new("Rename to `prompt`").preferred().uncovering();
            sink.report(prompt.key.span(), message)
                .offer(Some(fix.edit(&file.path, [replace_text(prompt.key, "prompt")])));
        }
    }
    under("provider").for_each(|provider| check_provider(file, provider.value, sink));
    let is_on = |tool: &Entry<'_>| tool.value.get("disabled").and_then(json::literal) != Some("true");
    under("lsp").filter(is_on).for_each(|server| check_language_server(server, sink));
    under("lsp").chain(under("formatter")).filter(is_on).for_each(|tool| check_extensions(file, tool.value, sink));
}

fn prompt_of(agent: Node<'_>) -> Option<Entry<'_>> {
    let is_for_prompt = |key: &str| pattern!("^(prompt|system([_-]?prompt)?)$").is_match(key);
    agent.entries().find(|entry| is_for_prompt(entry.name()) && Shape::Filled(&Shape::Text).takes(entry.value))
}

/// One finding for the provider.
fn check_provider(file: &File, provider: Node<'_>, sink: &mut Sink<'_>) {
    let option_for = |entry: Entry<'_>| {
        let letters = entry.name().replace(['_', '-'], "");
        let key = PROVIDER_OPTIONS.fields().iter().map(|it| it.key).find(|key| key.eq_ignore_ascii_case(&letters))?;
        provider.get("options").is_none_or(|options| options.get(key).is_none()).then_some(key)
    };
    let strays: Vec<_> = provider.entries().filter_map(|entry| Some((entry, option_for(entry)?))).collect();
    let (Some(&(first, key)), Some(&(last, _))) = (strays.first(), strays.last()) else { return };
    let message = format!(
        "OpenCode drops a provider's {} without a word. Write it as {}.",
        code(first.name()),
        code(format!("options.{key}"))
    );
    let span = Span::new(first.span().start(), last.span().end());
    let is_run = provider.entries().filter(|entry| span.contains(entry.span())).count() == strays.len();
    let fits = |&(entry, key): &(Entry<'_>, &str)| {
        entry.name() == key
            && (has_substitution(entry.value) || PROVIDER_OPTIONS.field(key).is_some_and(|it| it.takes(entry.value)))
    };
    // The edits only go around the entries, so that no secret is copied into a report.
    let edits = [TextEdit::insert(span.start(), "\"options\": { "), TextEdit::insert(span.end(), " }")];
    let can_wrap = is_run && provider.get("options").is_none() && strays.iter().all(fits);
    let fix = can_wrap.then(|| Fix::new("Move under `options`").preferred().edit(&file.path, edits));
    sink.report(first.key.span(), message).offer(fix);
}

/// A newer version may have a server of this name, so it is no error.
fn check_language_server(server: Entry<'_>, sink: &mut Sink<'_>) {
    let is_built_in = LANGUAGE_SERVERS.split(',').any(|name| name == server.name());
    let has_command = server.value.get("command").is_some_and(Node::is_sequence);
    if !is_built_in && has_command && server.value.get("extensions").is_none() {
        let message = format!(
            "OpenCode has no language server {} of its own, and drops one without `extensions`. Add them.",
            code(server.name())
        );
        sink.report(server.key.span(), message);
    }
}

/// One finding for the list. A word with a capital, such as `Dockerfile`, is meant as a whole name.
fn check_extensions(file: &File, tool: Node<'_>, sink: &mut Sink<'_>) {
    let items = || tool.get("extensions").into_iter().flat_map(Node::items);
    let dotted = |item: Node<'_>| {
        let found = pattern!(r"(?-i)^(?:\*\.)?([a-z][a-z0-9]{0,5})$").captures(json::string(item)?)?;
        Some(format!(".{}", &found[1])).filter(|meant| items().all(|other| other.text() != Some(meant)))
    };
    let faulty: Vec<_> = items().filter_map(|item| Some((item, dotted(item)?))).collect();
    let Some((first, meant)) = faulty.first() else { return };
    let message = format!("An extension starts with its dot, so this matches no file. Write {}.", code(meant));
    let edits: Vec<TextEdit> = faulty.iter().map(|(item, meant)| replace_text(*item, meant)).collect();
    sink.report(first.span(), message)
        .offer(Some(Fix::new("Start each with a dot").preferred().edit(&file.path, edits)));
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
    use crate::testing::{check, check_fix, codes};

    fn config(fields: &str) -> String {
        format!("//- opencode.json\n{{{fields}}}\n")
    }

    #[test]
    fn the_body_of_a_file_is_its_prompt() {
        for (body, severity) in [("", "warning"), ("Review.\n", "info")] {
            let field = format!("prompt: '{{file:./a.txt}}'\n#<^^^^ {severity}: whose body");
            check(&CHECK, &format!("//- .opencode/agent/a.md\n---\n{field}\n---\n{body}"));
        }
    }

    #[test]
    fn what_is_passed_over_is_mended() {
        for (before, after) in [
            (r#""agent": {"a": {"system": "Review."}}"#, r#""agent": {"a": {"prompt": "Review."}}"#),
            (
                r#""provider": {"a": {"apiKey": "a", "baseURL": "b"}}"#,
                r#""provider": {"a": {"options": { "apiKey": "a", "baseURL": "b" }}}"#,
            ),
            (
                r#""formatter": {"a": {"extensions": ["md", "*.ts"]}}"#,
                r#""formatter": {"a": {"extensions": [".md", ".ts"]}}"#,
            ),
        ] {
            check_fix(&CHECK, "", &config(before), &config(after));
        }
    }

    #[test]
    fn what_costs_nothing_is_left_alone() {
        assert_eq!(codes(&config(r#""lsp": {"go": {"command": ["gopls"]}}"#)), ["ignored_field"]);
        for fields in [
            r#""lsp": {"gopls": {"command": ["gopls"]}}"#,
            r#""lsp": {"go": {"command": ["gopls"], "disabled": true}}"#,
            r#""lsp": {"a": {"command": ["a"], "extensions": ["Dockerfile", "go", ".go"]}}"#,
            r#""provider": {"a": {"apiKey": "a", "options": {"apiKey": "a"}}}"#,
            r#""agent": {"a": {"system": "Review.", "prompt": "Review."}}"#,
        ] {
            assert_eq!(codes(&config(fields)), [""; 0], "{fields}");
        }
    }

    #[test]
    fn the_body_of_a_command_is_its_template() {
        check(&CHECK, "//- .opencode/command/a.md\n---\ntemplate: Review.\n#<^^^^^^ warning: whose body\n---\n");
    }
}
