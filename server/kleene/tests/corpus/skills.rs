use std::collections::BTreeMap;

use serde_json::Value;

use crate::{shared, with_code};

const HOSTS: [&str; 3] = ["claude-code", "codex", "opencode"];

fn faults(findings: Vec<Value>) -> Vec<Value> {
    findings.into_iter().filter(|finding| finding["severity"] != "info").collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_measured_case() {
    let workspace = shared("cases/skill-loading");
    let findings = workspace.findings(&["--host", HOSTS[0], "--host", HOSTS[1], "--host", HOSTS[2]]);
    let table = workspace.read("EXPECTED.tsv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 45);
    for row in rows {
        let (file, code) = (row[0], row[4]);
        let own: Vec<&Value> = findings.iter().filter(|finding| finding["path"] == file).collect();
        let failing: Vec<&str> = HOSTS
            .into_iter()
            .zip(&row[1..4])
            .filter(|(_, result)| !["loads", "not measured"].contains(result))
            .map(|(host, _)| host)
            .collect();
        assert_eq!(own.iter().any(|finding| finding["severity"] == "error"), !failing.is_empty(), "{file}");
        match own.iter().find(|finding| finding["code"] == code || code == "any") {
            Some(finding) => {
                // The table has only these three hosts.
                let named = finding["data"]["hosts"].as_array().into_iter().flatten().filter_map(Value::as_str);
                let named: Vec<&str> = named.filter(|host| HOSTS.contains(host)).collect();
                // The table is older than the Codex that cuts a long description.
                assert_eq!(named, if file.contains("desc-1100") { vec!["codex"] } else { failing }, "{file}");
            }
            None => assert!(code == "none" && own.iter().all(|it| it["severity"] == "info"), "{file}: {own:?}"),
        }
    }
}

/// How many findings of a code each skill has.
fn by_skill<'a>(findings: &'a [Value], code: &str) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    for finding in with_code(findings, code) {
        let below_skills = finding["path"].as_str().unwrap().rsplit_once("skills/").unwrap().1;
        *counts.entry(below_skills.split('/').next().unwrap()).or_default() += 1;
    }
    counts.into_iter().collect()
}

#[test]
#[ignore = "needs the corpus"]
fn known_answers_and_nothing_else() {
    let all = shared("corpus/skills").findings(&["--select", "skill,syntax"]);
    let findings = faults(all.clone());
    let links = [
        ("on-call-handoff-patterns", 2),
        ("postmortem-writing", 2),
        ("sast-configuration", 3),
        ("signed-audit-trails-recipe", 3),
    ];
    assert_eq!(by_skill(&findings, "skill/broken_link"), links);
    let files = [
        ("distributed-tracing", 3),
        ("github-actions-templates", 3),
        ("grafana-dashboards", 3),
        ("prometheus-configuration", 4),
        ("secrets-management", 2),
        ("security-review", 7),
        ("slo-implementation", 2),
    ];
    assert_eq!(by_skill(&findings, "skill/missing_file"), files);
    assert_eq!(findings.len(), 34);
    assert_eq!(by_skill(&all, "skill/name_mismatch"), [("postgresql", 1)]);
    assert_eq!(by_skill(&all, "skill/description"), [("claude-api", 1)]);
    assert_eq!(with_code(&all, "skill/description")[0]["data"]["length"], 1068);
}

#[test]
#[ignore = "needs the corpus"]
fn fixing_causes_no_fault_loses_no_text_and_settles() {
    for (folder, least_fixes) in [("cases/skill-loading", 18), ("corpus/skills", 0)] {
        let workspace = shared(folder);
        let summary = |findings: Vec<Value>| -> Vec<String> {
            findings
                .iter()
                .map(|finding| format!("{} {}", finding["path"].as_str().unwrap().to_lowercase(), finding["code"]))
                .collect()
        };
        let (files, before) = (workspace.files(), summary(workspace.findings(&[])));
        let run = workspace.json(&["check", "--fix", "--unsafe-fixes"]);
        let attempts = run["fix"]["attempts"].as_array().unwrap();
        assert!(
            attempts.len() >= least_fixes && attempts.iter().all(|attempt| attempt["result"] == "applied"),
            "{attempts:#?}"
        );
        let after = summary(faults(workspace.findings(&[])));
        assert!(after.iter().all(|finding| before.contains(finding)), "{after:#?}");

        let fixed = workspace.files();
        for (name, old) in &files {
            let (_, new) = fixed.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).unwrap();
            let is_renamed = attempts.iter().any(|attempt| {
                let title = attempt["title"].as_str().unwrap();
                attempt["path"] == **name && (title.starts_with("Change to") || title.starts_with("Number the"))
            });
            let mut letters = new.iter();
            assert!(
                is_renamed
                    || old
                        .iter()
                        .filter(|byte| byte.is_ascii_alphanumeric())
                        .all(|byte| letters.any(|other| other == byte)),
                "{name}"
            );
        }
        workspace.run(&["check", "--fix", "--unsafe-fixes"]);
        assert!(workspace.files() == fixed);
    }
}
