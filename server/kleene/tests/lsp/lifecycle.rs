use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{CLEAN, MAPPING, Project};

#[test]
fn it_exits_with_0_after_shutdown_whatever_its_params() {
    for shutdown in [json!({}), json!({"params": null}), json!({"params": {}})] {
        let mut client = Client::start(&Project::empty());
        let mut message = shutdown;
        (message["id"], message["method"]) = (99.into(), "shutdown".into());
        client.send(message);
        assert_eq!(client.reply(99), json!({"jsonrpc": "2.0", "id": 99, "result": null}));
        client.send(json!({"method": "exit"}));
        assert_eq!(client.exit_status(), Some(0));
    }
}

#[test]
fn it_exits_with_1_without_shutdown() {
    let mut client = Client::start(&Project::empty());
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_status(), Some(1));
}

#[test]
fn it_exits_when_the_editor_dies() {
    for (shut_down, status) in [(false, 1), (true, 0)] {
        let project = Project::plugin(CLEAN);
        let mut client = Client::start(&project);
        client.open(&project, MAPPING);
        if shut_down {
            client.request("shutdown", Value::Null);
        }
        client.hang_up();
        assert_eq!(client.exit_status(), Some(status));
    }
}

#[test]
fn every_request_gets_a_reply() {
    let mut client = Client::spawn();
    let position = json!({"textDocument": {"uri": "file:///nowhere"}, "position": {"line": 0, "character": 0}});
    let error = |client: &mut Client, method: &str, params: Value| {
        let id = client.ask(method, params);
        client.reply(id)["error"]["code"].as_i64()
    };
    assert_eq!(error(&mut client, "textDocument/hover", position.clone()), Some(-32002));
    assert_eq!(error(&mut client, "initialize", json!({"capabilities": {}})), None);
    assert_eq!(error(&mut client, "textDocument/hover", position), None);
    assert_eq!(error(&mut client, "textDocument/hover", json!({"position": 1})), Some(-32602));
    assert_eq!(error(&mut client, "no/such/method", json!({})), Some(-32601));
    assert_eq!(error(&mut client, "workspace/executeCommand", json!({"command": "none"})), Some(-32602));
}

#[test]
fn it_outlives_a_message_that_is_not_json() {
    let mut client = Client::start(&Project::empty());
    client.send_bytes(b"{not json");
    client.send_bytes(b"[]");
    client.sync();
    let errors: Vec<_> = client.log.iter().filter_map(|message| message["error"]["code"].as_i64()).collect();
    assert_eq!(errors, [-32700, -32600]);
}

#[test]
fn an_edit_with_a_broken_character_still_counts() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let document = json!({"uri": uri, "version": 2});
    let params = json!({"textDocument": document, "contentChanges": [{"text": "a: [ # HALF"}]});
    let message = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params});
    client.send_bytes(message.to_string().replace("HALF", r"\ud83d").as_bytes());
    client.expect(&uri, &["syntax/yaml"]);
}
