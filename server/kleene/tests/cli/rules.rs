//! Permission rules and hooks on the command line.

use serde_json::json;

use crate::harness::Workspace;

const SETTINGS: &str = ".claude/settings.json";
const RULES: &str = "{\"permissions\": {\n\"allow\": [\"Bash(git *)\", \"Bash(git push origin *)\"],\n\"deny\": [\"Bash(git push *)\"]\n}}\n";

#[test]
fn permit_names_the_rule_that_decides_and_ends_with_status_0() {
    let workspace = Workspace::new(&[(SETTINGS, RULES)]);
    let answer = workspace.json(&["permit", "Bash", "ls && git push --force"]);
    assert_eq!(
        [&answer["version"], &answer["host"], &answer["decision"]],
        [&json!(1), &json!("claude-code"), &json!("deny")]
    );
    assert_eq!(answer["rule"], json!({"text": "Bash(git push *)", "action": "deny", "path": SETTINGS, "line": 3}));
    assert_eq!(answer["matches"].as_array().unwrap().len(), 2);
    assert_eq!(workspace.json(&["permit", "Bash", "ls"])["decision"], "unset");
    assert_eq!(workspace.run(&["permit", "Bash", "git push"]).status, 0);
}

#[test]
fn a_witness_shows_its_finding() {
    let workspace = Workspace::new(&[(SETTINGS, RULES)]);
    let witness = &workspace.findings(&["--select", "config/dead_rule"])[0]["data"]["witness"];
    let answer = workspace.json(&["permit", witness["tool"].as_str().unwrap(), witness["argument"].as_str().unwrap()]);
    assert_eq!(answer["decision"], "deny");
    assert!(answer["matches"].as_array().unwrap().iter().any(|rule| rule["text"] == "Bash(git push origin *)"));
}

#[test]
fn an_agent_has_its_own_limits() {
    let workspace = Workspace::new(&[
        (SETTINGS, RULES),
        (".claude/agents/a.md", "---\nname: reader\ndescription: Reads.\ntools: Read\n---\n"),
        (".opencode/agents/b.md", "---\ntools: {bash: false}\n---\n"),
    ]);
    let decision = |words: &[&str]| workspace.json(&[&["permit"], words].concat())["decision"].clone();
    assert_eq!(decision(&["--agent", "reader", "Bash", "git log"]), "deny");
    assert_eq!(decision(&["--agent", "b", "bash", "git log"]), "deny");
    assert_eq!(decision(&["--host", "opencode", "read", ".env"]), "ask");
    assert_eq!(workspace.json(&["permit", "bash", "ls"])["rule"], json!(null));
    let unknown = workspace.run(&["permit", "--agent", "gone", "Bash", "ls"]);
    assert!(unknown.status == 2 && unknown.stderr.contains("no agent `gone`"), "{}", unknown.stderr);
}

#[test]
fn no_output_holds_a_credential() {
    let workspace = Workspace::new(&[
        (SETTINGS, r#"{"env": {"KEY": "sesame"}, "permissions": {"deny": ["Write(a)"]}}"#),
        (".claude/settings.local.json", r#"{"env": {"KEY": "sesame"},}"#),
        (".mcp.json", r#"{"mcpServers": {"a": {"url": "b", "headers": {"Authorization": "sesame"}}}}"#),
        ("opencode.json", r#"{"mcp": {"a": {"type": "remote", "url": "b", "headers": "sesame"}}}"#),
    ]);
    assert_eq!(workspace.findings(&[]).len(), 4);
    workspace.run(&["check", "--write-baseline", "baseline.json"]);
    let formats =
        ["text", "concise", "json", "sarif", "github"].map(|it| workspace.run(&["check", "--format", it]).stdout);
    for output in formats
        .into_iter()
        .chain([workspace.run(&["check", "--diff", "--unsafe-fixes"]).stdout, workspace.read("baseline.json")])
    {
        assert!(output.contains("Write(a)") && !output.contains("sesame"), "{output}");
    }
    workspace.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(workspace.read(SETTINGS), r#"{"env": {"KEY": "sesame"}, "permissions": {"deny": ["Edit(a)"]}}"#);
}

#[test]
fn the_shipped_plugin_and_configuration_are_sound() {
    let folder = crate::repository().join("editors");
    for name in ["claude-code", "opencode"] {
        assert_eq!(Workspace::copy_of(&folder.join(name)).codes(&[]), [""; 0]);
    }
}
