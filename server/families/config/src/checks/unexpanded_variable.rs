use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};

check! {
    /// An MCP server of OpenCode has `${NAME}` where OpenCode expands only `{env:NAME}`.
    ///
    /// The server gets those very characters in place of the value, so a token or a path is wrong. In a `command`
    /// this is info, since a shell or the program itself may expand it. So it is for a server that is turned off.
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
    when: |file| file.role == Role::OpenCodeConfiguration && file.text.contains("${"),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let servers = file.fields().and_then(|fields| fields.get("mcp")).into_iter().flat_map(Node::entries);
    for server in servers {
        let is_off = server.value.get("enabled").and_then(Node::text) == Some("false");
        for field in server.value.entries() {
            let severity = match field.name() {
                "environment" | "headers" if !is_off => Severity::Warning,
                "environment" | "headers" | "command" => Severity::Info,
                _ => continue,
            };
            let openings: Vec<Span> = field.value.leaves().flat_map(|value| openings_in(file, value)).collect();
            if openings.is_empty() {
                continue;
            }
            // The variable's name is a part of a value that may be secret, so it is not shown.
            let message = format!(
                "OpenCode does not expand `${{NAME}}`, so the server {} gets those characters in its {}. Write `{{env:NAME}}`.",
                code(server.name()),
                code(field.name())
            );
            let finding = sink.report(field.key.span(), message).severity(severity);
            if field.name() != "command" {
                let edits = openings.into_iter().map(|opening| TextEdit::replace(opening, "{env:")).collect();
                file.offer(finding, "Write the variables as `{env:NAME}`".to_owned(), edits, Fix::preferred);
            }
        }
    }
}

/// The `${` or `${env:` of each variable.
fn openings_in(file: &ConfigFile<'_>, value: Node<'_>) -> Vec<Span> {
    let found = pattern!(r"(\$\{(?:env:)?)[a-z_][a-z0-9_]*\}").captures_iter(&file.text[value.span()]);
    found.filter_map(|it| Some(Span::from(it.get(1)?.range()).shifted(value.span().start()))).collect()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, said};

    fn with_server(fields: &str) -> String {
        format!("//- opencode.json\n{{\"mcp\": {{\"a\": {{{fields}}}}}}}\n")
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
        expect(&CHECK, &with_server(r#""command": ["sh", "-c", "serve ${HOME}"]"#), "info");
    }

    #[test]
    fn a_server_that_is_off_gets_nothing() {
        expect(&CHECK, &with_server(r#""enabled": false, "headers": {"A": "${PIN}"}"#), "info");
        expect(&CHECK, &with_server(r#""enabled": true, "headers": {"A": "${PIN}"}"#), "warning");
    }
}
