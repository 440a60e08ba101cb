//! Definitions, references, completion, symbols, links and routing through the protocol.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project};

/// "file:line" for each location, in whichever form.
fn places(project: &Project, locations: &Value) -> Vec<String> {
    let place = |it: &Value| {
        let (uri, range) =
            if it["uri"].is_string() { (&it["uri"], &it["range"]) } else { (&it["targetUri"], &it["targetRange"]) };
        format!(
            "{}:{}",
            &uri.as_str().unwrap()[project.uri("").len() + 1..],
            range["start"]["line"].as_u64().unwrap() + 1
        )
    };
    locations.as_array().into_iter().flatten().map(place).collect()
}

#[test]
fn each_family_has_definitions_and_references() {
    let map = "docs/intent/maps/rentals";
    for (workspace, file, needle, definition, least) in [
        (
            "release-kit",
            "commands/release/intent-mapping.yaml",
            "has_ship: T",
            "commands/release/intent-mapping.yaml",
            2,
        ),
        ("library-design", "design/epics/E1/plan.yaml", "F2", "design/epics/E1/features.yaml", 4),
        ("library-design", "design/epics/E1/plan.yaml", "SC-LOAN-002", "design/epics/E1/scenarios.yaml", 3),
        ("bike-rental", &format!("{map}/REVIEW.md"), "S-003", &format!("{map}/S-003-low-battery.md:1"), 9),
        ("bike-rental", &format!("{map}/S-003-low-battery.md"), "S-003", "src/unlock.ts:20", 9),
    ] {
        let project = Project::copy_of(workspace);
        let mut client = Client::start(&project);
        let uri = client.open(&project, file);
        let mut params = client.at(&uri, needle);
        let found = places(&project, &client.request("textDocument/definition", params.clone()));
        assert!(found.len() == 1 && found[0].starts_with(definition), "{needle}: {found:?}");
        let [with, without] = [true, false].map(|flag| {
            params["context"] = json!({"includeDeclaration": flag});
            places(&project, &client.request("textDocument/references", params.clone())).len()
        });
        assert!(with >= least && with == without + 1, "{needle}: {with}, {without}");
    }
}

#[test]
fn positions_count_emoji_in_the_encoding_that_was_agreed() {
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let project =
            Project::plugin(&CLEAN.replace("{has_ship: T}", "{\"❤️😀\": U, has_ship: T}").replace('\n', "\r\n"));
        let mut client = Client::with_encoding(&project, encoding);
        let mapping = client.open(&project, MAPPING);
        let mut params = client.at(&mapping, "has_ship: T");
        params["newName"] = "sails".into();
        let edit = client.request("textDocument/rename", params);
        client.apply(&json!({"edit": edit}));
        assert_eq!(client.text(&mapping), project.read(MAPPING).replace("has_ship", "sails"));
    }
}

#[test]
fn a_refused_rename_says_why() {
    let project = Project::copy_of("release-kit");
    let mut client = Client::start_with(
        &project,
        json!({"capabilities": {"workspace": {"workspaceEdit": {"resourceOperations": []}}}}),
    );
    let mapping = client.open(&project, "commands/release/intent-mapping.yaml");
    let symbols = client.request("workspace/symbol", json!({"query": ""}));
    let skill =
        symbols.as_array().unwrap().iter().find(|it| it["containerName"] == "skill").unwrap()["name"].as_str().unwrap();
    assert_eq!(client.request("textDocument/prepareRename", client.at(&mapping, skill))["placeholder"], skill);
    assert_eq!(client.request("textDocument/prepareRename", client.at(&mapping, "keywords")), Value::Null);
    for (name, reason) in [("No Good", "not a valid name"), ("fine", "this editor")] {
        let mut params = client.at(&mapping, skill);
        params["newName"] = name.into();
        let id = client.ask("textDocument/rename", params);
        assert!(client.reply(id)["error"]["message"].as_str().unwrap().contains(reason));
    }
}

#[test]
fn completion_works_while_the_yaml_is_broken() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let mapping = client.open(&project, MAPPING);
    client.replace(&mapping, "{has_ship: T}", "{has_ship: T, has_b");
    client.expect(&mapping, &["syntax/yaml"]);
    let params = json!({"textDocument": {"uri": mapping}, "position": client.range_of(&mapping, "T, has_b")["end"]});
    let items = client.request("textDocument/completion", params);
    assert_eq!((items.as_array().unwrap().len(), &items[0]["label"]), (1, &json!("has_build")));
    assert_eq!(
        (client.slice(&mapping, &items[0]["textEdit"]["range"]), &items[0]["textEdit"]["newText"]),
        ("has_b", &json!("has_build: "))
    );
}

#[test]
fn symbols_nest_and_links_lead_to_files() {
    let project = Project::plugin(CLEAN);
    project.write(
        BUILD_SKILL,
        project.read(BUILD_SKILL) + "# Build\n## Steps\nRun `run.sh`, see [a](../ship/SKILL.md) or [b](gone.md).\n",
    );
    project.write("skills/build/run.sh", "");
    project.write("README.md", "# Not ours\n");
    let nests =
        json!({"capabilities": {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}});
    let mut client = Client::start_with(&project, nests);
    let mut ask = |method: &str, name: &str| {
        let uri = client.open(&project, name);
        client.request(method, json!({"textDocument": {"uri": uri}}))
    };
    let names =
        |symbols: &Value| symbols.as_array().unwrap().iter().map(|it| it["name"].to_string()).collect::<String>();
    assert_eq!(names(&ask("textDocument/documentSymbol", MAPPING)), r#""has_build""has_ship""building""shipping""#);
    let outline = ask("textDocument/documentSymbol", BUILD_SKILL);
    assert_eq!(
        (names(&outline), names(&outline[0]["children"][0]["children"])),
        ("\"app-build\"".into(), "\"Steps\"".into())
    );
    assert_eq!(ask("textDocument/documentSymbol", "README.md"), Value::Null);
    let links = ask("textDocument/documentLink", BUILD_SKILL);
    let targets: Vec<&str> = links.as_array().unwrap().iter().map(|link| link["target"].as_str().unwrap()).collect();
    assert_eq!(targets, [project.uri("skills/build/run.sh"), project.uri("skills/ship/SKILL.md")]);
    assert_eq!(
        names(&client.request("workspace/symbol", json!({"query": "ship"}))),
        r#""has_ship""shipping""app-ship""#
    );
}

#[test]
fn every_workspace_folder_has_its_own_names() {
    let (one, other) = (Project::plugin(CLEAN), Project::plugin(CLEAN));
    let folders = json!([{"uri": one.uri(""), "name": "one"}, {"uri": other.uri(""), "name": "other"}]);
    let mut client = Client::start_with(&one, json!({"workspaceFolders": folders}));
    assert_eq!(client.request("workspace/symbol", json!({"query": "app-ship"})).as_array().unwrap().len(), 2);
    assert_eq!(client.request("kleene/mappings", json!({})).as_array().unwrap().len(), 2);
    let mapping = client.open(&other, MAPPING);
    let definition = client.request("textDocument/definition", client.at(&mapping, "app-ship"));
    assert_eq!(definition[0]["uri"], other.uri("skills/ship/SKILL.md"));

    client.replace(&mapping, "[ship]", "[sail]");
    let mut route = |uri: &str| client.request("kleene/route", json!({"uri": uri, "text": "sail"}))["action"].take();
    assert_eq!([route(&mapping), route(&one.uri(MAPPING))], ["app-ship", "show_menu"]);
}
