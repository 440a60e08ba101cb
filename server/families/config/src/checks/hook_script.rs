use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Finding, Severity, Sink, check};
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{folder_of, relative};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::{ConfigFile, Role};
use crate::model::script::{Script, Start, Target, may_be_made, words_of};

check! {
    /// A hook runs a script that is missing, not executable, or lost once the agent changes folder.
    ///
    /// A hook starts in the folder where the agent last was, so a relative path stops working after one `cd`. When a
    /// hook cannot start, Claude Code goes on, and a guard lets the call through. In settings, a path should start at
    /// `$CLAUDE_PROJECT_DIR`, and in a plugin at `${CLAUDE_PLUGIN_ROOT}`. That holds for the hooks of a skill too, which do
    /// not start in the skill's folder and get no `${CLAUDE_SKILL_DIR}`. A hook is given no `$CLAUDE_PROJECT_ROOT` or `${workspaceFolder}`, and outside a
    /// plugin or a skill no `${CLAUDE_PLUGIN_ROOT}`. Any other variable in capitals may be the user's own.
    ///
    /// Four faults may never show, and are info: a relative path to a script that is given to a program which Kleene
    /// does not know; an absolute path to one of the project's own scripts, which fails in
    /// every other checkout; a variable outside quotes, which fails where the path has a space; and a missing script
    /// that git ignores.
    ///
    /// A command that tests for the file or changes folder itself is left alone, as is a hook with `shell`. Of a hook with
    /// `args`, only a missing script is reported.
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
    when: |file| file.can_have_hooks() && (file.role != Role::FrontMatter || file.finder().is_some()),
}

const UNSET: &str = "from a variable that this hook is not given";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for group in file.groups() {
        // With these keys, the command may be for no shell or for another, where quotes mean something else.
        let is_for_sh = |hook: &Node<'_>| hook.get("args").or(hook.get("shell")).is_none();
        for command in group.hooks().filter(is_for_sh).filter_map(|hook| hook.get("command")) {
            let scripts = file.scripts_in(command.text().unwrap_or_default());
            check_unquoted(file, command, &scripts, sink);
            for script in scripts {
                match script.exists {
                    true => judge(file, group.event, command, &script, sink),
                    false => report_missing(file, command, &script, sink),
                }
            }
        }
        for (nodes, words) in group.hooks().filter(|hook| hook.get("args").is_some()).filter_map(words_of) {
            if let Some(target) = Target::among(&words).filter(|it| !it.is_code)
                && let Some(script) = file.script_of(words[target.index], &words).filter(|it| !it.exists)
            {
                report_missing(file, nodes[target.index], &script, sink);
            }
        }
    }
}

/// For the words that are not a script's own, such as a file that a program is to read.
fn check_unquoted(file: &ConfigFile<'_>, command: Node<'_>, scripts: &[Script], sink: &mut Sink<'_>) {
    let words = file.unquoted_paths(command.text().unwrap_or_default());
    if let Some(word) = words.first().filter(|_| scripts.iter().all(|script| !words.contains(&script.word))) {
        let message = format!("{} falls apart where the path to it has a space. Put it in double quotes.", code(word));
        sink.report(command.span(), message).severity(Severity::Info);
    }
}

fn report_missing(file: &ConfigFile<'_>, command: Node<'_>, script: &Script, sink: &mut Sink<'_>) {
    let is_judged_here = match file.is_of_plugin() {
        // A relative path may be one of the user's project.
        true => script.start != Start::CurrentFolder && (file.role == Role::FrontMatter || file.has_listed_hooks()),
        // A project below the top may be a template.
        false => file.base() == root_of(file.snapshot, file.path),
    };
    let beside = folder_of(file.path).join(&script.name);
    let wrong_start = match script.start {
        Start::CurrentFolder => Some("from the folder in which hooks run"),
        Start::UnsetVariable => Some(UNSET),
        _ => None,
    };
    if let Some(when) = wrong_start.filter(|_| file.role == Role::FrontMatter && file.snapshot.is_file(&beside)) {
        report_start(file, command, script, &relative(&beside, file.base()), when, sink);
    } else if is_judged_here && !may_be_made(Path::new(&script.name)) {
        let message = format!(
            "{} does not exist, so this hook fails and Claude Code goes on without it. Correct the path, or add the file.",
            code(&script.name)
        );
        let finding = sink.report(command.span(), message);
        if is_not_versioned(file.snapshot, file.path, &script.path) {
            finding.severity(Severity::Info);
        }
    }
}

