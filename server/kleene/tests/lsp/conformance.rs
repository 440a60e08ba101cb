//! The hover against the record of where real hosts look.

use crate::client::Client;
use crate::project::Project;
use crate::record::{Outcome, lay_out};

const LABELS: [(&str, &str); 5] = [
    ("claude-code", "Claude Code"),
    ("codex", "Codex"),
    ("opencode", "OpenCode"),
    ("copilot", "Copilot CLI"),
    ("gemini", "Gemini CLI"),
];

#[test]
fn the_hover_names_exactly_the_hosts_that_load_a_file() {
    let project = Project::empty();
    let cases = lay_out("locations", &project.path(""));
    let mut client = Client::start(&project);
    let mut disagreements = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let file = client.open(&project, &format!("{index}/{}", case.subject));
        let hover = client.hover(&file, "---").to_string().replace("\\\\", "").replace(" (in force)", "");
        for (host, label) in LABELS {
            if hover.contains(&format!("{label} loads it from")) != (case.hosts[host].outcome == Outcome::Whole) {
                disagreements.push(format!("{} in {host}: {}, but {hover}", case.id, case.hosts[host]));
            }
        }
        client.close(&file);
    }
    assert!(cases.len() > 100 && disagreements.is_empty(), "{}", disagreements.join("\n"));
}
