//! Research packs and plans through the protocol.

use serde_json::json;

use crate::client::Client;
use crate::project::Project;

const PACK: &str = include_str!("../../../../test-workspaces/price-cache/ResearchPack-cache.md");
const PLAN: &str = include_str!("../../../../test-workspaces/price-cache/ImplementationPlan-cache.md");

fn open() -> (Project, Client, String) {
    let project = Project::empty();
    project.write("ResearchPack-cache.md", PACK);
    project.write("plan.md", PLAN);
    let mut client = Client::start(&project);
    let plan = client.open(&project, "plan.md");
    (project, client, plan)
}

fn hint(client: &mut Client, uri: &str) -> String {
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 5, "character": 0}});
    client.request("textDocument/inlayHint", json!({"textDocument": {"uri": uri}, "range": range})).to_string()
}

#[test]
fn the_score_is_live_and_a_skeleton_earns_nothing() {
    let (_project, mut client, plan) = open();
    assert!(hint(&mut client, &plan).contains("100/100 PASS"));
    let rollback = &PLAN[PLAN.find("## 🔄").unwrap()..PLAN.find("## 📊").unwrap()];
    client.replace(&plan, rollback, "");
    client.expect(&plan, &["quality/rollback"]);
    assert!(client.hover(&plan, "Implementation Plan").to_string().contains("cheapest way"));
    let fix = client.action(&plan, "Implementation Plan", "Rollback Plan");
    client.apply(&fix);
    assert!(client.text(&plan).contains("## Rollback Plan"));
    assert!(hint(&mut client, &plan).contains("85/100 PASS, but blocked"));
}

#[test]
fn an_unsaved_pack_rechecks_its_plan_and_a_manifest_its_pack() {
    let (project, mut client, plan) = open();
    let pack = client.open(&project, "ResearchPack-cache.md");
    client.replace(&pack, "redis.get(", "redis.read(");
    client.expect(&plan, &["quality/api_mismatch"]);
    client.replace(&pack, "redis.read(", "redis.get(");
    client.expect(&plan, &[]);
    project.write("package.json", r#"{"dependencies": {"ioredis": "^4.28.0"}}"#);
    client.expect(&pack, &["quality/version_mismatch"]);
}
