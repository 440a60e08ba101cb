//! A client gets what it has declared, and no more.

use std::fs;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::client::Client;
use crate::project::{CLEAN, MAPPING, Project, misspelled};

fn start(project: &Project, capabilities: Value) -> Client {
    let mut client = Client::spawn();
    client.request("initialize", json!({"rootUri": project.uri(""), "capabilities": capabilities}));
    client.notify("initialized", json!({}));
    client
}

fn page_at(uri: &Value) -> String {
    fs::read_to_string(uri.as_str().unwrap().parse::<Url>().unwrap().to_file_path().unwrap()).unwrap()
}

#[test]
fn an_unknown_value_costs_only_itself() {
    let project = Project::plugin(&CLEAN.replace("show_menu", "tidy-up"));
    let capabilities = json!({
        "general": {"positionEncodings": [7, "utf-7", "utf-32"]},
        "textDocument": {"hover": {"contentFormat": ["asciidoc", "markdown"]}, "definition": "yes", "rename": []},
        "workspace": {"workspaceEdit": {"resourceOperations": ["copy", "create"], "failureHandling": "retry"}},
        "window": 1,
    });
    let mut client = Client::start_with(&project, json!({"capabilities": capabilities, "trace": "compact"}));
    let uri = client.open(&project, MAPPING);
    assert_eq!(client.log[0]["result"]["capabilities"]["positionEncoding"], "utf-32");
    assert_eq!(client.hover(&uri, "shipping")["contents"]["kind"], "markdown");
    client.action(&uri, "tidy-up", "Create");
    for nothing in [Value::Null, json!([])] {
        start(&project, nothing).sync();
    }
}

#[test]
fn a_client_that_declares_nothing_gets_the_first_protocol() {
    let project = Project::plugin(&CLEAN.replace("{has_build: T}", "{has_ship: T}"));
    let mut client = start(&project, json!({}));
    let uri = client.open(&project, MAPPING);
    client.wait_until(|client| !client.shown(&uri).is_empty());
    assert_eq!(client.actions(&uri, "shipping", Value::Null), [] as [Value; 0]);
    let items = client.request("textDocument/completion", client.at(&uri, "T}"));
    assert!(items.as_array().unwrap().iter().all(|item| item["kind"].as_u64() <= Some(18)), "{items}");
    let all = Value::from(client.log.clone()).to_string();
    for field in ["relatedInformation", "codeDescription", "tags", "command"] {
        assert!(!all.contains(&format!("\"{field}\"")), "{field}");
    }

    let project = Project::copy_of("bike-rental");
    let symbols = start(&project, json!({})).request("workspace/symbol", json!({"query": ""}));
    assert_eq!(symbols.as_array().unwrap().iter().filter_map(|it| it["kind"].as_u64()).max(), Some(14));
}

#[test]
fn a_client_that_takes_only_commands_is_asked_to_apply_the_fix() {
    let project = Project::plugin(&misspelled());
    let mut client = start(&project, json!({"workspace": {"applyEdit": true}}));
    let uri = client.open(&project, MAPPING);
    let command = client.action(&uri, "mneu", "show_menu");
    assert_eq!(Vec::from_iter(command.as_object().unwrap().keys()), ["title", "command", "arguments"]);
    client.request("workspace/executeCommand", command);
    let request = client.wait_for(|message| message["method"] == "workspace/applyEdit");
    client.apply(&request["params"]);
    assert_eq!(client.text(&uri), CLEAN);
}

#[test]
fn a_code_leads_to_its_manual_page_on_disk() {
    let project = Project::plugin(&misspelled());
    let capabilities = json!({
        "textDocument": {"publishDiagnostics": {"codeDescriptionSupport": true}},
        "window": {"showDocument": {"support": true}},
    });
    let mut client = Client::start_with(&project, json!({"capabilities": capabilities}));
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &["intent/action_target"]);
    let link = client.shown(&uri)[0]["codeDescription"]["href"].clone();
    assert!(page_at(&link).starts_with("# intent/action_target (error)\n"));

    let action = client.action(&uri, "mneu", "Open the manual page");
    client.request("workspace/executeCommand", action["command"].clone());
    assert_eq!(client.wait_for(|message| message["method"] == "window/showDocument")["params"]["uri"], link);
    let id = client.ask("workspace/executeCommand", json!({"command": "kleene.explain", "arguments": ["../x"]}));
    assert_eq!(client.reply(id)["error"]["message"], "there is no check ../x");
}

#[test]
fn only_a_key_with_values_opens_them() {
    let project = Project::empty();
    let declared = json!({"experimental": {"commands": {"commands": ["editor.action.triggerSuggest"]}}});
    for (file, text, with_values, without) in [
        (".kleene.yaml", "zz\n", "profile", "checks"),
        (".claude/agents/a.md", "---\nname: a\nzz\n---\n", "model", "description"),
        ("skills/a/SKILL.md", "---\nname: a\nzz\n---\n", "context", "description"),
    ] {
        for (capabilities, is_able) in [(declared.clone(), true), (json!({}), false)] {
            let (mut client, uri) = (start(&project, capabilities), project.uri(file));
            client.open_text(&uri, text);
            let items = client.request("textDocument/completion", client.at(&uri, "zz"));
            let item = |label: &str| items.as_array().unwrap().iter().find(|it| it["label"] == label).unwrap();
            assert_eq!(item(with_values)["command"]["command"] == "editor.action.triggerSuggest", is_able, "{file}");
            assert_eq!(item(without)["command"], Value::Null, "{file}");
        }
    }
}