fn judge(file: &ConfigFile<'_>, event: &str, command: Node<'_>, script: &Script, sink: &mut Sink<'_>) {
    // A command that has the path twice may change the file's mode first.
    let is_run_as_it_is = script.is_direct && script.places.len() == 1 && script.start != Start::OneCheckout;
    if is_run_as_it_is && !file.is_in_template() && file.snapshot.is_executable(&script.path) == Some(false) {
        let message = format!(
            "{} is not executable, so this hook fails and Claude Code goes on without it. Run `chmod +x` on it, and commit that.",
            code(&script.name)
        );
        sink.report(command.span(), message);
    }
    let (when, severity) = match script.start {
        _ if script.is_handed_on => ("if it is run from another folder", Severity::Info),
        Start::OneCheckout => ("in any other checkout", Severity::Info),
        Start::QuotedVariable => ("while single quotes keep the variable from being expanded", Severity::Warning),
        Start::CurrentFolder if file.is_of_plugin() => ("from the user's project", Severity::Warning),
        // A session starts at the root.
        Start::CurrentFolder if ["SessionStart", "Setup"].contains(&event) => {
            ("once the agent has changed folder", Severity::Info)
        }
        Start::CurrentFolder => ("once the agent has changed folder", Severity::Warning),
        Start::UnsetVariable => (UNSET, Severity::Warning),
        Start::Variable if script.word.starts_with('$') => ("where the path to it has a space", Severity::Info),
        Start::Variable => return,
    };
    report_start(file, command, script, &script.name, when, sink).severity(severity);
}

