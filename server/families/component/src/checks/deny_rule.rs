use kleene_lint::{Sink, check};
use kleene_syntax::wording::{code, or};
use kleene_syntax::yaml::Node;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// A deny rule lacks a message, a suggestion, a severity or a scope.
    ///
    /// Whoever is stopped by it is not told why, or what to do instead.
    ///
    /// A deny rule is an item under a config's key that has "deny" or "denies" in it. Listing it under an agent's name
    /// gives it its scope.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// //- src/config/limits.yaml
    /// bash_denies: [{ pattern: rm }]
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// //- src/config/limits.yaml
    /// bash_denies:
    ///   - { pattern: rm, message: This deletes files, suggestion: Use git rm, severity: error, scope: all }
    /// ```
    code: "component/deny_rule",
    severity: Warning,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Behavior, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Config,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let sections = component.file.fields().into_iter().flat_map(Node::entries);
    for section in sections.filter(|section| section.name().contains("deny") || section.name().contains("denies")) {
        let scoped = section.value.entries().flat_map(|owner| owner.value.items()).map(|rule| (rule, true));
        for (rule, is_scoped) in section.value.items().map(|rule| (rule, false)).chain(scoped) {
            let keys = ["message", "suggestion", "severity", "scope"]
                .into_iter()
                .filter(|key| !(is_scoped && *key == "scope"));
            let missing: Vec<String> = keys.filter(|key| rule.get(key).is_none_or(Node::is_null)).map(code).collect();
            if !missing.is_empty() {
                sink.report(
                    rule.first_line(),
                    format!(
                        "This deny rule has no {}, so whoever meets it is left guessing. Add what is missing.",
                        or(missing)
                    ),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{CONFIG, check_changes};

    #[test]
    fn each_part_of_a_rule_is_needed() {
        check_changes(
            &CHECK,
            &[
                (CONFIG, "message", "x", "no `message`"),
                (CONFIG, "suggestion", "x", "no `suggestion`"),
                (CONFIG, "severity", "x", "no `severity`"),
                (CONFIG, "scope", "x", "no `scope`"),
            ],
        );
    }
}
