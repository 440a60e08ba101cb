use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::settings::{CAUSES, TOOL_EVENTS, UNMATCHED_EVENTS, is_list_of_names};
use kleene_project::hosts::tools::{CLAUDE_TOOLS, is_same_tool, may_be_claude_tool, mistyped};
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Node, double_quoted};
use kleene_syntax::{TextEdit, pattern};
use regex::Regex;

use crate::model::file::ConfigFile;
use crate::model::hooks::Group;

check! {
    /// A hook's `matcher` or `if` can never match, or is ignored.
    ///
    /// A matcher is held against the name of a tool alone: exactly if it is a list of names, and otherwise as a regular
    /// expression. So `bash`, `Bash(git *)` and `mcp__server` match nothing. One permission rule goes in the `if` of each
    /// hook, and works only for events about a tool. The start and the end of a session, and a compaction, are matched
    /// by their causes, and a word that Kleene does not know as one is info.
    ///
    /// `UserPromptSubmit`, `Stop` and `PostToolBatch` take no matcher, so their hooks fire every time. That is info, since a hook may test
    /// its input too.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"matcher": "Bash(git *)", "hooks": [{"type": "command", "command": "guard"}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"if": "Bash(git *)", "type": "command", "command": "guard"}]}]}}
    /// ```
    code: "config/hook_matcher",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for group in file.groups() {
        let is_about_a_tool = TOOL_EVENTS.contains(&group.event);
        let matcher = group.fields.get("matcher").and_then(|it| Some((it, it.filled_text()?)));
        match matcher.filter(|&(_, text)| is_about_a_tool && text != "*") {
            Some((matcher, text)) if is_list_of_names(text) => check_names(file, matcher, text, sink),
            Some((matcher, text)) => check_expression(file, &group, matcher, text, sink),
            None if UNMATCHED_EVENTS.contains(&group.event) => {
                matcher.into_iter().for_each(|(matcher, text)| check_unmatched(group.event, matcher, text, sink))
            }
            None => matcher.into_iter().for_each(|(matcher, text)| check_occasion(group.event, matcher, text, sink)),
        }
        if let Some((_, names)) =
            matcher.filter(|(_, text)| is_about_a_tool && text.split('|').all(|it| CLAUDE_TOOLS.contains(&it)))
        {
            group.hooks().filter_map(|hook| hook.get("if")).for_each(|rule| check_condition(names, rule, sink));
        }
        if let Some(condition) =
            group.fields.entry("if").filter(|it| it.value.text().is_some_and(|rule| rule.contains('(')))
        {
            sink.report(
                condition.key.span(),
                "Claude Code ignores `if` on a group, so its hooks fire for every call. Move it into each hook.",
            );
        }
        for rule in group.hooks().filter_map(|hook| hook.get("if")).filter(|_| is_about_a_tool) {
            check_form(rule, sink);
        }
        for condition in group.hooks().filter_map(|hook| hook.entry("if")).filter(|_| !is_about_a_tool) {
            let message =
                format!("{} is about no tool, so a hook with an `if` never fires. Remove the `if`.", code(group.event));
            sink.report(condition.key.span(), message);
        }
    }
}

/// A matcher without a word, such as `.*`, is for every case anyway.
fn check_unmatched(event: &str, matcher: Node<'_>, text: &str, sink: &mut Sink<'_>) {
    if text.contains(char::is_alphanumeric) {
        let message = format!(
            "{} takes no matcher, so this hook fires every time. Have its command test the input, and remove the matcher.",
            code(event)
        );
        sink.report(matcher.span(), message).severity(Severity::Info);
    }
}

/// Some events are matched by why they happen, which is a word in lower case such as `startup`.
fn check_occasion(event: &str, matcher: Node<'_>, text: &str, sink: &mut Sink<'_>) {
    let Some((_, causes)) = CAUSES.iter().find(|(with_causes, _)| *with_causes == event) else { return };
    let is_no_occasion = |name: &str| name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphabetic);
    if text.split('|').all(is_no_occasion) {
        let message = format!(
            "{} is matched by its cause, which is a word in lower case, so this hook never fires. Correct the matcher, or remove it.",
            code(event)
        );
        sink.report(matcher.span(), message);
    } else if is_list_of_names(text) && !text.split(['|', ',']).any(|name| causes.contains(&name.trim())) {
        let message = format!(
            "Kleene knows no such cause of {}, so this hook may never fire. It knows {}.",
            code(event),
            and(causes.iter().map(code))
        );
        sink.report(matcher.span(), message).severity(Severity::Info);
    }
}

