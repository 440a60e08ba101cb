use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::HOOK_INPUT;
use kleene_syntax::pattern;
use kleene_syntax::wording::code;

use crate::model::file::ConfigFile;

check! {
    /// A hook expects the call in a variable or a placeholder, which Claude Code never fills in.
    ///
    /// A hook learns of the call only from the JSON on its standard input. So `$CLAUDE_FILE_PATH`, `$TOOL_INPUT` and
    /// `{{file_path}}` hold nothing of it: a formatter gets no file, and a guard lets every call through.
    ///
    /// A variable is reported if it is named after a field of that JSON. It is left alone if the command or the `env` of
    /// the file sets it, or if it has a default. Any other variable may be the user's own. The text of a script that the
    /// hook runs is not read.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "prettier --write \"$CLAUDE_FILE_PATH\""}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "prettier --write \"$(jq -r .tool_input.file_path)\""}]}]}}
    /// ```
    code: "config/hook_input",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let environment = file.fields().and_then(|fields| fields.get("env"));
    for command in file.groups().flat_map(|group| group.hooks()).filter_map(|hook| hook.get("command")) {
        let text = command.text().unwrap_or_default();
        let is_set = |name: &str| environment.is_some_and(|it| it.get(name).is_some()) || is_own(text, name);
        let mut unset = blanks(text).filter(|blank| !is_set(blank.name));
        if let Some((blank, field)) = unset.find_map(|blank| Some((blank, field_named_by(blank.name)?))) {
            let example = if field.is_empty() { String::new() } else { format!(", as `jq -r .{field}` does") };
            let message = format!(
                "Claude Code does not fill in {}, so this hook works on nothing. Read the value from the JSON on standard input{example}.",
                code(blank.written)
            );
            sink.report(command.span(), message).data("name", blank.name);
        }
    }
}

/// Such as `$NAME`, `${NAME}`, `${a.b}` or `{{name}}`.
#[derive(Clone, Copy)]
struct Blank<'a> {
    written: &'a str,
    name: &'a str,
}

fn blanks(command: &str) -> impl Iterator<Item = Blank<'_>> {
    let forms = pattern!(r"\$([a-z]\w*)|\$\{([a-z][\w.]*)(?::?-)?\}|\{\{ ?([a-z][\w.]*) ?\}\}");
    forms.captures_iter(command).map(|found| found.extract()).map(|(written, [name])| Blank { written, name })
}

/// A command sets a variable in many ways, and each has the name without a `$`. So does code that has it in a template.
fn is_own(command: &str, name: &str) -> bool {
    let first = name.split('.').next().unwrap_or(name);
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
    command.match_indices(first).any(|(at, _)| {
        let (before, after) = (command[..at].trim_end_matches(' '), &command[at + first.len()..]);
        !before.ends_with(['$', '{', '.']) && !command[..at].ends_with(is_name_part) && !after.starts_with(is_name_part)
    })
}

/// `tool_input.file_path` for `CLAUDE_FILE_PATH`. It is empty for a name that is about the call, and is no field's.
fn field_named_by(name: &str) -> Option<&'static str> {
    let words = name.to_lowercase().replace('.', "_");
    // No user would set such a variable. Any other of one word, such as `COMMAND`, may be theirs.
    let is_the_hosts = words.starts_with("claude_") || words.starts_with("tool_input") || name.contains('.');
    let is_named = |field: &&str| {
        let last = field.rsplit('.').next().unwrap_or(field);
        match words.trim_end_matches('s').strip_suffix(last) {
            Some("") => last.contains('_'),
            Some(start) => is_the_hosts && start.ends_with('_'),
            None => false,
        }
    };
    let is_about_the_call = is_the_hosts && words.trim_start_matches("claude_").starts_with("tool_");
    HOOK_INPUT.into_iter().find(is_named).or(is_about_the_call.then_some(""))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{expect, with_group};

    fn with_command(command: &str) -> String {
        let command = kleene_syntax::yaml::double_quoted(command);
        with_group("PreToolUse", &format!(r#""hooks": [{{"type": "command", "command": {command}}}]"#))
    }

    #[test]
    fn a_name_of_the_input_is_reported_once_with_its_field() {
        for (command, words) in [
            ("fmt $CLAUDE_FILE_PATHS && lint $CLAUDE_FILE_PATHS", "`$CLAUDE_FILE_PATHS`"),
            (r#"fmt "${CLAUDE_TOOL_INPUT_FILE_PATH:-}""#, "`jq -r .tool_input.file_path`"),
            ("echo '$TOOL_INPUT' | jq -r .file_path", "`jq -r .tool_input`"),
            ("log $TOOL_NAME", "`jq -r .tool_name`"),
            ("log $CLAUDE_USER_PROMPT", "`jq -r .prompt`"),
            ("log $CLAUDE_TOOL_OUTPUT", "on standard input."),
            ("fmt '${tool_input.file_path}'", "`${tool_input.file_path}`"),
            ("fmt {{ file_path }}", "`{{ file_path }}`"),
        ] {
            expect(&CHECK, &with_command(command), words);
        }
    }

    #[test]
    fn a_variable_that_someone_may_set_is_left_alone() {
        for command in [
            r#"FILE_PATH=$(jq -r .tool_input.file_path); fmt "$FILE_PATH""#,
            r#"jq -r .tool_input.file_path | { read file_path; fmt "$file_path"; }"#,
            "node -e 'const call = read(); log(`${call.tool_name}`)'",
            "log ${CLAUDE_TOOL_NAME:-$(jq -r .tool_name)}",
            "$CLAUDE_PROJECT_DIR/fmt $COMMAND $LOG_FILE_PATH $TOOL_HOME $CLAUDE_SOUNDS",
        ] {
            expect(&CHECK, &with_command(command), "");
        }
        let with_env = with_command("log $FILE_PATH").replacen('{', r#"{"env": {"FILE_PATH": "a"}, "#, 1);
        expect(&CHECK, &with_env, "");
    }
}