/// Reports a path that holds only at times, with the fix that writes `way` after the variable, in quotes.
fn report_start<'s>(
    file: &ConfigFile<'_>,
    command: Node<'_>,
    script: &Script,
    way: &str,
    when: &str,
    sink: &'s mut Sink<'_>,
) -> &'s mut Finding {
    let variable = file.variable();
    let expanded = if file.is_of_plugin() { format!("${{{variable}}}") } else { format!("${variable}") };
    let message = format!(
        "{} is not found {when}, and Claude Code then goes on without this hook. Start the path at {}.",
        code(&script.name),
        code(format!("\"{expanded}\""))
    );
    let path = if way.contains(' ') { format!("\"{expanded}/{way}\"") } else { format!("\"{expanded}\"/{way}") };
    let mut mended = command.text().unwrap_or_default().to_owned();
    for place in script.places.iter().rev() {
        mended.replace_range(place.range(), &path);
    }
    let finding = sink.report(command.span(), message);
    // The other program may run it in a container.
    if script.is_handed_on {
        return finding;
    }
    file.offer(
        finding,
        format!("Start it at {}", code(variable)),
        vec![replace_text(command, &mended)],
        Fix::preferred,
    );
    finding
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
            "cd \"$CLAUDE_PROJECT_DIR\" && .claude/a.sh",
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
            ("sh C:/Users/ada/app/.claude/a.sh", "in any other checkout"),
            (r#"sh "d:\my app\.claude\a.sh""#, "in any other checkout"),
            ("sh $CLAUDE_PROJECT_DIR/.claude/a.sh", "has a space"),
        ] {
            expect(&CHECK, &running(command), said);
            check_fix(&CHECK, "Start", &running(command), &anchored);
        }
        for command in
            ["sh /home/ada/.claude/a.sh", "sh C:/Users/ada/.claude/a.sh", "/usr/bin/true", "sh /opt/other/b.sh"]
        {
            expect(&CHECK, &running(command), "");
        }
        expect(&CHECK, &anchored, "");
    }

    #[test]
    fn a_command_for_no_shell_gets_no_quotes() {
        let hook = r#""hooks": [{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/.claude/a.sh", "args": []}]"#;
        expect(&CHECK, &(with_group("Stop", hook) + "//- .claude/a.sh\n"), "");
        expect(&CHECK, &with_group("Stop", hook), "`.claude/a.sh` does not exist");
    }

    #[test]
    fn every_script_of_a_command_is_found_however_it_is_started() {
        for command in ["python3 gone.py", "./gone/b.sh && npm test", "timeout 5 ./gone/b.sh", "source gone/b.sh"] {
            expect(&CHECK, &running(command), "does not exist");
        }
        expect(&CHECK, &running("sh \"$CLAUDE_PROJECT_DIR\"/.claude/a.sh && sh .claude/a.sh"), "changed folder");
        expect(&CHECK, &running("sh '$CLAUDE_PROJECT_DIR/.claude/a.sh'"), "single quotes");
        expect(&CHECK, &running("bash -lc '$CLAUDE_PROJECT_DIR/.claude/a.sh'"), "");
        expect(&CHECK, &running("sh -c 'tools/lint a.py'"), "");
    }

    #[test]
    fn the_hook_of_a_skill_does_not_start_in_its_folder() {
        let skill = |command: &str| {
            let hooks =
                format!("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}\n");
            format!("//- .git\n//- .claude/skills/a/SKILL.md\n---\n{hooks}---\n//- .claude/skills/a/scripts/a.sh\n")
        };
        let anchored = skill(&double_quoted("sh \"$CLAUDE_PROJECT_DIR\"/.claude/skills/a/scripts/a.sh"));
        check_fix(&CHECK, "Start", &skill("sh scripts/a.sh"), &anchored);
        expect(&CHECK, &anchored, "");
        check_fix(&CHECK, "Start", &skill("sh ${CLAUDE_SKILL_DIR}/scripts/a.sh"), &anchored);
        expect(&CHECK, &skill("sh ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh"), "");
        expect(&CHECK, &skill("sh scripts/gone.sh"), "does not exist");
    }

    #[test]
    fn a_file_of_hooks_may_lie_wherever_the_manifest_says() {
        let hooks =
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/gone.sh"}]}]}}"#;
        let manifest = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\", \"hooks\": \"./cfg/h.json\"}\n";
        expect(&CHECK, &format!("{manifest}//- cfg/h.json\n{hooks}\n"), "does not exist");
    }

    #[test]
    fn a_path_that_a_command_has_twice_is_anchored_once_in_each_place() {
        for command in ["chmod +x P && P", "bash P || sh P", "echo 'running .claude/a.sh'; sh P"] {
            let with = |path: &str| running(&command.replace('P', path));
            expect(&CHECK, &with(".claude/a.sh"), "changed folder");
            check_fix(&CHECK, "Start", &with(".claude/a.sh"), &with("\"$CLAUDE_PROJECT_DIR\"/.claude/a.sh"));
        }
    }

    #[test]
    fn a_variable_that_only_looks_like_the_hosts_is_replaced() {
        let anchored = running("sh \"$CLAUDE_PROJECT_DIR\"/.claude/a.sh");
        for variable in ["$CLAUDE_PROJECT_ROOT", "${CLAUDE_PLUGIN_ROOT}", "${workspaceFolder}"] {
            check_fix(&CHECK, "Start", &running(&format!("sh \"{variable}/.claude/a.sh\"")), &anchored);
        }
        for command in [
            "sh \"$REPO/.claude/a.sh\"",
            "root=$(git rev-parse --show-toplevel); sh \"$root/.claude/a.sh\"",
            "sh \"${CLAUDE_PROJECT_ROOT:-.}/.claude/a.sh\"",
            "sh \"$CLAUDE_CONFIG_DIR/b.sh\"",
        ] {
            expect(&CHECK, &running(command), "");
        }
    }

    #[test]
    fn a_runner_may_find_a_script_in_its_own_way() {
        for command in ["node \"$CLAUDE_PROJECT_DIR\"/tools/guard", "bun --cwd=\"$CLAUDE_PROJECT_DIR\" .claude/a.sh"] {
            expect(&CHECK, &running(command), "");
        }
    }

    #[test]
    fn a_runner_may_be_called_by_its_path() {
        for runner in ["/bin/sh", "/usr/bin/env bash", ".venv/bin/python3"] {
            expect(&CHECK, &running(&format!("{runner} \"$CLAUDE_PROJECT_DIR\"/gone.sh")), "`gone.sh` does not exist");
        }
        expect(&CHECK, &running("/usr/bin/env A=b/c make"), "");
    }

    #[test]
    fn a_script_may_stand_behind_another_program() {
        for (command, words) in [
            ("jq -r .a | xargs -r python3 tools/a.py", "warning"),
            ("poetry run python tools/a.py", "info"),
            ("poetry run python tools/other.py", ""),
            ("echo Run tools/a.py", ""),
        ] {
            crate::testing::expect(
                &CHECK,
                &(crate::testing::with_command("Stop", command) + "//- tools/a.py\n"),
                words,
            );
        }
    }

    #[test]
    fn a_path_may_have_any_character_that_the_shell_leaves_alone() {
        for (path, words) in [("c++/a.sh", "does not exist"), ("outils/vérifier.sh", "does not exist"), ("a/*.sh", "")]
        {
            crate::testing::expect(&CHECK, &crate::testing::with_command("Stop", &format!("sh {path}")), words);
        }
    }

    #[test]
    fn any_path_from_the_variable_needs_quotes() {
        for (command, words) in [("cat ${CLAUDE_PROJECT_DIR}/a.md", "info"), ("cat \"$CLAUDE_PROJECT_DIR\"/a.md", "")] {
            crate::testing::expect(&CHECK, &crate::testing::with_command("Stop", command), words);
        }
    }
}
