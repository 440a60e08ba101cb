use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::manifests::is_meant_as_plugin;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};
use crate::model::script::{Target, is_shell, words_of};

check! {
    /// An MCP server, or a provider's `apiKey`, has a variable in a form that its host does not expand.
    ///
    /// Claude Code expands only `${NAME}`, and OpenCode only `{env:NAME}`. For `$NAME`, `${input:name}` or the other
    /// host's form, the server gets those very characters in place of the value, so a token or a path is wrong. Of
    /// `${env:NAME}`, OpenCode leaves the `$`.
    ///
    /// In a server's arguments this is info, since the program itself may expand it, and the line that a shell
    /// runs is left alone. It is info too for a server of OpenCode that is turned off.
    ///
    /// ```text bad
    /// //- opencode.json
    /// {"mcp": {"ledger": {"type": "local", "command": ["ledger"], "environment": {"TOKEN": "${TOKEN}"}}}}
    /// ```
    ///
    /// ```text good
    /// //- opencode.json
    /// {"mcp": {"ledger": {"type": "local", "command": ["ledger"], "environment": {"TOKEN": "{env:TOKEN}"}}}}
    /// ```
    code: "config/unexpanded_variable",
    severity: Warning,
    reads: ConfigFile,
    when: |file| matches!(file.role, Role::OpenCodeConfiguration | Role::Servers | Role::Manifest),
}

struct Variable<'a> {
    span: Span,
    /// `None` for an editor's `${input:…}`, which is no variable of the environment.
    name: Option<&'a str>,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    match file.role {
        Role::OpenCodeConfiguration => check_opencode(file, sink),
        _ => check_claude_code(file, sink),
    }
}

fn check_opencode(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let under = |key| file.fields().and_then(|fields| fields.get(key)).into_iter().flat_map(Node::entries);
    for server in under("mcp") {
        let is_off = server.value.get("enabled").and_then(Node::text) == Some("false");
        for field in server.value.entries() {
            let (values, severity) = match field.name() {
                "environment" | "headers" => {
                    (field.value.leaves().collect(), if is_off { Severity::Info } else { Severity::Warning })
                }
                "command" => (without_shell_code(field.value.leaves().collect()), Severity::Info),
                _ => continue,
            };
            report(file, ("server", server), field, values, severity, sink);
        }
    }
    for provider in under("provider") {
        if let Some(key) = provider.value.get("options").and_then(|options| options.entry("apiKey")) {
            report(file, ("provider", provider), key, vec![key.value], Severity::Warning, sink);
        }
    }
}

fn check_claude_code(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for server in file.servers() {
        for field in server.value.entries() {
            let (values, severity) = match field.name() {
                "env" | "headers" | "url" => (field.value.leaves().collect(), Severity::Warning),
                "args" => (plain_arguments(server.value), Severity::Info),
                _ => continue,
            };
            report(file, ("server", server), field, values, severity, sink);
        }
    }
}

