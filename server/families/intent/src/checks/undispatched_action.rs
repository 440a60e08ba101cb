use kleene_db::Snapshot;
use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::paths::file_name;
use kleene_syntax::wording::code;
use rustc_hash::FxHashSet;

use crate::Context;
use crate::model::targets::TargetKind;
use crate::model::workflow::{Workflow, add_branch};
use crate::report::{Dimension, Tally};

check! {
    /// An action for which the workflow has no branch.
    ///
    /// The `workflow.yaml` beside the mapping picks what to do by comparing the matched action with
    /// names. This action is not among them, so its requests go where unknown ones do.
    ///
    /// Nothing is reported for the fallback's action, for one that the last else-branch leads to, or
    /// where the workflow uses the action in any other way, such as to name a skill or a node.
    ///
    /// ```yaml bad
    /// intent_flags: { has_undo: { keywords: [undo] } }
    /// rules: [{ name: undo, condition: { has_undo: T }, action: undo }]
    /// //- workflow.yaml
    /// nodes:
    ///   route: { switch: "${matched_action}", cases: { ship: ship }, default: give_up }
    ///   ship: { skill: release }
    ///   undo: { skill: rollback }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_undo: { keywords: [undo] } }
    /// rules: [{ name: undo, condition: { has_undo: T }, action: undo }]
    /// //- workflow.yaml
    /// nodes:
    ///   route: { switch: "${matched_action}", cases: { ship: ship, undo: undo }, default: give_up }
    ///   ship: { skill: release }
    ///   undo: { skill: rollback }
    /// ```
    code: "intent/undispatched_action",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, targets) = (context.mapping(), &context.targets);
    let Some(rest) = &targets.workflow.dispatch.rest else { return };
    let mut settled = FxHashSet::default();
    for rule in &mapping.rules {
        let action = rule.action.text.clone();
        let is_missing = targets.of(&action).kind == TargetKind::Missing;
        if !settled.insert(&rule.action.text) || is_missing || !targets.lacks_branch(mapping, &action) {
            continue;
        }
        let workflow = targets.workflow.clone();
        let message = format!(
            "{} has no branch for {}, so requests for it are not carried out. Add one, or use an action that has one.",
            file_name(&workflow.path),
            code(&action)
        );
        sink.report(rule.action.span, message)
            .related_in(&workflow.path, rest.last_test, "the last branch")
            .data("action", action.as_str())
            .data("rule", rule.name.text.as_str())
            .fixes(move |snapshot| branch_to_node(snapshot, &workflow, &action));
    }
}

