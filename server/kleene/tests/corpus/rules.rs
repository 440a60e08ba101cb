use serde_json::Value;

use crate::harness::Workspace;
use crate::shared;

#[test]
#[ignore = "needs the corpus"]
fn every_decision_that_was_recorded() {
    let mut count = 0;
    for line in shared("cases/rules").read("DECISIONS.jsonl").lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let workspace = Workspace::new(&[(row["file"].as_str().unwrap(), &row["content"].to_string())]);
        for call in row["calls"].as_array().unwrap() {
            let [tool, argument] = ["tool", "argument"].map(|key| call[key].as_str().unwrap());
            assert_eq!(
                workspace.json(&["permit", tool, argument])["decision"],
                call["decision"],
                "{call} under {}",
                row["content"]
            );
            count += 1;
        }
    }
    assert_eq!(count, 348);
}
