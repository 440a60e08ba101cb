//! What is published, for which files, and when.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project, misspelled, skill};

#[test]
fn a_diagnostic_carries_its_code_related_places_and_data() {
    let twin = "  - name: twin\n    conditions: {has_ship: T}\n    action: app-build\nfallback:";
    let project = Project::plugin(&CLEAN.replace("fallback:", twin));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.sync();
    let shown = client.shown(&uri).iter().find(|shown| shown["code"] == "intent/priority_conflict").unwrap();
    assert_eq!(shown["source"], "kleene");
    assert_eq!(shown["data"]["witness"], "ship");
    let related = &shown["relatedInformation"][0]["location"];
    assert_eq!(related["uri"], uri);
    assert_eq!(client.slice(&uri, &related["range"]), "shipping");
}

#[test]
fn each_version_is_published_once_even_if_nothing_changed() {
    let project = Project::plugin(&misspelled());
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    for _ in 0..3 {
        client.sync();
        client.edit(&uri, misspelled().len()..misspelled().len(), "# note\n");
        client.sync();
        client.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}));
    }
    client.sync();
    client.close(&uri);
    client.open(&project, MAPPING);
    client.sync();
    let versions: Vec<_> = client.publishes(&uri).iter().filter_map(|params| params["version"].as_i64()).collect();
    assert_eq!(versions, [1, 2, 3, 4, 1]);
}

#[test]
fn an_unsaved_skill_name_counts_until_the_buffer_is_closed() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let (mapping, skill) = (client.open(&project, MAPPING), client.open(&project, BUILD_SKILL));
    client.expect(&mapping, &[]);
    client.replace(&skill, "app-build", "app-make");
    client.sync();
    let fault = client.shown(&mapping).iter().find(|shown| shown["code"] == "intent/action_target").unwrap();
    assert_eq!(client.slice(&mapping, &fault["range"]), "app-build");
    client.close(&skill);
    client.expect(&mapping, &[]);
    client.expect(&skill, &[]);
}

#[test]
fn members_are_published_while_their_unit_has_an_open_file() {
    let project = Project::plugin(CLEAN);
    project.write(BUILD_SKILL, skill("app-build").replace("that job is asked for", "asked to \"ship it\""));
    project.write("other/intent-mapping.yaml", "a: [");
    let mut client = Client::start(&project);
    let mapping = client.open(&project, MAPPING);
    client.expect(&project.uri(BUILD_SKILL), &["intent/trigger_misroute"]);
    assert_eq!(client.publishes(&project.uri(BUILD_SKILL))[0]["version"], Value::Null);
    client.close(&mapping);
    client.expect(&project.uri(BUILD_SKILL), &[]);
    assert!(client.publishes(&project.uri("skills/ship/SKILL.md")).is_empty());
}

#[test]
fn broken_yaml_gets_one_finding_and_the_server_lives_on() {
    let project = Project::plugin(&misspelled());
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.replace(&uri, "[ship]", "[ship");
    client.expect(&uri, &["syntax/yaml"]);
    assert_eq!(client.shown(&uri)[0]["range"]["start"]["line"], 4);
    client.replace(&uri, "[ship", "[ship]");
    client.expect(&uri, &["intent/action_target"]);
}

#[test]
fn thousands_of_honest_aliases_pass_and_a_bomb_does_not() {
    let honest = format!("{CLEAN}notes:\n  - &note [a, b]\n{}", "  - *note\n".repeat(5000));
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n}, ").repeat(9));
    let bomb = format!("a0: &a0 [x]\n{}", (0..12).map(level).collect::<String>());
    let project = Project::plugin(&honest.replace("show_menu", "show_mneu"));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &["intent/action_target"]);
    client.change(&uri, 2, json!([{"text": bomb}]));
    client.expect(&uri, &["syntax/limit"]);
}

#[test]
fn a_huge_lock_file_is_not_ours() {
    let project = Project::plugin(CLEAN);
    // Whatever read this would report its size or its syntax.
    project.write("pnpm-lock.yaml", "a: [\n".repeat(2 << 20));
    project.write("zz/intent-mapping.yaml", "a: [");
    let mut client =
        Client::start_with(&project, json!({"initializationOptions": {"diagnostics": {"workspace": true}}}));
    let lock = project.uri("pnpm-lock.yaml");
    client.expect(&project.uri("zz/intent-mapping.yaml"), &["syntax/yaml"]);
    client.open_text(&lock, "a: [");
    assert!(client.hover(&lock, "a").is_null());
    assert!(client.actions(&lock, "a", Value::Null).is_empty());
    assert!(client.publishes(&lock).is_empty());
}

#[test]
fn the_client_can_report_changes_on_disk() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &[]);
    std::fs::remove_dir_all(project.path("skills/build")).unwrap();
    let changes = json!([{"uri": project.uri("skills/build"), "type": 3}]);
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    client.sync();
    assert_eq!(client.codes(&uri), ["intent/action_target"]);
}
