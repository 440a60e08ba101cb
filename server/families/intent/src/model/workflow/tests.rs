use kleene_syntax::Text;
use kleene_syntax::yaml::Document;

use super::Dispatch;

/// The literals, those with a branch followed by where it leads, and whether the dispatch is by comparisons alone.
fn read(nodes: &str) -> (String, bool) {
    let text = Text::new(format!("nodes:\n  {}\n", nodes.replace('\n', "\n  ")));
    let document = Document::parse(&text);
    assert!(document.errors().is_empty(), "{nodes}");
    let dispatch = Dispatch::read(document.root());
    let describe = |literal: &super::Literal| {
        assert_eq!(text[literal.span], literal.text);
        let branch = dispatch.branch(&literal.text);
        branch.map_or(literal.text.clone(), |it| format!("{}>{}", literal.text, it.values.join("+")))
    };
    (dispatch.literals.iter().map(describe).collect::<Vec<_>>().join(" "), dispatch.rest.is_some())
}

fn under(condition: &str) -> (String, bool) {
    read(&format!("r:\n  condition: {condition}\n  branches: {{ on_true: x, on_false: y }}"))
}

#[test]
fn comparisons_are_found_in_every_form() {
    for (condition, expected) in [
        ("{ type: state_equals, field: computed.matched_action, value: a }", "a>x"),
        ("{ type: state_check, field: matched_action, operator: not_equals, value: 'a' }", "a>y"),
        ("{ field: matches.winner.action, operator: in, values: [a, \"b\"] }", "a>x b>x"),
        ("{ field: '${matched_action}', one_of: [a] }", "a>x"),
        ("{ matched_action: a }", "a>x"),
        ("{ not: { matched_action: a } }", "a>y"),
        ("{ type: any_of, conditions: [{ field: matched_action, value: a }, { field: mode, value: b }] }", "a>x"),
        ("{ expression: \"matched_action == 'a' || 'b' === state.matched_action\" }", "a>x b>x"),
        ("\"${matched_action} == \\\"a\\\" && mode == 'b'\"", "a>x"),
        ("\"'${matched_action}' == 'kit:a'\"", "kit:a>x"),
        ("'matched_action != null and matched_action not in (''a'', ''b'')'", "a>y b>y"),
        ("\"matched_action && ['a', 'b'].includes(matched_action)\"", "a>x b>x"),
        ("\"!(winner?.action == 'a')\"", "a>y"),
        (">\n    ready &&\n    matched_action == 'é'", "é>x"),
    ] {
        assert_eq!(under(condition), (expected.to_owned(), true), "{condition}");
    }
}

#[test]
fn cases_are_comparisons() {
    for node in [
        "r: { type: switch, field: matched_action, cases: { a: x, b: { next: x }, default: y } }",
        "r: { switch: '${matched_action}', cases: [{ when: [a, b], goto: x }, { goto: y }] }",
        "r: { type: conditional, field: matched_action, in: [a, b], on_true: x, on_false: y }",
    ] {
        assert_eq!(read(node), ("a>x b>x".to_owned(), true), "{node}");
    }
}

#[test]
fn a_field_that_is_assigned_the_action_holds_it() {
    let nodes = "r: { if: \"route == 'a'\", then: x }\n\
                 s: { set: { computed.route: \"${best.action ?? 'b'}\" }, next: r }\n\
                 t: { actions: [{ type: set_state, field: best, value: '${m.winner}' }, { field: route, value: c }] }\n\
                 u: { actions: [{ type: set_state, field: intent, value: '${m.winner.name}' }, { field: intent, value: d }] }\n\
                 v: { if: \"event.action == 'e'\", message: 'Running ${route}' }";
    assert_eq!(read(nodes), ("a>x b c".to_owned(), true));
}

#[test]
fn any_other_use_makes_it_unsure() {
    for node in [
        "z: { skill: '${matched_action}' }",
        "z: { type: dynamic_route, action: '${m.winner.action}' }",
        "z: { args: '${m.winner}' }",
        "z: { set: { name: 'do_${matched_action}' } }",
        "z: { set: { name: '${matched_action}' }, next: '${name}' }",
        "z: { if: \"matched_action.startsWith('b')\", then: x }",
        "z: { if: \"matched_action == 'b' + suffix\", then: x }",
        "z: { if: matched_action == state.wanted, then: x }",
        "z: { condition: { field: matched_action, operator: matches, value: b }, then: x }",
        "z: { condition: { field: matched_action, value: '${wanted}' }, then: x }",
        "z: { switch: matched_action, cases: { 'b_*': x } }",
        "z: { instructions: Run the skill that matched_action names. }",
        "y: { skill_path: 'skills/${matched_skill}/SKILL.md' }",
        "y: { type: reference, workflow: more.yaml }",
    ] {
        let nodes = format!("r: {{ if: matched_action == 'a', then: x, else: y }}\n{node}");
        assert_eq!(read(&nodes), ("a>x".to_owned(), false), "{node}");
    }
    assert_eq!(under("${matched_action} == ship"), ("ship".to_owned(), false));
    let kept = "r: { actions: [{ expression: matched_action == 'a', set_flag: is_a }] }";
    assert!(!read(kept).1);
    assert_eq!(under("{ field: matched_action, operator: not_null }"), (String::new(), false));
}
