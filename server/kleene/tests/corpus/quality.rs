use crate::{shared, with_code};

#[test]
#[ignore = "needs the corpus"]
fn the_known_scores() {
    let workspace = shared("corpus/quality/vamfi");
    let philosophy = workspace.json(&["report", "ResearchPack-Anthropic-Engineering-Philosophy.md"]);
    assert!(philosophy["kind"] == "philosophy" && philosophy["score"].as_f64().unwrap() >= 80.0, "{philosophy:#}");
    let low = workspace.json(&["report", "test-ResearchPack-LOW-SCORE.md"]);
    assert!(low["grade"] == "FAIL" && low["defects"][0]["severity"] == "CRITICAL", "{low:#}");
    assert!(with_code(&workspace.findings(&[]), "quality/api_mismatch").is_empty());
}

#[test]
#[ignore = "needs the corpus"]
fn the_blank_templates_fail() {
    let workspace = shared("corpus/quality/vamfi");
    for (agent, first_line) in [("docs-researcher", 312), ("implementation-planner", 167)] {
        let text = workspace.read(&format!(".claude/agents/{agent}.md"));
        workspace.write("blank/a.md", text.lines().skip(first_line - 1).collect::<Vec<_>>().join("\n"));
        let report = workspace.json(&["report", "blank/a.md"]);
        assert!(report["grade"] == "FAIL" && report["score"].as_f64().unwrap() < 45.0, "{report:#}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn other_tools_plans_get_no_finding() {
    for tool in ["kiro", "spec-kit", "superpowers"] {
        assert_eq!(shared(&format!("corpus/quality/not-ours-{tool}")).codes(&[]), [""; 0]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn good_documents_in_any_layout_pass_and_filler_fails() {
    let workspace = shared("cases/graded");
    let grades = workspace.read("GRADES.jsonl");
    let rows = grades.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
    let written: Vec<_> = rows.filter(|row| row["folder"].is_string()).collect();
    assert_eq!(written.len(), 8);
    for row in written {
        let path = format!("{}/{}", row["folder"].as_str().unwrap(), row["path"].as_str().unwrap());
        let report = workspace.json(&["report", &path]);
        assert!(report["grade"] == row["grade"] && report["passes_gate"] == (row["grade"] == "PASS"), "{report:#}");
        for defect in report["defects"].as_array().unwrap() {
            let criterion = defect["code"].as_str().unwrap().trim_start_matches("quality/");
            assert_ne!(row["criteria"][criterion], "met", "{path}: {defect}");
        }
    }
}
