use std::collections::BTreeSet;

use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::HOOK_INPUT;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, Text, pattern};

use crate::model::file::ConfigFile;
use crate::model::script::Script;

check! {
    /// A hook expects the call in a variable or a placeholder, which Claude Code never fills in.
    ///
    /// A hook learns of the call only from the JSON on its standard input. So `$CLAUDE_FILE_PATH`, `$TOOL_INPUT` and
    /// `{{file_path}}` hold nothing of it: a formatter gets no file, and a guard lets every call through.
    ///
    /// A variable is reported if it is named after a field of that JSON. It is left alone if the command or the `env` of
    /// the file may set it, or if it has a default. Any other variable may be the user's own.
    ///
    /// A script that the hook runs is held to the same, for names that start with `CLAUDE_` or `TOOL_`, unless it reads
    /// standard input. A variable that is given to a script which does read it is info.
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

/// A script has variables of its own, such as `file_path`, so only these count there.
const HOSTS_PREFIXES: [&str; 2] = ["CLAUDE_", "TOOL_"];

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for command in file.groups().flat_map(|group| group.hooks()).filter_map(|hook| hook.get("command")) {
        let line = command.text().unwrap_or_default();
        let scripts = file.scripts_in(line).into_iter();
        let scripts: Vec<(Script, Text)> =
            scripts.filter_map(|script| file.snapshot.text(&script.path).map(|text| (script, text))).collect();
        let gets_the_call = || scripts.iter().any(|(_, text)| may_read_standard_input(text));
        if let Some((blank, field)) = unfilled(file, line, |_| true) {
            let finding = match gets_the_call() {
                true => sink.report(command.span(), beside_input(blank)).severity(Severity::Info),
                false => sink.report(command.span(), without_input("this hook works on nothing", blank, field)),
            };
            finding.data("name", blank.name);
            continue;
        }
        for (script, text) in scripts.iter().filter(|(_, text)| HOSTS_PREFIXES.iter().any(|it| text.contains(it))) {
            let is_the_hosts = |name: &str| HOSTS_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
            let counts = |blank: &Blank<'_>| {
                is_the_hosts(blank.name) && !line.contains(blank.name) && is_relied_on(text, blank.span)
            };
            if let Some((blank, field)) = unfilled(file, text, counts).filter(|_| !gets_the_call()) {
                let message = without_input(&format!("it is empty in {}", code(&script.name)), blank, field);
                let finding = sink.report(command.span(), message);
                finding.data("name", blank.name).related_in(&script.path, blank.span, "the variable");
            }
        }
    }
}

/// It is in no comment, and nothing is called to take its place.
fn is_relied_on(script: &Text, variable: Span) -> bool {
    let after = &script[Span::new(variable.end(), script.line_at(variable.end()).end())];
    !pattern!(r"(^|\s)(#|//)|^\s*\*").is_match(script.before_on_line(variable.start()))
        && !pattern!(r"(\bor\b|\|\||\?\?).*\w\(").is_match(after)
}

/// The first blank that is named after a field of the input, and that nothing may set.
fn unfilled<'a>(
    file: &ConfigFile<'_>,
    program: &'a str,
    counts: impl Fn(&Blank<'_>) -> bool,
) -> Option<(Blank<'a>, &'static str)> {
    may_name_a_field(program).then_some(())?;
    let environment = file.fields().and_then(|fields| fields.get("env"));
    let is_set = |name: &str| environment.is_some_and(|it| it.get(name).is_some()) || may_set(program, name);
    let named = blanks(program).filter(counts).filter_map(|it| Some((it, field_named_by(it.name)?)));
    let mut tried = BTreeSet::new();
    named.filter(|(blank, _)| tried.insert(blank.name)).find(|(blank, _)| !is_set(blank.name))
}

fn without_input(outcome: &str, blank: Blank<'_>, field: &str) -> String {
    let example = if field.is_empty() { String::new() } else { format!(", as `jq -r .{field}` does") };
    format!(
        "Claude Code does not fill in {}, so {outcome}. Read the value from the JSON on standard input{example}.",
        code(blank.written)
    )
}

fn beside_input(blank: Blank<'_>) -> String {
    format!(
        "Claude Code does not fill in {}. The script reads standard input, and may take the value from there. If it does, remove this.",
        code(blank.written)
    )
}

/// By the name of that stream, or by a program that reads it and is given nothing else.
fn may_read_standard_input(script: &str) -> bool {
    let reader = pattern!(
        r"(?m)stdin|\(0\b|\binput\(|fileinput|(?:^\s*|\$\( ?|`|\bwhile |\bif |IFS=\S* )(?:timeout \S+ )?(cat\b *(?:[)`|>-]|2>|$)|(?:jq|read)\b.*)"
    );
    reader.captures_iter(script).any(|found| found.get(1).is_none_or(|program| !program.as_str().contains('<')))
}

/// Most commands do not, which spares compiling the patterns below.
fn may_name_a_field(command: &str) -> bool {
    let command = command.to_lowercase();
    command.contains("tool") || HOOK_INPUT.iter().any(|field| command.contains(last_step(field)))
}

fn last_step(field: &str) -> &str {
    field.rsplit('.').next().unwrap_or(field)
}

/// Such as `$NAME`, `${a.b}`, `{{name}}` or `process.env.NAME`.
#[derive(Clone, Copy)]
struct Blank<'a> {
    written: &'a str,
    span: Span,
    name: &'a str,
}

