//! Another process changes the disk, and the client says nothing.

use std::fs;

use serde_json::json;

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project, skill};

/// Waits until the mapping does or does not miss a skill.
fn expect_missing_skill(client: &mut Client, mapping: &str, is_missing: bool) {
    client.sync();
    client.wait_until(|client| client.codes(mapping).contains(&"intent/action_target") == is_missing);
}

#[test]
fn a_file_is_changed_deleted_created_and_renamed() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let (file, aside) = (project.path(BUILD_SKILL), project.path("skills/build/SKILL.txt"));
    let steps: [(&dyn Fn(), bool); 6] = [
        (&|| project.write(BUILD_SKILL, skill("app-make")), true),
        (&|| project.write(BUILD_SKILL, skill("app-build")), false),
        (&|| fs::remove_file(&file).unwrap(), true),
        (&|| project.write(BUILD_SKILL, skill("app-build")), false),
        (&|| fs::rename(&file, &aside).unwrap(), true),
        (&|| fs::rename(&aside, &file).unwrap(), false),
    ];
    client.expect(&uri, &[]);
    for (step, is_missing) in steps {
        step();
        expect_missing_skill(&mut client, &uri, is_missing);
    }
}

#[test]
fn a_folder_that_comes_or_moves_is_watched_where_it_is() {
    let project = Project::plugin(CLEAN);
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let rename = |from, to| fs::rename(project.path(from), project.path(to)).unwrap();
    let steps: [(&dyn Fn(), bool); 6] = [
        (&|| fs::remove_dir_all(project.path("skills/build")).unwrap(), true),
        (&|| project.write("skills/new/SKILL.md", skill("app-build")), false),
        (&|| rename("skills/new", "attic"), true),
        (&|| rename("attic", "skills/back"), false),
        (&|| project.write("skills/back/SKILL.md", skill("app-make")), true),
        (&|| project.write("skills/back/SKILL.md", skill("app-build")), false),
    ];
    client.expect(&uri, &[]);
    for (step, is_missing) in steps {
        step();
        expect_missing_skill(&mut client, &uri, is_missing);
    }
}

#[test]
fn a_folder_takes_its_own_diagnostics_with_it_and_no_others() {
    let project = Project::empty();
    let file = |folder: &str| format!("a/{folder}/intent-mapping.yaml");
    project.write(&file("b"), "a: [");
    project.write(&file("bc"), "a: [");
    let mut client =
        Client::start_with(&project, json!({"initializationOptions": {"diagnostics": {"workspace": true}}}));
    let [short, long, moved] = ["b", "bc", "d"].map(|folder| project.uri(&file(folder)));
    client.expect(&long, &["syntax/yaml"]);
    client.expect(&short, &["syntax/yaml"]);

    fs::rename(project.path("a/b"), project.path("a/d")).unwrap();
    client.expect(&short, &[]);
    client.expect(&moved, &["syntax/yaml"]);
    fs::remove_dir_all(project.path("a/d")).unwrap();
    client.expect(&moved, &[]);
    assert_eq!(client.publishes(&long).len(), 1);
}

#[test]
fn a_workspace_folder_may_be_missing_at_first() {
    let project = Project::empty();
    let folders = json!([{"uri": project.uri("not/yet"), "name": "later"}]);
    let options = json!({"diagnostics": {"workspace": true}});
    let mut client =
        Client::start_with(&project, json!({"workspaceFolders": folders, "initializationOptions": options}));
    let name = "not/yet/intent-mapping.yaml";
    for _ in 0..2 {
        project.write(name, "a: [");
        client.expect(&project.uri(name), &["syntax/yaml"]);
        fs::remove_dir_all(project.path("not")).unwrap();
        client.expect(&project.uri(name), &[]);
    }
}

#[test]
fn the_root_of_a_file_outside_the_workspace_is_watched() {
    let project = Project::plugin(CLEAN);
    project.write(".kleene.yaml", "");
    let mut client = Client::start_with(&project, json!({"workspaceFolders": null}));
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &[]);
    for (name, is_missing) in [("app-make", true), ("app-build", false)] {
        project.write(BUILD_SKILL, skill(name));
        expect_missing_skill(&mut client, &uri, is_missing);
    }
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_is_watched() {
    let project = Project::plugin(CLEAN);
    fs::rename(project.path("skills/build"), project.path("../shared")).unwrap();
    std::os::unix::fs::symlink(project.path("../shared"), project.path("skills/build")).unwrap();
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    client.expect(&uri, &[]);
    for (name, is_missing) in [("app-make", true), ("app-build", false)] {
        project.write("../shared/SKILL.md", skill(name));
        expect_missing_skill(&mut client, &uri, is_missing);
    }
}
