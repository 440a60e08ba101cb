//! `route`, `route-diff`, `report` and `graph` on a mapping.

use serde_json::json;

use crate::{MAPPING, Workspace, broken, clean};

#[test]
fn route_gives_the_state_the_outcome_and_the_ranking() {
    let route = clean().json(&["route", MAPPING, "Draft the RELEASE NOTES"]);
    assert_eq!(
        route["state"],
        json!({"has_help": "U", "has_ship": "F", "has_beta": "U", "has_undo": "U", "has_notes": "T"})
    );
    assert_eq!(
        (&route["outcome"], &route["action"], &route["top"]),
        (&json!("routed"), &json!("kit-changelog"), &json!(["notes"]))
    );
    let first = json!({"rule": "notes", "action": "kit-changelog", "hard": 1, "soft": 0, "effective": 1, "priority": 30, "excluded_by": null, "contends": true});
    assert_eq!((&route["ranking"][0], &route["ranking"][4]["excluded_by"]), (&first, &json!("has_ship")));
}

#[test]
fn route_says_which_word_set_each_flag() {
    let (workspace, request) = (clean(), "Unhelpful RELEASE NOTES");
    let set_by = json!({
        "has_help": {"keyword": "help", "within": "Unhelpful", "overrides": null},
        "has_ship": {"keyword": "release notes", "within": null, "overrides": {"keyword": "release", "within": null}},
        "has_notes": {"keyword": "release notes", "within": null, "overrides": null},
    });
    assert_eq!(workspace.json(&["route", MAPPING, request])["set_by"], set_by);
    let lines = r#"
- "help" in "Unhelpful" makes `has_help` T (true).
- Negative keyword "release notes" makes `has_ship` F (false), overriding "release".
- "release notes" makes `has_notes` T (true).
- The other flags are U (unknown).
"#;
    let text = workspace.run(&["route", MAPPING, request]).stdout;
    assert!(text.contains(lines), "{text}");
}

#[test]
fn flags_choose_the_engine_and_the_direction() {
    let workspace = clean();
    let result = |flags: &[&str]| {
        let route = workspace.json(&[&["route", MAPPING, "revert the release"], flags].concat());
        (route["outcome"].as_str().unwrap().to_owned(), route["action"].clone())
    };
    assert_eq!(result(&[]), ("routed".into(), json!("kit-rollback")));
    assert_eq!(result(&["--priority", "higher-wins"]), ("routed".into(), json!("kit-ship")));
    assert_eq!(result(&["--priority", "ignored"]), ("tie".into(), json!(null)));
    assert_eq!(result(&["--priority", "ignored", "--engine", "first-match"]), ("routed".into(), json!("kit-rollback")));
}

#[test]
fn a_request_may_look_like_a_flag() {
    let workspace = clean();
    assert_eq!(workspace.json(&["route", MAPPING, "--help"])["action"], "show_help");
    assert_eq!(workspace.json(&["route", MAPPING, "-h"])["outcome"], "fallback");
    assert!(workspace.run(&["route", "--help"]).stdout.contains("Usage: kleene route"));
}

#[test]
fn a_mapping_that_cannot_route_says_why() {
    let run = Workspace::new(&[("m.yaml", "a: 1\nintent_flags: [\n")]).run(&["route", "m.yaml", "x"]);
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (2, "error: cannot route with m.yaml: line 2: this `[` is never closed\n")
    );
}

#[test]
fn route_diff_proves_equivalence_or_gives_examples() {
    let workspace = clean();
    let text = workspace.read(MAPPING);
    let reworded = text
        .replace("name: ship\n", "name: go\n")
        .replace("priority: 30", "priority: 40")
        .replace("fallback:\n  action:", "  - name: rest\n    action:");
    workspace.write("same.yaml", reworded);
    let same = workspace.run(&["route-diff", MAPPING, "same.yaml"]);
    assert_eq!((same.status, same.stdout.contains("equivalent")), (0, true));

    workspace.write("new.yaml", text.replace("priority: 10", "priority: 50"));
    assert_eq!(workspace.run(&["route-diff", MAPPING, "new.yaml"]).status, 1);
    let differences = workspace.json(&["route-diff", MAPPING, "new.yaml"])["differences"].as_array().unwrap().clone();
    let mut results: Vec<_> = differences
        .iter()
        .map(|change| (change["old"]["action"].as_str().unwrap(), change["new"]["action"].as_str()))
        .collect();
    results.sort();
    assert_eq!(
        results,
        [("kit-rollback", None), ("kit-rollback", Some("kit-changelog")), ("kit-rollback", Some("kit-ship"))]
    );
    for change in &differences {
        assert_eq!(
            workspace.json(&["route", "new.yaml", change["example"].as_str().unwrap()])["action"],
            change["new"]["action"]
        );
    }
}