fn blanks(command: &str) -> impl Iterator<Item = Blank<'_>> {
    let forms = pattern!(
        r#"(?x) \$([a-z]\w*) | \$\{([a-z][\w.]*)(?::?-|[%\#/][^}]*)?\} | \{\{\ ?([a-z][\w.]*)\ ?\}\}
        | \b(?:env\.|environ\[["']|(?:getenv|environ\.get)\(["'])([a-z]\w*)(?:["'][\])])?"#
    );
    forms.captures_iter(command).map(|found| {
        let (written, [name]) = found.extract();
        // Of a call with a default, the match is only the start.
        let written = if written.contains('(') && !written.ends_with(')') { name } else { written };
        Blank { written, span: found.get_match().range().into(), name }
    })
}

/// There are many ways to set a variable, so any place where its name is not plainly read counts as one.
fn may_set(command: &str, name: &str) -> bool {
    let first = name.split('.').next().unwrap_or(name);
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
    let sets_it = |(at, _): (usize, &str)| {
        let (before, after) = (&command[..at], &command[at + first.len()..]);
        let is_read = ["$", "${", "{{", "{{ ", ".", "'", "\""].iter().any(|mark| before.ends_with(mark));
        let is_assigned = before.ends_with("as $") || after.trim_start_matches(' ').starts_with('=');
        !before.ends_with(is_name_part) && !after.starts_with(is_name_part) && (!is_read || is_assigned)
    };
    command.match_indices(first).any(sets_it) || pattern!(r"(^|[;&{\n] *)(\.|source|eval) ").is_match(command)
}

/// `tool_input.file_path` for `CLAUDE_FILE_PATH`. It is empty for a name that is about the call, and is no field's.
fn field_named_by(name: &str) -> Option<&'static str> {
    let words = name.to_lowercase().replace('.', "_");
    let (words, has_prefix) = words.strip_prefix("claude_").map_or((words.as_str(), false), |rest| (rest, true));
    let is_about_the_call = pattern!("^tool_(input|output|result)").is_match(words)
        || (words.starts_with("tool_") && (has_prefix || name.contains('.')));
    let is_named = |field: &&str| {
        let last = last_step(field);
        match words.trim_end_matches('s').strip_suffix(last) {
            // A name of one word, such as `COMMAND`, may be the user's own.
            Some("" | "user_") => has_prefix || last.contains('_'),
            Some(_) => is_about_the_call,
            None => false,
        }
    };
    HOOK_INPUT.into_iter().find(is_named).or(is_about_the_call.then_some(""))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{expect, with_command};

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
            ("fmt ${CLAUDE_FILE_PATH%.ts}", "`${CLAUDE_FILE_PATH%.ts}`"),
            ("node -e 'log(process.env.TOOL_OUTPUT)'", "`env.TOOL_OUTPUT`"),
            ("python3 -c \"log(os.environ.get('CLAUDE_TOOL_INPUT'))\"", "`environ.get('CLAUDE_TOOL_INPUT')`"),
            ("fmt {{ file_path }}", "`{{ file_path }}`"),
        ] {
            expect(&CHECK, &with_command("PreToolUse", command), words);
        }
    }

    #[test]
    fn a_variable_that_someone_may_set_is_left_alone() {
        for command in [
            r#"FILE_PATH=$(jq -r .tool_input.file_path); fmt "$FILE_PATH""#,
            r#"jq -r .tool_input.file_path | { read file_path; fmt "$file_path"; }"#,
            "node -e 'const call = read(); log(`${call.tool_name}`)'",
            "node -e 'const { tool_input } = read(); log(`${tool_input.file_path}`)'",
            r#"{ FILE_PATH=$(jq -r .tool_input.file_path); fmt "$FILE_PATH"; }"#,
            "jq '.tool_input.file_path as $file_path | $file_path'",
            "pwsh -c '$file_path = Read-Call; fmt $file_path'",
            "sh -c 'FILE_PATH=$(cat); fmt $FILE_PATH'",
            ". ./parse.sh; fmt $FILE_PATH",
            "$CLAUDE_NOTIFY_COMMAND >> $CLAUDE_LOG_FILE_PATH",
            "log ${CLAUDE_TOOL_NAME:-$(jq -r .tool_name)}",
            "$CLAUDE_PROJECT_DIR/fmt $COMMAND $LOG_FILE_PATH $TOOL_HOME $CLAUDE_SOUNDS",
        ] {
            expect(&CHECK, &with_command("PreToolUse", command), "");
        }
        let with_env = with_command("PreToolUse", "log $FILE_PATH").replacen('{', r#"{"env": {"FILE_PATH": "a"}, "#, 1);
        expect(&CHECK, &with_env, "");
    }

    #[test]
    fn a_script_gets_the_call_only_if_it_reads_its_input() {
        for (arguments, script, words) in [
            ("", "echo \"$CLAUDE_TOOL_INPUT\" | jq -r .command", "so it is empty in `guard.sh`"),
            ("", "jq -r .command <<< \"$TOOL_INPUT\"", "so it is empty in `guard.sh`"),
            ("", "call=$(cat); echo \"$CLAUDE_TOOL_INPUT$call\"", ""),
            ("", "# There is no $TOOL_INPUT.", ""),
            ("", "call = os.getenv('TOOL_INPUT') or payload()", ""),
            ("", "check \"$file_path\" \"$FILE_PATH\"", ""),
            (" \"$TOOL_INPUT\"", "check \"$1\"", "warning"),
            (" \"$TOOL_INPUT\"", "check \"$(jq -r .tool_input.command)\"", "info"),
        ] {
            let hook = with_command("PreToolUse", &format!("sh guard.sh{arguments}"));
            expect(&CHECK, &format!("{hook}//- guard.sh\n{script}\n"), words);
        }
    }
}
