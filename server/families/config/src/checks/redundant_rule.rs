use kleene_lint::{Sink, check};
use kleene_permissions::proof::Fate;
use kleene_permissions::{Action, Form};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::remove_item;

use crate::model::file::{ConfigFile, Role};
use crate::model::rules::Judged;

check! {
    /// A permission rule changes no decision, since other rules say the same of all that it covers.
    ///
    /// All the rules that are reported can go together. A rule of the shared settings is not called redundant for one
    /// in `settings.local.json`, nor one of an agent for one of its project, nor any for a host's default.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permissions": {"allow": ["Bash(git status)", "Bash(git *)"]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"allow": ["Bash(git *)"]}}
    /// ```
    code: "config/redundant_rule",
    severity: Info,
    reads: ConfigFile,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for Judged { setting, fates } in file.judged() {
        for (index, fate) in fates {
            let (rule, Fate::Redundant { by, witness }) = (&setting.set.rules[*index], fate) else { continue };
            // OpenCode's own examples switch a tool off and deny it too.
            if rule.form == Form::Switch || by.iter().any(|&it| setting.set.rules[it].form == Form::Switch) {
                continue;
            }
            let message = format!(
                "This changes no decision: without it, {} would {} all that it does, such as {}. It can go.",
                setting.names(by),
                ["allow", "ask about", "deny"][rule.action as usize],
                code(witness.to_string())
            );
            let finding = setting.explain(sink.report(rule.span, message), by, witness).fade();
            let list = file
                .fields()
                .filter(|_| file.role == Role::Settings)
                .and_then(|it| it.get("permissions")?.get(Action::name(rule.action)));
            let edits =
                list.and_then(|list| remove_item(list, list.items().position(|item| item.span() == rule.span)?));
            edits
                .into_iter()
                .for_each(|edits| file.offer(finding, "Remove this rule".to_owned(), edits, |fix| fix.preferred()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect, with_rules};

    #[test]
    fn of_two_that_are_alike_one_stays() {
        let (both, one) = (r#""deny": ["Bash(rm:*)", "Bash(rm *)"]"#, r#""deny": ["Bash(rm:*)"]"#);
        expect(&CHECK, &with_rules(both), "\"Bash(rm *)\" This changes no decision");
        check_fix(&CHECK, "Remove", &with_rules(both), &with_rules(one));
    }

    #[test]
    fn the_shared_file_does_not_lean_on_the_local_one() {
        let local =
            |rule: &str| format!("//- .claude/settings.local.json\n{{\"permissions\": {{\"allow\": [\"{rule}\"]}}}}\n");
        expect(&CHECK, &(with_rules(r#""allow": ["Bash(ls)"]"#) + &local("Bash")), "");
        expect(&CHECK, &(with_rules(r#""allow": ["Bash"]"#) + &local("Bash(ls)")), "\"Bash(ls)\"");
    }

    #[test]
    fn the_last_of_a_list_of_lines_takes_the_comma_before_it_along() {
        let rules = |allowed: &str| {
            with_rules(&format!("\"allow\": [\n  \"Bash(npm *)\"{allowed}\n], \"deny\": [\"Bash(rm *)\"]"))
        };
        crate::testing::check_fix(&CHECK, "Remove", &rules(",\n  \"Bash(npm test)\""), &rules(""));
    }
}
