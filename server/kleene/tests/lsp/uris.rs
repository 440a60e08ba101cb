//! However a file is named, it is one document, and it is answered by the client's name for it.

use serde_json::json;

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project, misspelled};

#[test]
fn other_schemes_and_odd_bytes_do_not_replace_the_real_file() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let strangers = [uri.replace("file://", "git:") + "?ref=HEAD", "untitled:intent-mapping.yaml".to_owned()];
    for stranger in &strangers {
        client.open_text(stranger, "a: [");
        client.replace(stranger, "a", "b");
        assert!(client.hover(stranger, "b").is_null());
        client.close(stranger);
    }
    client.open_text(&uri.replace("commands", "%FF"), "a: [");
    client.open_text(&uri.replace("commands", "%00"), "a: [");
    client.sync();
    assert_eq!(client.publishes(&uri), [&json!({"uri": uri, "diagnostics": [], "version": 1})]);
    assert!(strangers.iter().all(|stranger| client.publishes(stranger).is_empty()));
}

#[test]
fn spellings_of_one_path_are_one_document() {
    let project = Project::empty();
    project.write_plugin("my [é] app/", CLEAN);
    let spell = |folder: &str| format!("{}/{folder}/{MAPPING}", project.uri(""));
    let spellings = ["my [é] app", "my%20%5B%C3%A9%5D%20app", "my%20[%c3%a9]%20app"].map(spell);
    for (index, opened) in spellings.iter().enumerate() {
        let other = &spellings[(index + 1) % 3];
        let mut client = Client::start(&project);
        client.open_text(opened, CLEAN);
        client.change(other, 2, json!([{"text": misspelled()}]));
        client.expect(opened, &["intent/action_target"]);
        assert!(client.publishes(other).is_empty());
        let fix = client.action(opened, "show_menu", "show_menu");
        assert_eq!(fix["edit"]["documentChanges"][0]["textDocument"]["uri"], *opened);
    }
}

#[test]
fn an_escaped_colon_is_a_colon() {
    let project = Project::empty();
    let (escaped, plain) = if cfg!(windows) { ("c%3A", "C:") } else { ("c%3A", "c:") };
    let [escaped, plain] = [escaped, plain].map(|drive| format!("file:///{drive}/no-such-folder/intent-mapping.yaml"));
    let mut client = Client::start(&project);
    client.open_text(&escaped, CLEAN);
    client.change(&plain, 2, json!([{"text": "a: ["}]));
    client.expect(&escaped, &["syntax/yaml"]);
    assert!(client.publishes(&plain).is_empty());
}

#[test]
fn a_lone_file_is_checked_with_its_neighbours() {
    let project = Project::plugin(&CLEAN.replace("action: show_menu", "action: app-biuld"));
    project.write("intent-mapping.yaml", project.read(MAPPING));
    let mut client = Client::start_with(&project, json!({"workspaceFolders": null}));
    let uri = client.open(&project, "intent-mapping.yaml");
    client.expect(&uri, &["intent/action_target"]);
    assert!(client.shown(&uri)[0]["message"].as_str().unwrap().contains("app-build"));
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::project::skill;

    #[test]
    fn a_root_behind_a_link_is_the_same_root() {
        for (folder, mapping, skill_file) in
            [("link", "link", "project"), ("link", "project", "link"), ("project", "link", "link")]
        {
            let project = Project::plugin(CLEAN);
            symlink(&project.root, project.path("../link")).unwrap();
            let folders = json!([{"uri": project.uri(&format!("../{folder}")), "name": "root"}]);
            let mut client = Client::start_with(&project, json!({"workspaceFolders": folders}));
            let mapping = client.open(&project, &format!("../{mapping}/{MAPPING}"));
            let skill_file = client.open(&project, &format!("../{skill_file}/{BUILD_SKILL}"));
            client.replace(&skill_file, "app-build", "app-make");
            client.wait_until(|client| client.codes(&mapping).contains(&"intent/action_target"));
        }
    }

    #[test]
    fn unopened_files_are_named_through_the_clients_link_and_once() {
        let project = Project::plugin("a: [");
        symlink(&project.root, project.path("../link")).unwrap();
        symlink(&project.root, project.path("commands/loop")).unwrap();
        symlink(project.path("commands"), project.path("again")).unwrap();
        let mut client = Client::start_with(
            &project,
            json!({
                "workspaceFolders": [{"uri": project.uri("../link"), "name": "root"}],
                "initializationOptions": {"diagnostics": {"workspace": true}},
            }),
        );
        project.write("zz/intent-mapping.yaml", "a: [");
        let last = project.uri("../link/zz/intent-mapping.yaml");
        client.notify("textDocument/didSave", json!({"textDocument": {"uri": last}}));
        client.expect(&last, &["syntax/yaml"]);
        let published: Vec<_> = client.log.iter().filter_map(|message| message["params"]["uri"].as_str()).collect();
        assert_eq!(published, [project.uri(&format!("../link/{MAPPING}")), last]);
    }

    #[test]
    fn a_buffer_counts_for_the_links_to_its_file() {
        let project = Project::plugin(CLEAN);
        project.write("../shared/SKILL.md", skill("app-build"));
        std::fs::remove_dir_all(project.path("skills/build")).unwrap();
        symlink(project.path("../shared"), project.path("skills/build")).unwrap();
        let mut client = Client::start(&project);
        let mapping = client.open(&project, MAPPING);
        let real = client.open(&project, "../shared/SKILL.md");
        client.replace(&real, "app-build", "app-make");
        client.wait_until(|client| client.codes(&mapping).contains(&"intent/action_target"));
        client.close(&real);
        client.expect(&mapping, &[]);
    }
}
