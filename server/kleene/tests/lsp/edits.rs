//! The server's copy of a buffer stays the client's.

use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project, misspelled};
use crate::text;
use crate::text::ENCODINGS;

#[test]
fn the_underline_is_exact_after_emoji_in_every_encoding() {
    let line = "fallback: {description: \"❤\u{fe0f} 😀 é\u{2028}\", action: show_mneu}\n";
    let mapping = CLEAN.replace("fallback:\n  action: show_menu\n", line).replace('\n', "\r\n");
    let project = Project::plugin(&mapping);
    for encoding in ENCODINGS {
        let mut client = Client::with_encoding(&project, encoding);
        let uri = client.open(&project, MAPPING);
        client.replace(&uri, " é", " 😀é");
        client.expect(&uri, &["intent/action_target"]);
        assert_eq!(client.shown(&uri)[0]["range"], client.range_of(&uri, "show_mneu"), "{encoding}");
        client.replace(&uri, "mneu", "menu");
        client.expect(&uri, &[]);
    }
}

#[test]
fn an_edit_at_the_end_of_a_crlf_line_keeps_lines_apart() {
    let project = Project::plugin(&CLEAN.replace("fallback:\n  action: show_menu\n", "").replace('\n', "\r\n"));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let end = text::find(client.text(&uri), "app-build").end;
    client.edit(&uri, end..end, " # 😀");
    let fix = client.actions(&uri, "rules", json!(["quickfix"])).remove(0);
    assert!(client.codes(&uri).contains(&"intent/fallback_present"));
    client.apply(&fix);
    client.expect(&uri, &[]);
    assert!(client.text(&uri).contains("fallback"));
    assert_eq!(client.text(&uri).matches('\n').count(), client.text(&uri).matches("\r\n").count());
}

#[test]
fn a_position_past_the_end_is_clamped() {
    let project = Project::plugin(&CLEAN.replace('\n', "\r\n"));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let insert = |line: u32, text: &str| {
        let position = json!({"line": line, "character": u32::MAX});
        json!({"range": {"start": position, "end": position}, "text": text})
    };
    client.change(&uri, 2, json!([insert(13, "s"), insert(u32::MAX, "# the end")]));
    client.expect(&uri, &["intent/action_target"]);
    assert!(client.shown(&uri)[0]["message"].as_str().unwrap().contains("show_menus"));
    let position = json!({"line": u32::MAX, "character": u32::MAX});
    let hover = client.request("textDocument/hover", json!({"textDocument": {"uri": uri}, "position": position}));
    assert_eq!(hover, Value::Null);
}

#[test]
fn after_500_quick_edits_the_diagnostics_match_the_final_text() {
    let project = Project::plugin(&misspelled());
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let mut action = "show_mneu".to_owned();
    for count in 0..500 {
        let next = format!("step{count}");
        client.replace(&uri, &action, &next);
        action = next;
    }
    client.expect(&uri, &["intent/action_target"]);
    assert_eq!(client.shown(&uri)[0]["range"], client.range_of(&uri, "step499"));
    assert!(client.shown(&uri)[0]["message"].as_str().unwrap().contains("step499"));
    let versions: Vec<_> = client.publishes(&uri).iter().map(|params| params["version"].as_i64().unwrap()).collect();
    assert!(versions.is_sorted() && versions.last() == Some(&501), "{versions:?}");
}

/// Much of it keeps the YAML valid, so that the checks behind the parser run too.
const SNIPPETS: &[&str] =
    &["", "", "x", "s", "😀", "é", "_", "-", " ", "\n", "\r\n", "\r", "#", ": ", "F", "\"", "build"];

#[derive(Debug, Clone)]
struct Edit {
    file: &'static str,
    place: Index,
    removed: usize,
    inserted: &'static str,
    /// Whether the server gets time to analyse the text in between.
    waits: bool,
}

fn edit() -> impl Strategy<Value = Edit> {
    (select(&[MAPPING, MAPPING, BUILD_SKILL][..]), any::<Index>(), 0..3_usize, select(SNIPPETS), any::<bool>())
        .prop_map(|(file, place, removed, inserted, waits)| Edit { file, place, removed, inserted, waits })
}

/// Code, message and underlined bytes.
type Finding = (Value, Value, std::ops::Range<usize>);

fn checked(project: &Project, name: &str) -> Vec<Finding> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kleene"));
    let output = command.args(["check", "--format", "json"]).current_dir(&project.root).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let point =
        |at: &Value| json!({"line": at["line"].as_u64().unwrap() - 1, "character": at["column"].as_u64().unwrap() - 1});
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["path"] == name);
    findings
        .map(|finding| {
            let range = json!({"start": point(&finding["start"]), "end": point(&finding["end"])});
            (finding["code"].clone(), finding["message"].clone(), text::span(&project.read(name), &range, "utf-32"))
        })
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edits_leave_the_findings_of_a_fresh_check(
        edits in prop::collection::vec(edit(), 1..7),
        encoding in select(&ENCODINGS[..]),
    ) {
        let (project, saved) = (Project::plugin(CLEAN), Project::plugin(CLEAN));
        let mut client = Client::with_encoding(&project, encoding);
        let files = [MAPPING, BUILD_SKILL].map(|name| (name, client.open(&project, name)));
        for edit in edits {
            let uri = project.uri(edit.file);
            let places: Vec<usize> = text::boundaries(client.text(&uri)).collect();
            let start = edit.place.index(places.len() - edit.removed);
            client.edit(&uri, places[start]..places[start + edit.removed], edit.inserted);
            if edit.waits {
                client.sync();
            }
        }
        client.sync();
        files.iter().for_each(|(name, uri)| saved.write(name, client.text(uri)));
        for (name, uri) in &files {
            let expected = checked(&saved, name);
            client.wait_until(|client| {
                let span = |shown: &Value| text::span(client.text(uri), &shown["range"], encoding);
                let shown = client.shown(uri).iter().map(|it| (it["code"].clone(), it["message"].clone(), span(it)));
                shown.eq(expected.iter().cloned())
            });
        }
    }
}
