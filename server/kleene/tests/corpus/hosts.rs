use serde_json::Value;

use crate::shared;

#[test]
#[ignore = "needs the corpus"]
#[cfg(unix)]
fn every_case_that_a_host_was_asked_about() {
    hold_to_table("cases/hosts", 49);
}

#[test]
#[ignore = "needs the corpus"]
#[cfg(unix)]
fn every_case_of_rules_and_hooks() {
    hold_to_table("cases/rules", 16);
}

#[test]
#[ignore = "needs the corpus"]
#[cfg(unix)]
fn every_case_of_prose() {
    hold_to_table("cases/prose", 19);
}

#[cfg(unix)]
fn hold_to_table(folder: &str, length: usize) {
    let workspace = shared(folder);
    let table = workspace.read("EXPECTED.tsv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for case in rows.iter().map(|row| workspace.path(row[0])) {
        let links = std::fs::read_to_string(case.join("LINKS.tsv")).unwrap_or_default();
        for (link, target) in links.lines().filter_map(|line| line.split_once('\t')) {
            std::fs::create_dir_all(case.join(link).parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(target, case.join(link)).unwrap();
        }
    }
    let is_wrong = |row: &&Vec<&str>| {
        let findings = workspace.findings(&[row[0]]);
        let is_in_file = |finding: &&Value| {
            finding["path"].as_str().unwrap().ends_with(row[1]) && (row[2].is_empty() || finding["code"] == row[2])
        };
        let has = |severity: &str| findings.iter().filter(is_in_file).any(|finding| finding["severity"] == severity);
        !match row[3] {
            "error" => has("error"),
            "any" => has("error") || has("warning") || has("info"),
            "no-error" => !has("error"),
            // An unknown event may be newer than Kleene.
            "reported" => has("error") || has("warning") || (row[0].ends_with("unknown-event") && has("info")),
            "quiet" => !has("error") && !has("warning"),
            other => panic!("{other} is no expectation"),
        }
    };
    assert_eq!(rows.len(), length);
    assert_eq!(rows.iter().filter(is_wrong).map(|row| row[0]).collect::<Vec<_>>(), [""; 0]);
}