/// Without the path of a script after `$NAME`, which is the business of `config/server_command`.
fn plain_arguments(server: Node<'_>) -> Vec<Node<'_>> {
    let (nodes, words) = words_of(server).unwrap_or_default();
    if !words.iter().any(|word| word.contains(['$', '{'])) {
        return Vec::new();
    }
    let is_bare_path = |word: &str| word.starts_with('$') && !word.starts_with("${") && word.contains('/');
    let script = Target::among(&words).map(|it| it.index).filter(|&index| is_bare_path(words[index]));
    let is_judged =
        |node: &Node<'_>| [Some(0), script].into_iter().flatten().all(|index| nodes[index].span() != node.span());
    without_shell_code(nodes.clone()).into_iter().filter(is_judged).collect()
}

/// A shell fills in the word after `-c` or `-Command` by itself.
fn without_shell_code(mut words: Vec<Node<'_>>) -> Vec<Node<'_>> {
    let takes_code =
        |word: &str| word.starts_with('-') && (word.ends_with('c') || word.eq_ignore_ascii_case("-command"));
    let shell = words.iter().position(|word| word.text().is_some_and(is_shell)).unwrap_or(words.len());
    if let Some(code) = (shell + 1..words.len()).find(|&index| words[index - 1].text().is_some_and(takes_code)) {
        words.remove(code);
    }
    words
}

fn report(
    file: &ConfigFile<'_>,
    (noun, owner): (&str, Entry<'_>),
    field: Entry<'_>,
    values: Vec<Node<'_>>,
    severity: Severity,
    sink: &mut Sink<'_>,
) {
    let variables: Vec<Variable<'_>> = values.into_iter().flat_map(|value| unexpanded_in(file, value)).collect();
    let Some(first) = variables.first() else { return };
    // The variable's name is a part of a value that may be secret, so it is not shown.
    let form = first.name.map_or("${input:name}".to_owned(), |name| {
        let (before, after) = file.text[first.span].rsplit_once(name).unwrap_or_default();
        format!("{before}NAME{after}")
    });
    let (host, left) = match file.role {
        Role::OpenCodeConfiguration if form == "${env:NAME}" => ("OpenCode", "a `$` before the value"),
        Role::OpenCodeConfiguration => ("OpenCode", "those characters"),
        _ => ("Claude Code", "those characters"),
    };
    let right = code(spelt(file, "NAME"));
    let message = format!(
        "{host} does not expand {}, so the {noun} {} gets {left} in its {}. Write {right}{}.",
        code(&form),
        code(owner.name()),
        code(field.name()),
        if first.name.is_none() { ", and set that in the environment" } else { "" }
    );
    let finding = sink.report(field.key.span(), message).severity(severity);
    let edits = variables.iter().map(|it| Some(TextEdit::replace(it.span, spelt(file, it.name?))));
    if let Some(edits) = edits.collect::<Option<_>>().filter(|_| !["command", "args"].contains(&field.name())) {
        file.offer(finding, format!("Write the variables as {right}"), edits, Fix::preferred);
    }
}

/// The one form that the file's host expands.
fn spelt(file: &ConfigFile<'_>, name: &str) -> String {
    if file.role == Role::OpenCodeConfiguration { format!("{{env:{name}}}") } else { format!("${{{name}}}") }
}

fn unexpanded_in<'a>(file: &'a ConfigFile<'_>, value: Node<'_>) -> Vec<Variable<'a>> {
    let (written, is_opencode) = (&file.text[value.span()], file.role == Role::OpenCodeConfiguration);
    if !written.contains('$') && (is_opencode || !written.contains("{env:")) {
        return Vec::new();
    }
    // Inside a word, or before small letters, a `$` is more likely a part of a password or a query.
    let variable = pattern!(
        r#"(\$\{input:[\w.-]+\}|(?:\$\{(?:env:)?|\{env:)([a-z_]\w*)\})|[" =:/@](\$(?-i:([A-Z][A-Z0-9_]+)))\b"#
    );
    let found = variable.captures_iter(written).filter_map(|it| {
        let span = Span::from(it.get(1).or(it.get(3))?.range()).shifted(value.span().start());
        Some(Variable { span, name: it.get(2).or(it.get(4)).map(|name| name.as_str()) })
    });
    // A project's servers are given these in no form, so braces would not help.
    let is_unset =
        |name: &str| !is_opencode && name.starts_with("CLAUDE_P") && !is_meant_as_plugin(file.snapshot, file.base());
    found.filter(|it| it.name.is_none_or(|name| file.text[it.span] != spelt(file, name) && !is_unset(name))).collect()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, said};

    fn with_server(fields: &str) -> String {
        format!("//- opencode.json\n{{\"mcp\": {{\"a\": {{{fields}}}}}}}\n")
    }

    fn of_claude_code(fields: &str) -> String {
        with_server(fields).replace("opencode.json", ".mcp.json").replace(r#""mcp""#, r#""mcpServers""#)
    }

    #[test]
    fn each_variable_of_a_field_is_mended_and_none_is_named() {
        let written = with_server(r#""headers": {"A": "Bearer ${PIN}", "B": "${env:PUK}"}"#);
        let mended = with_server(r#""headers": {"A": "Bearer {env:PIN}", "B": "{env:PUK}"}"#);
        check_fix(&CHECK, "Write", &written, &mended);
        assert!(!said(&CHECK, &written).contains("PIN"));
        expect(&CHECK, &mended, "");
    }

    #[test]
    fn a_program_may_expand_its_own_arguments() {
        expect(&CHECK, &with_server(r#""command": ["serve", "${HOME}"]"#), "info");
        expect(&CHECK, &with_server(r#""command": ["sh", "-c", "serve $HOME"]"#), "");
        expect(&CHECK, &of_claude_code(r#""command": "serve", "args": ["--key=$PIN"]"#), "info");
        expect(&CHECK, &of_claude_code(r#""command": "bash", "args": ["-c", "serve $PIN"]"#), "");
        expect(&CHECK, &of_claude_code(r#""command": "bash", "args": ["serve.sh", "$PIN"]"#), "info");
        expect(&CHECK, &of_claude_code(r#""command": "node", "args": ["$HOME/a.js"]"#), "");
    }

    #[test]
    fn a_server_that_is_off_gets_nothing() {
        expect(&CHECK, &with_server(r#""enabled": false, "headers": {"A": "${PIN}"}"#), "info");
        expect(&CHECK, &with_server(r#""enabled": true, "headers": {"A": "${PIN}"}"#), "warning");
    }

    #[test]
    fn claude_code_expands_only_its_own_form() {
        let with = |value: &str| of_claude_code(&format!(r#""command": "a", "env": {{"A": "{value}"}}"#));
        for written in ["$PIN", "${env:PIN}", "{env:PIN}"] {
            check_fix(&CHECK, "Write", &with(&format!("Bearer {written}")), &with("Bearer ${PIN}"));
            assert!(!said(&CHECK, &with(written)).contains("PIN"));
        }
        expect(&CHECK, &with("${input:api-key}"), "set that in the environment");
        for value in ["${PIN}", "${PIN:-1}", "${user_config.pin}", "pa$SWORD", "$Ecret", "$5", "$CLAUDE_PROJECT_DIR"] {
            expect(&CHECK, &with(value), "");
        }
    }

    #[test]
    fn the_key_of_a_provider_is_mended() {
        let with = |key: &str| {
            format!("//- opencode.json\n{{\"provider\": {{\"a\": {{\"options\": {{\"apiKey\": \"{key}\"}}}}}}}}\n")
        };
        for written in ["$KEY", "${KEY}", "${env:KEY}"] {
            check_fix(&CHECK, "Write", &with(written), &with("{env:KEY}"));
        }
    }
}
