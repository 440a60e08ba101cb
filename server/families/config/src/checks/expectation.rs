use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_project::paths::folder_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::Question;
use crate::model::file::{ConfigFile, Role};

check! {
    /// The permission rules do not decide a call as `.kleene.yaml` expects.
    ///
    /// Each item of `config.expect` is a test, with a `tool`, a `decision` and, if needed, an `argument`, a `host` and
    /// an `agent`. It is put to the rules of that folder as `kleene permit` would. So CI fails when a change to a rule,
    /// or a fault that costs the whole file, lets the call through.
    ///
    /// ```text bad
    /// //- .kleene.yaml
    /// config: { expect: [{ tool: Bash, argument: git push --force, decision: deny }] }
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Bash(git push)"]}}
    /// ```
    ///
    /// ```text good
    /// //- .kleene.yaml
    /// config: { expect: [{ tool: Bash, argument: git push --force, decision: deny }] }
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Bash(git push *)"]}}
    /// ```
    code: "config/expectation",
    severity: Error,
    reads: ConfigFile,
    when: |file| file.role == Role::Expectations,
}

const KEYS: [&str; 5] = ["tool", "argument", "decision", "host", "agent"];
const FORM: &str =
    "Write `{ tool: Bash, argument: git push, decision: deny }`, with `allow`, `ask`, `deny` or `unset`.";

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(list) = file.fields().and_then(|it| it.get("config")?.get("expect")).filter(|it| !it.is_null()) else {
        return;
    };
    if !list.is_sequence() {
        sink.report(list.first_line(), format!("`config.expect` must be a list, so nothing is tested. {FORM}"));
    }
    for item in list.items() {
        let Some((question, expected)) = read(item) else {
            sink.report(item.first_line(), format!("This is no expectation, so it tests nothing. {FORM}"));
            continue;
        };
        let (set, call) = match question.pose(file.snapshot, folder_of(file.path)) {
            Ok(posed) => posed,
            Err(cause) => {
                sink.report(item.first_line(), format!("This cannot be tested: {cause}."));
                continue;
            }
        };
        let verdict = set.decide(&call);
        if Some(verdict.name()) != expected.text() {
            let rule = verdict.deciding().map(|index| &set.rules[index]);
            let cause = rule.map_or("no rule decides it".to_owned(), |it| {
                format!("{} ({}) decides it", code(&it.text), file.place_of(it))
            });
            let message = format!(
                "{} is {}, since {cause}. Mend the rules, or this expectation.",
                code(call.to_string()),
                code(verdict.name())
            );
            sink.report(expected.span(), message).data("decision", verdict.name());
        }
    }
}

/// The question, and the decision that is expected.
fn read(item: Node<'_>) -> Option<(Question, Node<'_>)> {
    item.entries().all(|entry| KEYS.contains(&entry.name()) && entry.value.text().is_some()).then_some(())?;
    let text = |key: &str| item.get(key).and_then(Node::text).map(str::to_owned);
    let host = match text("host") {
        Some(id) => Some([Host::ClaudeCode, Host::OpenCode].into_iter().find(|host| host.facts().id == id)?),
        None => None,
    };
    let expected = item.get("decision").filter(|it| matches!(it.text(), Some("allow" | "ask" | "deny" | "unset")))?;
    Some((
        Question { host, agent: text("agent"), tool: text("tool")?, argument: text("argument").unwrap_or_default() },
        expected,
    ))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, expect};

    fn expecting(item: &str) -> String {
        format!("//- .kleene.yaml\nconfig: {{expect: [{item}]}}\n")
    }

    #[test]
    fn a_fault_that_costs_the_file_fails_it() {
        let settings = |more: &str| format!("{SETTINGS}{{\"permissions\": {{\"deny\": [\"Bash\"]}}{more}}}\n");
        let test = expecting("{tool: Bash, argument: ls, decision: deny}");
        expect(&CHECK, &(settings("") + &test), "");
        expect(&CHECK, &(settings(", \"hooks\": []") + &test), "`Bash ls` is `unset`");
    }

    #[test]
    fn one_that_cannot_be_tested_does_not_pass() {
        expect(&CHECK, &expecting("{tool: Bash, decision: denied}"), "tests nothing");
        expect(&CHECK, &expecting("{tool: bash, agent: gone, decision: deny}"), "no agent `gone`");
    }
}
