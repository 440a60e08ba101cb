use kleene_lint::{Sink, check};
use kleene_project::manifests::is_meant_as_plugin;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};

check! {
    /// A server in a project's `.mcp.json` has a path from `${CLAUDE_PROJECT_DIR}`, `${CLAUDE_PLUGIN_ROOT}` or `${workspaceFolder}`.
    ///
    /// Claude Code fills in only variables of its own environment, which has none of these, so the server gets those very
    /// characters. A server starts in the project's root, so `./` mostly does what was meant. The arguments of a shell
    /// are left alone, since it may fill them in itself.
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
        let words = ["command", "args"].into_iter().filter_map(|key| server.value.get(key)).flat_map(Node::leaves);
        let words: Vec<Node<'_>> = words.collect();
        if words.iter().filter_map(|word| word.text()).any(|word| pattern!(r"(^|/)(ba|z)?sh$").is_match(word)) {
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
}
