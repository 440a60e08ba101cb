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

#[test]
fn a_scenario_in_three_gates_is_cut_to_one_and_the_total_stays() {
    let workspace = clean();
    let plan = workspace.read(PLAN);
    let repeated = ["SC-LOAN-001", "SC-LOAN-002"].iter().fold(plan.clone(), |plan, id| {
        plan.replace(&format!("[{id}]\n      count: 1"), &format!("[{id}, SC-FIND-001]\n      count: 2"))
    });
    workspace.write(PLAN, repeated);
    assert!(workspace.run(&["check"]).stdout.ends_with(" 1 can be mended with --fix --unsafe-fixes.\n"));
    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    assert_eq!(workspace.read(PLAN), plan);
}

#[test]
fn missing_gates_and_totals_are_written_in_block_style() {
    let workspace = clean();
    let [scenarios, plan] = [SCENARIOS, PLAN].map(|name| workspace.read(name).replace('\r', ""));
    let before = |text: &str, key: &str| text.split(key).next().unwrap().to_owned();
    workspace.write(SCENARIOS, before(&scenarios, "\nfeature_gates:").replace('\n', "\r\n"));
    workspace.write(PLAN, before(&plan, "\nsummary:"));
    assert_eq!(workspace.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    let gates = "\nfeature_gates:\n  - feature_ref: F1\n    required_scenarios:\n      - SC-FIND-001\n      - SC-FIND-002\n  - feature_ref: F2\n";
    assert!(workspace.read(SCENARIOS).contains(&gates.replace('\n', "\r\n")), "{}", workspace.read(SCENARIOS));
    assert_eq!(workspace.read(PLAN), before(&plan, "  per_feature:"));
}

#[test]
fn what_is_unsure_is_a_suggestion_and_blocks_no_lock() {
    let workspace = clean();
    let doubts = [
        ("design/epics/E1/features.yaml", "by title or author", "indexed in Vespa, or by an author such as Kafka"),
        ("design/architecture/architecture.yaml", "Rust 1.95", "Snappy SPA framework"),
        (PLAN, "A loan that is nearly due sends one message.", "Polish the reminder"),
    ];
    doubts.iter().for_each(|(name, old, new)| workspace.write(name, workspace.read(name).replace(old, new)));
    let result = &workspace.json(&["report", SET])["validation_result"];
    assert_eq!(result["ready_for_lock"], true);
    assert_eq!(column(&result["issues"], "check_id"), ["V1", "V1", "V2", "V10"]);
    assert_eq!(column(&result["issues"], "severity"), ["suggestion"; 4]);
}
