use kleene_lint::{Sink, check};
use kleene_syntax::yaml::edit::remove_entries;
use rustc_hash::FxHashSet;

use crate::Context;
use crate::repair::rules_for_flag;
use crate::report::{Dimension, Tally};

check! {
    /// A flag that no rule wants T or F.
    ///
    /// Its keywords have no effect on routing, which usually means that a rule is missing.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    ///   - { name: undo, condition: { has_undo: T }, action: rollback }
    /// ```
    code: "intent/unused_flag",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Gaps),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let mapping = context.mapping();
    let conditions = || mapping.rules.iter().flat_map(|rule| &rule.conditions);
    let effective = mapping.rules.iter().flat_map(|rule| rule.effective()).map(|condition| &condition.name.text);
    let used: FxHashSet<&String> = effective.chain(&mapping.names_in_malformed_rules).collect();
    let named: FxHashSet<&String> = conditions().map(|condition| &condition.name.text).collect();
    for (id, flag) in mapping.flags.iter().enumerate().filter(|(_, flag)| !used.contains(&flag.name.text)) {
        let label = context.routing.flag_label(id);
        let message = format!(
            "No rule wants {label} to be T or F, so its keywords change no route. Add a rule for it, or remove it."
        );
        // A rule that names it as U would be left with an undeclared flag.
        let (routing, is_removable) = (context.routing.clone(), !named.contains(&flag.name.text));
        sink.report(flag.name.span, message).data("flag", flag.name.text.as_str()).search_fixes(move |snapshot| {
            let mapping = &routing.mapping;
            let flags = mapping.flags_entry().filter(|_| is_removable);
            let removal = flags.and_then(|flags| remove_entries(flags.value, &[&mapping.flags[id].name.text]));
            let remove = removal.map(|edits| mapping.fix(format!("Remove the flag {label}"), edits));
            rules_for_flag(snapshot, &mapping.path, id).into_iter().chain(remove)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles};

    #[test]
    fn the_new_rule_leads_to_the_skill_most_like_the_flag_and_can_win() {
        let files = |rule: &str| {
            format!(
                "# kleene: engine=first-match
intent_flags: {{ has_ship: {{ keywords: [ship] }}, has_undo: {{ keywords: [unship] }} }}
rules:
{rule}  - {{ name: ship, condition: {{ has_ship: T }}, action: kit-ship }}
//- skills/kit-ship/SKILL.md
//- skills/kit-undo/SKILL.md
"
            )
        };
        assert_eq!(fix_titles(&CHECK, &files(""))[0], "Add the rule `undo`: \"unship\" goes to `kit-undo`");
        check_fix(
            &CHECK,
            "`kit-undo`",
            &files(""),
            &files("  - { name: undo, condition: { has_undo: T }, action: kit-undo }\n"),
        );
    }

    #[test]
    fn a_flag_that_is_only_ever_u_is_unused() {
        check(
            &CHECK,
            r#"
intent_flags:
  a: { keywords: [a] }
  b: { keywords: [b] }
# ^ warning: No rule wants `b`
  c: { keywords: [c] }
# ^ warning: No rule wants `c`
rules: [{ name: a, condition: { a: F, b: U }, action: x }]
"#,
        );
    }
}
