//! The server watches the paths that an answer depends on, wherever they are, and no others.

use std::fs;

use serde_json::json;

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project, skill};

const SKILL: &str = "skills/a/SKILL.md";

fn linking_to(target: &str) -> Project {
    let project = Project::empty();
    project.write(".gitignore", "dist/\n");
    project.write(SKILL, format!("{}\nSee [the guide]({target}).\n", skill("other")));
    project
}

fn start_for_workspace(project: &Project, folder: &str) -> Client {
    let folders = json!([{"uri": project.uri(folder), "name": "folder"}]);
    let options = json!({"diagnostics": {"workspace": true}});
    Client::start_with(project, json!({"workspaceFolders": folders, "initializationOptions": options}))
}

fn expect_broken(client: &mut Client, uri: &str, is_broken: bool) {
    client.sync();
    client.wait_until(|client| client.codes(uri).contains(&"skill/broken_link") == is_broken);
}

#[test]
fn a_linked_file_is_watched_in_a_folder_that_no_walk_enters() {
    for folder in ["node_modules", "target", "dist"] {
        let project = linking_to(&format!("../../{folder}/kit/guide.md"));
        fs::create_dir(project.path(folder)).unwrap();
        let mut client = Client::start(&project);
        let uri = client.open(&project, SKILL);
        for _ in 0..2 {
            expect_broken(&mut client, &uri, true);
            project.write(&format!("{folder}/kit/guide.md"), "Text.");
            expect_broken(&mut client, &uri, false);
            fs::remove_dir_all(project.path(folder)).unwrap();
        }
    }
}

#[test]
fn settings_and_ignore_rules_above_the_workspace_folder_are_watched() {
    let project = Project::empty();
    let name = "packages/app/intent-mapping.yaml";
    project.write(".git/HEAD", "");
    project.write(name, "a: [");
    let mut client = start_for_workspace(&project, "packages/app");
    for (file, text) in [
        (".kleene.yaml", "exclude: ['**/app/**']"),
        (".gitignore", "*.yaml"),
        ("packages/.gitignore", "*.yaml"),
        (".git/info/exclude", "*.yaml"),
    ] {
        client.expect(&project.uri(name), &["syntax/yaml"]);
        project.write(file, text);
        client.expect(&project.uri(name), &[]);
        project.write(file, "");
    }
}

#[cfg(unix)]
#[test]
fn each_step_of_a_chain_of_links_is_watched_even_while_it_dangles() {
    use std::os::unix::fs::symlink;

    let project = linking_to("guide.md");
    fs::create_dir(project.path("../store")).unwrap();
    symlink("../../../store/current/guide.md", project.path("skills/a/guide.md")).unwrap();
    symlink("one", project.path("../store/current")).unwrap();
    let mut client = Client::start(&project);
    let uri = client.open(&project, SKILL);
    expect_broken(&mut client, &uri, true);
    project.write("../store/one/guide.md", "Text.");
    expect_broken(&mut client, &uri, false);
    symlink("two", project.path("../store/next")).unwrap();
    fs::rename(project.path("../store/next"), project.path("../store/current")).unwrap();
    expect_broken(&mut client, &uri, true);
    project.write("../store/two/guide.md", "Text.");
    expect_broken(&mut client, &uri, false);
}

/// The system tells only the folder of the name by which a file is written.
#[test]
fn opening_or_saving_a_file_finds_a_change_that_the_system_did_not_report() {
    let project = Project::plugin(CLEAN);
    fs::create_dir(project.path("../elsewhere")).unwrap();
    fs::hard_link(project.path(BUILD_SKILL), project.path("../elsewhere/twin")).unwrap();
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &[]);
    let misses_skill = |client: &Client| client.codes(&uri).contains(&"intent/action_target");

    project.write("../elsewhere/twin", skill("app-make"));
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}));
    client.wait_until(misses_skill);

    project.write("../elsewhere/twin", skill("app-build"));
    client.open(&project, "skills/ship/SKILL.md");
    client.wait_until(|client| !misses_skill(client));
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_folder_is_not_watched_and_a_removed_workspace_folder_is_let_go() {
    use std::os::unix::fs::MetadataExt;

    let project = Project::empty();
    let name = "app/src/intent-mapping.yaml";
    project.write("app/.gitignore", ".venv/\n");
    ["app/.venv/lib/a.py", "app/node_modules/a.js", name].iter().for_each(|name| project.write(name, "a: ["));
    let mut client = start_for_workspace(&project, "app");
    let descriptors = format!("/proc/{}/fdinfo", client.process_id());
    let is_watched = |folder: &str| {
        let inode = format!(" ino:{:x} ", project.path(folder).metadata().unwrap().ino());
        let mut all = fs::read_dir(&descriptors).unwrap().flatten().flat_map(|it| fs::read_to_string(it.path()));
        all.any(|text| text.contains(&inode))
    };
    client.expect(&project.uri(name), &["syntax/yaml"]);
    assert_eq!(
        ["app/src", "app/.venv", "app/.venv/lib", "app/node_modules"].map(is_watched),
        [true, false, false, false]
    );

    project.write("app/.gitignore", ".venv/\nsrc/\n");
    client.expect(&project.uri(name), &[]);
    assert!(!is_watched("app/src"));
    project.write("app/.gitignore", ".venv/\n");
    client.expect(&project.uri(name), &["syntax/yaml"]);

    let event = json!({"added": [], "removed": [{"uri": project.uri("app"), "name": "folder"}]});
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    client.expect(&project.uri(name), &[]);
    assert_eq!(["app", "app/src"].map(is_watched), [false, false]);
}
