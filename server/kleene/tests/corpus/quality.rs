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
