//! Agents and commands on the command line.

use crate::harness::{Workspace, repository};

fn team() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/review-team"))
}

#[test]
fn a_sound_team_is_silent_until_the_preset_is_asked_for() {
    let team = team();
    assert_eq!(team.codes(&[]), [""; 0]);
    assert!(team.codes(&["--preset", "idumb"]).contains(&"component/broad_deny".into()));
}

#[test]
fn the_report_and_the_graph_show_who_calls_whom() {
    let team = team();
    let report = team.json(&["report", "."]);
    let lead = report["components"].as_array().unwrap().iter().find(|component| component["name"] == "lead").unwrap();
    assert_eq!(report["overall"], "pass");
    assert_eq!(lead["integration_points"][1]["location"], ".opencode/command/review.md:3:8");
    let failed = team.json(&["report", ".", "--preset", "idumb"]);
    assert!(
        failed["overall"] == "fail"
            && failed["gaps"][0]["gap_severity"] == "critical"
            && failed["gaps"][0]["fixability"] == "user",
        "{failed:#}"
    );
    let graph = team.run(&["graph", "."]).stdout;
    assert!(graph.contains("agent reviewer") && graph.matches("calls").count() == 2, "{graph}");
}

#[test]
fn fixing_adds_only_denials_and_twice_changes_nothing() {
    let project = Workspace::new(&[(
        "src/agents/idumb-a.md",
        "---\r\ndescription: Use when: a part is done\r\npermission:\r\n  task:\r\n    \"*\": deny\r\n---\r\n",
    )]);
    project.run(&["check", "--fix", "--unsafe-fixes"]);
    let fixed = project.read("src/agents/idumb-a.md");
    assert!(
        fixed.contains("\"Use when: a part is done\"\r\n")
            && fixed.matches("deny").count() == 4
            && !fixed.contains("allow"),
        "{fixed}"
    );
    project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read("src/agents/idumb-a.md"), fixed);
}

#[test]
fn the_preset_gives_advice_that_it_accepts_and_counts_each_exported_tool() {
    let project = Workspace::new(&[
        (
            "src/agents/idumb-a.md",
            "---\npermission:\n  bash: { ls: allow }\n---\nUse idumb-state_read and idumb-state_write.\n",
        ),
        ("src/tools/idumb-state.ts", "export const read = tool({})\nexport const write = tool({})\n"),
    ]);
    let advice = project.findings(&["--select", "component/allow_only"])[0]["message"].to_string();
    assert!(advice.contains("ask") && !advice.contains("deny"), "{advice}");
    let report = project.json(&["report", "."]);
    let targets = |index: usize| {
        let points = report["components"][index]["integration_points"].as_array().unwrap().iter();
        points.map(|point| point["target"].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(targets(0), ["tool idumb-state_read", "tool idumb-state_write"]);
    assert_eq!(targets(1), ["agent idumb-a"]);
}
