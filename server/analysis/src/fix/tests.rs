//! The loop is driven by rewriting rules here, since no real check should ever stall it.

use kleene_lint::checks::limit;
use kleene_lint::fix::{Fix, Safety};
use kleene_lint::{Diagnostic, Finding};
use kleene_syntax::{Span, TextEdit};

use super::*;
use crate::testing::Fixture;

/// Each rule reports the first place of its word as an error or a warning, with a fix that rewrites it.
fn rewrite(text: &str, rules: &[(&'static str, Option<&'static str>)]) -> (String, FixRun) {
    let fixture = Fixture::new(&format!("//- a\n{text}"));
    let outcome = rounds::run(
        &fixture.snapshot(),
        &[Fixture::path("a")],
        Safety::Safe,
        &|snapshot, path| {
            let text = snapshot.text(path).unwrap();
            let findings = rules.iter().filter_map(|&(word, replacement)| {
                let span = Span::at(text.find(word)?, word.len());
                let mut finding = Finding::new(&limit::CHECK, path, span, word);
                if let Some(replacement) = replacement {
                    let fix = Fix::new(word).safe().edit(path, [TextEdit::replace(span, replacement)]);
                    finding.severity(kleene_lint::Severity::Warning).offer([fix]);
                }
                Some(Diagnostic::new(snapshot, finding))
            });
            (findings.collect(), Vec::new())
        },
        rounds::Extent::Whole,
    );
    (outcome.writes.first().map_or(text, |write| &write.after.as_ref().unwrap().text).to_owned(), outcome)
}

#[test]
fn a_fix_that_causes_an_error_is_dropped_and_the_others_are_kept() {
    let (text, outcome) = rewrite("a b c", &[("a", Some("x")), ("b", Some("!")), ("c", Some("z")), ("!", None)]);
    assert_eq!((text.as_str(), outcome.stall), ("x b z", None));
    assert_eq!(outcome.attempts[1].fate, Fate::Dropped("syntax/limit: !".into()));
}

#[test]
fn an_old_error_that_moves_is_not_a_new_one() {
    assert_eq!(rewrite("a !", &[("a", Some("long")), ("!", None)]).0, "long !");
}

#[test]
fn fixes_that_undo_each_other_are_a_deadlock() {
    assert_eq!(rewrite("a", &[("a", Some("b")), ("b", Some("a"))]).1.stall, Some(Stall::Deadlock));
}

#[test]
fn a_fix_that_leaves_the_findings_as_they_were_is_same_output() {
    assert_eq!(rewrite("a", &[("a", Some("a."))]).1.stall, Some(Stall::SameOutput));
}

#[test]
fn trading_one_finding_for_another_is_no_progress() {
    assert_eq!(rewrite("a", &[("a", Some("b")), ("b", Some("c")), ("c", Some("d"))]).1.stall, Some(Stall::NoProgress));
}

#[test]
fn a_fix_that_fails_three_times_beside_others_that_work_is_a_fix_failure() {
    let rules = [
        ("a", Some("a.")),
        ("b", Some("c")),
        ("c", Some("d")),
        ("d", Some("e")),
        ("x", Some("")),
        ("y", Some("z")),
        ("z", Some("")),
    ];
    let (text, outcome) = rewrite("a b x y", &rules);
    assert_eq!((text.as_str(), outcome.stall), ("a... e  ", Some(Stall::FixFailure)));
}

#[test]
fn findings_past_the_limit_are_neither_new_errors_nor_a_stall() {
    let flags: String = (0..100).map(|n| format!("  f{n}: {{ keywords: [k{n}_] }}\n")).collect();
    let conditions: String = (0..100).map(|n| format!("f{n}: yes, ")).collect();
    let rules = format!("- {{ name: r, condition: {{ {conditions} }}, action: show_help }}\n").repeat(301);
    let settings = "//- .kleene.yaml\nchecks: { intent/duplicate_rule: off, intent/duplicate_name: off }\n";
    let fixture = Fixture::new(&format!("intent_flags:\n{flags}rules:\n{rules}fallback: show_menu\n{settings}"));
    let outcome = fix_all(&fixture.snapshot(), &[Fixture::path("intent-mapping.yaml")], Safety::Safe);
    assert_eq!((outcome.stall, outcome.attempts.len()), (None, 30_100));
    assert!(!outcome.writes[0].after.as_ref().unwrap().text.contains("yes"));
}

#[test]
fn a_change_of_encoding_keeps_the_text_of_the_buffer() {
    let (mut fixture, path, text) =
        (Fixture::new(""), Fixture::path("a/SKILL.md"), "---\nname: a\ndescription: é\n---\n");
    fixture.write("a/SKILL.md", format!("\u{feff}{text}").as_bytes());
    fixture.database.set_buffer(&path, Some(kleene_syntax::Text::new(text)));
    let after = fix_all(&fixture.snapshot(), &[path], Safety::Safe).writes.remove(0).after.unwrap();
    assert_eq!(after.encoding.encode(&after.text), text.as_bytes());
}

#[test]
fn a_fix_may_insert_several_texts_at_one_offset() {
    let fixture = Fixture::new("//- a\n!");
    let outcome = rounds::run(
        &fixture.snapshot(),
        &[Fixture::path("a")],
        Safety::Safe,
        &|snapshot, path| {
            let mut finding = Finding::new(&limit::CHECK, path, Span::empty(0), "start");
            finding.offer([Fix::new("").safe().edit(path, ["b", "a", "c"].map(|text| TextEdit::insert(0, text)))]);
            let is_unfixed = snapshot.text(path).unwrap().starts_with('!');
            (is_unfixed.then(|| Diagnostic::new(snapshot, finding)).into_iter().collect(), Vec::new())
        },
        rounds::Extent::Whole,
    );
    assert_eq!(outcome.writes[0].after.as_ref().unwrap().text.as_str(), "bac!");
}
