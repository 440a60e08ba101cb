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
use crate::model::script::{Target, may_be_made};

check! {
    /// The command of an MCP server cannot start it.
    ///
    /// Claude Code starts a server with no shell, in the user's project, whatever its `cwd` says. So `command` is one
    /// program and not a line, `~` and `$HOME` are plain characters, and a plugin's own script needs
    /// `${CLAUDE_PLUGIN_ROOT}`, with the braces.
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
    when: |file| matches!(file.role, Role::Servers | Role::Manifest),
}

const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for server in file.servers() {
        let Some(command) = server.value.get("command") else { continue };
        let arguments = server.value.get("args").into_iter().flat_map(Node::items);
        let nodes: Vec<Node<'_>> = [command].into_iter().chain(arguments).collect();
        // `config/mcp_server` reports a word that is no text.
        let Some(words) = nodes.iter().map(|node| node.text()).collect::<Option<Vec<&str>>>() else { continue };
        // A path may have a space, but a name on the PATH has none.
        if pattern!(r"^[\w.-]+ +\S").is_match(words[0]) {
            report_line(file, server, command, sink);
        } else if let Some(target) = Target::among(&words).filter(|it| !it.is_code && it.is_a_path(words[it.index])) {
            // After an option, a path may be its value, as in `uv --directory tools run`.
            let is_after_option = words[..target.index].iter().any(|word| word.starts_with("--"));
            judge_script(file, server, nodes[target.index], is_after_option, sink);
        }
    }
}

fn report_line(file: &ConfigFile<'_>, server: Entry<'_>, command: Node<'_>, sink: &mut Sink<'_>) {
    let message = format!(
        "Claude Code takes all of `command` for the name of one program, so {} does not start. Put the arguments under `args`.",
        code(server.name())
    );
    let finding = sink.report(command.span(), message);
    let line = command.text().unwrap_or_default();
    if server.value.get("args").is_none() && !line.contains(['"', '\'', '\\', '&', '|', ';', '<', '>']) {
        let words: Vec<String> = line.split_whitespace().map(double_quoted).collect();
        let split = format!("{}, \"args\": [{}]", words[0], words[1..].join(", "));
        let edits = vec![TextEdit::replace(command.span(), split)];
        file.offer(finding, "Move the arguments to `args`".to_owned(), edits, Fix::preferred);
    }
}

fn judge_script(file: &ConfigFile<'_>, server: Entry<'_>, script: Node<'_>, may_be_a_value: bool, sink: &mut Sink<'_>) {
    let (snapshot, base, written) = (file.snapshot, file.base(), script.text().unwrap_or_default());
    let (is_plugin, is_at_root) = (is_meant_as_plugin(snapshot, base), base == root_of(snapshot, file.path));
    let is_relative = pattern!(r"^[\w.][\w./-]*$").is_match(written);
    let folder = server.value.get("cwd").and_then(Node::text).map(|cwd| cwd.replace("${CLAUDE_PLUGIN_ROOT}", "."));
    let in_folder = folder.map(|folder| normalize(&base.join(folder).join(written)));
    let found = [Some(normalize(&base.join(written))), in_folder].into_iter().flatten().find(|it| snapshot.is_file(it));
    let (reason, right) = match found.filter(|path| is_relative && path.starts_with(base)) {
        Some(path) if is_plugin => {
            ("starts a server in the user's project", format!("{PLUGIN_ROOT}{}", relative(&path, base)))
        }
        Some(path) if path != normalize(&base.join(written)) => ("ignores `cwd`", relative(&path, base)),
        Some(_) => return,
        None if let Some(braced) = with_braces(written) => ("fills in only a variable with braces", braced),
        None => {
            let own = if is_plugin { written.strip_prefix(PLUGIN_ROOT) } else { is_relative.then_some(written) };
            let is_judged = !may_be_a_value && (is_plugin || is_at_root) && server.value.get("cwd").is_none();
            return own.filter(|_| is_judged).map_or((), |name| check_presence(file, server, script, name, sink));
        }
    };
    let message = format!(
        "Claude Code {reason}, so {} is not found and {} does not start. Write {}.",
        code(written),
        code(server.name()),
        code(&right)
    );
    let finding = sink.report(script.span(), message);
    if is_relative && is_plugin && is_at_root {
        finding.severity(Severity::Info);
    }
    file.offer(finding, format!("Change to {}", code(&right)), vec![replace_text(script, &right)], Fix::preferred);
}

/// `${HOME}/a` for `$HOME/a` or `~/a`.
fn with_braces(path: &str) -> Option<String> {
    let (start, rest) = path.split_once('/')?;
    let name = if start == "~" { "HOME" } else { start.strip_prefix('$')? };
    pattern!(r"^\w+$").is_match(name).then(|| format!("${{{name}}}/{rest}"))
}

fn check_presence(file: &ConfigFile<'_>, server: Entry<'_>, script: Node<'_>, name: &str, sink: &mut Sink<'_>) {
    let path = normalize(&file.base().join(name));
    // A runner such as `npx` takes the name of a package too, and `node` adds an ending.
    let is_a_script = pattern!(r"\.(sh|py|[cm]?[jt]s|rb|pl|ps1)$").is_match(name);
    let is_absent = || !file.snapshot.is_file(&path) && !is_not_versioned(file.snapshot, file.path, &path);
    if is_a_script && !may_be_made(Path::new(name)) && is_absent() {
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
    }

    #[test]
    fn a_script_is_looked_for_from_the_project() {
        let in_folder = |script: &str| server("", &format!(r#"{}, "cwd": "srv""#, node(script)));
        check_fix(&CHECK, "Change", &in_folder("a.js"), &in_folder("srv/a.js"));
        check_fix(&CHECK, "Change", &server("", &node("~/a.js")), &server("", &node("${HOME}/a.js")));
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
        expect(&CHECK, &plugin("kit/", "${CLAUDE_PLUGIN_ROOT}/b.js"), "does not exist");
        expect(&CHECK, &plugin("kit/", "tools/of-the-project.js"), "");
    }
}
