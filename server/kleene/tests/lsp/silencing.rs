//! "Ignore in this file" and "Turn this check off".

use serde_json::Value;

use crate::client::Client;
use crate::project::{MAPPING, Project, misspelled};

const SETTINGS: &str = ".kleene.yaml";

/// Takes an action, and makes sure that `kleene check` then finds nothing.
#[track_caller]
fn silence(project: &Project, file: &str, needle: &str, title: &str) {
    let mut client = Client::start(project);
    let uri = client.open(project, file);
    let action = client.action(&uri, needle, title);
    client.apply_on_disk(&action["edit"]);
    assert_eq!(project.findings(), [] as [Value; 0]);
}

#[test]
fn a_comment_at_the_top_silences_a_whole_file() {
    let title = "in this file";
    let project = Project::plugin(&misspelled().replace('\n', "\r\n"));
    silence(&project, MAPPING, "mneu", "Ignore `intent/action_target` in this file");
    assert!(project.read(MAPPING).starts_with("# kleene: ignore-file[intent/action_target]\r\nintent_flags:"));

    let (project, file) = (Project::empty(), "skills/a/SKILL.md");
    let rest = "name: a\ndescription: Does a job. Use when asked.\n---\n[x](x.md)\n\n[y](y.md)\n";
    project.write(file, format!("---\n{rest}"));
    silence(&project, file, "y.md", title);
    assert_eq!(project.read(file), format!("---\n# kleene: ignore-file[skill/broken_link]\n{rest}"));

    project.write(file, "\n---\nname: a\ndescription: Does a job. Use when asked.\n---\n");
    silence(&project, file, "---", "Ignore `skill/front_matter` in this file");

    project.write("CLAUDE.md", "See @docs/gone.md\n");
    silence(&project, "CLAUDE.md", "gone", title);
    assert_eq!(project.read("CLAUDE.md"), "<!-- kleene: ignore-file[config/missing_import] -->\n\nSee @docs/gone.md\n");
}

#[test]
fn json_is_ignored_by_an_override() {
    let (project, manifest) = (Project::empty(), r#"{"name": "a", "agents": ["./gone.md"]}"#);
    for file in ["[a]/.claude-plugin/plugin.json", "b/.claude-plugin/plugin.json"] {
        project.write(file, manifest);
        silence(&project, file, "gone", "in this file");
        assert_eq!(project.read(file), manifest);
    }
    let item = |glob: &str| format!("  - files: [\"{glob}\"]\n    checks:\n      component/manifest: off\n");
    let items = [r"/\\[a\\]/.claude-plugin/plugin.json", "/b/.claude-plugin/plugin.json"].map(item).concat();
    assert_eq!(project.read(SETTINGS), format!("overrides:\n{items}"));
}

#[test]
fn a_check_is_turned_off_in_the_style_of_the_settings() {
    for (before, after) in [
        (None, "checks:\n  CODE: off\n"),
        (Some("# Ours."), "# Ours.\nchecks:\n  CODE: off\n"),
        (Some("version: 1\r\n"), "version: 1\r\nchecks:\r\n  CODE: off\r\n"),
        (Some("checks: # none\nversion: 1\n"), "checks: # none\n  CODE: off\nversion: 1\n"),
        (Some("checks:\n    'design': 'info' # why\n"), "checks:\n    'design': 'info' # why\n    'CODE': 'off'\n"),
        (Some("checks: {design: info}\n"), "checks: {design: info, CODE: off}\n"),
        (Some("checks:\n  CODE: error # why\n"), "checks:\n  CODE: off # why\n"),
        (
            Some("overrides:\n- files: commands/\n  checks:\n    intent: info\n"),
            "overrides:\n- files: commands/\n  checks:\n    intent: info\n    CODE: off\nchecks:\n  CODE: off\n",
        ),
    ] {
        let project = Project::plugin(&misspelled());
        let coded = |text: &str| text.replace("CODE", "intent/action_target");
        before.inspect(|before| project.write(SETTINGS, coded(before)));
        silence(&project, MAPPING, "mneu", "Turn `intent/action_target` off");
        assert_eq!(project.read(SETTINGS), coded(after));
    }
}

#[test]
fn settings_that_do_not_parse_are_left_alone() {
    let project = Project::plugin(&misspelled());
    project.write(SETTINGS, "checks: [\n");
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let actions = Value::from(client.actions(&uri, "mneu", Value::Null)).to_string();
    assert!(actions.contains("in this file") && !actions.contains("Turn"), "{actions}");
}
