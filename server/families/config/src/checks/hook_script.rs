use std::path::{Path, PathBuf};

use kleene_lint::fix::Fix;
use kleene_lint::{Finding, Severity, Sink, check};
use kleene_permissions::{Program, programs};
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{file_name, normalize};
use kleene_project::root::root_of;
use kleene_syntax::pattern;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A hook runs a script that is missing, not executable, or lost once the agent changes folder.
    ///
    /// A hook starts in the folder where the agent last was, so a relative path stops working after one `cd`. When a
    /// hook cannot start, Claude Code goes on, and a guard lets the call through. In settings, a path should start at
    /// `$CLAUDE_PROJECT_DIR`, and in a plugin at `${CLAUDE_PLUGIN_ROOT}`.
    ///
    /// Three faults may never show, and are info: an absolute path to one of the project's own scripts, which fails in
    /// every other checkout; a variable outside quotes, which fails where the path has a space; and a missing script
    /// that git ignores.
    ///
    /// A command that tests for the file or changes folder itself is left alone, as is a hook with `args` or `shell`.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .claude/done.sh"}]}]}}
    /// //- .claude/done.sh
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/.claude/done.sh"}]}]}}
    /// //- .claude/done.sh
    /// ```
    code: "config/hook_script",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks() && file.role != Role::FrontMatter,
}

/// A file that a command runs.
struct Script<'a> {
    /// With its quotes.
    word: &'a str,
    path: PathBuf,
    name: String,
    start: Start,
    /// Whether it is started by itself, and not given to a program such as `sh`.
    is_direct: bool,
}

/// Where the path of a script starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Variable,
    CurrentFolder,
    /// It is absolute, and ends as the path of one of the project's files does.
    OneCheckout,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for group in file.groups() {
        // With these keys, the command may be for no shell or for another, where quotes mean something else.
        let is_for_sh = |hook: &Node<'_>| hook.get("args").or(hook.get("shell")).is_none();
        for command in group.hooks().filter(is_for_sh).filter_map(|hook| hook.get("command")) {
            let programs = programs(command.text().unwrap_or_default()).unwrap_or_default();
            let takes_care =
                pattern!(r"(^|[;&|(\s])(cd|pushd|test|\[\[?|if) ").is_match(command.text().unwrap_or_default());
            if let Some(script) = programs.iter().filter(|_| !takes_care).find_map(|it| script_of(file, it)) {
                judge(file, group.event, command, &script, sink);
            }
        }
    }
}

fn variable(file: &ConfigFile<'_>) -> &'static str {
    if file.role == Role::Settings { "CLAUDE_PROJECT_DIR" } else { "CLAUDE_PLUGIN_ROOT" }
}

fn script_of<'a>(file: &ConfigFile<'_>, program: &'a Program) -> Option<Script<'a>> {
    let is_lead = |word: &str| {
        word.starts_with('-')
            || pattern!(r"^((ba|z)?sh|python[0-9.]*|node|bun|deno|uv|npx|tsx|ruby|perl|pwsh|run)$").is_match(word)
    };
    let place = program.words.iter().position(|word| !is_lead(word)).filter(|_| !program.is_nested)?;
    let (word, plain) = (&program.words[place], program.words[place].replace(['"', '\'', '{', '}'], ""));
    let from_base = plain.strip_prefix('$').and_then(|it| it.strip_prefix(variable(file))?.strip_prefix('/'));
    let (name, start) = match from_base {
        Some(name) => (name, Start::Variable),
        None if plain.starts_with('/') => (end_in_project(file, &plain)?, Start::OneCheckout),
        None => (plain.trim_start_matches("./"), Start::CurrentFolder),
    };
    let is_path = plain.contains('/') && pattern!(r"^[a-z0-9_.][a-z0-9_./-]*$").is_match(name);
    let path = normalize(&file.base().join(name));
    is_path.then(|| Script { word, path, name: name.to_owned(), start, is_direct: place == 0 })
}

/// The end of an absolute path that is a file of the project. The user's own `.claude`, and the personal settings,
/// are on one machine anyway.
fn end_in_project<'a>(file: &ConfigFile<'_>, path: &'a str) -> Option<&'a str> {
    let is_personal =
        file_name(file.path) == "settings.local.json" || pattern!(r"^/(root|(users|home)/[^/]+)/\.").is_match(path);
    let ends = path.match_indices('/').skip(1).map(|(slash, _)| &path[slash + 1..]);
    ends.filter(|end| end.contains('/') && !is_personal).find(|end| file.snapshot.is_file(&file.base().join(end)))
}

fn judge(file: &ConfigFile<'_>, event: &str, command: Node<'_>, script: &Script<'_>, sink: &mut Sink<'_>) {
    let (name, is_in_settings) = (code(&script.name), file.role == Role::Settings);
    let is_unquoted = script.start == Start::Variable && script.word.starts_with('$');
    if !file.snapshot.is_file(&script.path) {
        // `component/manifest` has the missing files of a plugin. Settings below the top may be a template.
        if is_in_settings && file.base() == root_of(file.snapshot, file.path) && !may_be_made(&script.path) {
            let finding = sink.report(command.span(), format!("{name} does not exist, so this hook fails and Claude Code goes on without it. Correct the path, or add the file."));
            if is_not_versioned(file.snapshot, file.path, &script.path) {
                finding.severity(Severity::Info);
            }
        }
    } else if script.start != Start::Variable {
        let when = match script.start {
            Start::OneCheckout => "in any other checkout",
            _ if is_in_settings => "once the agent has changed folder",
            _ => "from the user's project",
        };
        let finding = report_start(file, command, script, when, sink);
        // A session starts at the root.
        if script.start == Start::OneCheckout || (is_in_settings && ["SessionStart", "Setup"].contains(&event)) {
            finding.severity(Severity::Info);
        }
    } else if script.is_direct && !file.is_in_template() && file.snapshot.is_executable(&script.path) == Some(false) {
        sink.report(command.span(), format!("{name} is not executable, so this hook fails and Claude Code goes on without it. Run `chmod +x` on it, and commit that."));
    } else if is_unquoted {
        report_start(file, command, script, "where the path to it has a space", sink).severity(Severity::Info);
    }
}

/// Reports a path that holds only at times, with the fix that starts it at the variable, in quotes.
fn report_start<'s>(
    file: &ConfigFile<'_>,
    command: Node<'_>,
    script: &Script<'_>,
    when: &str,
    sink: &'s mut Sink<'_>,
) -> &'s mut Finding {
    let variable = variable(file);
    let start = if file.role == Role::Settings { format!("\"${variable}\"") } else { format!("\"${{{variable}}}\"") };
    let message = format!(
        "{} is not found {when}, and Claude Code then goes on without this hook. Start the path at {}.",
        code(&script.name),
        code(&start)
    );
    let mended = command.text().unwrap_or_default().replacen(script.word, &format!("{start}/{}", script.name), 1);
    let finding = sink.report(command.span(), message);
    file.offer(
        finding,
        format!("Start it at {}", code(variable)),
        vec![replace_text(command, &mended)],
        Fix::preferred,
    );
    finding
}

