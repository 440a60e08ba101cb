use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use crate::model::file::ConfigFile;

check! {
    /// A hook opens `/dev/stdin`, which fails on Linux.
    ///
    /// Claude Code gives a hook its input through a socket, and Linux cannot open one by a path. The hook gets an error in
    /// place of the call, so a guard lets the call through. Plain `cat`, `sys.stdin` and `readFileSync(0)` all work.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "jq -r .tool_name /dev/stdin"}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "jq -r .tool_name"}]}]}}
    /// ```
    code: "config/hook_stream",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

const PATH: &str = "/dev/stdin";
const CONSEQUENCE: &str = "opens `/dev/stdin`, which fails in a hook on Linux, so it gets no input. Read the stream itself, as `cat` or `readFileSync(0)` does.";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for command in file.groups().flat_map(|group| group.hooks()).filter_map(|hook| hook.get("command")) {
        let line = command.text().unwrap_or_default();
        if opening(line).is_some() {
            sink.report(command.span(), format!("This hook {CONSEQUENCE}"));
        }
        // A pipe can be opened by its path.
        for script in file.scripts_in(line).iter().filter(|_| !line.contains('|')) {
            if let Some(place) = file.snapshot.text(&script.path).and_then(|text| opening(&text)) {
                let finding = sink.report(command.span(), format!("{} {CONSEQUENCE}", code(&script.name)));
                finding.related_in(&script.path, place, "the path");
            }
        }
    }
}

/// None where the program reads the stream in another way too, or feeds the path itself.
fn opening(program: &str) -> Option<Span> {
    let at = program.find(PATH)?;
    let before = program[..at].rsplit('\n').next().unwrap_or_default();
    let is_comment_or_fed = pattern!(r"(^|\s)(#|//)|^\s*\*|\|").is_match(before) || program.contains("/dev/stdin <<");
    let has_other_way = pattern!(r"\(0\b|\.stdin\b|\|\| *cat\b|\$\(cat\)").is_match(program);
    (!is_comment_or_fed && !has_other_way).then(|| Span::at(at, PATH.len()))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{expect, with_command};

    #[test]
    fn only_the_hooks_own_input_cannot_be_opened() {
        for (script, words) in [
            ("call=$(cat /dev/stdin)", "`guard.sh` opens"),
            ("call=$(cat /dev/stdin 2>/dev/null || cat)", ""),
            ("echo \"$text\" | lint /dev/stdin", ""),
            ("# Not /dev/stdin.", ""),
        ] {
            expect(&CHECK, &format!("{}//- guard.sh\n{script}\n", with_command("PreToolUse", "sh guard.sh")), words);
        }
    }
}
