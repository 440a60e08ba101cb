use kleene_lint::{Sink, check};
use kleene_project::root::name_of;
use kleene_syntax::wording::code;

use crate::Context;
use crate::model::targets::TargetKind;
use crate::report::{Dimension, Tally};

check! {
    /// The actions of a mapping were not compared with its plugin's skills.
    ///
    /// An action that names nothing, or a skill that no rule leads to, would go unseen.
    ///
    /// Either no folder above the mapping, inside its root, has `.claude-plugin/` or `skills/`, or a
    /// file that could define an action does not parse. Routing is checked as usual.
    ///
    /// ```yaml bad
    /// intent_flags: {}
    /// rules: []
    /// fallback: { action: release }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: {}
    /// rules: []
    /// fallback: { action: release }
    /// //- skills/release/SKILL.md
    /// ```
    code: "intent/actions_unchecked",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Structure),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, targets) = (context.mapping(), &context.targets);
    let message = match (&targets.plugin, &targets.unreadable) {
        (None, _) => "Actions were not checked, because no folder above this file has `.claude-plugin/` or `skills/`. Keep the mapping inside its plugin.".to_owned(),
        (_, Some(file)) if mapping.outcomes.iter().any(|outcome| targets.of(&outcome.action).kind == TargetKind::Missing) => {
            format!("Some actions were not checked, because {} cannot be read. Mend that file.", code(name_of(context.snapshot, file)))
        }
        _ => return,
    };
    sink.report(mapping.rules_key(), message);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_all};

    #[test]
    fn a_broken_workflow_is_unknown_and_floods_nothing() {
        check_all(
            r#"
intent_flags: { a: { keywords: [a] } }
rules: [{ name: a, condition: { a: T }, action: some_node }]
#<^^^ info actions_unchecked: `workflow.yaml` cannot be read
fallback_action: other_node
//- workflow.yaml
nodes: [
//- skills/ship/SKILL.md
---
name: ship
description: Ships.
---
"#,
        );
    }

    #[test]
    fn a_plugin_outside_the_root_does_not_count() {
        check(
            &CHECK,
            "//- skills/a/SKILL.md\n//- b/.git/HEAD\n//- b/intent-mapping.yml\nintent_flags: {}\nrules: []\n#<^^^ info: no folder above\n",
        );
    }
}
