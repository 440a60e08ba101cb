use std::fs;

use serde_json::{Value, json};

use crate::{Workspace, repository};

const SET: &str = "design/epics/E1";
const SCENARIOS: &str = "design/epics/E1/scenarios.yaml";
const PLAN: &str = "design/epics/E1/plan.yaml";

fn clean() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/library-design"))
}

fn broken() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/library-design-broken"))
}

/// One field of each item of a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn a_clean_set_passes_all_fourteen_checks() {
    let workspace = clean();
    assert_eq!(workspace.codes(&[]), [""; 0]);
    assert_eq!(workspace.run(&["report", SET]).status, 0);
    let report = workspace.json(&["report", SET]);
    let result = &report["validation_result"];
    assert_eq!((&result["ready_for_lock"], &result["issues"]), (&json!(true), &json!([])));
    assert_eq!(column(&result["checks"], "check_id"), (1..=14).map(|id| format!("V{id}")).collect::<Vec<_>>());
    assert_eq!(column(&result["checks"], "status"), ["PASS"; 14]);
    assert!(column(&result["checks"], "details")[12].contains("not applicable"));
    let loans = json!({"id": "F2", "name": "Loans", "scenarios": ["SC-LOAN-001"], "gate": ["SC-LOAN-001"], "plan_steps": [2], "in_no_gate": []});
    assert_eq!(report["features"][1], loans);
    assert_eq!(workspace.json(&["report", PLAN]), report);
}

#[test]
fn a_broken_set_has_one_issue_for_each_finding() {
    let workspace = broken();
    let result = &workspace.json(&["report", SET])["validation_result"];
    assert_eq!(result["ready_for_lock"], false);
    let checks = column(&result["checks"], "check_id").into_iter().zip(column(&result["checks"], "status"));
    let failed: Vec<&str> = checks.filter(|(_, status)| *status == "FAIL").map(|(id, _)| id).collect();
    assert_eq!(failed, ["V1", "V2", "V5", "V9", "V10", "V11", "V14"]);
    assert_eq!(column(&result["issues"], "severity"), vec!["blocker"; workspace.codes(&[]).len()]);
}

#[test]
fn every_format_gives_the_verdict_the_checks_and_the_features() {
    let workspace = broken();
    let formats = [
        ("yaml", ["validation_result:\n  ready_for_lock: false\n", "check_id: V14", "name: Catalogue search"]),
        ("json", ["\"ready_for_lock\": false", "\"check_id\": \"V14\"", "\"name\": \"Catalogue search\""]),
        (
            "markdown",
            ["# Design set design/epics/E1: not ready for lock", "| V14 | FAIL |", "| F1 | Catalogue search |"],
        ),
        ("text", ["Design set design/epics/E1: not ready for lock", "V14", "Catalogue search"]),
    ];
    for (format, parts) in formats {
        let run = workspace.run(&["report", SET, "--format", format]);
        assert_eq!(run.status, 1);
        assert!(parts.iter().all(|part| run.stdout.contains(part)), "{}", run.stdout);
    }
}

#[test]
fn missing_files_are_a_structured_failure() {
    let workspace = clean();
    fs::remove_file(workspace.path("design/epics/E1/tech.yaml")).unwrap();
    fs::remove_dir_all(workspace.path("design/architecture")).unwrap();
    assert_eq!(workspace.codes(&[]), ["design/missing_artifact"]);
    assert_eq!(workspace.run(&["report", SET]).status, 1);
    let report = workspace.json(&["report", SET]);
    assert_eq!(report["failure"]["reason"], "missing_artifact");
    assert_eq!(report["failure"]["missing"], json!(["architecture.yaml", "tech.yaml"]));
    assert_eq!((report.get("validation_result"), &report["partial_result"]["ready_for_lock"]), (None, &json!(false)));
}

#[test]
fn a_locked_set_is_a_structured_failure_unless_it_is_included() {
    let workspace = clean();
    for (name, _) in workspace.files() {
        workspace.write(&name, workspace.read(&name).replace("DRAFT", "LOCKED"));
    }
    assert_eq!(workspace.codes(&[]), ["design/locked"]);
    assert_eq!(workspace.run(&["report", SET]).status, 1);
    let report = workspace.json(&["report", SET]);
    assert_eq!((&report["failure"]["reason"], report.get("validation_result")), (&json!("locked"), None));
    assert_eq!(workspace.json(&["report", SET, "--include-locked"])["validation_result"]["ready_for_lock"], true);
}

#[test]
fn checking_and_reporting_change_no_file() {
    for workspace in [clean(), broken()] {
        let before = workspace.files();
        workspace.run(&["check"]);
        workspace.run(&["report", SET]);
        assert_eq!(workspace.files(), before);
    }
}

#[test]
fn fixes_mend_what_is_certain_and_leave_the_prose() {
    let workspace = broken();
    let plan = workspace.read(PLAN);
    workspace.run(&["check", "--fix"]);
    assert!(workspace.read(SCENARIOS).contains("automated: 3"));
    // Its counts are right: it is the gate that lost a scenario.
    assert_eq!(workspace.read(PLAN), plan);

    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).status, 1);
    assert_eq!(workspace.codes(&[]), ["design/V2", "design/V1", "design/V10"]);
    assert_eq!(workspace.read(SCENARIOS), clean().read(SCENARIOS));
    assert_eq!(workspace.read(PLAN), plan.replace("[SC-FIND-001]", "[SC-FIND-001, SC-FIND-002]"));
}
