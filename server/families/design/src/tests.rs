//! What concerns the whole family: the clean set, its dialects, and how its files are found.

use crate::model::members::Artifact;
use crate::model::members::Artifact::*;
use crate::testing::{Edit, check_all, edited, fixed, summary};

#[test]
fn the_clean_set_is_silent_in_both_profiles() {
    check_all(&edited(&[]));
    check_all(&(edited(&[]) + "//- .kleene.yaml\nprofile: strict\n"));
}

const DIALECTS: &[Edit] = &[
    (Scenarios, "groups:…      - id: SC-FIND-001", "new_scenarios:\n"),
    (Scenarios, "  - id: GRP-LOAN…      - id: SC-LOAN-001", "baseline_scenarios:\n"),
    (Scenarios, "        feature_ref: F2\n", ""),
    (
        Scenarios,
        "feature_gates:…coverage",
        "feature_gates:\n  F1: [SC-FIND-001, SC-FIND-002]\n  F2: { baseline: [SC-LOAN-001], new: [], total: 1 }\n  F3: { required_scenarios: [SC-LOAN-002] }\n",
    ),
    (
        Tech,
        "project_structure:…feature_mapping",
        "project_structure: { packages: [{ name: web, root_files: [a.rs] }], create: [{ path: b.rs }] }\nlibraries: { web: { dependencies: { vue: ^3 }, devDependencies: [vite@7] } }\ncomponents: { desk: { files: [b.rs] } }\n",
    ),
    (Plan, "  goal…\nexecution_order", "  - { id: P1, tasks: [{ id: P2, exit_gate: It starts }] }\n"),
    (Plan, "sequence: 1\n    feature_ref", "order: 1\n    feature_id"),
    (Plan, "    exit_gate:\n      description: Any…    scenario_gate", "    exit_gate: Books can be found.\n"),
    (Plan, "scenario_ids", "ids"),
    (Plan, "  total_scenarios: 4", "  scenario_coverage: { total_scenarios: 4 }"),
];

#[test]
fn default_reads_every_dialect_and_strict_wants_the_template() {
    check_all(&edited(DIALECTS));
    let mut failed: Vec<String> = summary(&(edited(DIALECTS) + "//- .kleene.yaml\nprofile: strict\n"))
        .iter()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect();
    failed.sort();
    failed.dedup();
    assert_eq!(failed, ["V10", "V3", "V4", "V5", "V6", "V7", "V9"]);
}

#[test]
fn other_sound_ways_to_write_a_set_are_silent() {
    let ways: &[&[Edit]] = &[
        &[(Architecture, "Rust 1.95", "Custom"), (Features, "by title", "in a Custom list by title")],
        &[(Architecture, "Open Library", "internal")],
        &[(Scenarios, "automated: 3", "automated: 75%")],
        &[(Plan, "feature_ref: F1", "feature_ref: F1\n    depends_on: [P0]")],
        &[(
            Plan,
            "scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary",
            "tasks: [{ scenario_gate: [SC-LOAN-002] }]\n",
        )],
    ];
    ways.iter().for_each(|edits| check_all(&edited(edits)));
}

#[test]
fn templates_and_other_tools_files_are_left_alone() {
    check_all(&edited(&[(Features, "by title", "in Redis")]).replace("DRAFT", "DRAFT|VALIDATED|LOCKED"));
    check_all(
        "//- features.yaml\nfeatures: [{ id: dark-mode, name: Dark mode }]\n//- scenarios.yaml\nscenarios: [{ name: smoke }]\n",
    );
}

#[test]
fn members_are_found_by_ref_and_above_the_epics_and_a_shared_fault_is_reported_once() {
    let files = edited(&[
        (Architecture, "Postmark", "TBD"),
        (Plan, "status", "tech_ref: shared/how.yaml\nfeatures_ref: ../../features.yaml\nstatus"),
    ]);
    let at = |name: &str, path: &str| {
        files.split("//- ").find_map(|file| file.strip_prefix(name)).map(|text| format!("//- {path}{text}")).unwrap()
    };
    let epic =
        |id: &str| ["scenarios.yaml", "plan.yaml"].map(|name| at(name, &format!("p/epics/{id}/{name}"))).concat();
    let shared = at("architecture.yaml", "p/architecture.yaml")
        + &at("features.yaml", "p/features.yaml")
        + &at("tech.yaml", "shared/how.yaml").replace("\"0.8\"", "");
    assert_eq!(summary(&(shared + &epic("E1") + &epic("E2"))), ["V2 error TBD", "V4 error axum"]);
}

#[test]
fn the_fixes_of_several_checks_work_together() {
    let miscounts = [
        (Plan, "      count: 2", "      count: 3"),
        (Plan, "total_scenarios: 4", "total_scenarios: 5"),
        (Scenarios, "automated: 3", "automated: 4"),
    ];
    assert_eq!(fixed(&miscounts), edited(&[]));
    check_all(&fixed(&[(Features, "    blast_radius: null\n", ""), (Scenarios, "feature_gates:…coverage", "")]));
}

#[test]
fn a_member_that_does_not_parse_silences_the_checks_that_need_it() {
    for artifact in Artifact::ALL {
        // `syntax/yaml` has the one finding, which the tests of all families together look for.
        let broken = edited(&[(artifact, "DRAFT", "[DRAFT")]);
        assert_eq!(summary(&broken), [""; 0]);
    }
}
