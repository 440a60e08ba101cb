use kleene_lint::{Sink, check};
use kleene_permissions::proof::cancellations;
use kleene_permissions::{Form, Rule};
use kleene_syntax::wording::{code, count};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::own_rules;

check! {
    /// A `"*"` comes after more specific patterns, and cancels them.
    ///
    /// In OpenCode the last pattern that matches wins. There is no fix, since either order may be the one that is
    /// meant. A switch under `tools` counts as a rule before all permissions, and takes the permission of its tool
    /// there with it, so a `"*"` can cancel a rule that is written below it.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: { "rm *": deny, "*": allow } }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: { "*": allow, "rm *": deny } }
    /// ---
    /// ```
    code: "component/permission_order",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents().into_iter().filter(|agent| agent.get("permission").is_some()) {
        let set = own_rules(agent);
        for (wildcard, cancelled, witness) in cancellations(&set) {
            let (wildcard, first) = (&set.rules[wildcard], &set.rules[cancelled[0]]);
            let is_from_switch = |rule: &Rule| rule.form == Form::Switch || rule.span.start() > wildcard.span.start();
            let (place, advice) = match cancelled.iter().any(|&index| is_from_switch(&set.rules[index])) {
                true => {
                    ("that `tools` puts before it", "Remove the switch from `tools`, and write the rule below `\"*\"`.")
                }
                false => ("above it", "Put `\"*\"` first."),
            };
            let message = format!(
                "The last pattern that matches wins, so this cancels {} {place}: {} is {}. {advice}",
                count(cancelled.len(), "rule"),
                code(witness.to_string()),
                code(wildcard.action.name())
            );
            let finding = sink.report(wildcard.span, message).related(first.span, "the first that is cancelled");
            finding.data("witness", witness.to_json());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, fixed_agent};

    #[test]
    fn there_is_no_fix() {
        assert_eq!(fixed_agent("permission: {bash: {'ls': allow, '*': deny}}"), None);
    }

    #[test]
    fn a_switch_takes_its_permission_before_the_wildcard() {
        let fields =
            "tools: {bash: false}\npermission:\n  '*': allow\n# ^^^ warning: Remove the switch\n  bash: deny\n";
        check(&CHECK, &format!("//- .opencode/agent/a.md\n---\n{fields}---\n"));
    }

    #[test]
    fn only_a_rule_with_another_action_is_cancelled() {
        check(
            &CHECK,
            r#"
//- .opencode/agent/a.md
---
permission:
  bash: { ls: allow, rm: deny, "*": deny }
#                              ^^^ warning: cancels 1 rule above it
  edit: { a: deny, "*": deny }
---
"#,
        );
    }
}
