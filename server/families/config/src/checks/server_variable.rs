use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::WITHHELD_VARIABLES;
use kleene_project::manifests::is_meant_as_plugin;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};
use crate::model::script::is_shell;

check! {
    /// A server in a project's `.mcp.json` has a path from `${CLAUDE_PROJECT_DIR}`, `${CLAUDE_PLUGIN_ROOT}` or `${workspaceFolder}`.
    ///
    /// Claude Code fills in only variables of its own environment, which has none of these, so the server gets those very
    /// characters. A server starts in the project's root, so `./` mostly does what was meant. The arguments of a shell
    /// are left alone, since it may fill them in itself.
    ///
    /// Claude Code also keeps some credentials from a remote server, and leaves their variables empty in its `headers`.
    /// Kleene knows of `ANTHROPIC_API_KEY`, `AWS_SECRET_ACCESS_KEY` and `NPM_TOKEN`.
    ///
    /// ```text bad
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"command": "node", "args": ["${CLAUDE_PROJECT_DIR}/ledger.js"]}}}
    /// ```
    ///
    /// ```text good
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"command": "node", "args": ["./ledger.js"]}}}
    /// ```
    code: "config/server_variable",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::Servers && file.text.contains("${") && !is_meant_as_plugin(file.snapshot, file.base()),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for server in file.servers() {
        check_headers(server, sink);
        let words = ["command", "args"].into_iter().filter_map(|key| server.value.get(key)).flat_map(Node::leaves);
        let words: Vec<Node<'_>> = words.collect();
        if words.iter().filter_map(|word| word.text()).any(is_shell) {
            continue;
        }
        let variables: Vec<Span> = words.into_iter().flat_map(|word| variables_in(file, word)).collect();
        let Some(&first) = variables.first() else { continue };
        let message = format!(
            "Claude Code does not fill in {} here, so {} gets those very characters. Write a path from the project's root, where it starts.",
            code(&file.text[first]),
            code(server.name())
        );
        let finding = sink.report(first, message);
        // Within an address or a mount, a path has to be absolute.
        let starts_a_path = |span: &Span| {
            file.text.as_str()[..span.start()].ends_with(['"', '='])
                && file.text.as_str()[span.end()..].starts_with('/')
        };
        if variables.iter().all(starts_a_path) {
            let edits = variables.iter().map(|&span| TextEdit::replace(span, ".")).collect();
            file.offer(finding, "Change to `.`".to_owned(), edits, |fix| fix);
        }
    }
}

fn check_headers(server: Entry<'_>, sink: &mut Sink<'_>) {
    let is_withheld = |value: &str| WITHHELD_VARIABLES.iter().any(|name| value.contains(&format!("${{{name}}}")));
    let mut headers = server.value.get("headers").into_iter().flat_map(Node::entries);
    if let Some(header) = headers.find(|header| header.value.text().is_some_and(is_withheld)) {
        let message = format!(
            "Claude Code keeps this credential from a remote server, so {} gets {} without it. Give the server a key of its own, in a variable of another name.",
            code(server.name()),
            code(header.name())
        );
        sink.report(header.key.span(), message);
    }
}

fn variables_in<'a>(file: &'a ConfigFile<'_>, word: Node<'_>) -> impl Iterator<Item = Span> + use<'a> {
    let (span, variable) =
        (word.span(), pattern!(r"(?-i)\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|workspaceFolder)\}"));
    variable.find_iter(&file.text[span]).map(move |found| Span::from(found.range()).shifted(span.start()))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect};

    fn server(arguments: &str) -> String {
        format!("//- .mcp.json\n{{\"mcpServers\": {{\"a\": {{\"command\": \"a\", \"args\": [{arguments}]}}}}}}\n")
    }

    #[test]
    fn one_fix_mends_a_whole_server() {
        let before = server(r#""${workspaceFolder}/a", "--db=${CLAUDE_PROJECT_DIR}/b""#);
        check_fix(&CHECK, "Change", &before, &server(r#""./a", "--db=./b""#));
    }

    #[test]
    fn a_default_a_shell_and_a_plugin_are_left_alone() {
        expect(&CHECK, &server(r#""${CLAUDE_PROJECT_DIR:-.}/a""#), "");
        expect(&CHECK, &server(r#""-lc", "${CLAUDE_PROJECT_DIR}/b""#).replace(r#": "a""#, r#": "bash""#), "");
        expect(&CHECK, &server(r#""A=1", "bash", "-c", "${CLAUDE_PROJECT_DIR}/b""#), "");
        let plugin = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n";
        expect(&CHECK, &(server(r#""${CLAUDE_PROJECT_DIR}/a""#) + plugin), "");
    }

    #[test]
    fn some_credentials_are_kept_from_a_remote_server() {
        let with = |fields: &str| format!("//- .mcp.json\n{{\"mcpServers\": {{\"a\": {{{fields}}}}}}}\n");
        expect(&CHECK, &with(r#""headers": {"A": "Bearer ${NPM_TOKEN}"}"#), "a key of its own");
        expect(&CHECK, &with(r#""headers": {"A": "Bearer ${GITHUB_TOKEN}"}"#), "");
        expect(&CHECK, &with(r#""env": {"A": "${NPM_TOKEN}"}"#), "");
    }
}
