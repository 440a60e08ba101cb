use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{CLEAN, MAPPING, Project, misspelled};

fn kinds(actions: &[Value]) -> Vec<&str> {
    let mut kinds: Vec<&str> = actions.iter().map(|action| action["kind"].as_str().unwrap()).collect();
    kinds.dedup();
    kinds
}

#[test]
fn a_quick_fix_mends_its_finding_in_either_form_of_edit() {
    let project = Project::plugin(&misspelled());
    for (edits, form) in [(json!({}), "documentChanges"), (Value::Null, "changes")] {
        let mut client = Client::start_with(&project, json!({"capabilities": {"workspace": {"workspaceEdit": edits}}}));
        let uri = client.open(&project, MAPPING);
        let fix = client.action(&uri, "mneu", "show_menu");
        assert_eq!((&fix["kind"], &fix["isPreferred"]), (&json!("quickfix"), &json!(true)));
        assert_eq!(fix["diagnostics"].as_array().unwrap(), client.shown(&uri));
        assert_eq!(Vec::from_iter(fix["edit"].as_object().unwrap().keys()), [form]);
        client.apply(&fix);
        client.expect(&uri, &[]);
        assert_eq!(client.text(&uri), CLEAN);
    }
}

#[test]
fn ignore_here_silences_a_finding() {
    let project = Project::plugin(&misspelled());
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let ignore = client.action(&uri, "mneu", "Ignore");
    client.apply(&ignore);
    client.expect(&uri, &[]);
    assert!(client.text(&uri).contains("# kleene: ignore[intent/action_target]"));
}

#[test]
fn the_missing_skill_is_created() {
    let project = Project::plugin(&CLEAN.replace("show_menu", "tidy-up"));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let create = client.action(&uri, "tidy-up", "Create");
    let skill = project.uri("skills/tidy-up/SKILL.md");
    let operation = json!({"kind": "create", "uri": skill, "options": {"ignoreIfExists": true}});
    assert_eq!(create["edit"]["documentChanges"][0], operation);
    client.apply(&create);
    client.sync();
    assert!(client.text(&skill).contains("name: tidy-up"));
    assert!(!client.codes(&uri).contains(&"intent/action_target"));
}

#[test]
fn a_file_is_not_created_over_another_or_by_a_client_that_cannot() {
    let project = Project::plugin(&CLEAN.replace("show_menu", "tidy-up"));
    let offers_creation = |client: &mut Client| {
        let actions = client.actions(&project.uri(MAPPING), "tidy-up", Value::Null);
        actions.iter().any(|action| action["title"].as_str().unwrap().contains("Create"))
    };
    let (mut able, mut unable) =
        (Client::start(&project), Client::start_with(&project, json!({"capabilities": {"workspace": null}})));
    able.open(&project, MAPPING);
    unable.open(&project, MAPPING);
    assert_eq!([offers_creation(&mut able), offers_creation(&mut unable)], [true, false]);
    project.write("skills/tidy-up/SKILL.md", "Just written.");
    assert!(!offers_creation(&mut able));
}

#[test]
fn fix_all_makes_the_safe_fixes_with_small_edits() {
    let project = Project::plugin(&misspelled().replace(": T}", ": true}").replace('\n', "\r\n"));
    for resolves in [false, true] {
        let support = json!({"resolveSupport": resolves.then(|| json!({"properties": ["edit"]}))});
        let mut client =
            Client::start_with(&project, json!({"capabilities": {"textDocument": {"codeAction": support}}}));
        let uri = client.open(&project, MAPPING);
        let mut fix = client.action(&uri, "intent_flags", "Fix all");
        assert_eq!(fix["edit"].is_null(), resolves);
        if resolves {
            fix = client.request("codeAction/resolve", fix);
        }
        let edits = fix["edit"]["documentChanges"][0]["edits"].as_array().unwrap();
        assert_eq!(Vec::from_iter(edits.iter().map(|edit| client.slice(&uri, &edit["range"]))), ["true", "true"]);
        client.apply(&fix);
        assert_eq!(client.text(&uri), misspelled().replace('\n', "\r\n"));
        assert!(client.actions(&uri, "intent_flags", json!(["source.fixAll"])).is_empty());
    }
}

#[test]
fn only_the_wanted_kinds_are_offered() {
    let project = Project::plugin(&CLEAN.replace(": T}", ": true}"));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    for (only, expected) in [
        (Value::Null, &["quickfix", "source.fixAll.kleene"][..]),
        (json!(["quickfix"]), &["quickfix"]),
        (json!(["source"]), &["source.fixAll.kleene"]),
        (json!(["source.fix", "refactor"]), &[]),
    ] {
        assert_eq!(kinds(&client.actions(&uri, "true", only)), expected);
    }
}

#[test]
fn an_action_needs_no_finding() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let pin = client.actions(&uri, "shipping", Value::Null).remove(0);
    assert!(pin["diagnostics"].is_null());
    client.apply(&pin);
    assert!(client.text(&uri).contains("# expect: \"ship\""));
}

#[test]
fn the_encode_command_rewrites_only_our_files_and_saves_no_buffer() {
    let project = Project::plugin(&format!("\u{feff}{CLEAN}"));
    project.write("notes.txt", "\u{feff}notes");
    let mut client = Client::start(&project);
    client.open_text(&project.uri(MAPPING), &misspelled());
    for (name, result) in [(MAPPING, CLEAN), ("notes.txt", "\u{feff}notes")] {
        let arguments = json!([{"uri": project.uri(name), "encoding": "utf8"}]);
        let id = client.ask("workspace/executeCommand", json!({"command": "kleene.encode", "arguments": arguments}));
        assert_eq!(client.reply(id)["error"].is_null(), name == MAPPING);
        assert_eq!(project.read(name), result);
    }
}