fn check_form(rule: Node<'_>, sink: &mut Sink<'_>) {
    let Some(text) = rule.filled_text() else { return };
    let is_joined = pattern!(r"\)\W+(?:or |and )?(?-i:[A-Z])[a-z]+\(|^\w+ *[|,] *\w+").is_match(text);
    let advice = match pattern!(r"^[\w*-]+(\(.*\))?$").is_match(text.trim()) {
        _ if is_joined => "Give each rule a hook of its own.",
        false => "Write a rule, such as `Bash(git *)`.",
        true => return,
    };
    sink.report(rule.span(), format!("An `if` is one permission rule, so this hook never fires. {advice}"));
}

fn check_condition(matched: &str, rule: Node<'_>, sink: &mut Sink<'_>) {
    let tool = rule.text().and_then(|text| text.split('(').next()).filter(|tool| CLAUDE_TOOLS.contains(tool));
    let is_matched = |tool: &str| matched.split('|').any(|it| is_same_tool(it, tool));
    if let Some(tool) = tool.filter(|tool| !is_matched(tool)) {
        let message = format!(
            "This `if` is about {}, which the matcher leaves out, so the hook never fires. Make the two agree.",
            code(tool)
        );
        sink.report(rule.span(), message);
    }
}

fn check_names(file: &ConfigFile<'_>, matcher: Node<'_>, text: &str, sink: &mut Sink<'_>) {
    let names: Vec<&str> = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()).collect();
    let meant = |name: &str| match name.strip_prefix("mcp__") {
        Some(rest) => {
            (!rest.contains("__") || rest.ends_with("__")).then(|| format!("{}__.*", name.trim_end_matches('_')))
        }
        None => mistyped(name).map(str::to_owned),
    };
    // A matcher that several hosts share has each one's names.
    let slip = names.iter().find_map(|&name| Some((name, meant(name).filter(|it| !names.contains(&it.as_str()))?)));
    if let Some((name, meant)) = slip {
        let mended: Vec<&str> = names.iter().map(|&it| if it == name { &meant } else { it }).collect();
        let finding = sink.report(
            matcher.span(),
            format!("No tool is called {}, so the hook never fires for it. Did you mean {}?", code(name), code(&meant)),
        );
        file.offer(
            finding,
            format!("Change to {}", code(&meant)),
            vec![replace_text(matcher, &mended.join("|"))],
            |it| it.preferred(),
        );
    } else if !names.iter().any(|name| may_be_claude_tool(name)) {
        sink.report(
            matcher.span(),
            "No tool of Claude Code has such a name, so the hook never fires. Name tools, such as `Edit|Write`.",
        );
    }
}

