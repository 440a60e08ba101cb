//! Mending routes through the protocol.

use serde_json::json;

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project};

#[test]
fn a_fix_in_the_skill_edits_the_mapping_and_the_mark_goes() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let (mapping, skill) = (client.open(&project, MAPPING), client.open(&project, BUILD_SKILL));
    client.replace(&skill, "that job is asked for", "asked to \"scaffold it\" or \"compile\"");
    client.expect(&skill, &["intent/trigger_misroute"]);
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints = |client: &mut Client, uri: &str| {
        let hints = client.request("textDocument/inlayHint", json!({"textDocument": {"uri": uri}, "range": range}));
        hints.as_array().unwrap().iter().map(|hint| hint["label"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(hints(&mut client, &skill), ["✗ falls back"; 2]);
    assert_eq!(hints(&mut client, &mapping), ["✗ misses \"scaffold it\" and 1 other"]);

    let action = client.action(&skill, "compile", "Add \"compile\" to");
    client.apply(&action);
    assert!(client.text(&mapping).contains("keywords: [build, compile]\n"));
    let action = client.action(&mapping, "building", "\"scaffold it\" goes to `app-build`");
    client.apply(&action);
    client.expect(&skill, &[]);
    assert_eq!([hints(&mut client, &skill), hints(&mut client, &mapping)].concat(), [""; 0]);
}

#[test]
fn a_dead_rule_is_faded_for_a_client_that_can() {
    let project = Project::plugin(&format!("# kleene: engine=first-match\n{}", CLEAN.replace("[ship]", "[rebuild]")));
    for (support, expected) in [(json!({"tagSupport": {"valueSet": [1]}}), json!([1])), (json!({}), json!(null))] {
        let capabilities = json!({"capabilities": {"textDocument": {"publishDiagnostics": support}}});
        let mut client = Client::start_with(&project, capabilities);
        let uri = client.open(&project, MAPPING);
        client.expect(&uri, &["intent/shadowed_rule"]);
        assert_eq!(client.shown(&uri)[0]["tags"], expected);
    }
}
