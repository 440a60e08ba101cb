use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::ignored::is_not_versioned;
use kleene_project::manifests::is_meant_as_plugin;
use kleene_project::paths::{normalize, relative};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Entry, Node, double_quoted};
use kleene_syntax::{TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};
use crate::model::script::{Target, has_ending_of_script, may_be_made, words_of};

check! {
    /// The command of an MCP server cannot start it.
    ///
    /// Claude Code starts a server with no shell, in the user's project, whatever its `cwd` says. So `command` is one
    /// program and not a line, `~` and `$HOME` are plain characters, and a plugin's own script needs
    /// `${CLAUDE_PLUGIN_ROOT}`, with the braces. In OpenCode, each word is an item of the list under `command`.
    ///
    /// Only the path of the program or its script is judged, since a server may fill in its other arguments. One that a
    /// build may make is left alone. A relative path in a plugin that is a whole repository is info, since it does hold
    /// for those who work there.
    ///
    /// ```text bad
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"command": "npx -y ledger-mcp"}}}
    /// ```
    ///
    /// ```text good
    /// //- .mcp.json
    /// {"mcpServers": {"ledger": {"command": "npx", "args": ["-y", "ledger-mcp"]}}}
    /// ```
    code: "config/server_command",
    severity: Warning,
    reads: ConfigFile,
    when: |file| matches!(file.role, Role::Servers | Role::Manifest | Role::OpenCodeConfiguration),
}

const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    if file.role == Role::OpenCodeConfiguration {
        let servers = file.fields().and_then(|fields| fields.get("mcp")).into_iter().flat_map(Node::entries);
        return servers.for_each(|server| check_opencode(file, server, sink));
    }
    for server in file.servers() {
        // `config/mcp_server` reports a word that is no text.
        let Some((nodes, words)) = words_of(server.value) else { continue };
        if file.is_a_line(words[0]) {
            report_line(file, server, nodes[0], sink);
            continue;
        }
        let is_judged = |it: &Target| !it.is_code && !it.may_start_elsewhere && it.is_a_path(words[it.index]);
        if let Some(Target { index, .. }) = Target::among(&words).filter(is_judged) {
            match correction(file, server.value, words[index]) {
                Some(correction) => report_path(file, server, nodes[index], correction, sink),
                // After an option, a path may be its value, as in `uv --directory tools run`.
                None if words[..index].iter().any(|word| word.starts_with("--")) => {}
                None => check_presence(file, server, nodes[index], sink),
            }
        }
    }
}

fn check_opencode(file: &ConfigFile<'_>, server: Entry<'_>, sink: &mut Sink<'_>) {
    let Some(program) = server.value.get("command").and_then(|words| words.items().next()) else { return };
    let Some(line) = program.text().filter(|text| file.is_a_line(text)) else { return };
    let message = format!(
        "OpenCode takes all of this item for the name of one program, so {} does not start. Make each word an item.",
        code(server.name())
    );
    let finding = sink.report(program.span(), message);
    if let Some(words) = quoted_words(line) {
        let edits = vec![TextEdit::replace(program.span(), words.join(", "))];
        file.offer(finding, "Make each word an item".to_owned(), edits, Fix::preferred);
    }
}

/// `None` for a line that needs a shell.
fn quoted_words(line: &str) -> Option<Vec<String>> {
    pattern!(r"^([\w @./:+-]|\$\{\w+\})*$").is_match(line).then(|| line.split_whitespace().map(double_quoted).collect())
}

fn report_line(file: &ConfigFile<'_>, server: Entry<'_>, command: Node<'_>, sink: &mut Sink<'_>) {
    let message = format!(
        "Claude Code takes all of `command` for the name of one program, so {} does not start. Put the arguments under `args`.",
        code(server.name())
    );
    let finding = sink.report(command.span(), message);
    if let Some(words) = command.text().and_then(quoted_words).filter(|_| server.value.get("args").is_none()) {
        let split = format!("{}, \"args\": [{}]", words[0], words[1..].join(", "));
        let edits = vec![TextEdit::replace(command.span(), split)];
        file.offer(finding, "Move the arguments to `args`".to_owned(), edits, Fix::preferred);
    }
}

/// A path that leads where the written one was meant to.
struct Correction {
    /// What Claude Code does, for which the written one fails.
    reason: &'static str,
    path: String,
    severity: Severity,
}

fn correction(file: &ConfigFile<'_>, server: Node<'_>, written: &str) -> Option<Correction> {
    let (snapshot, base) = (file.snapshot, file.base());
    let is_plugin = is_meant_as_plugin(snapshot, base);
    let warning = |reason, path| Some(Correction { reason, path, severity: Severity::Warning });
    if !is_relative(written) {
        let (start, rest) = written.split_once('/')?;
        let name = if start == "~" { "HOME" } else { start.strip_prefix('$').filter(|it| !it.starts_with('{'))? };
        // A project's servers are given none of the host's variables, and start at its root.
        let start = if name.starts_with("CLAUDE_") && !is_plugin { ".".to_owned() } else { format!("${{{name}}}") };
        return warning("starts a server with no shell", format!("{start}/{rest}"));
    }
    let folder = server.get("cwd").and_then(Node::text).map(|cwd| cwd.replace("${CLAUDE_PLUGIN_ROOT}", "."));
    let paths = [Some(base.to_owned()), folder.map(|it| base.join(it))].map(|it| Some(normalize(&it?.join(written))));
    let found = paths.iter().flatten().find(|path| snapshot.is_file(path)).filter(|path| path.starts_with(base))?;
    match is_plugin {
        true => Some(Correction {
            reason: "starts a server in the user's project",
            path: format!("{PLUGIN_ROOT}{}", relative(found, base)),
            severity: if base == root_of(snapshot, file.path) { Severity::Info } else { Severity::Warning },
        }),
        false if Some(found) == paths[0].as_ref() => None,
        false => warning("ignores `cwd`", relative(found, base)),
    }
}

