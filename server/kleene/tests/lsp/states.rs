//! State maps through the protocol.

use serde_json::Value;

use crate::client::Client;
use crate::project::Project;

const BATTERY: &str = "docs/intent/maps/rentals/S-003-low-battery.md";

fn wait_for_message(client: &mut Client, uri: &str, words: &str) {
    client.wait_until(|client| client.shown(uri).iter().any(|it| it["message"].as_str().unwrap().contains(words)));
}

#[test]
fn a_change_to_the_code_on_disk_rechecks_the_map() {
    let project = Project::copy_of("bike-rental");
    let mut client = Client::start(&project);
    let battery = client.open(&project, BATTERY);
    client.expect(&battery, &[]);

    project.write("src/unlock.ts", format!("// Rides.\n{}", project.read("src/unlock.ts")));
    // The code alone does not tell: the server may see the file while it is still empty.
    wait_for_message(&mut client, &battery, "has moved to line 21");
    client.expect(&battery, &["states/stale_reference"]);
    let actions = client.actions(&battery, "unlock.ts:20", Value::Null);
    assert_eq!(actions[0]["title"], "Follow it to line 21");
    let fix = client.action(&battery, "unlock.ts:20", "Follow it");
    client.apply(&fix);
    client.expect(&battery, &[]);
}

/// Saving in place empties a file before it fills it.
#[test]
fn code_that_is_seen_in_the_middle_of_a_save_is_read_again() {
    let project = Project::copy_of("bike-rental");
    let mut client = Client::start(&project);
    let battery = client.open(&project, BATTERY);
    client.expect(&battery, &[]);
    let code = project.read("src/unlock.ts");

    project.write("src/unlock.ts", "");
    client.expect(&battery, &["states/stale_reference"]);
    let actions = client.actions(&battery, "unlock.ts:20", Value::Null);
    assert!(actions[0]["title"].as_str().unwrap().starts_with("Ignore"), "{actions:#?}");

    project.write("src/unlock.ts", format!("// Rides.\n{code}"));
    wait_for_message(&mut client, &battery, "has moved to line 21");
    assert_eq!(client.actions(&battery, "unlock.ts:20", Value::Null)[0]["title"], "Follow it to line 21");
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

#[test]
fn a_source_that_loses_its_cited_line_is_noticed() {
    let project = Project::copy_of("bike-rental");
    let mut client = Client::start(&project);
    let debt = client.open(&project, "docs/intent/maps/rentals/S-002-rider-in-debt.md");
    client.expect(&debt, &[]);
    let pricing = project.read("docs/pricing.md");

    project.write("docs/pricing.md", "# Pricing\n");
    wait_for_message(&mut client, &debt, "line 13 of `docs/pricing.md`, which has 1 line");
    project.write("docs/pricing.md", pricing);
    client.expect(&debt, &[]);
}
