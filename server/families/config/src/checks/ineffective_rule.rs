use std::collections::BTreeSet;

use kleene_lint::{Severity, Sink, check};
use kleene_permissions::{Action, Call, Rule, RuleSet, claude};
use kleene_project::hosts::tools::{CLAUDE_TOOLS, OPENCODE_TOOLS};
use kleene_project::paths::file_name;
use kleene_syntax::wording::{and, code, nearest};
use kleene_syntax::yaml::double_quoted;
use kleene_syntax::{TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};

check! {
    /// A permission rule is in a form that its host rejects or never looks at.
    ///
    /// In Claude Code, only `Edit(…)` governs writing to a path and only `Read(…)` searching in one, so `Write(path)`
    /// does nothing. `WebFetch` takes only `domain:`. A path with one leading slash starts at the project's root.
    /// A rule is no list and no regular expression, and a path takes no `:*`.
    /// OpenCode has no `:*`, no `./` before a path, and no tool with a capital letter. Its `**/` misses the root, which is info.
    ///
    /// The finding gives the form that works. It is info if that form is there already, and for a tool that may be newer
    /// than Kleene. So is an allow rule of the personal settings, which costs its one user a question. There is a fix only if it lets no more calls through.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Write(vault/**)"]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Edit(vault/**)"]}}
    /// ```
    code: "config/ineffective_rule",
    severity: Warning,
    reads: ConfigFile,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for setting in file.judged().iter().map(|judged| &judged.setting) {
        match file.role {
            Role::Settings => check_claude(file, &setting.set, sink),
            _ => {
                for rule in setting.set.rules.iter().filter(|it| setting.owns(it, file.path)) {
                    check_opencode(file, rule, &setting.set.rules, sink);
                    check_any_folder(rule, &setting.set, sink);
                }
            }
        }
    }
}

fn check_claude(file: &ConfigFile<'_>, set: &RuleSet, sink: &mut Sink<'_>) {
    for (action, item, text) in file.fields().into_iter().flat_map(claude::listed) {
        let Some(flaw) = claude::flaw_of(action, text) else { continue };
        // `Edit(path)` covers more tools than `Write(path)` was written for.
        let is_whole_tool =
            |rule: &Rule| rule.action == action && text.split_once('(').is_some_and(|(tool, _)| rule.text == tool);
        let is_done = set.rules.iter().any(is_whole_tool)
            || (!flaw.working.is_empty() && flaw.working.iter().all(|rule| claude::holds_already(set, action, rule)));
        let advice = if is_done { "Other rules see to that already, so remove it.".to_owned() } else { flaw.advice() };
        let verb = ["allow", "ask about", "deny"][action as usize];
        let finding =
            sink.report(item.span(), format!("{} does not {verb} what it says: {}. {advice}", code(text), flaw.reason));
        let is_own_approval = action == Action::Allow && file_name(file.path) == "settings.local.json";
        if is_done || flaw.is_unsure || is_own_approval {
            finding.severity(Severity::Info);
        } else if !flaw.working.is_empty() && action != Action::Allow {
            // To take it away would let the few calls through that it does match.
            let kept = flaw.is_in_force.then(|| file.text[item.span()].to_owned());
            let verb = if kept.is_some() { "Add" } else { "Change to" };
            let items: Vec<String> =
                kept.into_iter().chain(flaw.working.iter().map(|rule| double_quoted(rule))).collect();
            let edits = vec![TextEdit::replace(item.span(), items.join(", "))];
            file.offer(finding, format!("{verb} {}", and(flaw.working.iter().map(code))), edits, |fix| fix.preferred());
        }
        finding.data("working", flaw.working);
    }
}

/// In OpenCode, `**/` needs a folder, so a denial that starts with it misses the file in the root.
fn check_any_folder(rule: &Rule, set: &RuleSet, sink: &mut Sink<'_>) {
    let Some((tool @ ("edit" | "read"), name)) = rule.text.split_once(": **/") else { return };
    let at_the_root = Call::new(tool, &name.replace(['*', '?'], "x"));
    if rule.action == Action::Deny && set.decide(&at_the_root).action != Some(Action::Deny) {
        let message = format!(
            "In OpenCode, {} needs a folder before the name, so {} is not denied. Deny {} too.",
            code(&rule.text),
            code(at_the_root.to_string()),
            code(name)
        );
        sink.report(rule.span, message).severity(Severity::Info);
    }
}

