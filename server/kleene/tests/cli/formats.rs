//! SARIF, GitHub's annotations, the hook, colour and completions.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::harness::Workspace;

#[test]
fn sarif_has_rules_related_places_and_fixes() {
    let workspace = crate::broken();
    let log: serde_json::Value = serde_json::from_str(&workspace.run(&["check", "--format", "sarif"]).stdout).unwrap();
    let (results, rules) = (log["runs"][0]["results"].as_array().unwrap(), &log["runs"][0]["tool"]["driver"]["rules"]);
    assert_eq!(results.len(), workspace.findings(&[]).len());
    assert!(results.iter().all(|it| rules[it["ruleIndex"].as_u64().unwrap() as usize]["id"] == it["ruleId"]));
    let shadowed = results.iter().find(|it| it["ruleId"] == "intent/shadowed_rule").unwrap();
    let place = &shadowed["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], crate::MAPPING);
    assert_eq!(place["region"], json!({"startLine": 21, "startColumn": 11, "endLine": 21, "endColumn": 15}));
    assert_eq!(shadowed["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 16);
    assert!(shadowed["fixes"][0]["artifactChanges"][0]["replacements"][0]["deletedRegion"]["startLine"].is_u64());
}

#[test]
fn text_from_the_workspace_is_no_command_and_no_link() {
    let mapping = "intent_flags: {}\nrules: [{ name: a, action: \"100%\\n::error::[x](1){0}\" }]\n";
    let workspace = Workspace::new(&[("é a,b/intent-mapping.yaml", mapping), ("é a,b/skills/.keep", "")]);
    let annotations = workspace.run(&["check", "--format", "github", "--select", "intent/action_target"]).stdout;
    let start =
        "::error file=é a%2Cb/intent-mapping.yaml,line=2,endLine=2,col=28,endColumn=54,title=intent/action_target::";
    assert!(
        annotations.starts_with(start) && annotations.contains("100%25\\n::error") && annotations.lines().count() == 1,
        "{annotations}"
    );
    let sarif = workspace.run(&["check", "--format", "sarif"]).stdout;
    assert!(sarif.contains(r"\\[x\\](1){{0}}") && sarif.contains("%C3%A9%20a%2Cb/intent-mapping.yaml"), "{sarif}");
}

#[test]
fn the_hook_hands_an_agent_the_findings_of_the_file_that_it_wrote() {
    let workspace = crate::broken();
    workspace.write("notes.txt", "");
    let after_write = |file: &str| {
        let mut child =
            workspace.command(&["check", "--hook"]).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let event = json!({"hook_event_name": "PostToolUse", "cwd": workspace.path(""), "tool_input": {"file_path": workspace.path(file)}});
        child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    let (status, words) = after_write(crate::MAPPING);
    assert!(
        status == 2 && words.contains(&format!("{}:21:11: warning[intent/shadowed_rule]", crate::MAPPING)),
        "{words}"
    );
    assert_eq!([after_write("notes.txt"), after_write("gone.md")], [(0, String::new()), (0, String::new())]);
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced_and_no_color_wins() {
    let workspace = crate::broken();
    let has_colour = |variables: &[&str]| {
        let output = workspace
            .command(&["check"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap();
        output.stdout.contains(&0x1b)
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn each_shell_gets_completions_and_each_command_an_example() {
    let workspace = Workspace::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(workspace.run(&["completions", shell]).stdout.contains("write-baseline"), "{shell}");
    }
    for command in ["check", "route", "route-diff", "report", "gate", "states", "graph", "explain", "completions"] {
        assert!(
            workspace.run(&[command, "--help"]).stdout.contains(&format!("Examples:\n  kleene {command} ")),
            "{command}"
        );
    }
}
