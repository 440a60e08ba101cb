//! Agents and commands through the protocol.

use crate::client::Client;
use crate::project::Project;

#[test]
fn renaming_an_unsaved_agent_marks_the_command_that_calls_it() {
    let project = Project::empty();
    project.write(".opencode/agent/a.md", "---\nname: scout\n---\n");
    project.write(".opencode/command/go.md", "---\nagent: scout\n---\n");
    let mut client = Client::start(&project);
    let (agent, command) =
        (client.open(&project, ".opencode/agent/a.md"), client.open(&project, ".opencode/command/go.md"));
    client.replace(&agent, "scout", "ranger");
    client.expect(&command, &["component/unresolved_reference"]);
    client.replace(&agent, "ranger", "scout");
    client.expect(&command, &[]);
    assert!(client.hover(&command, "scout").to_string().contains("Called by"));
}

#[test]
fn creating_an_agent_clears_the_finding_that_it_is_missing() {
    let project = Project::empty();
    project.write("opencode.json", r#"{"permission": {"task": {"*": "deny", "aide": "allow"}}}"#);
    std::fs::create_dir_all(project.path(".opencode/agents")).unwrap();
    let mut client = Client::start(&project);
    let config = client.open(&project, "opencode.json");
    let is_missing = |client: &Client| client.codes(&config).contains(&"component/unresolved_reference");
    client.wait_until(is_missing);
    // An edit, so that the answer is newer than the first look of the file watcher.
    client.replace(&config, "aide", "helper");
    client.wait_until(|client| client.shown(&config).iter().any(|it| it["message"].to_string().contains("`helper`")));
    project.write(".opencode/agents/helper.md", "---\ndescription: Helps.\nmode: subagent\n---\nHelp.\n");
    client.wait_until(|client| !is_missing(client));
}

#[test]
fn the_first_hover_names_a_caller_among_many_commands() {
    let project = Project::empty();
    project.write(".opencode/agent/a.md", "---\nname: scout\n---\n");
    (0..200).for_each(|n| project.write(&format!(".opencode/command/idle{n}.md"), "Wait.\n"));
    project.write(".opencode/command/zoom.md", "---\nagent: scout\n---\n");
    let mut client = Client::start(&project);
    let agent = client.open(&project, ".opencode/agent/a.md");
    let hover = client.hover(&agent, "scout").to_string();
    assert!(hover.contains("Called by: `/zoom`"), "{hover}");
}
