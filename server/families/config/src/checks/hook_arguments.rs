use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::ConfigFile;
use crate::model::script::{Target, words_of};

check! {
    /// A hook with `args` is written as if for a shell.
    ///
    /// With `args`, even an empty list, Claude Code starts the program itself. So `command` is one program and not a
    /// line, quotes are plain characters, and `${CLAUDE_PROJECT_DIR}` or `${CLAUDE_PLUGIN_ROOT}` needs its braces. The
    /// hook then fails, and a guard lets the call through. Only the path of the program or its script is judged.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh", "args": ["$CLAUDE_PROJECT_DIR/done.sh"]}]}]}}
    /// //- done.sh
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/done.sh"]}]}]}}
    /// //- done.sh
    /// ```
    code: "config/hook_arguments",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks() && file.text.contains("args"),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let hooks = file.groups().flat_map(|group| group.hooks());
    for (nodes, words) in hooks.filter(|hook| hook.get("args").is_some()).filter_map(words_of) {
        if file.is_a_line(words[0]) {
            let message = "With `args`, Claude Code takes all of `command` for the name of one program, so this hook fails. Put every argument under `args`, or write one line without that key.";
            sink.report(nodes[0].span(), message);
        } else if let Some(Target { index, .. }) = Target::among(&words).filter(|it| !it.is_code) {
            check_path(file, nodes[index], words[index], sink);
        }
    }
}

fn check_path(file: &ConfigFile<'_>, path: Node<'_>, written: &str, sink: &mut Sink<'_>) {
    let plain = written.replace(['"', '\''], "");
    let Some((start, rest)) = plain.strip_prefix('$').and_then(|it| it.split_once('/')) else { return };
    let name = start.trim_matches(['{', '}']);
    let is_for_shell = name == start || written.starts_with(['"', '\'']);
    if is_for_shell && [file.variable(), "CLAUDE_PROJECT_DIR"].contains(&name) {
        let right = format!("${{{name}}}/{rest}");
        let message = format!(
            "With `args` there is no shell, so {} is not found and this hook fails. Write {}.",
            code(written),
            code(&right)
        );
        let finding = sink.report(path.span(), message);
        file.offer(finding, format!("Change to {}", code(&right)), vec![replace_text(path, &right)], Fix::preferred);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, with_group};

    fn running(command: &str, arguments: &str) -> String {
        with_group(
            "Stop",
            &format!(r#""hooks": [{{"type": "command", "command": "{command}", "args": [{arguments}]}}]"#),
        )
    }

    #[test]
    fn a_command_is_one_program() {
        expect(&CHECK, &running("sh a.sh", ""), "one program");
        expect(&CHECK, &running("/opt/my tools/a", r#""b c""#), "");
    }

    #[test]
    fn a_path_has_braces_and_no_quotes() {
        for written in ["$CLAUDE_PROJECT_DIR/a.sh", r#"\"${CLAUDE_PROJECT_DIR}\"/a.sh"#] {
            check_fix(&CHECK, "Change", &running(written, ""), &running("${CLAUDE_PROJECT_DIR}/a.sh", ""));
        }
        expect(&CHECK, &running("sh", r#""-c", "$CLAUDE_PROJECT_DIR/a.sh""#), "");
        expect(&CHECK, &running("${CLAUDE_PROJECT_DIR}/ada's/a.sh", ""), "");
    }
}
