//! A rename leaves the findings as they were, and renaming back restores the bytes.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::client::Client;
use crate::project::Project;
use crate::support::{files_in, repository};
use crate::text;

fn path(uri: &Value) -> PathBuf {
    uri.as_str().unwrap().parse::<Url>().unwrap().to_file_path().unwrap()
}

fn symbols(client: &mut Client, query: &str) -> Vec<Value> {
    serde_json::from_value(client.request("workspace/symbol", json!({"query": query}))).unwrap()
}

/// Renames on disk. Gives the reason for a refusal.
fn rename(client: &mut Client, symbol: &Value, new: &str) -> Result<(), String> {
    let (uri, position) = (symbol["location"]["uri"].as_str().unwrap(), &symbol["location"]["range"]["start"]);
    client.open_text(uri, &fs::read_to_string(path(&uri.into())).unwrap());
    let id =
        client.ask("textDocument/rename", json!({"textDocument": {"uri": uri}, "position": position, "newName": new}));
    let reply = client.reply(id);
    client.close(uri);
    let changes = reply["result"]["documentChanges"].as_array().ok_or_else(|| reply["error"]["message"].to_string())?;
    for change in changes {
        if change["kind"] == "rename" {
            fs::rename(path(&change["oldUri"]), path(&change["newUri"])).unwrap();
            continue;
        }
        let file = path(&change["textDocument"]["uri"]);
        let mut content = fs::read_to_string(&file).unwrap();
        for edit in change["edits"].as_array().unwrap().iter().rev() {
            content.replace_range(text::span(&content, &edit["range"], "utf-16"), edit["newText"].as_str().unwrap());
        }
        fs::write(file, content).unwrap();
    }
    let uris = changes
        .iter()
        .flat_map(|it| [&it["oldUri"], &it["newUri"], &it["textDocument"]["uri"]])
        .filter(|it| it.is_string());
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": uris.map(|uri| json!({"uri": uri, "type": 2})).collect::<Value>()}),
    );
    Ok(())
}

fn findings(project: &Project) -> Vec<String> {
    let mut all: Vec<String> = project
        .findings()
        .iter()
        .map(|it| format!("{} {} {}", it["code"], it["severity"], it["start"]["line"]))
        .collect();
    all.sort();
    all
}

/// Gives how many renames were made.
fn round_trips(project: &Project, rounds: usize) -> usize {
    let (mut client, mut rng) = (Client::start(project), Rng::with_seed(9));
    let (bytes, before) = (files_in(&project.root), findings(project));
    let mut all = symbols(&mut client, "");
    rng.shuffle(&mut all);
    // Every kind gets its turn.
    let mut turns = std::collections::HashMap::new();
    all.sort_by_cached_key(|it| {
        *turns.entry(it["containerName"].to_string()).and_modify(|turn| *turn += 1).or_insert(0)
    });
    let mut made = 0;
    for symbol in all.iter().take(rounds) {
        let (old, kind) = (symbol["name"].as_str().unwrap(), &symbol["containerName"]);
        let new =
            if kind == "state" { format!("S-{}", rng.u32(100..999)) } else { format!("{old}{}", rng.u32(700..999)) };
        if let Err(reason) = rename(&mut client, symbol, &new) {
            assert!(
                ["who may call", "built-in", "not a valid name for a skill"].iter().any(|it| reason.contains(it)),
                "{old}: {reason}"
            );
            continue;
        }
        assert_eq!(findings(project), before, "{old} to {new}");
        let renamed = symbols(&mut client, &new)
            .into_iter()
            .find(|it| it["name"] == *new && it["containerName"] == *kind)
            .unwrap();
        rename(&mut client, &renamed, old).unwrap();
        let after = files_in(&project.root);
        assert!(after == bytes, "{old}: {:?}", after.iter().find(|file| !bytes.contains(file)).map(|file| &file.0));
        made += 1;
    }
    made
}

#[test]
fn a_file_that_cannot_be_read_or_edited_is_named() {
    let refusal = |bytes: &[u8], is_read_only: bool| {
        let project = Project::plugin(crate::project::CLEAN);
        project.write("NOTES.md", bytes);
        let notes = path(&project.uri("NOTES.md").into());
        let mut permissions = fs::metadata(&notes).unwrap().permissions();
        permissions.set_readonly(is_read_only);
        fs::set_permissions(&notes, permissions).unwrap();
        let operations = json!({"documentChanges": true, "resourceOperations": ["rename"]});
        let mut client =
            Client::start_with(&project, json!({"capabilities": {"workspace": {"workspaceEdit": operations}}}));
        let all = symbols(&mut client, "app-build");
        let skill = all.iter().find(|it| it["containerName"] == "skill").unwrap();
        rename(&mut client, skill, "app-make").err().unwrap_or_default()
    };
    assert!(refusal(b"Caf\xe9: use app-build.\n", false).contains("NOTES.md cannot be read"));
    assert!(refusal(b"Use `app-build`.\n", true).contains("NOTES.md is read-only"));
    assert_eq!(refusal(b"Caf\xe9.\n", false), "");
}

#[test]
fn in_the_test_workspaces() {
    for name in
        ["release-kit", "release-kit-broken", "library-design", "library-design-broken", "review-team", "bike-rental"]
    {
        assert!(round_trips(&Project::copy_of(name), 6) >= 3, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn in_the_corpus() {
    let shared = std::env::var_os("KLEENE_SHARED").map_or_else(|| repository().join("../shared"), PathBuf::from);
    for name in [
        "intent/blueprint",
        "intent/corpus",
        "design/five-files",
        "design/tasks",
        "components/opencode",
        "skills/anthropics",
    ] {
        assert!(round_trips(&Project::copy_from(&shared.join("corpus").join(name)), 8) >= 4, "{name}");
    }
}
