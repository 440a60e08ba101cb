//! A request is answered whatever else goes on, and leaves nothing behind.

use serde_json::{Value, json};

use crate::churn::Churn;
use crate::client::Client;
use crate::long_proofs::pigeonholes;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project, skill};

fn references(client: &mut Client, uri: &str, needle: &str) -> Vec<Value> {
    let mut params = client.at(uri, needle);
    params["context"] = json!({"includeDeclaration": true});
    serde_json::from_value(client.request("textDocument/references", params)).unwrap()
}

#[test]
fn requests_and_findings_come_while_a_build_writes_files() {
    for ignored in ["dist/", "*.o", ""] {
        let project = Project::plugin(&pigeonholes(6, 1));
        project.write(".gitignore", ignored);
        let _build = Churn::start(vec![project.path("dist")]);
        let mut client = Client::start(&project);
        let uri = client.open(&project, MAPPING);
        let actions = client.actions(&uri, "all_seated0", json!(["quickfix"]));
        assert!(json!(actions).to_string().contains("intent/shadowed_rule"), "{ignored}");
        assert!(references(&mut client, &uri, "app-build").iter().any(|it| it["uri"] == project.uri(BUILD_SKILL)));

        let misses_skill = |client: &Client| json!(client.shown(&uri)).to_string().contains("`app-build`");
        project.write(BUILD_SKILL, skill("app-make"));
        client.wait_until(misses_skill);
    }
}

#[test]
fn cancelled_requests_leave_the_pool_to_the_next() {
    let project = Project::plugin(&pigeonholes(11, 10));
    let mut client = Client::start(&project);
    let (uri, skill) = (client.open(&project, MAPPING), client.open(&project, BUILD_SKILL));
    let slow: Vec<u64> = (0..100).map(|_| client.ask_actions(&uri, "show_mneu", Value::Null)).collect();
    client.sync();
    if let Ok(threads) = std::fs::read_dir(format!("/proc/{}/task", client.process_id())) {
        let cores = std::thread::available_parallelism().unwrap().get();
        assert!(threads.count() <= cores + 12);
    }
    for id in slow {
        client.notify("$/cancelRequest", json!({"id": id}));
        assert_eq!(client.reply(id)["error"]["code"], -32800);
    }
    assert!(client.request("textDocument/documentSymbol", json!({"textDocument": {"uri": skill}})).is_array());
    assert_eq!(client.publishes(&uri).len(), 1, "the proof is still running");
}

#[test]
fn an_unknown_request_is_refused_even_if_its_name_starts_with_a_dollar() {
    let mut client = Client::start(&Project::empty());
    client.notify("$/unknown", json!({}));
    for method in ["$/unknown", "kleene/unknown"] {
        let id = client.ask(method, json!({}));
        assert_eq!(client.reply(id)["error"]["code"], -32601);
    }
    assert_eq!(client.log.iter().filter(|message| message["error"].is_object()).count(), 2);
}

#[test]
fn a_long_parse_holds_up_neither_the_edits_nor_the_hovers_of_another_file() {
    let project = Project::plugin(CLEAN);
    let function = |number| format!("def f{number}(x):\n    return [x * {number} + 1, (x, x), g(x)]\n");
    project.write("src/a.py", (0..20_000).map(function).collect::<String>());
    project.write("map/state-map.yaml", "version: 1\ndomain: d\nfiles: [src/a.py]\nlast_id: S-001\n");
    project.write("map/S-001-a.md", "# State: S-001 — A\nFile: src/a.py:1\n");
    let mut client = Client::start(&project);
    let (mapping, state) = (client.open(&project, MAPPING), client.open(&project, "map/S-001-a.md"));
    for (old, new) in [("show_menu", "show_mneu"), ("show_mneu", "show_menu")] {
        assert!(client.hover(&mapping, "has_build")["contents"].is_object());
        client.replace(&mapping, old, new);
    }
    client.sync();
    assert!(client.publishes(&state).is_empty(), "the parse is still running");
    client.wait_until(|client| !client.publishes(&state).is_empty());
}

#[test]
fn a_large_file_has_its_findings_and_hovers_after_each_edit() {
    let project = Project::plugin(&format!("{CLEAN}{}", "# A remark that fills the file.\n".repeat(10_000)));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.replace(&uri, "show_menu", "show_mneu");
    assert!(client.hover(&uri, "has_build")["contents"].is_object());
    client.expect(&uri, &["intent/action_target"]);
    client.replace(&uri, "show_mneu", "show_menu");
    client.expect(&uri, &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn text_that_was_read_for_a_request_is_released() {
    const MIB_OF_TEXT: u64 = 80;
    let project = Project::plugin(CLEAN);
    let prose = "Some ordinary prose on a thing.\n".repeat((1 << 20) / 32 / 4);
    (0..MIB_OF_TEXT * 4).for_each(|number| project.write(&format!("docs/{number}.md"), &prose));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &[]);
    let before = client.memory().unwrap();
    assert_eq!(references(&mut client, &uri, "app-build").len(), 2);
    assert!(client.memory().unwrap() < before + MIB_OF_TEXT * 1024 / 2);

    project.write("docs/0.md", "Use app-build.\n");
    client
        .notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": project.uri("docs/0.md"), "type": 2}]}));
    assert_eq!(references(&mut client, &uri, "app-build").len(), 3);
}
