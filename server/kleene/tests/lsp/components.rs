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