fn is_relative(path: &str) -> bool {
    pattern!(r"^[\w.][\w./-]*$").is_match(path)
}

fn report_path(file: &ConfigFile<'_>, server: Entry<'_>, script: Node<'_>, right: Correction, sink: &mut Sink<'_>) {
    let Correction { reason, path, severity } = right;
    let message = format!(
        "Claude Code {reason}, so {} is not found and {} does not start. Write {}.",
        code(script.text().unwrap_or_default()),
        code(server.name()),
        code(&path)
    );
    let finding = sink.report(script.span(), message).severity(severity);
    file.offer(finding, format!("Change to {}", code(&path)), vec![replace_text(script, &path)], Fix::preferred);
}

fn check_presence(file: &ConfigFile<'_>, server: Entry<'_>, script: Node<'_>, sink: &mut Sink<'_>) {
    let (snapshot, base, written) = (file.snapshot, file.base(), script.text().unwrap_or_default());
    let own = match is_meant_as_plugin(snapshot, base) {
        true => written.strip_prefix(PLUGIN_ROOT),
        // A project below the top may be a template.
        false => Some(written).filter(|it| is_relative(it) && base == root_of(snapshot, file.path)),
    };
    // A runner such as `npx` takes the name of a package too, and `node` adds an ending.
    let Some(name) = own.filter(|name| has_ending_of_script(name) && !may_be_made(Path::new(name))) else { return };
    let path = normalize(&base.join(name));
    if server.value.get("cwd").is_none() && !snapshot.is_file(&path) && !is_not_versioned(snapshot, file.path, &path) {
        let message = format!(
            "{} does not exist, so {} does not start. Correct the path, or add the file.",
            code(name),
            code(server.name())
        );
        sink.report(script.span(), message);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect};

    fn server(folder: &str, fields: &str) -> String {
        format!("//- .git\n//- {folder}srv/a.js\n//- {folder}.mcp.json\n{{\"mcpServers\": {{\"a\": {{{fields}}}}}}}\n")
    }

    fn node(script: &str) -> String {
        format!(r#""command": "node", "args": ["{script}"]"#)
    }

    #[test]
    fn a_line_is_split_into_its_words() {
        check_fix(&CHECK, "Move", &server("", r#""command": "node srv/a.js""#), &server("", &node("srv/a.js")));
        expect(&CHECK, &server("", r#""command": "/opt/my tools/a""#), "");
        expect(&CHECK, &(server("", r#""command": "my tools/a""#) + "//- my tools/a\n"), "");
    }

    #[test]
    fn a_script_is_looked_for_from_the_project() {
        let in_folder = |script: &str| server("", &format!(r#"{}, "cwd": "srv""#, node(script)));
        check_fix(&CHECK, "Change", &in_folder("a.js"), &in_folder("srv/a.js"));
        check_fix(&CHECK, "Change", &server("", &node("~/a.js")), &server("", &node("${HOME}/a.js")));
        check_fix(&CHECK, "Change", &server("", &node("$CLAUDE_PROJECT_DIR/a.js")), &server("", &node("./a.js")));
        expect(&CHECK, &server("", &node("srv/b.js")), "does not exist");
        for fields in [
            node("dist/b.js"),
            node("../other/b.js"),
            r#""command": "npx", "args": ["-y", "@a/b", "~/notes"]"#.to_owned(),
            r#""command": "uv", "args": ["--directory", "tools", "run", "b.py"]"#.to_owned(),
            r#""command": "sh", "args": ["-c", "~/b.sh"]"#.to_owned(),
        ] {
            expect(&CHECK, &server("", &fields), "");
        }
    }

    #[test]
    fn a_plugins_script_starts_at_its_variable() {
        let plugin = |folder: &str, script: &str| {
            server(folder, &node(script)) + &format!("//- {folder}.claude-plugin/plugin.json\n{{\"name\": \"kit\"}}\n")
        };
        for written in ["./srv/a.js", "$CLAUDE_PLUGIN_ROOT/srv/a.js"] {
            check_fix(&CHECK, "Change", &plugin("kit/", written), &plugin("kit/", "${CLAUDE_PLUGIN_ROOT}/srv/a.js"));
        }
        expect(&CHECK, &plugin("", "srv/a.js"), "info");
        expect(&CHECK, &plugin("kit/", r#"--cwd=${CLAUDE_PLUGIN_ROOT}", "srv/a.js"#), "");
        expect(&CHECK, &plugin("kit/", "${CLAUDE_PLUGIN_ROOT}/b.js"), "does not exist");
        expect(&CHECK, &plugin("kit/", "tools/of-the-project.js"), "");
    }

    #[test]
    fn a_line_for_a_shell_is_not_split() {
        for line in ["npx a --token $TOKEN", "node a/*.js"] {
            let servers = format!("//- .mcp.json\n{{\"mcpServers\": {{\"a\": {{\"command\": \"{line}\"}}}}}}\n");
            crate::testing::expect(&CHECK, &servers, "one program");
            assert_eq!(crate::testing::fix_titles(&CHECK, &servers), [""; 0]);
        }
    }

    #[test]
    fn opencode_has_an_item_for_each_word() {
        let config = |words: &str| {
            format!("//- opencode.json\n{{\"mcp\": {{\"a\": {{\"type\": \"local\", \"command\": [{words}]}}}}}}\n")
        };
        check_fix(&CHECK, "item", &config(r#""npx -y", "a""#), &config(r#""npx", "-y", "a""#));
    }
}