fn branch_to_node(snapshot: &Snapshot, workflow: &Workflow, action: &str) -> Option<Fix> {
    let document = snapshot.sound_yaml(&workflow.path).filter(|_| workflow.has(action))?;
    let title = format!("Add a branch for {} to {}", code(action), file_name(&workflow.path));
    Some(Fix::new(title).edit(&workflow.path, add_branch(&document, action)?).preferred())
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles};

    #[test]
    fn each_action_without_a_branch_is_reported_once() {
        check(
            &CHECK,
            r#"
intent_flags: { a: { keywords: [a] } }
rules:
  - { name: branch, condition: { a: T }, action: go }
  - { name: node, condition: { a: T }, action: undo }
#                                              ^^^^ warning: workflow.yaml has no branch for `undo`
  - { name: again, condition: { a: T }, action: undo }
  - { name: skill, condition: { a: T }, action: ship }
#                                               ^^^^ warning: `ship`
  - { name: help, condition: { a: T }, action: show_help }
#                                              ^^^^^^^^^ warning: `show_help`
  - { name: missing, condition: { a: T }, action: nothing }
  - { name: else_node, condition: { a: T }, action: search }
  - { name: else_skill, condition: { a: T }, action: find }
  - { name: else_menu, condition: { a: T }, action: show_menu }
  - { name: rest, action: show_full_help }
fallback: show_flag_help
//- workflow.yaml
nodes:
  route: { condition: "matched_action == 'go'", on_true: release, on_false: search }
  release: { skill: ship }
  search: { skill: find, on_success: ask, on_failure: undo }
  ask: { on_response: { back: undo } }
  undo: {}
//- skills/ship/SKILL.md
//- skills/find/SKILL.md
"#,
        );
    }

    #[test]
    fn a_new_fallback_has_a_branch() {
        let fallback = &crate::checks::fallback_present::CHECK;
        let before = files("  r: { if: matched_action == 'main_menu', then: ship, else: stop }\n");
        check_fix(fallback, "Add a fallback", &before, &before.replace("//-", "fallback:\n  action: main_menu\n//-"));
        assert_eq!(fix_titles(fallback, &before.replace("main_menu", "go")), [""; 0]);
    }

    fn files(nodes: &str) -> String {
        format!(
            "intent_flags: {{ a: {{ keywords: [a] }} }}\nrules: [{{ name: a, condition: {{ a: T }}, action: undo }}]\n\
             //- workflow.yaml\nnodes:\n  ship: {{}}\n  undo: {{}}\n{nodes}"
        )
    }

    #[test]
    fn the_fix_adds_a_link_to_a_chain() {
        let link = |name: &str, prose: &str, action: &str, comment: &str, next: &str| {
            format!(
                "\n  {name}:\n{prose}    condition:\n      field: matched_action{comment}\n      value: \"{action}\"\n    \
                 branches:\n      true: {action}\n      false: {next}\n"
            )
        };
        let first = |next: &str| link("is_ship", "    description: Ships\n", "ship", " # why", next);
        let (before, after) = (first("stop"), first("is_undo") + &link("is_undo", "", "undo", "", "stop"));
        check_fix(&CHECK, "Add a branch for `undo`", &files(&before), &files(&after));
        let saved = |nodes: &str| files(nodes.trim_end()).replace('\n', "\r\n").replace(".yaml\r", ".yaml");
        check_fix(&CHECK, "Add a branch", &saved(&before), &saved(&after));
    }

    #[test]
    fn the_fix_follows_a_negated_comparison() {
        let link = |name: &str, action: &str, next: &str| {
            format!("  {name}: {{ if: matched_action != '{action}', then: {next}, else: {action} }}\n")
        };
        let after = link("r", "ship", "route_undo") + &link("route_undo", "undo", "stop");
        check_fix(&CHECK, "Add a branch", &files(&link("r", "ship", "stop")), &files(&after));
    }

    #[test]
    fn the_fix_keeps_each_style() {
        // `«»` holds what the fix adds.
        for nodes in [
            "  r:\n    switch: matched_action\n    cases:\n      ship: ship # why\n«      undo: undo\n»      default: stop\n",
            "  r: { on: matched_action, cases: { 'ship': { next: ship }«, 'undo': { next: undo }» } }\n",
            "  r:\n    field: matched_action\n    cases:\n    - value: [a, b]\n      next: ship\n«    - value: [undo]\n      next: undo\n»",
            "  r:\n    routes:\n      - { when: winner.action == 'a', to: ship }\n«      - { when: winner.action == 'undo', to: undo }\n»      - { to: stop }\n",
        ] {
            let before = kleene_syntax::pattern!("«[^»]*»").replace_all(nodes, "");
            check_fix(&CHECK, "Add a branch", &files(&before), &files(&nodes.replace(['«', '»'], "")));
        }
    }

    #[test]
    fn a_branch_that_asks_or_does_more_is_not_copied() {
        for nodes in [
            "  r: { if: matched_action == 'a' && ready, then: ship, else: stop }\n",
            "  r: { switch: matched_action, cases: { a: { skill: release } } }\n",
        ] {
            let found = crate::testing::Fixture::new(&files(nodes)).all_diagnostics();
            assert!(found.iter().any(|it| it.code() == CHECK.check.code), "{nodes}");
            assert_eq!(fix_titles(&CHECK, &files(nodes)), [""; 0]);
        }
    }
}