#[cfg(unix)]
#[test]
fn route_diff_reads_a_pipe_under_the_other_files_settings() {
    use std::io::Write;

    let workspace = clean();
    workspace.write(".kleene.yaml", "intent: { priority: higher-wins }\n");
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(workspace.read(MAPPING).as_bytes()).unwrap();
    drop(writer);
    assert!(workspace.command(&["route-diff", "/dev/stdin", MAPPING]).stdin(reader).output().unwrap().status.success());
}

#[test]
fn every_command_takes_the_engine_from_the_plugins_sign() {
    let workspace = clean();
    let (mapping, text) = (
        "commands/go/intent-mapping.yaml",
        "intent_flags: { a: { keywords: [a] }, b: { keywords: [b] } }\nrules:\n\
         - { name: a, condition: { a: T }, action: show_help }\n- { name: b, condition: { b: T }, action: show_menu }\n",
    );
    workspace.write(mapping, text);
    assert_eq!(workspace.json(&["route", mapping, "a b"])["outcome"], "tie");

    workspace.write("commands/go.md", "The first matching rule wins.\n");
    assert_eq!(workspace.json(&["route", mapping, "a b"])["action"], "show_help");
    assert!(workspace.run(&["route", mapping, "a b"]).stdout.contains("(inferred from go.md)"));
    assert_eq!(workspace.json(&["report", mapping])["engine"], "first-match");
    for copy in ["old.yaml", "commands/go/old.yaml", "backup/intent-mapping.yaml"] {
        workspace.write(copy, text);
        assert_eq!(workspace.run(&["route-diff", copy, mapping]).status, 0, "{copy}");
        assert_eq!(workspace.run(&["route-diff", mapping, copy]).status, 0, "{copy}");
    }
    workspace.write("old.yaml", format!("# kleene: engine=ranked\n{text}"));
    assert_eq!(workspace.run(&["route-diff", "old.yaml", mapping]).status, 1);
}

#[test]
fn the_report_has_five_dimensions_a_score_and_what_strict_would_add() {
    let workspace = broken();
    let report = workspace.json(&["report", "."]);
    let statuses: Vec<_> = report["dimensions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["dimension"].as_str().unwrap(), row["status"].as_str().unwrap()))
        .collect();
    assert_eq!(
        statuses,
        [
            ("Structure", "PASS"),
            ("Coverage", "FAIL"),
            ("Collisions", "WARN"),
            ("Gaps", "PASS"),
            ("3VL Semantics", "FAIL")
        ]
    );
    assert_eq!(
        (&report["coverage"]["score"], &report["collisions"]["subset_collision"]),
        (&json!(100.0), &json!({"reported": 0, "noted": 1}))
    );

    let markdown = workspace.run(&["report", MAPPING, "--format", "markdown"]);
    assert_eq!(markdown.status, 1);
    assert!(
        markdown.stdout.contains("| Coverage | FAIL | 1 | 2 | 0 |")
            && markdown.stdout.contains("Fix: Change to `kit-ship`."),
        "{}",
        markdown.stdout
    );
    let yaml = clean().run(&["report", ".", "--format", "yaml"]);
    assert_eq!((yaml.status, yaml.stdout.contains("\nstatus: PASS\n")), (0, true));
}

#[test]
fn a_report_needs_exactly_one_subject() {
    let workspace = clean();
    workspace.write("routes.yaml", workspace.read(MAPPING));
    assert_eq!(workspace.run(&["report", "routes.yaml"]).status, 2);
    assert_eq!(workspace.run(&["report", "routes.yaml", "--family", "intent"]).status, 0);
    workspace.write("intent-mapping.yml", "");
    assert!(workspace.run(&["report", "."]).stderr.contains("several"));
}

#[test]
fn the_graph_marks_faults_and_keeps_names_as_text() {
    let workspace = broken();
    workspace.write(MAPPING, workspace.read(MAPPING).replace("name: notes", "name: 'a\"] --> <b>'"));
    let mermaid = workspace.run(&["graph", MAPPING]).stdout;
    for line in
        ["flowchart LR\n", "[\"undo (never wins)\"]:::fault\n", "[\"a#34;#93; --#62; #60;b#62;\"]\n", "-.->|\"F\"|"]
    {
        assert!(mermaid.contains(line), "{line} in {mermaid}");
    }
    let dot = workspace.run(&["graph", MAPPING, "--format", "dot"]).stdout;
    assert!(dot.contains("label=\"a\\\"] --> <b>\"") && dot.contains("(missing)\", color=red"), "{dot}");
}
