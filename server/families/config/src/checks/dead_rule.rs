use kleene_lint::{Severity, Sink, check};
use kleene_permissions::opencode::{Access, Replaced};
use kleene_permissions::proof::{Fate, canceller, denials_taken_back};
use kleene_permissions::{Action, Call, Form};
use kleene_project::hosts::Host;
use kleene_syntax::wording::{code, count};

use crate::model::file::ConfigFile;
use crate::model::rules::{Judged, Setting};

check! {
    /// A permission rule never gets its way: other rules decide otherwise for every call that it covers.
    ///
    /// In Claude Code, deny beats ask and ask beats allow, so an allow is no exception to a wider denial. In OpenCode
    /// the last rule that matches wins, so a wider rule below a denial cancels it, and so does an agent's `"*"`.
    ///
    /// It is proved on automata, for one rule or several together. `data.witness` is a call that shows it when it is
    /// given to `kleene permit`. There is no fix, since only the author knows which rule is meant. An ask that
    /// stands among the denials too is info, since both were written to stop the call.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permissions": {"allow": ["Bash(git status)"], "deny": ["Bash(git *)"]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"allow": ["Bash(git *)"], "deny": ["Bash(git push *)"]}}
    /// ```
    code: "config/dead_rule",
    severity: Warning,
    reads: ConfigFile,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for Judged { setting, fates } in file.judged() {
        let set = &setting.set;
        for (index, fate) in fates {
            let Fate::Dead { by, witness } = fate else { continue };
            // A `"*"` below other rules has `component/permission_order`.
            if canceller(set, *index, by).is_some() {
                continue;
            }
            let (rule, names) = (&set.rules[*index], setting.names(by));
            let (cause, advice) = match set.host {
                Host::OpenCode => ("the last rule that matches wins", "Move it below, or remove it."),
                _ => ("deny beats ask, and ask beats allow", "Narrow the other, or remove this one."),
            };
            let message = format!(
                "This {} never decides, since {cause}: all that it covers goes to {names}. {} is {}. {advice}",
                rule.action.name(),
                code(witness.to_string()),
                code(set.decide(witness).name())
            );
            let is_denied_too = rule.action == Action::Ask
                && by.iter().map(|&it| &set.rules[it]).any(|it| it.action == Action::Deny && it.text == rule.text);
            let severity = if is_denied_too { Severity::Info } else { Severity::Warning };
            setting.explain(sink.report(rule.span, message).severity(severity), by, witness);
        }
        report_taken_back(file, setting, sink);
        setting
            .replaced
            .iter()
            .filter(|it| setting.owns(&it.switch, file.path))
            .for_each(|it| report_replaced(setting, it, sink));
    }
}

fn report_taken_back(file: &ConfigFile<'_>, setting: &Setting, sink: &mut Sink<'_>) {
    let mut all = if setting.agent.is_some() { denials_taken_back(&setting.set) } else { Vec::new() };
    all.sort_by_key(|&(_, catch_all, _)| catch_all);
    for group in all.chunk_by(|one, other| one.1 == other.1) {
        let (rule, witness) = (&setting.set.rules[group[0].1], &group[0].2);
        let denials: Vec<usize> = group.iter().map(|&(denial, ..)| denial).collect();
        if rule.path == file.path {
            let message = format!(
                "An agent's rules come after the project's, so this cancels {} there, such as {}. {} is `allow`. Remove this, or repeat them below it.",
                count(denials.len(), "denial"),
                setting.names(&denials[..1]),
                code(witness.to_string())
            );
            setting.explain(sink.report(rule.span, message), &denials, witness);
        }
    }
}

fn report_replaced(setting: &Setting, Replaced { tool, switch }: &Replaced, sink: &mut Sink<'_>) {
    let witness = Call::new(tool, "x");
    let verdict = setting.set.decide(&witness);
    // If its replacement denies and is cancelled, that has a finding of its own.
    let is_cancelled = verdict.matches.iter().any(|&it| setting.set.rules[it].action == Action::Deny);
    let is_by_switch = verdict.deciding().is_some_and(|it| setting.set.rules[it].form == Form::Switch);
    if switch.action == Action::Deny
        && Access::of(&setting.set, tool).otherwise == Action::Allow
        && !is_cancelled
        && verdict.action == Some(Action::Allow)
    {
        let other = if is_by_switch { "A later switch".to_owned() } else { code(format!("permission.{tool}")) };
        let message = format!(
            "{other} takes the place of this switch, so {} is `allow`. Keep one of the two.",
            code(witness.to_string())
        );
        setting.explain(sink.report(switch.span, message), &verdict.matches[..1], &witness);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{expect, with_rules};

    fn agent(fields: &str) -> String {
        format!("//- .opencode/agent/a.md\n---\n{fields}\n---\n")
    }

    #[test]
    fn several_rules_may_cover_one_together() {
        let lists = r#""allow": ["Bash(git push *)"], "ask": ["Bash(git push)"], "deny": ["Bash(git* push *)"]"#;
        expect(
            &CHECK,
            &with_rules(lists),
            "goes to `Bash(git push)` and `Bash(git* push *)`. `Bash git push x` is `deny`",
        );
        expect(&CHECK, &with_rules(&lists.replace(r#""Bash(git push)""#, "")), "");
    }

    #[test]
    fn a_command_that_is_named_in_full_comes_before_a_wildcard() {
        expect(&CHECK, &with_rules(r#""ask": ["Bash(zork push)"], "deny": ["Bash(zork *)"]"#), "");
        expect(
            &CHECK,
            &with_rules(r#""ask": ["Bash(zork push *)"], "deny": ["Bash(zork:*)"]"#),
            "This ask never decides",
        );
    }

    #[test]
    fn a_denial_of_reading_stops_edits_too() {
        expect(
            &CHECK,
            &with_rules(r#""allow": ["Edit(.env.example)"], "deny": ["Read(.env*)"]"#),
            "`Edit .env.example` is `deny`",
        );
    }

    #[test]
    fn in_opencode_a_later_rule_cancels_a_denial() {
        expect(&CHECK, &agent("permission: {bash: {'touch a*': deny, 'touch *': allow}}"), "This deny never decides");
        expect(&CHECK, &agent("permission: {bash: {'touch *': deny, 'touch a*': allow}}"), "");
        expect(
            &CHECK,
            &agent("tools: {bash: false}\npermission: {bash: {'rm *': deny}}"),
            "takes the place of this switch",
        );
        let project = "//- opencode.json\n{\"permission\": {\"bash\": {\"rm *\": \"deny\"}}}\n";
        expect(&CHECK, &(agent("permission: {bash: allow}") + project), "cancels 1 denial there");
        expect(&CHECK, &(agent("permission: {bash: {'rm tmp/*': allow}}") + project), "");
    }

    #[test]
    fn only_some_switches_stand_for_edit() {
        let with =
            |other: &str| format!("//- .opencode/agents/a.md\n---\ntools: {{edit: false, {other}: true}}\n---\n");
        expect(&CHECK, &with("patch"), "takes the place of this switch");
        expect(&CHECK, &with("multiedit"), "");
    }

    #[test]
    fn an_ask_that_is_denied_in_the_same_words_is_info() {
        for (denied, severity) in [("Bash(rm -r:*)", "info"), ("Bash", "warning")] {
            let lists = format!(r#""ask": ["Bash(rm -r:*)"], "deny": ["{denied}"]"#);
            crate::testing::expect(&CHECK, &crate::testing::with_rules(&lists), severity);
        }
    }
}
