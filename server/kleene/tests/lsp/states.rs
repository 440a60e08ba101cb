//! State maps through the protocol.

use serde_json::Value;

use crate::client::Client;
use crate::project::Project;

const BATTERY: &str = "docs/intent/maps/rentals/S-003-low-battery.md";

#[test]
fn a_change_to_the_code_on_disk_rechecks_the_map() {
    let project = Project::copy_of("bike-rental");
    let mut client = Client::start(&project);
    let battery = client.open(&project, BATTERY);
    client.expect(&battery, &[]);

    project.write("src/unlock.ts", format!("// Rides.\n{}", project.read("src/unlock.ts")));
    client.expect(&battery, &["states/stale_reference"]);
    let actions = client.actions(&battery, "unlock.ts:20", Value::Null);
    assert_eq!(actions[0]["title"], "Follow it to line 21");
    let fix = client.action(&battery, "unlock.ts:20", "Follow it");
    client.apply(&fix);
    client.expect(&battery, &[]);
}

#[test]
fn an_id_shows_its_condition_status_and_transitions() {
    let project = Project::copy_of("bike-rental");
    let mut client = Client::start(&project);
    let review = client.open(&project, "docs/intent/maps/rentals/REVIEW.md");
    let hover = client.hover(&review, "S-003")["contents"]["value"].to_string();
    for words in [
        "`bike.batteryPercent < 15` in `unlockBike`",
        "PREDICTED, with confidence 70%",
        "Enters from S-002",
        "Exits to S-006",
        "Defined nearby",
    ] {
        assert!(hover.contains(words), "{hover}");
    }
}
