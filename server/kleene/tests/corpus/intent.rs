use serde_json::Value;

use crate::{Workspace, data, shared, with_code};

fn mapping(workspace: &Workspace) -> String {
    workspace.files().into_iter().map(|(name, _)| name).find(|name| name.ends_with("intent-mapping.yaml")).unwrap()
}

fn route(workspace: &Workspace, text: &str) -> Value {
    workspace.json(&["route", &mapping(workspace), text])
}

#[test]
#[ignore = "needs the corpus"]
fn blueprint() {
    let workspace = shared("corpus/intent/blueprint");
    for (text, action) in [
        ("create a new skill", "bp-build"),
        ("assess my plugin", "bp-assess"),
        ("enhance this skill", "bp-enhance"),
        ("extract prose to workflow", "bp-extract"),
        ("validate my workflow", "bp-maintain"),
        ("visualize", "bp-visualize"),
        ("set up gateway routing", "bp-gateway"),
    ] {
        assert_eq!(route(&workspace, text)["action"], action, "{text}");
    }
    assert_eq!(route(&workspace, "zzz")["outcome"], "fallback");

    let findings = workspace.findings(&["--select", "intent,syntax"]);
    assert_eq!(data(&findings, "intent/ambiguous_match", "witness"), ["checkpoints"]);
    let misroutes = with_code(&findings, "intent/trigger_misroute");
    let phrases: Vec<&Value> =
        misroutes.iter().flat_map(|finding| finding["data"]["phrases"].as_array().unwrap()).collect();
    assert_eq!((misroutes.len(), phrases.len(), phrases.contains(&&"flowchart".into())), (7, 14, true));
    assert_eq!(with_code(&findings, "intent/undispatched_action").len(), 0);
    assert!(findings.iter().all(|finding| finding["severity"] != "error"));
}

#[test]
#[ignore = "needs the corpus"]
fn blueprint_early() {
    let workspace = shared("corpus/intent/blueprint-early");
    let findings = workspace.findings(&[]);
    assert_eq!(data(&findings, "intent/shadowed_rule", "rule"), ["init_only", "discover_only"]);
    assert_eq!(route(&workspace, "init")["action"], "show_skill_help_init");
    assert_eq!(with_code(&findings, "intent/ambiguous_match").len(), 4);
    assert_eq!(with_code(&findings, "intent/undispatched_action").len(), 0);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus() {
    let findings = shared("corpus/intent/corpus").findings(&[]);
    assert_eq!(data(&findings, "intent/shadowed_rule", "rule"), ["init_only", "refresh_only"]);
    assert_eq!(data(&findings, "intent/action_target", "action"), ["delegate_register", "delegate_status"]);
    assert_eq!(data(&findings, "intent/undispatched_action", "action"), ["delegate_navigate"]);
    assert_eq!(data(&findings, "intent/partial_match_wins", "witness"), ["help", "show"]);
    assert!(!shared("corpus/intent/corpus").codes(&[]).contains(&"intent/ambiguous_match".to_owned()));
}

#[test]
#[ignore = "needs the corpus"]
fn two_plugins() {
    let findings = shared("corpus/intent/two-plugins").findings(&[]);
    assert_eq!(with_code(&findings, "intent/fallback_present").len(), 2);
    assert_eq!(data(&findings, "intent/unhandled_combination", "count"), ["1"]);
    assert_eq!(data(&findings, "intent/unhandled_combinations", "count"), ["729"]);
    assert_eq!(data(&findings, "intent/ambiguous_match", "witness"), ["validate intent"]);
    assert_eq!(with_code(&findings, "intent/action_target").len(), 0);
}

#[test]
#[ignore = "needs the corpus"]
fn pulse() {
    let workspace = shared("corpus/intent/pulse");
    let findings = workspace.findings(&[]);
    assert_eq!(data(&findings, "intent/inferred_engine", "engine"), ["first-match"]);
    assert_eq!(with_code(&findings, "intent/ambiguous_match").len(), 0);
    assert_eq!(with_code(&workspace.findings(&["--engine", "ranked"]), "intent/ambiguous_match").len(), 19);
    assert_eq!(
        data(&findings, "intent/shadowed_rule", "rule"),
        ["environments_operation", "secret_scanning_operation", "general_help"]
    );
    assert_eq!(data(&findings, "intent/unused_flag", "flag"), ["has_read", "has_link"]);
}

const MAPPINGS: [(&str, [usize; 3]); 5] = [
    ("blueprint", [1, 44, 11]),
    ("blueprint-early", [40, 264, 75]),
    ("corpus", [21, 157, 32]),
    ("two-plugins/hiivmind-blueprint-ops", [6, 49, 21]),
    ("pulse", [52, 935, 747]),
];

#[test]
#[ignore = "needs the corpus"]
fn strict_counts() {
    for (folder, expected) in MAPPINGS {
        let findings =
            shared(&format!("corpus/intent/{folder}")).findings(&["--profile", "strict", "--engine", "ranked"]);
        let counts = ["subset_collision", "ambiguous_collision", "ambiguous_match"]
            .map(|name| with_code(&findings, &format!("intent/{name}")).len());
        assert_eq!(counts, expected, "{folder}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_witness_shows_its_fault() {
    for (folder, _) in MAPPINGS {
        let workspace = shared(&format!("corpus/intent/{folder}"));
        for finding in workspace.findings(&[]) {
            let Some(witness) = finding["data"]["witness"].as_str() else { continue };
            let (route, data) = (route(&workspace, witness), &finding["data"]);
            match finding["code"].as_str().unwrap() {
                "intent/shadowed_rule" => assert!(!route["top"].as_array().unwrap().contains(&data["rule"])),
                "intent/ambiguous_match" => {
                    assert_eq!((&route["outcome"], &route["top"]), (&"tie".into(), &data["rules"]))
                }
                "intent/partial_match_wins" | "intent/trigger_misroute" => assert_eq!(route["top"], data["rules"]),
                "intent/fallback_present" => assert_eq!(route["outcome"], "unrouted"),
                _ => assert!(route["state"].as_object().unwrap().values().any(|value| value != "U")),
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn fixing_converges_and_a_mapping_equals_its_copy() {
    for (folder, _) in MAPPINGS {
        let workspace = shared(&format!("corpus/intent/{folder}"));
        workspace.write("copy.yaml", workspace.read(&mapping(&workspace)));
        assert_eq!(workspace.run(&["route-diff", &mapping(&workspace), "copy.yaml"]).status, 0, "{folder}");
        let fix = ["check", "--fix", "--unsafe-fixes", "--select", "intent,syntax"];
        assert_eq!(workspace.json(&fix)["fix"]["stall"], Value::Null, "{folder}");
        let once = workspace.files();
        workspace.run(&fix);
        assert!(workspace.files() == once, "{folder}");
    }
}
