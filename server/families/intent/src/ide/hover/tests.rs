use kleene_lint::Family;

use crate::Intent;
use crate::testing::{applied, at_cursor, hover_text};

const MAPPING: &str = r#"
# expect: "undo" -> release
intent_flags:
  has_help: { keywords: [help] }
  has_ship: { keywords: [ship, latest], negative_keywords: [hold] }
  has_test: { keywords: [test] }
  has_undo: { keywords: [undo] }
rules:
  - { name: ship_help, condition: { has_help: T, has_undo: T }, action: show_help }
  - { name: ship, condition: { has_ship: T }, action: release, priority: 1 }
  - { name: test, condition: { has_test: T }, action: show_menu, priority: 2 }
  - { name: undo, condition: { has_undo: T, has_test: F, has_help: F }, action: rollback }
//- skills/release/SKILL.md
---
name: release
description: Use for "ship it".
---
"#;

/// The hover at the start of `words`, after `context`.
fn hover(context: &str, words: &str) -> String {
    hover_text(&MAPPING.replacen(&format!("{context}{words}"), &format!("{context}$0{words}"), 1))
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

#[test]
fn a_rule_shows_its_ranking_and_its_rivals() {
    let expected = r#"Rule `test`

It wants `has_test` = T; its outcome is `show_menu`.

"test" gives `has_test` = T; the other flags are U. It goes to `show_menu` by rule `test`. No other rule contends.
"#;
    let text = hover("name: ", "test");
    assert_says(&text, &[expected, "> 1    test       1     0     1          2\n", "undo       excluded by has_test"]);
    assert_says(&text, &["- Loses to `ship` on \"latest\"", "- Beats ", "priority is `lower-wins`"]);
}

#[test]
fn a_rule_says_which_way_its_conditions_nest() {
    let nested = MAPPING.replace("{ has_test: T }", "{ has_help: T }");
    let text = hover_text(&nested.replace("name: test", "name: $0test"));
    assert_says(&text, &["- By its conditions it is broader than `ship_help`; able to match together with `ship`.\n"]);
    assert_says(&text, &["0     1     1          1         no hard match\n"]);
}

#[test]
fn a_shadowed_rule_leads_with_why_and_what_would_mend_it() {
    let text = hover("name: ", "undo");
    assert!(
        text.starts_with(
            "Rule `undo` never wins\n\n\"undo\" fits it best, but `ship_help` (line 8) takes it on fewer soft matches"
        ),
        "{text}"
    );
    assert_says(&text, &["To mend it, drop the F conditions on `has_test` and `has_help` from `undo` or remove it."]);
}

#[test]
fn every_hover_fits_a_popup() {
    let (fixture, path, _) = at_cursor(&format!("$0{}", &MAPPING[1..]));
    let snapshot = fixture.snapshot();
    let hovers: Vec<_> =
        (0..MAPPING.find("//-").unwrap()).filter_map(|offset| Intent.hover(&snapshot, &path, offset)).collect();
    assert!(hovers.len() > 300);
    hovers.iter().for_each(|hover| assert!(hover.page.to_popup().lines().count() <= 25, "{}", hover.page.to_popup()));
}

#[test]
fn flags_keywords_actions_and_tests_have_hovers() {
    assert_says(&hover("{ ", "has_ship"), &["Flag `has_ship`", "F on any of \"hold\"", "Wanted T by `ship`."]);
    assert_says(&hover("[ship, ", "latest"), &["It contains \"test\".", "Decided by priority (1 against 2)."]);
    assert_says(
        &hover("action: ", "release"),
        &["It leads to `skills/release/SKILL.md`.", "Rule `ship`, for \"ship\"."],
    );
    assert_says(&hover("# ", "expect"), &["This routing test fails", "goes to `show_help`"]);
    assert_says(&hover("", "intent_flags"), &["4 flags and 4 rules", "no keyword: create, new"]);
}

#[test]
fn a_skills_phrases_and_name_have_hovers() {
    assert_says(&hover("for \"", "ship it"), &["Routed by `intent-mapping.yaml`", "goes to `release` by rule `ship`"]);
    assert_says(&hover("\nname: ", "release"), &["1 rule in `intent-mapping.yaml` leads here", "Rule `ship`"]);
}

#[test]
fn a_witness_can_be_pinned_and_then_has_a_hint() {
    let (fixture, path, offset) = at_cursor(&MAPPING.replace("name: test", "name: $0test"));
    let actions = Intent.assists(&fixture.snapshot(), &path, kleene_syntax::Span::empty(offset), &[]);
    let pin = actions.iter().find(|fix| fix.title == "Pin as a routing test: \"test\" -> `show_menu`").unwrap();
    let pinned = applied(&fixture, pin);
    assert_says(&pinned, &["  # expect: \"test\" -> show_menu\n  - { name: test"]);
    let hints = Intent.inlay_hints(&crate::testing::Fixture::new(&pinned).snapshot(), &path);
    let labels: Vec<_> = hints.iter().map(|hint| hint.label.as_str()).collect();
    assert_eq!(labels, ["✗ goes to show_help by rule ship_help", "✓ goes to show_menu by rule test"]);
}
