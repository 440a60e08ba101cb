use serde_json::json;

use crate::client::Client;
use crate::project::{MAPPING, Project, misspelled};

#[test]
fn editor_settings_apply_and_the_settings_file_beats_them() {
    let project = Project::plugin(&misspelled());
    let level = |level: &str| json!({"kleene": {"checks": {"intent/action_target": level}}});
    let mut client = Client::start_with(&project, json!({"initializationOptions": level("info")}));
    let uri = client.open(&project, MAPPING);
    client.sync();
    assert_eq!(client.shown(&uri)[0]["severity"], 3);
    client.notify("workspace/didChangeConfiguration", json!({"settings": level("off")}));
    client.expect(&uri, &[]);
    client.open_text(&project.uri(".kleene.yaml"), "checks: {intent/action_target: warning}");
    client.sync();
    assert_eq!(client.shown(&uri)[0]["severity"], 2);
}

#[test]
fn settings_that_are_not_sent_along_are_asked_for() {
    let project = Project::plugin(&misspelled());
    let mut client = Client::start_with(&project, json!({"capabilities": {"workspace": {"configuration": true}}}));
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &["intent/action_target"]);
    client.settings = json!({"intent": {"builtin_actions": ["show_mneu"]}});
    client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    client.expect(&uri, &[]);
}

#[test]
fn a_wrong_setting_is_named() {
    let options = json!({"profil": "strict", "diagnostics": {"workspace": "yes"}});
    let mut client = Client::start_with(&Project::empty(), json!({"initializationOptions": options}));
    let warning = client.wait_for(|message| message["method"] == "window/showMessage");
    let warning = warning["params"]["message"].as_str().unwrap();
    assert!(warning.contains("`profile`") && warning.contains("`diagnostics`"), "{warning}");
}

#[test]
fn the_whole_workspace_is_a_setting_that_follows_the_folders() {
    let project = Project::plugin("a: [");
    project.write(".kleene.yaml", "exclude: [attic/**]");
    project.write("attic/intent-mapping.yaml", "a: [");
    project.write("../second/intent-mapping.yaml", "a: [");
    let (first, second) = (project.uri(MAPPING), project.uri("../second/intent-mapping.yaml"));
    let workspace = |on: bool| json!({"settings": {"kleene": {"diagnostics": {"workspace": on}}}});
    let mut client = Client::start(&project);
    client.sync();
    assert!(client.publishes(&first).is_empty());

    client.notify("workspace/didChangeConfiguration", workspace(true));
    client.expect(&first, &["syntax/yaml"]);
    assert!(client.publishes(&project.uri("attic/intent-mapping.yaml")).is_empty());

    let folder = |name| json!([{"uri": project.uri(name), "name": name}]);
    let event = json!({"added": folder("../second"), "removed": folder("")});
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    client.expect(&second, &["syntax/yaml"]);
    client.expect(&first, &[]);

    client.notify("workspace/didChangeConfiguration", workspace(false));
    client.expect(&second, &[]);
}

#[test]
fn the_baseline_of_the_settings_file_is_obeyed_and_watched() {
    let project = Project::plugin(&crate::project::misspelled());
    project.write(".kleene.yaml", "baseline: known.json\n");
    let mut client = Client::start(&project);
    let mapping = client.open(&project, MAPPING);
    client.expect(&mapping, &["intent/action_target"]);
    let mut kleene = std::process::Command::new(env!("CARGO_BIN_EXE_kleene"));
    assert!(
        kleene
            .args(["check", "--write-baseline", "known.json"])
            .current_dir(&project.root)
            .output()
            .unwrap()
            .status
            .success()
    );
    client.expect(&mapping, &[]);
    client.replace(&mapping, "app-ship", "app-sihp");
    client.expect(&mapping, &["intent/skill_coverage", "intent/action_target"]);
}

#[test]
fn a_fault_in_the_settings_of_an_open_file_is_shown() {
    let project = Project::plugin(&misspelled());
    project.write(".kleene.yaml", "checks: [");
    let mut client = Client::start(&project);
    client.open(&project, MAPPING);
    client.expect(&project.uri(".kleene.yaml"), &["syntax/yaml"]);
}
