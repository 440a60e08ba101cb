use std::path::{Path, PathBuf};

use kleene_lint::{Severity, Sink, check};
use kleene_permissions::{Program, programs};
use kleene_project::paths::normalize;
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
    /// A command that tests for the file or changes folder itself is left alone.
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
    is_relative: bool,
    /// Whether it is started by itself, and not given to a program such as `sh`.
    is_direct: bool,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for group in file.groups() {
        for command in group.hooks().filter_map(|hook| hook.get("command")) {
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
    let name = from_base.unwrap_or(&plain).trim_start_matches("./");
    let is_path = plain.contains('/') && pattern!(r"^[a-z0-9_.][a-z0-9_./-]*$").is_match(name);
    let script = || Script {
        word,
        path: normalize(&file.base().join(name)),
        name: name.to_owned(),
        is_relative: from_base.is_none(),
        is_direct: place == 0,
    };
    is_path.then(script)
}

fn judge(file: &ConfigFile<'_>, event: &str, command: Node<'_>, script: &Script<'_>, sink: &mut Sink<'_>) {
    let (name, is_in_settings) = (code(&script.name), file.role == Role::Settings);
    if !file.snapshot.is_file(&script.path) {
        // `component/manifest` has the missing files of a plugin. Settings below the top may be a template.
        if is_in_settings && file.base() == root_of(file.snapshot, file.path) && !may_be_made(&script.path) {
            sink.report(command.span(), format!("{name} does not exist, so this hook fails and Claude Code goes on without it. Correct the path, or add the file."));
        }
    } else if script.is_relative {
        let cause = if is_in_settings { "once the agent has changed folder" } else { "from the user's project" };
        let start =
            if is_in_settings { format!("\"${}\"", variable(file)) } else { format!("\"${{{}}}\"", variable(file)) };
        let finding = sink.report(
            command.span(),
            format!(
                "{name} is not found {cause}, and Claude Code then goes on without this hook. Start the path at {}.",
                code(&start)
            ),
        );
        let mended = command.text().unwrap_or_default().replacen(script.word, &format!("{start}/{}", script.name), 1);
        file.offer(
            finding,
            format!("Start it at {}", code(variable(file))),
            vec![replace_text(command, &mended)],
            |it| it.preferred(),
        );
        // A session starts at the root.
        if is_in_settings && ["SessionStart", "Setup"].contains(&event) {
            finding.severity(Severity::Info);
        }
    } else if script.is_direct && !file.is_in_template() && file.snapshot.is_executable(&script.path) == Some(false) {
        sink.report(command.span(), format!("{name} is not executable, so this hook fails and Claude Code goes on without it. Run `chmod +x` on it, and commit that."));
    }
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
}
