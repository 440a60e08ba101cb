use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::ConfigFile;

check! {
    /// A hook says that it blocks a call, but ends with a status that lets the call through.
    ///
    /// Status 2 stops a tool or a prompt. For a tool, the model is then told what the hook wrote to standard error. After
    /// status 1, Claude Code goes on and tells the model nothing.
    ///
    /// This is reported where the command, or the script that it runs, prints a word such as "Blocked" and then exits
    /// with 1. A hook that may block in another way, by another status or by a decision in JSON, is left alone.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "if grep -q secrets; then echo 'Blocked' >&2; exit 1; fi"}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "if grep -q secrets; then echo 'Blocked' >&2; exit 2; fi"}]}]}}
    /// ```
    code: "config/hook_status",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

const CONSEQUENCE: &str = "says that it blocks, but exits with 1, and Claude Code then goes on. Exit with 2, and write the reason to standard error.";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let guards = file.groups().filter(|group| ["PreToolUse", "UserPromptSubmit"].contains(&group.event));
    for command in guards.flat_map(|group| group.hooks()).filter_map(|hook| hook.get("command")) {
        let text = command.text().unwrap_or_default();
        let statuses = idle_statuses(text);
        if statuses.is_empty() {
            check_scripts(file, command, sink);
        } else if !can_block(text) {
            let edits = statuses.into_iter().map(|status| TextEdit::replace(command.span_of(status), "2")).collect();
            let finding = sink.report(command.span(), format!("This hook {CONSEQUENCE}"));
            file.offer(finding, "Exit with 2".to_owned(), edits, Fix::preferred);
        }
    }
}

fn check_scripts(file: &ConfigFile<'_>, command: Node<'_>, sink: &mut Sink<'_>) {
    let line = command.text().unwrap_or_default();
    for script in file.scripts_in(line) {
        let Some(text) = file.snapshot.text(&script.path) else { continue };
        if let Some(&status) = idle_statuses(&text).first().filter(|_| !can_block(&text) && !can_block(line)) {
            let finding = sink.report(command.span(), format!("{} {CONSEQUENCE}", code(&script.name)));
            finding.related_in(&script.path, status, "the status");
        }
    }
}

/// Each `1` of the first exit that follows a message of blocking, within four lines.
fn idle_statuses(program: &str) -> Vec<Span> {
    // The pattern is slow to compile, and few programs have a use for it.
    let words = program.to_lowercase();
    if !["exit 1", "exit(1"].iter().any(|it| words.contains(it))
        || !["block", "denied"].iter().any(|it| words.contains(it))
    {
        return Vec::new();
    }
    let exits = pattern!(
        r"\b(?:echo|print|log|error|write)[^\n;]{0,40}?(?:\bblocked\b|\b(?:block|denied):)(?:.*?\n){0,4}?.*?\bexit[ (](\w+)"
    );
    let statuses = exits.captures_iter(program).filter_map(|found| found.get(1));
    statuses.filter(|status| status.as_str() == "1").map(|status| status.range().into()).collect()
}

/// Any status that is not plainly 0 or 1 may be 2.
fn can_block(program: &str) -> bool {
    let mut code = program.lines().filter(|line| !line.trim_start().starts_with('#'));
    code.any(|line| pattern!(r"\bexit(code =)?[ (][^01\s)]|\breturn 2\b|decision").is_match(line))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, with_command};

    #[test]
    fn only_the_status_after_the_message_is_mended() {
        let guard =
            |status| with_command("PreToolUse", &format!("cd a || exit 1; echo '⛔ BLOCKED: no'; exit {status}"));
        check_fix(&CHECK, "Exit with 2", &guard(1), &guard(2));
    }

    #[test]
    fn a_script_is_read_too() {
        let files = |script: &str| with_command("PreToolUse", "python3 guard.py") + "//- guard.py\n" + script;
        expect(&CHECK, &files("print('[guard] Blocked: no')\nsys.exit(1)\n"), "`guard.py` says that it blocks");
        expect(&CHECK, &files("# Exit 2 blocks.\nprint(RED + 'Denied: no')\nsys.exit(1)\n"), "says that it blocks");
        expect(&CHECK, &files("print('Blocked: no')\nsys.exit(1)\nsys.exit(2)\n"), "");
        expect(&CHECK, &files("print('Blocked: no')\nsys.exit(BLOCK)\nsys.exit(1)\n"), "");
    }

    #[test]
    fn a_failure_that_is_meant_to_pass_is_left_alone() {
        for (event, command) in [
            ("PreToolUse", "echo 'jq is missing, so this does not block' >&2; exit 1"),
            ("PreToolUse", "(echo 'Blocked'; exit 1) || exit 2"),
            ("PreToolUse", "test -f list || { echo 'Block list not found' >&2; exit 1; }"),
            ("PreToolUse", "[ $MODE = 'blocked' ] || exit 1"),
            ("PostToolUse", "echo 'Blocked'; exit 1"),
        ] {
            expect(&CHECK, &with_command(event, command), "");
        }
    }
}
