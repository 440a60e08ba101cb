use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use crate::model::file::ConfigFile;

check! {
    /// A `PreToolUse` hook prints its refusal in a form of JSON that Claude Code does not take for one.
    ///
    /// The call then goes through. A refusal is `permissionDecision` with `deny`, beside a `hookEventName` under
    /// `hookSpecificOutput`. The older `decision` takes only `block`.
    ///
    /// The command and the scripts that it runs are read as text. Only a refusal that is printed just as it is
    /// written counts, and a hook that may also exit with 2 is left alone.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/guard.sh"}]}]}}
    /// //- guard.sh
    /// grep -q secrets && echo '{"permissionDecision": "deny"}'
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/guard.sh"}]}]}}
    /// //- guard.sh
    /// grep -q secrets && echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
    /// ```
    code: "config/hook_decision",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

const CONSEQUENCE: &str = "refuses in a form that Claude Code does not take, so the call goes through. Print `{\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", \"permissionDecision\": \"deny\"}}`, or exit with 2.";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let guards = file.groups().filter(|group| group.event == "PreToolUse");
    for command in guards.flat_map(|group| group.hooks()).filter_map(|hook| hook.get("command")) {
        let line = command.text().unwrap_or_default();
        if idle_refusal(line).is_some() {
            sink.report(command.span(), format!("This hook {CONSEQUENCE}"));
        }
        for script in file.scripts_in(line) {
            let refusal = file.snapshot.text(&script.path).and_then(|text| idle_refusal(&text));
            if let Some(refusal) = refusal.filter(|_| !may_refuse_otherwise(line) && !line.contains('|')) {
                let finding = sink.report(command.span(), format!("{} {CONSEQUENCE}", code(&script.name)));
                finding.related_in(&script.path, refusal, "the refusal");
            }
        }
    }
}

fn idle_refusal(program: &str) -> Option<Span> {
    program.contains("ecision").then_some(())?;
    let refusal =
        pattern!(r#"(?-i)\b(?:decision\\?["']?: *\\?["']deny|permissionDecision\\?["']?: *\\?["'](?:deny|block))\b"#);
    let is_printed = |at: usize| {
        // Only the start of the object stands between the word that prints it and the refusal.
        let before = &program[program.floor_char_boundary(at.saturating_sub(200))..at];
        pattern!(r"\b(echo|printf?|cat <<|jq -\w*n|console\.log|json\.dump|stdout\.write)[^};]*$").is_match(before)
    };
    let found =
        refusal.find_iter(program).find(|it| is_printed(it.start())).filter(|_| !may_refuse_otherwise(program))?;
    Some(found.range().into())
}

/// By its status, or in a form that is taken.
fn may_refuse_otherwise(program: &str) -> bool {
    let has_whole_form = ["hookSpecificOutput", "hookEventName", "deny"].iter().all(|word| program.contains(word));
    let other_way =
        pattern!(r#"exit(code ?=)?[ (]*[^01\s)(a-z]|exit[ (][a-z]|\breturn 2\b|\bdecision\\?["']?: *\\?["']block"#);
    has_whole_form || other_way.is_match(program)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{expect, with_command};

    #[test]
    fn a_refusal_needs_its_whole_form() {
        let wrapped = |fields: &str| format!(r#"{{"hookSpecificOutput": {{{fields}"permissionDecision": "deny"}}}}"#);
        for (answer, words) in [
            (r#"{"decision": "deny"}"#.to_owned(), "goes through"),
            (r#"{"decision": "block"}"#.to_owned(), ""),
            (wrapped(""), "goes through"),
            (wrapped(r#""hookEventName": "PreToolUse", "#), ""),
        ] {
            expect(&CHECK, &with_command("PreToolUse", &format!("echo '{answer}'")), words);
        }
    }

    #[test]
    fn a_script_that_may_stop_the_call_otherwise_is_left_alone() {
        for (rest, words) in
            [("", "`guard.py` refuses"), ("sys.exit(2)", ""), ("sys.exit(status)", ""), ("raise SystemExit(2)", "")]
        {
            let script = format!("print(json.dumps({{'decision': 'deny'}}))\n{rest}\n");
            expect(&CHECK, &(with_command("PreToolUse", "python3 guard.py") + "//- guard.py\n" + &script), words);
        }
    }

    #[test]
    fn a_refusal_that_is_handed_on_may_get_its_form_there() {
        for (command, script) in [
            ("python3 guard.py", "emit({'permissionDecision': 'deny'})"),
            ("python3 guard.py | wrap", "print(json.dumps({'permissionDecision': 'deny'}))"),
        ] {
            expect(&CHECK, &format!("{}//- guard.py\n{script}\n", with_command("PreToolUse", command)), "");
        }
    }
}
