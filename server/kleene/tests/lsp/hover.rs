//! Hovers and inlay hints.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project};

#[test]
fn a_rule_shows_its_ranking_in_the_clients_format() {
    let project = Project::plugin(CLEAN);
    for format in ["markdown", "plaintext"] {
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": [format]}}});
        let mut client = Client::start_with(&project, json!({"capabilities": capabilities}));
        let uri = client.open(&project, MAPPING);
        let hover = client.hover(&uri, "shipping");
        assert_eq!(client.slice(&uri, &hover["range"]), "shipping");
        assert_eq!(hover["contents"]["kind"], format);
        let value = hover["contents"]["value"].as_str().unwrap();
        assert!(value.contains("app-ship") && value.to_lowercase().contains("hard"), "{value}");
        assert_eq!(value.contains("```"), format == "markdown", "{value}");
    }
}

#[test]
fn a_keyword_with_the_marks_of_markdown_stays_text() {
    let flags = "intent_flags:\n  marked: {keywords: ['`a', '`b`', '*c* [d](e)']}\n";
    let project =
        Project::plugin(&format!("{flags}rules: [{{name: r, condition: {{marked: T}}, action: show_help}}]\n"));
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
    let mut client = Client::start_with(&project, json!({"capabilities": capabilities}));
    let uri = client.open(&project, MAPPING);
    let hover = client.hover(&uri, "marked");
    let value = hover["contents"]["value"].as_str().unwrap();
    assert!(value.contains(r#""\`a", "\`b\`" and "\*c\* \[d\](e)""#), "{value}");
}

fn hints(client: &mut Client, uri: &str, lines: std::ops::Range<u32>) -> Value {
    let range = json!({"start": {"line": lines.start, "character": 0}, "end": {"line": lines.end, "character": 0}});
    client.request("textDocument/inlayHint", json!({"textDocument": {"uri": uri}, "range": range}))
}

#[test]
fn an_expectation_gets_a_hint_that_is_refreshed_when_another_file_changes_it() {
    let comment = "# expect: \"build and ship\" -> app-build";
    let project = Project::plugin(&format!("{comment}\n{CLEAN}"));
    let capabilities = json!({"workspace": {"inlayHint": {"refreshSupport": true}}});
    let mut client = Client::start_with(&project, json!({"capabilities": capabilities}));
    let uri = client.open(&project, MAPPING);
    let before = hints(&mut client, &uri, 0..99);
    assert_eq!(before[0]["position"], client.range_of(&uri, comment)["end"]);
    assert!(before[0]["label"].as_str().unwrap().contains("tie"), "{before}");
    assert_eq!(hints(&mut client, &uri, 2..99), json!([]));

    client.open_text(&project.uri(".kleene.yaml"), "intent: {engine: first-match}");
    client.wait_for(|message| message["method"] == "workspace/inlayHint/refresh");
    assert_ne!(hints(&mut client, &uri, 0..99)[0]["label"], before[0]["label"]);
}

#[test]
fn a_client_that_cannot_refresh_gets_whole_hints_the_first_time() {
    let project = Project::plugin(CLEAN);
    project.write(BUILD_SKILL, project.read(BUILD_SKILL).replace("that job is asked for", "asked to \"compile\""));
    let mut client = Client::start(&project);
    let uri = client.open(&project, BUILD_SKILL);
    assert_eq!(hints(&mut client, &uri, 0..99)[0]["label"], "✗ falls back");
}
