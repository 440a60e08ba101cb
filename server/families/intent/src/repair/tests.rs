use kleene_lint::Family;
use kleene_lint::fix::Safety;
use kleene_syntax::Span;

use crate::Intent;
use crate::checks::skill_coverage;
use crate::testing::{Fixture, applied, at_cursor, check_fix, fully_fixed};

const MAPPING: &str = r#"
intent_flags:
  has_build:
    keywords: ["create", "new"]
  has_draw:
    keywords: ["diagram", "flow chart"]

rules:
  - name: build
    condition: { has_build: T }
    action: kit-build

  - name: draw
    condition: { has_draw: T }
    action: kit-draw

fallback_action: show_menu
"#;

fn plugin(mapping: &str, build: &str, draw: &str) -> String {
    let skill =
        |name: &str, text: &str| format!("//- skills/kit-{name}/SKILL.md\n---\ndescription: Use for {text}.\n---\n");
    format!("//- intent-mapping.yaml{mapping}{}{}", skill("build", build), skill("draw", draw))
}

/// The fixes make these replacements in the mapping, and no others anywhere.
#[track_caller]
fn assert_repair(mapping: &str, [build, draw]: [&str; 2], replacements: &[(&str, &str)]) {
    let expected = replacements.iter().fold(mapping.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
    let fixed = fully_fixed(&plugin(mapping, build, draw), Safety::Unsafe);
    assert_eq!(fixed, plugin(&expected, build, draw));
}

fn titles_at_cursor(files: &str) -> Vec<String> {
    let (fixture, path, offset) = at_cursor(files);
    Intent.assists(&fixture.snapshot(), &path, Span::empty(offset), &[]).into_iter().map(|fix| fix.title).collect()
}

#[test]
fn the_keyword_is_the_telling_part_of_the_phrase_in_the_files_quotes() {
    assert_repair(
        MAPPING,
        [r#""set up my project""#, r#""give me a flowchart of the project" or "flowchart please""#],
        &[(r#""new""#, r#""new", "set up""#), (r#""flow chart""#, r#""flow chart", "flowchart""#)],
    );
}

#[test]
fn a_tie_gets_a_priority_unless_that_breaks_a_phrase_that_works() {
    let ranked = MAPPING.replace("    action: kit-", "    priority: 5\n    action: kit-");
    assert_repair(&ranked, ["it", r#""create a diagram""#], &[("5\n    action: kit-draw", "4\n    action: kit-draw")]);

    let build_first = ranked.replacen("priority: 5", "priority: 1", 1);
    assert_repair(
        &build_first,
        [r#""new flow chart tool""#, r#""create a diagram""#],
        &[("\"new\"]\n", "\"new\"]\n    negative_keywords: [\"diagram\"]\n")],
    );
}

#[test]
fn under_first_match_a_rule_is_moved_or_a_narrower_one_is_added_above() {
    let mapping = format!("\n# kleene: engine=first-match{MAPPING}");
    let build = "  - name: build\n    condition: { has_build: T }\n    action: kit-build\n\n";
    assert_repair(
        &mapping,
        ["it", r#""create a diagram""#],
        &[(build, ""), ("fallback_action", &format!("{build}fallback_action"))],
    );

    let fixed = fully_fixed(&plugin(&mapping, r#""new flow chart tool""#, r#""create a diagram""#), Safety::Unsafe);
    assert!(fixed.contains("\n\n  - name: build\n") && !fixed.contains("negative"), "{fixed}");
    assert!(
        Fixture::new(&fixed).all_diagnostics().iter().all(|found| found.code() != "intent/trigger_misroute"),
        "{fixed}"
    );
}

#[test]
fn conditions_that_no_request_meets_are_dropped() {
    let mapping = MAPPING
        .replace("{ has_draw: T }", "{ has_draw: T, has_build: F }")
        .replace(
            "fallback_action",
            "  - { name: any, condition: { has_draw: T }, action: show_help, priority: 2 }\nfallback_action",
        )
        .replace("[\"diagram\", \"flow chart\"]", "[diagram]");
    let fixed = fully_fixed(&plugin(&mapping, "it", r#""a diagram""#), Safety::Unsafe);
    // To revive `draw` like that would make `any` dead.
    assert!(fixed.contains("{ has_draw: T, has_build: F }"), "{fixed}");

    let mapping = mapping
        .replace("{ has_draw: T }", "{ has_draw: T, has_help: T }")
        .replace("rules:", "  has_help: { keywords: [help] }\nrules:");
    assert_repair(
        &mapping.replace("action: kit-draw", "action: kit-draw\n    priority: 3"),
        ["it", r#""a diagram""#],
        &[(", has_build: F", "")],
    );
}

#[test]
fn a_failing_test_is_mended_in_the_mapping() {
    let mapping = format!("\n# expect: \"sketch it\" -> kit-draw{MAPPING}");
    assert_repair(&mapping, ["it", "it"], &[(r#""flow chart""#, r#""flow chart", "sketch""#)]);
}

#[test]
fn a_block_list_with_other_line_ends_keeps_its_style() {
    let mapping =
        MAPPING.replace(r#" ["diagram", "flow chart"]"#, "\n    - 'diagram' # The usual word.").replace('\n', "\r\n");
    let fixed = fully_fixed(&plugin(&format!("\n{mapping}"), "it", r#""flowchart""#), Safety::Unsafe);
    assert!(fixed.contains("    - 'diagram' # The usual word.\r\n    - 'flowchart'\r\n\r\nrules:"), "{fixed:?}");
}

#[test]
fn a_phrase_that_two_skills_claim_is_left_to_the_author() {
    assert_repair(
        MAPPING,
        [r#""sketch""#, r#""Sketch" or "flowchart""#],
        &[(r#""flow chart""#, r#""flow chart", "flowchart""#)],
    );
    let files = plugin(MAPPING, r#""sketch""#, r#""$0Sketch""#);
    assert_eq!(
        titles_at_cursor(&files),
        [r#"Add "sketch" to the keywords of `has_draw`: "Sketch" goes to `kit-draw`"#]
    );
    let found = at_cursor(&files).0.diagnostics("skills/kit-draw/SKILL.md");
    assert!(found[0].message().contains(r#""Sketch" is claimed by skills/kit-build/SKILL.md too"#));
    // Once it arrives at one, a fix for the other would only undo that.
    assert_eq!(titles_at_cursor(&plugin(MAPPING, r#""create""#, r#""$0create""#)), [""; 0]);
}

#[test]
fn a_phrase_that_is_left_to_another_skill_is_no_trigger() {
    assert_repair(MAPPING, [r#""create". Not for "diagram""#, "it"], &[]);
}

#[test]
fn one_phrase_or_all_can_be_mended_from_either_file() {
    let all =
        r#"Add "flowchart" and "sketch" to the keywords of `has_draw`: "flowchart" and "sketch" go to `kit-draw`"#;
    let [first, second] = ["flowchart", "sketch"]
        .map(|it| format!("Add {it:?} to the keywords of `has_draw`: {it:?} goes to `kit-draw`"));
    assert_eq!(titles_at_cursor(&plugin(MAPPING, "it", r#""flowchart" or "$0sketch""#)), [all, &second]);
    let in_mapping =
        plugin(&MAPPING.replace("action: kit-draw", "action: $0kit-draw"), "it", r#""flowchart" or "sketch""#);
    assert_eq!(titles_at_cursor(&in_mapping), [all, &first, &second]);
}

#[test]
fn misses_are_marked_in_both_files_unless_they_are_ignored() {
    let labels = |files: &str, name: &str| -> Vec<String> {
        let hints = Intent.inlay_hints(&Fixture::new(files).snapshot(), &Fixture::path(name));
        hints.into_iter().map(|hint| hint.label).collect()
    };
    let files = plugin(MAPPING, "it", r#""diagram", "sketch", "new picture" or "new diagram""#);
    assert_eq!(labels(&files, "skills/kit-draw/SKILL.md"), ["✗ falls back", "✗ goes to kit-build", "✗ ties"]);
    assert_eq!(labels(&files, "intent-mapping.yaml"), ["✗ misses \"sketch\" and 2 others"]);
    let ignored = files.replace("description: Use for \"", "# kleene: ignore[intent]\ndescription: Use for \"");
    assert_eq!(
        [labels(&ignored, "skills/kit-draw/SKILL.md"), labels(&ignored, "intent-mapping.yaml")].concat(),
        [""; 0]
    );
}

#[test]
fn an_empty_mapping_is_filled_from_the_skills() {
    let (fixture, path, _) =
        at_cursor(&plugin("\n$0# Ours.\n\n", r#""scaffold a tool""#, r#""draw it" or "build a chart""#));
    let fixes = Intent.assists(&fixture.snapshot(), &path, Span::empty(0), &[]);
    assert_eq!(fixes[0].title, "Write a mapping for the plugin's 2 skills");
    let filled = applied(&fixture, &fixes[0]);
    assert!(
        filled.contains("\n# Ours.\n# Keywords") && filled.contains("# expect: \"build a chart\" -> kit-draw"),
        "{filled}"
    );
    assert_eq!(Fixture::new(&filled).all_diagnostics().len(), 0, "{filled}");
}

#[test]
fn a_rule_of_several_flags_does_not_get_a_strange_keyword() {
    let mapping = MAPPING
        .replace("{ has_draw: T }", "{ has_draw: T, has_help: T }")
        .replace("rules:", "  has_help: { keywords: [help] }\nrules:");
    let mapping = format!("\n# kleene: engine=first-match{mapping}");
    let rule = "  - name: draw_2\n    condition: { has_draw: T }\n    action: kit-draw\n\nfallback_action";
    assert_repair(&mapping, ["it", r#""a diagram for an hour""#], &[("fallback_action", rule)]);
}

#[test]
fn a_rule_can_be_both_changed_and_moved() {
    let mapping = format!(
        "\n# kleene: engine=first-match{}",
        MAPPING.replace("{ has_draw: T }", "{ has_draw: T, has_build: F }")
    );
    let build = "  - name: build\n    condition: { has_build: T }\n    action: kit-build\n\n";
    let replacements = [(build, ""), ("fallback_action", &format!("{build}fallback_action")), (", has_build: F", "")];
    assert_repair(&mapping, ["it", r#""create a diagram""#], &replacements);
}

#[test]
fn the_keyword_is_a_whole_verb_or_noun_in_any_script() {
    for (phrase, keyword) in
        [("back up the database of it", "database"), ("please back up", "back up"), ("議事録をまとめて", "議事録")]
    {
        let added = format!(r#""flow chart", "{keyword}""#);
        assert_repair(MAPPING, ["it", &format!("{phrase:?}")], &[(r#""flow chart""#, &added)]);
    }
}

#[test]
fn a_skill_without_a_rule_gets_the_unused_flag_that_is_like_it() {
    let rule = "\n  - name: draw\n    condition: { has_draw: T }\n    action: kit-draw\n";
    let files = plugin(&MAPPING.replace(rule, ""), "it", r#""a diagram""#);
    check_fix(
        &skill_coverage::CHECK,
        "Add a rule",
        &files,
        &plugin(&MAPPING.replace("kit-build\n\n", "kit-build\n"), "it", r#""a diagram""#),
    );
}

#[test]
fn a_keyword_keeps_the_marks_of_a_name_and_a_short_word_its_neighbours() {
    for (phrase, keyword) in [
        ("c++", "c++"),
        (".NET", ".net"),
        ("help with C#", "c#"),
        ("is it (F#)?", "f#"),
        ("run it in R", "run it in r"),
        ("open a PR", "open a pr"),
        ("an R script", "an r script"),
        ("what is on the net", "what is on the net"),
    ] {
        let added = format!(r#""flow chart", "{keyword}""#);
        assert_repair(MAPPING, ["it", &format!("{phrase:?}")], &[(r#""flow chart""#, &added)]);
    }
    assert_repair(MAPPING, ["it", r#""R" or "PR?""#], &[]);
}

#[test]
fn no_request_is_sent_to_an_action_until_it_has_a_branch() {
    let workflow = "//- workflow.yaml\nnodes:\n  \
        route: { switch: matched_action, cases: { kit-build: build }, default: stop }\n  build: { skill: kit-build }\n";
    let mapping = format!("\n# expect: \"paint it\" -> kit-draw{MAPPING}");
    let files = plugin(&mapping, "it", r#""sketch""#) + workflow;
    assert_eq!(fully_fixed(&files, Safety::Unsafe), files);
    assert_eq!(titles_at_cursor(&files.replace("sketch", "$0sketch")), [""; 0]);
    let found = Fixture::new(&files).diagnostics("skills/kit-draw/SKILL.md");
    assert!(found[0].message().contains("Give `kit-draw` a branch"));

    // With a node of the action's name, one fix adds the branch, and repair follows.
    let fixed = fully_fixed(&format!("{files}  kit-draw: {{ skill: kit-draw }}\n"), Safety::Unsafe);
    assert!(fixed.contains("kit-draw: kit-draw") && fixed.contains(r#""sketch""#), "{fixed}");
    assert_eq!(Fixture::new(&fixed).all_diagnostics().len(), 0, "{fixed}");
}
