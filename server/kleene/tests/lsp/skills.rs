//! Skills through the protocol.

use std::fs;

use serde_json::json;

use crate::client::Client;
use crate::project::Project;

const SKILL: &str = "skills/a/SKILL.md";
const SOUND: &str = "---\nname: a\ndescription: Does a thing.\n---\n";

fn open(text: &str) -> (Project, Client, String) {
    let project = Project::empty();
    project.write(SKILL, text);
    let mut client = Client::start(&project);
    let uri = project.uri(SKILL);
    client.open_text(&uri, text.trim_start_matches('\u{feff}'));
    (project, client, uri)
}

#[test]
fn a_link_follows_its_target_on_disk() {
    let (project, mut client, uri) = open(&format!("{SOUND}[a](references/a.md#part)\n"));
    client.expect(&uri, &["skill/broken_link"]);
    project.write("skills/a/references/a.md", "# Other\n");
    client.expect(&uri, &["skill/dead_anchor"]);
    project.write("skills/a/references/a.md", "# Part\n");
    client.expect(&uri, &[]);
    fs::rename(project.path("skills/a/references"), project.path("skills/a/moved")).unwrap();
    client.expect(&uri, &["skill/broken_link"]);
    fs::rename(project.path("skills/a/moved"), project.path("skills/a/references")).unwrap();
    client.expect(&uri, &[]);
    fs::remove_dir_all(project.path("skills/a/references")).unwrap();
    client.expect(&uri, &["skill/broken_link"]);
}

#[test]
fn a_second_skill_of_the_same_name_comes_and_goes() {
    let (project, mut client, uri) = open(SOUND);
    client.expect(&uri, &[]);
    project.write("skills/b/SKILL.md", SOUND);
    client.expect(&uri, &["skill/duplicate_name"]);
    let other = client.open(&project, "skills/b/SKILL.md");
    client.replace(&other, "name: a", "name: b");
    client.expect(&uri, &[]);
}

#[test]
fn a_skills_other_markdown_is_published_with_it() {
    let (project, mut client, _) = open(SOUND);
    project.write("skills/a/notes.md", "[a](gone.md)\n");
    client.expect(&project.uri("skills/a/notes.md"), &["skill/broken_link"]);
}

#[test]
fn the_byte_order_mark_shows_under_a_buffer_and_its_fix_rewrites_the_file() {
    let (project, mut client, uri) = open(&format!("\u{feff}{SOUND}"));
    client.expect(&uri, &["skill/bom"]);
    let command = client.action(&uri, "---", "byte order mark")["command"].clone();
    client
        .request("workspace/executeCommand", json!({"command": command["command"], "arguments": command["arguments"]}));
    client.expect(&uri, &[]);
    assert_eq!(project.read(SKILL), SOUND);
}

#[test]
fn a_mismatched_folder_can_be_renamed() {
    let (project, mut client, uri) = open(&SOUND.replace("name: a", "name: other"));
    let rename = &client.action(&uri, "other", "Rename the folder")["edit"]["documentChanges"][0];
    assert_eq!(
        (&rename["oldUri"], &rename["newUri"]),
        (&json!(project.uri("skills/a")), &json!(project.uri("skills/other")))
    );
}

#[test]
fn a_broken_value_is_quoted_and_the_key_has_a_hover() {
    let (_project, mut client, uri) = open(&SOUND.replace("a thing", "this: that"));
    client.expect(&uri, &["skill/invalid_yaml"]);
    assert!(client.hover(&uri, "description").to_string().contains("16 of the 1024 characters"));
    let fix = client.action(&uri, ": that", "quotes");
    client.apply(&fix);
    client.expect(&uri, &[]);
}

#[test]
fn the_hover_knows_what_another_file_costs_a_skill() {
    let long = format!("---\nname: a\ndescription: {}\n---\n", "x".repeat(1000));
    let crowd = (0..30).map(|it| (format!(".claude/skills/{it}/SKILL.md"), long.as_str())).collect();
    let one = |path: &str, text| vec![(path.to_owned(), text)];
    for (skill, others, words) in [
        (SKILL, one(".claude-plugin/plugin.json", r#"{"name": "p", "agents": "./agents/"}"#), "stops that"),
        (SKILL, one(".claude-plugin/plugin.json", r#"{"name": "p"}"#), "Does a thing"),
        (".opencode/skills/a/SKILL.md", one("opencode.json", r#"{"permission": 1}"#), "stops that"),
        (".claude/skills/a/SKILL.md", crowd, "only its name"),
    ] {
        let project = Project::empty();
        project.write(skill, if others.len() > 1 { &long } else { SOUND });
        others.iter().for_each(|(path, text)| project.write(path, text));
        let mut client = Client::start(&project);
        let uri = client.open(&project, skill);
        let hover = client.hover(&uri, "---").to_string();
        assert!(hover.contains(words) && hover.contains("Does a thing") == (words == "Does a thing"), "{hover}");
    }
}
