use serde_json::json;

use crate::{MAPPING, Workspace, broken, clean};

#[test]
fn a_correct_plugin_is_silent() {
    let run = clean().run(&["check", "--fail-on", "warning"]);
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "Checked 5 files: no findings.\n", ""));
}

#[test]
fn json_has_the_documented_shape_and_order() {
    let output = broken().json(&["check"]);
    assert_eq!((&output["version"], &output["files_checked"]), (&json!(1), &json!(5)));
    let findings = output["findings"].as_array().unwrap();
    let codes: Vec<_> = findings.iter().map(|finding| finding["code"].as_str().unwrap()).collect();
    let expected = [
        "shadowed_rule",
        "invalid_condition_value",
        "action_target",
        "ambiguous_match",
        "trigger_misroute",
        "trigger_misroute",
    ];
    assert_eq!(codes, expected.map(|name| format!("intent/{name}")));

    let shadowed = &findings[0];
    assert_eq!((&shadowed["path"], &shadowed["severity"]), (&json!(MAPPING), &json!("warning")));
    assert_eq!(
        (&shadowed["start"], &shadowed["end"]),
        (&json!({"line": 21, "column": 11}), &json!({"line": 21, "column": 15}))
    );
    assert_eq!(shadowed["related"][0]["start"], json!({"line": 16, "column": 11}));
    assert_eq!((&shadowed["data"]["rule"], &shadowed["data"]["witness"]), (&json!("undo"), &json!("roll back")));
    assert_eq!(findings[1]["fixes"], json!([{"title": "Change to T", "safety": "safe", "preferred": true}]));
}

#[test]
fn text_shows_the_source_without_colour_in_a_pipe() {
    let run = broken().run(&["check", MAPPING]);
    assert_eq!(run.status, 1);
    let excerpt = format!("  --> {MAPPING}:28:13\n   |\n28 |     action: kit-shpi\n   |             ^^^^^^^^\n");
    assert!(run.stdout.contains(&excerpt) && !run.stdout.contains('\u{1b}'), "{}", run.stdout);
    assert!(run.stdout.contains("Checked 1 file: 2 errors, 2 warnings, 0 info."), "{}", run.stdout);
}

#[test]
fn exit_statuses() {
    let workspace = broken();
    let status = |args: &[&str]| workspace.run(args).status;
    assert_eq!(status(&["check", "skills"]), 0);
    assert_eq!(status(&["check", "skills", "--fail-on", "warning"]), 1);
    assert_eq!(status(&["check", "nowhere"]), 2);
    assert_eq!(status(&["check", "--config", "nowhere.yaml"]), 2);
    workspace.write("notes/todo.txt", "");
    let empty = workspace.run(&["check", "notes"]);
    assert_eq!((empty.status, empty.stdout.starts_with("Nothing to check")), (0, true));
    let slip = workspace.run(&["check", "--select", "intent/shadowd_rule"]);
    assert_eq!((slip.status, slip.stderr.contains("Did you mean `intent/shadowed_rule`?")), (2, true));
}

#[test]
fn select_and_ignore_take_codes_and_families() {
    let workspace = broken();
    assert_eq!(
        workspace.codes(&["--select", "intent/shadowed_rule,intent/action_target"]),
        ["intent/shadowed_rule", "intent/action_target"]
    );
    assert_eq!(workspace.codes(&["--ignore", "intent"]), [""; 0]);
    assert_eq!(
        workspace.codes(&["--ignore", "intent", "--select", "intent/keyword_coverage"]),
        ["intent/keyword_coverage"]
    );
}

#[test]
fn settings_apply_and_their_slips_show_even_for_one_named_file() {
    let workspace = broken();
    workspace.write(".kleene.yaml", "checks:\n  intent: off\n  intent/shadowed_rule: error\nprofil: strict\n");
    let findings = workspace.findings(&[MAPPING]);
    let summary: Vec<_> = findings
        .iter()
        .map(|finding| (finding["code"].as_str().unwrap(), finding["severity"].as_str().unwrap()))
        .collect();
    assert_eq!(summary, [("syntax/settings", "error"), ("intent/shadowed_rule", "error")]);
    workspace.write("other.yaml", "checks: {intent: off}\n");
    assert_eq!(workspace.codes(&[MAPPING, "--config", "other.yaml"]), [""; 0]);
}

#[test]
fn logs_never_reach_standard_output() {
    let workspace = clean();
    let output = workspace.command(&["check", "--format", "json"]).env("KLEENE_LOG", "debug").output().unwrap();
    assert!(serde_json::from_slice::<serde_json::Value>(&output.stdout).is_ok() && !output.stderr.is_empty());
    assert_eq!(workspace.run(&["check", "--log-file", "log.txt"]).stderr, "");
    assert!(workspace.read("log.txt").contains("starts"));
}

#[test]
fn terminal_escapes_in_a_file_stay_text() {
    let workspace = Workspace::new(&[(
        "intent-mapping.yaml",
        "intent_flags:\n  \"a\\e[31m\": {} # \u{1b}]0;title\u{7}\nrules: []\n",
    )]);
    for command in [&["check"][..], &["report", "."], &["graph", "."], &["route", "intent-mapping.yaml", "\u{1b}[2J"]] {
        let output = workspace.command(command).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(
            !text.is_empty() && ["a\u{1b}[31m", "\u{1b}]", "\u{7}", "\u{1b}[2J"].iter().all(|raw| !text.contains(raw)),
            "{text}"
        );
    }
}

#[test]
fn explain_prints_a_page_or_the_list() {
    let workspace = Workspace::new(&[]);
    assert!(
        workspace
            .run(&["explain", "intent/shadowed_rule"])
            .stdout
            .starts_with("intent/shadowed_rule (warning)\n\nA rule that no text")
    );
    assert!(workspace.run(&["explain"]).stdout.contains("syntax/yaml"));
    assert_eq!(workspace.run(&["explain", "nothing"]).status, 2);
}