fn check_expression(file: &ConfigFile<'_>, group: &Group<'_>, matcher: Node<'_>, text: &str, sink: &mut Sink<'_>) {
    let may_match = match Regex::new(text) {
        // JavaScript takes more than this library does, but no star with nothing before it.
        Err(_) => !pattern!(r"(^|[(|])\*").is_match(text),
        Ok(_) if text.starts_with("(?i)") => {
            let message = "JavaScript has no `(?i)`, so this hook never fires. Write each name in its own letter case.";
            sink.report(matcher.span(), message);
            return;
        }
        Ok(expression) if CLAUDE_TOOLS.iter().any(|tool| expression.is_match(tool)) => true,
        // As `^bash$` does, it names one tool in other letters.
        Ok(_)
            if text.strip_prefix('^').and_then(|it| it.strip_suffix('$')).is_some_and(|it| mistyped(it).is_some()) =>
        {
            false
        }
        Ok(_) => text.split('|').any(|choice| !pattern!(r#"^[a-z]+\((?:[^?]|$)|[ :="/]|\\\."#).is_match(choice.trim())),
    };
    if may_match {
        return;
    }
    let rule = pattern!(r"^([a-z]+)\([^()|]*\)$").captures(text).map(|it| it.extract::<1>().1[0]);
    // A rule is no regular expression, and has its tool in the right letters.
    let rule =
        rule.filter(|tool| CLAUDE_TOOLS.contains(tool) && !text.contains(['\\', '^', '$']) && !text.contains(".*"));
    let advice = match rule {
        Some(tool) => format!("Match {}, and put this in the hook's `if`.", code(tool)),
        None if text.contains("\\.") && !text.contains('(') => "No such name has a dot.".to_owned(),
        None => "Name tools, and put a rule such as `Bash(git *)` in the hook's `if`.".to_owned(),
    };
    let finding = sink.report(
        matcher.span(),
        format!("A matcher is held against a tool's name alone, so this hook never fires. {advice}"),
    );
    if let Some(tool) = rule.filter(|_| group.hooks().all(|hook| hook.is_flow() && hook.get("if").is_none())) {
        let conditions = group
            .hooks()
            .map(|hook| TextEdit::insert(hook.span().start() + 1, format!("\"if\": {}, ", double_quoted(text))));
        file.offer(
            finding,
            "Move it to `if`".to_owned(),
            conditions.chain([replace_text(matcher, tool)]).collect(),
            |it| it.preferred(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, with_group};

    fn matching(matcher: &str, more: &str) -> String {
        with_group(
            "PreToolUse",
            &format!(r#""matcher": "{matcher}", "hooks": [{{{more}"type": "command", "command": "a"}}]"#),
        )
    }

    #[test]
    fn a_rule_moves_to_the_hook() {
        check_fix(&CHECK, "`if`", &matching("Bash(git *)", ""), &matching("Bash", r#""if": "Bash(git *)", "#));
    }

    #[test]
    fn names_are_matched_exactly() {
        check_fix(&CHECK, "Write", &matching("Edit|write", ""), &matching("Edit|Write", ""));
        check_fix(&CHECK, "mcp", &matching("mcp__db", ""), &matching("mcp__db__.*", ""));
    }

    #[test]
    fn what_may_match_a_tool_is_left_alone() {
        for matcher in
            ["Write|Edit|MultiEdit", "mcp__.*__write.*", "Future.*", "^(?!Read)", "Bash|bash|shell", "Task, TaskStop"]
        {
            expect(&CHECK, &matching(matcher, ""), "");
        }
    }

    #[test]
    fn a_matcher_and_an_if_must_fit_their_event_and_each_other() {
        let group = |event: &str, matcher: &str, more: &str| {
            let hooks = format!(r#""hooks": [{{"type": "command", "command": "a"{more}}}]"#);
            crate::testing::with_group(event, &format!(r#""matcher": "{matcher}", {hooks}"#))
        };
        for (event, matcher, more, said) in [
            ("PreToolUse", "^bash$", "", "never fires"),
            ("SessionStart", "Startup", "", "never fires"),
            ("SessionEnd", "Bash", "", "never fires"),
            ("SessionStart", "startup|resume", "", ""),
            ("SessionEnd", "close|exit", "", "info"),
            ("PreCompact", "Manual", "", "never fires"),
            ("PostCompact", "compact", "", "info"),
            ("PostCompact", "manual|auto", "", ""),
            ("PreToolUse", "Bash", r#", "if": "Edit(*.ts)""#, "leaves out"),
            ("PreToolUse", "Bash|Edit", r#", "if": "Edit(*.ts)""#, ""),
        ] {
            crate::testing::expect(&CHECK, &group(event, matcher, more), said);
        }
    }

    #[test]
    fn a_condition_is_one_rule() {
        for (rule, words) in [
            ("Bash(git *)|Bash(gh *)", "a hook of its own"),
            ("Bash|Write", "a hook of its own"),
            ("git commit *", "Write a rule"),
            ("Bash(git log | grep *)", ""),
            ("mcp__db__query", ""),
        ] {
            let hooks = format!(r#""hooks": [{{"if": "{rule}", "type": "command", "command": "a"}}]"#);
            expect(&CHECK, &with_group("PreToolUse", &hooks), words);
        }
    }

    #[test]
    fn a_prompt_is_held_against_no_matcher() {
        for (matcher, said) in [("^/rename", "fires every time"), (".*", "")] {
            let group = format!(r#""matcher": "{matcher}", "hooks": [{{"type": "command", "command": "true"}}]"#);
            expect(&CHECK, &with_group("UserPromptSubmit", &group), said);
        }
    }

    #[test]
    fn only_a_rule_moves_to_the_condition() {
        for matcher in ["Bash(git commit.*)", "bash(git *)"] {
            let group = format!(r#""matcher": "{matcher}", "hooks": [{{"type": "command", "command": "true"}}]"#);
            expect(&CHECK, &with_group("PreToolUse", &group), "put a rule such as");
            assert_eq!(crate::testing::fix_titles(&CHECK, &with_group("PreToolUse", &group)), [""; 0]);
        }
    }
}