fn check_opencode(file: &ConfigFile<'_>, rule: &Rule, all: &[Rule], sink: &mut Sink<'_>) {
    let Some((tool, written)) = rule.text.split_once(": ") else { return };
    let is_path = ["edit", "read"].contains(&tool);
    // Only the same letters count as a slip, since a project's own tool may have any name.
    let letters = |name: &str| name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect::<BTreeSet<_>>();
    let meant = OPENCODE_TOOLS
        .split(' ')
        .find(|&it| it != tool && !tool.contains('*') && letters(it) == letters(tool) && nearest(tool, [it]).is_some());
    let (reason, working) = match written {
        _ if CLAUDE_TOOLS.contains(&tool) && written == "*" => {
            ("the names of tools are in lower case", Some(tool.to_lowercase()))
        }
        "*" if let Some(meant) = meant => ("it has no tool of that name", Some(meant.to_owned())),
        _ if tool == "bash" && pattern!(r"^[a-z0-9_./ -]+:\*$").is_match(written) && !written.contains(" run ") => {
            ("`:*` is Claude Code's form, and here the colon is a plain character", Some(written.replace(":*", " *")))
        }
        _ if tool == "bash" && pattern!(r#"^[^"']*( \| | && )"#).is_match(written) && rule.action != Action::Allow => {
            ("each command of a pipeline or a chain is judged by itself", None)
        }
        _ if is_path && written.starts_with("./") => {
            ("a path starts at the project's root, without `./`", Some(written[2..].to_owned()))
        }
        _ if is_path && written.starts_with('/') => ("a path starts at the project's root, without `/`", None),
        _ => return,
    };
    let is_done = working
        .as_ref()
        .is_some_and(|it| all.iter().any(|other| other.action == rule.action && other.text == format!("{tool}: {it}")));
    let advice = working.as_ref().map_or("Reword it, or remove it.".to_owned(), |it| format!("Write {}.", code(it)));
    let finding =
        sink.report(rule.span, format!("In OpenCode, {} matches no such call: {reason}. {advice}", code(&rule.text)));
    // The names of scripts do have colons, as in `rake db:*`. Options and the commands of git have none.
    let may_be_meant = written.ends_with(":*") && written.contains(' ') && !pattern!(r"^git | -\S*$").is_match(written);
    match working {
        Some(_) if is_done || may_be_meant => _ = finding.severity(Severity::Info),
        Some(working) => {
            let edits = vec![TextEdit::replace(rule.span, double_quoted(&working))];
            file.offer(finding, format!("Change to {}", code(working)), edits, |fix| fix.preferred());
        }
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, fix_titles, with_rules};

    #[test]
    fn a_denial_gets_the_form_that_works() {
        for (written, working) in [
            ("Write(a/**)", "Edit(a/**)"),
            ("Grep(a)", "Read(a)"),
            ("WebFetch(https://a.example/b)", "WebFetch(domain:a.example)"),
            ("Read(/etc/passwd)", "Read(//etc/passwd)"),
            ("Read($HOME/.ssh/**)", "Read(~/.ssh/**)"),
            ("Read(*.{pem,key})", r#"Read(*.pem)", "Read(*.key)"#),
            ("Bash(rm :*)", "Bash(rm *)"),
            ("bash(rm *)", "Bash(rm *)"),
            ("Bash(rm *", "Bash(rm *)"),
            ("mcp__db__.*", "mcp__db__*"),
        ] {
            let settings = |rule: &str| with_rules(&format!(r#""deny": ["{rule}"]"#));
            expect(&CHECK, &settings(working), "");
            let mended =
                if written.starts_with("Read(") { format!(r#"{written}", "{working}"#) } else { working.to_owned() };
            check_fix(&CHECK, "", &settings(written), &settings(&mended));
        }
    }

    #[test]
    fn the_advice_for_a_doubled_prefix_mark_works() {
        expect(&CHECK, &with_rules(r#""deny": ["Bash(cp .env:*::*)"]"#), "Write `Bash(cp .env*)`");
    }

    #[test]
    fn an_allow_is_left_to_its_author() {
        assert_eq!(fix_titles(&CHECK, &with_rules(r#""allow": ["Write(a/**)"]"#)), [""; 0]);
    }

    #[test]
    fn it_is_info_beside_the_form_that_works_and_for_an_unknown_tool() {
        expect(&CHECK, &with_rules(r#""deny": ["Write(a/b/**)", "Edit(a/**)"]"#), "info");
        expect(&CHECK, &with_rules(r#""allow": ["Write(a/**)", "Write"]"#), "info");
        expect(&CHECK, &with_rules(r#""deny": ["run_shell"]"#), "info");
        expect(&CHECK, &with_rules(r#""deny": ["FutureTool(a)"]"#), "");
    }

    #[test]
    fn opencode_has_its_own_traps() {
        let agent = |rules: &str| format!("//- .opencode/agent/a.md\n---\npermission: {rules}\n---\n");
        check_fix(&CHECK, "Change", &agent("{edit: {./a/*: deny}}"), &agent("{edit: {\"a/*\": deny}}"));
        expect(&CHECK, &agent("{bash: {'rm:*': deny}}"), "Write `rm *`");
        expect(&CHECK, &agent("{bash: {'curl * | sh': deny}}"), "judged by itself");
        expect(&CHECK, &agent("{bash: {'npm run test:*': deny}}"), "");
    }

    #[test]
    fn a_wider_rule_sees_to_it_among_many_denials() {
        let denials: Vec<String> = (0..12).map(|it| format!("\"Edit(**/*key{it}*.json)\"")).collect();
        let lists = format!(r#""allow": ["Write(src/**)", "Edit(**)"], "deny": [{}]"#, denials.join(", "));
        expect(&CHECK, &with_rules(&lists), "Other rules see to that already");
    }

    #[test]
    fn a_last_star_may_be_the_shells() {
        expect(&CHECK, &with_rules(r#""deny": ["Bash(rm -rf /*:*)"]"#), "info");
        expect(&CHECK, &with_rules(r#""deny": ["Bash(git * --force:*)"]"#), "warning");
    }

    #[test]
    fn a_slip_in_a_tools_name_is_no_newer_tool() {
        expect(&CHECK, &with_rules(r#""deny": ["Bsah(rm *)"]"#), "Write `Bash(rm *)`");
        expect(&CHECK, &with_rules(r#""deny": ["Monitor(rm *)"]"#), "");
        let permission = |rules: &str| format!("//- opencode.json\n{{\"permission\": {{{rules}}}}}\n");
        for (rules, said) in [
            (r#""bahs": "deny""#, "Write `bash`"),
            (r#""web_fetch": "deny""#, "Write `webfetch`"),
            (r#""lint": "deny""#, ""),
            (r#""bash": {"git push:*": "deny"}"#, "warning"),
            (r#""bash": {"rake db:*": "deny"}"#, "info"),
            (r#""bash": {"npm run test:*": "allow"}"#, ""),
            (r#""edit": {"**/.env": "deny"}"#, "`edit .env` is not denied"),
            (r#""edit": {"**/.env": "deny", ".env": "deny"}"#, ""),
            (r#""edit": {"/etc/*": "deny"}"#, "without `/`"),
        ] {
            expect(&CHECK, &permission(rules), said);
        }
    }

    #[test]
    fn rules_that_run_together_are_split() {
        for (written, advice) in [
            ("Bash(touch:*, rm:*)", "Write `Bash(touch:*)` and `Bash(rm:*)`"),
            ("Bash(touch:*), Read(a)", "Write `Bash(touch:*)` and `Read(a)`"),
            ("Read(.env, keys/**)", "Write `Read(.env)` and `Read(keys/**)`"),
            ("Bash(cut -d, -f1 *)", ""),
            ("Bash(node -e f(a), g(b))", ""),
            ("Read(Notes, old/**)", ""),
        ] {
            expect(&CHECK, &with_rules(&format!(r#""deny": ["{written}"]"#)), advice);
        }
    }

    #[test]
    fn the_marks_of_another_kind_of_pattern_are_plain_characters() {
        for (written, advice) in [
            ("Bash(^rm)", "Write `Bash(rm *)`"),
            ("Bash(rm.*)", "Write `Bash(rm *)`"),
            ("Bash(^git push .*)", "Write `Bash(git push *)`"),
            ("Read(.env:*)", "Write `Read(.env*)`"),
            ("Bash(cat .*)", ""),
            ("Bash(./.*)", ""),
        ] {
            expect(&CHECK, &with_rules(&format!(r#""deny": ["{written}"]"#)), advice);
        }
    }

    #[test]
    fn a_personal_approval_costs_only_a_question() {
        for (action, severity) in [("allow", "info"), ("deny", "warning")] {
            let settings = format!("{{\"permissions\": {{\"{action}\": [\"Write(a/**)\"]}}}}");
            crate::testing::expect(&CHECK, &format!("//- .claude/settings.local.json\n{settings}\n"), severity);
        }
    }
}