fn may_be_made(path: &Path) -> bool {
    path.iter().any(|step| {
        ["node_modules", ".venv", "venv", "dist", "build", "target", "bin", "vendor"].iter().any(|made| step == *made)
    })
}

#[cfg(test)]
mod tests {
    use kleene_syntax::yaml::double_quoted;

    use super::CHECK;
    use crate::testing::{check_fix, expect, with_group};

    fn running(command: &str) -> String {
        let hook = format!(r#""hooks": [{{"type": "command", "command": {}}}]"#, double_quoted(command));
        with_group("Stop", &hook) + "//- .claude/a.sh\n//- .git\n"
    }

    #[test]
    fn a_relative_path_is_anchored() {
        check_fix(
            &CHECK,
            "Start",
            &running("A=1 bash -e ./.claude/a.sh x"),
            &running("A=1 bash -e \"$CLAUDE_PROJECT_DIR\"/.claude/a.sh x"),
        );
    }

    #[test]
    fn a_missing_script_is_found_unless_the_command_expects_that() {
        expect(&CHECK, &running("python3 ${CLAUDE_PROJECT_DIR}/.claude/b.py"), "`.claude/b.py` does not exist");
        expect(&CHECK, &(running("sh .claude/b.sh") + "//- .gitignore\nb.sh\n"), "info");
        for command in [
            "[ -f .claude/b.sh ] && .claude/b.sh",
            "cd $CLAUDE_PROJECT_DIR && .claude/a.sh",
            "~/b.sh",
            "npx @a/b",
            "node dist/a.js",
        ] {
            expect(&CHECK, &running(command), "");
        }
    }

    #[test]
    fn a_path_that_holds_on_one_machine_is_anchored() {
        let anchored = running("sh \"$CLAUDE_PROJECT_DIR\"/.claude/a.sh");
        for (command, said) in [
            ("sh '/home/ada/my app/.claude/a.sh'", "in any other checkout"),
            ("sh $CLAUDE_PROJECT_DIR/.claude/a.sh", "has a space"),
        ] {
            expect(&CHECK, &running(command), said);
            check_fix(&CHECK, "Start", &running(command), &anchored);
        }
        for command in ["sh /home/ada/.claude/a.sh", "/usr/bin/true", "sh /opt/other/b.sh"] {
            expect(&CHECK, &running(command), "");
        }
        expect(&CHECK, &anchored, "");
    }

    #[test]
    fn a_command_for_no_shell_gets_no_quotes() {
        let hook = r#""hooks": [{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/.claude/a.sh", "args": []}]"#;
        expect(&CHECK, &(with_group("Stop", hook) + "//- .claude/a.sh\n"), "");
    }
}
