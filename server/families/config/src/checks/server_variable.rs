use kleene_lint::{Sink, check};
use kleene_project::manifests::is_meant_as_plugin;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};

check! {
    /// A server in a project's `.mcp.json` has a path from `${CLAUDE_PROJECT_DIR}` or `${workspaceFolder}`.
    ///
    /// Claude Code fills in only variables of its own environment, which has neither, so the server gets those very
    /// characters. A server starts in the project's root, so `.` does what was meant. What follows `-c` is left alone,
    /// since a shell reads it.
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
    for server in file.fields().and_then(|it| it.get("mcpServers")).into_iter().flat_map(Node::entries) {
        let words = ["command", "args"].into_iter().filter_map(|key| server.value.get(key)).flat_map(Node::leaves);
        let variables: Vec<Span> =
            words.take_while(|word| word.text() != Some("-c")).flat_map(|word| variables_in(file, word)).collect();
        let Some(&first) = variables.first() else { continue };
        let message = format!(
            "Claude Code does not fill in {} here, so {} gets those very characters. Write `.` for the project's root.",
            code(&file.text[first]),
            code(server.name())
        );
        let edits = variables.iter().map(|&span| TextEdit::replace(span, ".")).collect();
        file.offer(sink.report(first, message), "Change to `.`".to_owned(), edits, |fix| fix);
    }
}

fn variables_in<'a>(file: &'a ConfigFile<'_>, word: Node<'_>) -> impl Iterator<Item = Span> + use<'a> {
    let (span, variable) = (word.span(), pattern!(r"(?-i)\$\{(CLAUDE_PROJECT_DIR|workspaceFolder)\}"));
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
        expect(&CHECK, &server(r#""${CLAUDE_PROJECT_DIR:-.}/a", "-c", "${CLAUDE_PROJECT_DIR}/b""#), "");
        let plugin = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n";
        expect(&CHECK, &(server(r#""${CLAUDE_PROJECT_DIR}/a""#) + plugin), "");
    }
}
