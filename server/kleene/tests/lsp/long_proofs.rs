//! What is slow to prove holds up nothing else.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{BUILD_SKILL, CLEAN, MAPPING, Project};

/// Each of the last rules wins only if every pigeon gets a hole of its own, and there is one hole
/// too few. A solver's work to prove that grows exponentially. The fallback is a cheap finding.
pub(crate) fn pigeonholes(holes: usize, last_rules: usize) -> String {
    let seat = |pigeon: usize, hole: usize| format!("p{pigeon}h{hole}x");
    let mut mapping = "# kleene: engine=first-match\nfallback: {action: show_mneu}\nintent_flags:\n".to_owned();
    let mut rules = "rules:\n".to_owned();
    let mut rule = |name: String, flags: Vec<String>| {
        let conditions = flags.join(": T, ");
        rules += &format!("  - {{name: {name}, conditions: {{{conditions}: T}}, action: app-build}}\n");
    };
    for pigeon in 0..=holes {
        let seats: Vec<String> = (0..holes).map(|hole| seat(pigeon, hole)).collect();
        mapping += &format!("  pigeon{pigeon}: {{keywords: [{}]}}\n", seats.join(", "));
        for (hole, own) in seats.iter().enumerate() {
            mapping += &format!("  {own}: {{keywords: [{own}]}}\n");
            (0..pigeon).for_each(|other| rule(format!("{own}_{other}"), vec![own.clone(), seat(other, hole)]));
        }
    }
    for last in 0..last_rules {
        mapping += &format!("  extra{last}: {{keywords: [extra{last}x]}}\n");
        let flags = (0..=holes).map(|pigeon| format!("pigeon{pigeon}")).chain([format!("extra{last}")]);
        rule(format!("all_seated{last}"), flags.collect());
    }
    mapping + &rules
}

#[test]
fn cheap_findings_and_a_hover_come_first_and_an_edit_cancels_the_proof() {
    let project = Project::plugin(&pigeonholes(11, 10));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let actions = client.ask_actions(&uri, "show_mneu", Value::Null);
    assert!(client.hover(&uri, "pigeon0")["contents"].is_object());
    assert!(client.codes(&uri).contains(&"intent/action_target"));

    client.change(&uri, 2, json!([{"text": CLEAN}]));
    assert_eq!(client.reply(actions)["error"]["code"], -32801, "the content was modified");
    client.expect(&uri, &[]);
    assert_eq!(Vec::from_iter(client.publishes(&uri).iter().map(|params| &params["version"])), [1, 2]);
}

#[test]
fn proved_findings_follow_and_then_do_not_flicker() {
    let project = Project::plugin(&pigeonholes(6, 1));
    let mut client = Client::start(&project);
    let uri = client.open(&project, MAPPING);
    let is_proved = |params: &&Value| params.to_string().contains("intent/shadowed_rule");
    client.wait_until(|client| client.publishes(&uri).iter().any(is_proved));
    assert_eq!(Vec::from_iter(client.publishes(&uri).iter().map(is_proved)), [false, true]);

    // New settings mean a new proof, for a version that has its findings already.
    let settings = json!({"kleene": {"checks": {"intent/action_target": "off"}}});
    client.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    client.wait_until(|client| !client.codes(&uri).contains(&"intent/action_target"));
    assert_eq!(Vec::from_iter(client.publishes(&uri).iter().map(is_proved)), [false, true, true]);
}

#[test]
fn a_code_action_outlasts_an_edit_to_another_file() {
    let project = Project::plugin(&pigeonholes(6, 1));
    let mut client = Client::start(&project);
    let (uri, skill) = (client.open(&project, MAPPING), client.open(&project, BUILD_SKILL));
    let actions = client.ask_actions(&uri, "all_seated0", json!(["quickfix"]));
    client.replace(&skill, "the job", "that job");
    assert!(client.reply(actions)["result"].to_string().contains("intent/shadowed_rule"));
}
