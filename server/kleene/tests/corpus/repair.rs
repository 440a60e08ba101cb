use std::collections::BTreeSet;

use serde_json::Value;

use crate::{data, shared, with_code};

/// Each phrase that misses, with its file.
fn missed(findings: &[Value]) -> BTreeSet<String> {
    let of_skill = |found: &Value| -> Vec<String> {
        found["data"]["phrases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|phrase| format!("{} {phrase}", found["path"]))
            .collect()
    };
    with_code(findings, "intent/trigger_misroute").into_iter().flat_map(of_skill).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn one_run_brings_the_phrases_home_and_a_second_changes_nothing() {
    let (workspace, fix) = (shared("corpus/intent"), ["check", "--select", "intent", "--fix", "--unsafe-fixes"]);
    let (before, files) = (workspace.findings(&["--select", "intent"]), workspace.files());
    assert_eq!(workspace.json(&fix)["fix"]["stall"], Value::Null);
    let (after, fixed) = (workspace.findings(&["--select", "intent"]), workspace.files());

    assert_eq!(missed(&before).len(), 167);
    assert!(missed(&after).len() <= 16 && missed(&after).is_subset(&missed(&before)), "{:#?}", missed(&after));
    let dead = data(&before, "intent/shadowed_rule", "rule");
    assert!(data(&after, "intent/shadowed_rule", "rule").iter().all(|rule| dead.contains(rule)));
    assert!(files.iter().zip(&fixed).all(|(old, new)| old == new || old.0.ends_with(".yaml")));
    workspace.run(&fix);
    assert!(workspace.files() == fixed);
}

#[test]
#[ignore = "needs the corpus"]
fn init_on_skills_that_quote_nothing() {
    let workspace = shared("corpus/skills/obra");
    assert_eq!(workspace.run(&["intent", "init"]).status, 0);
    assert_eq!(workspace.codes(&["--select", "intent"]), [""; 0]);
    assert_eq!(workspace.json(&["route", "intent-mapping.yaml", "write a plan"])["action"], "writing-plans");
}
