use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, count};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::permissions::pattern_maps;

check! {
    /// A `"*"` comes after more specific patterns, and cancels them.
    ///
    /// In OpenCode the last pattern that matches wins. There is no fix, since either order may be the one that is
    /// meant.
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
    for agent in component.file.opencode_agents() {
        for map in agent.get("permission").into_iter().chain(pattern_maps(agent).map(|entry| entry.value)) {
            let Some((wildcard, action)) = map.entry("*").and_then(|wildcard| Some((wildcard, wildcard.value.text()?)))
            else {
                continue;
            };
            let earlier = map.entries().take_while(|rule| rule.name() != "*");
            let cancelled: Vec<_> =
                earlier.filter(|rule| rule.value.leaves().any(|own| own.text() != Some(action))).collect();
            if let Some(first) = cancelled.first() {
                let message = format!(
                    "The last pattern that matches wins, so this cancels {} above it: all is {}. Put `\"*\"` first.",
                    count(cancelled.len(), "rule"),
                    code(action)
                );
                sink.report(wildcard.key.span(), message).related(first.key.span(), "the first that is cancelled");
            }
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
