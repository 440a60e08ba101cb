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

#[track_caller]
fn assert_starts(text: &str, start: &str) {
    assert!(text.starts_with(start), "{start:?} does not start:\n{text}");
}

#[test]
fn a_rule_shows_its_ranking_and_its_rivals() {
    let expected = r#"Rule `test` wins "test"

place  rule       hard  soft  total  priority  result
> 1    test       1     0     1      2         wins
  -    ship       0     1     1      1         no hard match
  -    ship_help  0     2     2      none      no hard match
  -    undo       excluded by has_test

"test" makes `has_test` T (true). The other flags are U (unknown). The request goes to `show_menu`.

A rule's conditions are hard if"#;
    let text = hover("name: ", "test");
    assert_starts(&text, expected);
    assert_says(&text, &["- Loses to `ship` on \"latest\"", "- Beats ", "priority is `lower-wins`"]);
}

/// `both` wins "a b", but its findings have other witnesses: "a" for a note, and "b" for a warning.
const WITH_FINDINGS: &str = "
intent_flags:
  a: { keywords: [a] }
  b: { keywords: [b] }
  c: { keywords: [c] }
rules:
  - { name: broad, condition: { a: T }, action: show_help, priority: 1 }
  - { name: next, condition: { a: T, c: T }, action: show_help, priority: 1 }
  - { name: other, condition: { b: T, c: T }, action: show_flag_help, priority: 2 }
  - { name: $0both, condition: { a: T, b: T }, action: show_menu, priority: 2 }
fallback: { action: show_menu }
";

#[test]
fn a_rule_is_ranked_for_the_witness_of_its_most_severe_finding() {
    let expected = r#"Rule `both` ties for "b"

place  rule   hard  soft  total  priority  result
  1    other  1     1     2      2         ties
> 1    both   1     1     2      2         ties
"#;
    assert_starts(&hover_text(WITH_FINDINGS), expected);
}

#[test]
fn the_settings_decide_which_finding_is_ranked_and_the_rule_follows_first_place() {
    let expected = r#"Rule `both` comes 3rd for "a"

place  rule   hard  soft  total  priority  result
  1    broad  1     0     1      1         wins
> 3    both   1     1     2      2         loses: more soft
"#;
    let raised = format!("{WITH_FINDINGS}//- .kleene.yaml\nchecks: {{ intent/broad_swallows_specific: error }}\n");
    assert_starts(&hover_text(&raised), expected);
    let ignored = WITH_FINDINGS.replace("  - { name: $0", "  # kleene: ignore[intent/ambiguous_match]\n  - { name: $0");
    assert_starts(&hover_text(&ignored), expected);
}

#[test]
fn a_wide_tie_does_not_push_the_rule_down() {
    let rule = |n: usize| format!("  - {{ name: r{n}, condition: {{ a: T }}, action: go{n}, priority: 1 }}\n");
    let tied: String = (1..=11).map(rule).collect();
    let last = "  - { name: $0last, condition: { a: T }, action: go, priority: 2 }\n";
    let expected = r#"Rule `last` never wins: it comes 12th for "a"

place  rule  hard  soft  total  priority  result
  1    r1    1     0     1      1         ties
  1    r2    1     0     1      1         ties
> 12   last  1     0     1      2         loses: priority
"#;
    let text = hover_text(&format!("intent_flags: {{ a: {{ keywords: [a] }} }}\nrules:\n{tied}{last}"));
    assert_starts(&text, expected);
    assert_says(&text, &["- Loses to `r1` and `r2` on \"a\"; and at least 9 more."]);
}

#[test]
fn a_hover_says_which_word_set_each_flag() {
    let phrase = |words: &str, settings: &str| {
        hover_text(&format!("{}//- .kleene.yaml\n{settings}\n", MAPPING.replace("ship it", &format!("$0{words}"))))
    };
    let buried = "\"latest\" makes `has_ship` T (true). \"test\" in \"Latest\" makes `has_test` T (true). The other";
    assert_says(&phrase("the Latest one", ""), &[buried]);
    let overridden = "Negative keyword \"hold\" in \"household\" makes `has_ship` F (false), overriding \"ship\".";
    assert_says(&phrase("ship household goods", ""), &[overridden]);
    let reversed = "\"ship\" makes `has_ship` T (true), overriding negative keyword \"hold\".";
    assert_says(&phrase("hold the ship", "intent: { engine: first-match }"), &[reversed]);
    assert_says(&phrase("no such word", ""), &["No keyword occurs, so every flag is U (unknown)."]);
}

#[test]
fn a_rule_says_which_way_its_conditions_nest() {
    let nested = MAPPING.replace("{ has_test: T }", "{ has_help: T }");
    let text = hover_text(&nested.replace("name: test", "name: $0test"));
    assert_says(&text, &["- By its conditions it is broader than `ship_help`; compatible with `ship`.\n"]);
    assert_says(&text, &["0     1     1      1         no hard match\n"]);
}

#[test]
fn a_shadowed_rule_leads_with_the_rule_and_the_key_that_beat_it() {
    let expected = r#"Rule `undo` never wins: it comes 2nd for "undo"

place  rule       hard  soft  total  priority  result
  1    ship_help  1     1     2      none      wins
> 2    undo       1     2     3      none      loses: more soft
"#;
    let text = hover("name: ", "undo");
    assert_starts(&text, expected);
    assert_says(&text, &["soft on `has_test` and `has_help`, which cannot be F without negative keywords."]);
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
fn flags_keywords_actions_and_tests_have_their_routing_first() {
    let flag = hover("{ ", "has_ship");
    assert_starts(&flag, "Flag `has_ship`: \"ship\" goes to `release` by rule `ship`\n\nplace ");
    assert_says(&flag, &["F on any of \"hold\"", "Wanted T by `ship`."]);

    let keyword = hover("[ship, ", "latest");
    assert_starts(&keyword, "Keyword \"latest\" goes to `release` by rule `ship`\n\nplace ");
    assert_says(&keyword, &["contains \"test\".", "loses: priority\n", "Decided by priority (1 against 2)."]);

    let action = hover("action: ", "release");
    assert_starts(&action, "Action `release` is the target of 1 rule\n\n- Rule `ship`, for \"ship\".");
    assert_says(&action, &["It leads to `skills/release/SKILL.md`."]);

    assert_starts(&hover("# ", "expect"), "This test expects `release` and fails: \"undo\" goes to `show_help`");
    assert_says(&hover("", "intent_flags"), &["4 flags and 4 rules", "no keyword: create, new"]);
}

#[test]
fn a_skills_phrases_and_name_have_hovers() {
    let phrase = hover("for \"", "ship it");
    assert_starts(&phrase, "\"ship it\" goes to `release` by rule `ship`\n\nplace ");
    assert_says(&phrase, &["Routed by `intent-mapping.yaml`"]);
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
