use serde_json::Value;

use crate::{data, shared, with_code};

/// The checks that have this status in a report on a set that lacks a file.
fn with_status<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let checks = report["partial_result"]["checks"].as_array().unwrap();
    checks.iter().filter(|check| check["status"] == status).map(|check| check["check_id"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn tasks_has_no_architecture_and_counts_scenarios_several_times() {
    let workspace = shared("corpus/design/tasks");
    let report = workspace.json(&["report", ".meridian/project/issues/182"]);
    assert_eq!(report["failure"]["missing"], serde_json::json!(["architecture.yaml"]));
    let passed = with_status(&report, "PASS");
    assert!(["V5", "V6", "V12", "V14"].iter().all(|check| passed.contains(check)), "{passed:?}");
    assert_eq!(with_status(&report, "FAIL"), ["V9", "V11"]);

    let findings = workspace.findings(&[]);
    assert_eq!(with_code(&findings, "design/missing_artifact").len(), 1);
    let [total] = with_code(&findings, "design/V9")[..] else { panic!("not one V9") };
    assert_eq!((&total["data"]["computed"], &total["data"]["declared"]), (&47.into(), &22.into()));
    let misplaced = with_code(&findings, "design/V11");
    assert_eq!(misplaced.len(), 19);
    assert!(misplaced.iter().all(|finding| finding["data"]["gates"].as_array().unwrap().len() > 1));
}

#[test]
#[ignore = "needs the corpus"]
fn five_files_is_locked_and_has_faults_all_the_same() {
    let workspace = shared("corpus/design/five-files");
    let mut codes = workspace.codes(&[]);
    codes.retain(|code| code.starts_with("design/"));
    assert_eq!(codes, ["design/locked"]);
    assert_eq!(workspace.json(&["report", "."])["failure"]["reason"], "locked");

    let findings = workspace.findings(&["--include-locked"]);
    assert_eq!(data(&findings, "design/V11", "scenario"), ["SC-TASK-001", "SC-TASK-002"]);
    assert_eq!(data(&findings, "design/V14", "feature"), ["F1", "F2", "F3", "F4"]);
    assert!(with_code(&findings, "design/V3").is_empty());
}

#[test]
#[ignore = "needs the corpus"]
fn task_dag_is_judged_on_its_feature_gates_and_copies_nothing() {
    let findings = shared("corpus/design/task-dag").findings(&[]);
    assert_eq!(with_code(&findings, "design/V11").len(), 7);
    let collisions = with_code(&findings, "design/V8");
    assert!(collisions.iter().all(|finding| finding["path"].as_str().unwrap().ends_with("scenarios.yaml")));
}

#[test]
#[ignore = "needs the corpus"]
fn three_files_gives_one_finding_for_the_two_that_it_lacks() {
    let findings = shared("corpus/design/three-files").findings(&[]);
    let [missing] = with_code(&findings, "design/missing_artifact")[..] else { panic!("not one finding") };
    assert_eq!(missing["data"]["missing"], serde_json::json!(["architecture.yaml", "tech.yaml"]));
}

#[test]
#[ignore = "needs the corpus"]
fn templates_and_namesakes_are_left_alone() {
    let codes = shared("corpus/design/templates").codes(&["--include-locked"]);
    assert_eq!(codes.iter().find(|code| code.starts_with("design/")), None);
}

#[test]
#[ignore = "needs the corpus"]
fn the_fixes_of_each_set_come_to_an_end_and_tasks_keeps_its_total() {
    for name in ["tasks", "task-dag", "five-files", "three-files"] {
        let workspace = shared(&format!("corpus/design/{name}"));
        let run = workspace.run(&["check", "--include-locked", "--fix", "--unsafe-fixes"]);
        assert!(!run.stdout.contains("can be mended") && !run.stderr.contains("dropped"), "{name}: {}", run.stderr);
        if name == "tasks" {
            assert!(workspace.read(".meridian/project/issues/182/plan.yaml").contains("total_scenarios: 22"));
        }
    }
}
