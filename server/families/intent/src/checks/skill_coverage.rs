use kleene_lint::{Sink, check};
use kleene_project::root::name_of;
use kleene_syntax::wording::code;

use crate::Context;
use crate::repair::rule_for_skill;
use crate::report::{Dimension, Tally};

check! {
    /// A skill of the plugin that no rule leads to.
    ///
    /// However a user words the request, the mapping never picks this skill. A rule covers a skill
    /// when its action names it, invokes it through `actions:`, or is a workflow node that reaches it.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// //- skills/release/SKILL.md
    /// //- skills/rollback/SKILL.md
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: undo, condition: { has_undo: T }, action: rollback }
    /// //- skills/release/SKILL.md
    /// //- skills/rollback/SKILL.md
    /// ```
    code: "intent/skill_coverage",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    for skill in context.targets.uncovered(context.mapping()) {
        let facts = &context.targets.skills()[skill];
        let path = context.mapping().path.clone();
        let file = name_of(context.snapshot, &facts.path);
        let message = format!(
            "No rule leads to the skill {} ({file}), so no request can choose it. Add a rule with that action.",
            code(&facts.name)
        );
        sink.report(context.mapping().rules_key(), message)
            .related_in(&facts.path, facts.name_span.unwrap_or_default(), "the skill")
            .data("skill", facts.name.as_str())
            .search_fixes(move |snapshot| rule_for_skill(snapshot, &path, skill));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn every_way_of_naming_a_skill_covers_it() {
        check(
            &CHECK,
            r#"
intent_flags: {}
rules:
#<^^^ warning: `unreached` (skills/unreached/SKILL.md)
#<^^^ warning: `listed` (extra/listed/SKILL.md)
  - { name: a, action: by-name }
  - { name: b, action: by-folder }
  - { name: c, action: delegate_by-prefix }
  - { name: d, action: in_table }
  - { name: e, action: start }
actions:
  in_table: { type: invoke_skill, skill: "kit:by-table" }
//- workflow.yaml
nodes:
  start: { branches: { on_true: next } }
  next: { actions: [{ skill: by-node }], on_failure: start }
  island: { skill: unreached }
//- .claude-plugin/plugin.json
{ "skills": ["./extra/"] }
//- extra/listed/SKILL.md
//- skills/one/SKILL.md
---
name: by-name
---
//- skills/by-folder/SKILL.md
---
name: two
---
//- skills/by-prefix/SKILL.md
//- skills/by-table/SKILL.md
//- skills/by-node/SKILL.md
//- skills/unreached/SKILL.md
//- skills/_archive/old/SKILL.md
"#,
        );
    }

    #[test]
    fn the_fix_uses_the_skills_own_phrases() {
        check_fix(
            &CHECK,
            "Add a rule for `kit-undo`",
            r#"
intent_flags:
  has_ship:
    keywords: [ship]
rules:
  # The menu.
  - name: menu
    conditions: {}
    action: kit-ship
//- skills/kit-ship/SKILL.md
//- skills/kit-undo/SKILL.md
---
description: Use for "roll back" or "undo [version]".
---
"#,
            r#"
intent_flags:
  has_ship:
    keywords: [ship]
  has_undo:
    keywords: [undo, roll back]
rules:
  - name: undo
    conditions:
      has_undo: T
    action: kit-undo
  # The menu.
  - name: menu
    conditions: {}
    action: kit-ship
"#,
        );
    }
}
