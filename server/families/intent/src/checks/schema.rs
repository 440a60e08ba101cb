use kleene_lint::{Sink, check};
use kleene_syntax::TextEdit;

use crate::Context;
use crate::report::{Dimension, Tally};

check! {
    /// A part of a mapping that has the wrong shape.
    ///
    /// Without `intent_flags` as a map and `rules` (or `intent_rules`) as a list, nothing can be routed,
    /// and nothing else is checked. A malformed rule is left out, and the others are still analysed.
    ///
    /// ```yaml bad
    /// intent_flags:
    ///   has_ship: { keywords: [ship] }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T } }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_ship: { keywords: [ship] }
    /// rules:
    ///   - { name: ship, condition: { has_ship: T }, action: release }
    /// ```
    code: "intent/schema",
    severity: Error,
    reads: Context,
    traits: Tally::under(Dimension::Structure),
    when: |_| true,
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let mapping = context.mapping();
    for fault in &mapping.faults {
        let fix = fault.meant.map(|key| {
            mapping.fix(format!("Change to `{key}`"), [TextEdit::replace(fault.span, key)]).preferred().uncovering()
        });
        sink.report(fault.span, &fault.message).offer(fix);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_all};

    #[test]
    fn a_missing_section_stops_the_analysis() {
        check_all("intent_flags: {}\nrule: []\n#<^^ error schema: Did you mean `rules`?\n");
        check_all("intent_flags: [a]\n#             ^^^ error schema: is a list\nrules: [{}]\n");
    }

    #[test]
    fn a_malformed_rule_costs_only_itself() {
        check_all(
            r#"
intent_flags:
  has_ship: { keywords: [ship] }
  has_undo: { keyword: [undo] }
#             ^^^^^^^ error schema: Did you mean `keywords`?
rules:
  - just text
#   ^^^^^^^^^ error schema: This rule is text
  - { name: a, condition: { has_ship: T }, action: ship, priority: high }
#                                                                  ^^^^ error schema: its priority is text
  - { name: b, conditon: { has_undo: T }, action: ship }
#              ^^^^^^^^ error schema: Did you mean `condition`?
  - { name: c, condition: { has_shp: T }, action: show_help }
#                           ^^^^^^^ error undeclared_flag: has_ship
fallback: { action: show_menu }
//- skills/ship/SKILL.md
---
name: ship
description: Ships.
---
"#,
        );
    }

    #[test]
    fn misplaced_conditions_do_not_make_a_catch_all() {
        check_all(
            r#"
intent_flags: { a: { keywords: [a] }, b: { keywords: [b] } }
rules:
  - { name: a, when: { a: T }, action: show_help }
#              ^^^^ error schema: Did you mean `condition`?
  - name: b
    conditions:
    b: T
#   ^ error schema: Put it under `conditions:`
    action: show_help
fallback_action: show_menu
//- .claude-plugin/plugin.json
{"name": "kit"}
"#,
        );
    }

    #[test]
    fn a_misspelt_key_that_would_change_a_route_is_reported() {
        check(
            &CHECK,
            r#"
intent_flags: {}
rules:
  - { name: a, priorty: 1, action: x, notes: any }
#              ^^^^^^^ error: Did you mean `priority`?
"#,
        );
    }

    #[test]
    fn empty_keywords() {
        check(
            &CHECK,
            "intent_flags:\n  a:\n    keywords:\n      - #12\n#     ^ error: quotes\n      - ''\n#       ^^ error: every request\nrules: []\n",
        );
    }

    #[test]
    fn keywords_are_the_text_as_written() {
        check(
            &CHECK,
            "intent_flags:\n  a:\n    keywords:\n      - 404\n      - no\n      - ?\n      - a: b\n#       ^^^^ error: Put it in quotes\nrules: []\n",
        );
    }
}
