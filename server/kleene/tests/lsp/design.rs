//! Design sets through the protocol.

use crate::client::Client;
use crate::project::Project;

const ARCHITECTURE: &str = "design/architecture/architecture.yaml";
const FEATURES: &str = "design/epics/E1/features.yaml";
const SCENARIOS: &str = "design/epics/E1/scenarios.yaml";
const PLAN: &str = "design/epics/E1/plan.yaml";
const TECH: &str = "design/epics/E1/tech.yaml";
const UNRESOLVED: &str = "design/unresolved_reference";

/// The clean set of `test-workspaces/`, and a second epic like the first.
fn library() -> Project {
    let project = Project::copy_of("library-design");
    [FEATURES, SCENARIOS, PLAN, TECH]
        .iter()
        .for_each(|name| project.write(&name.replace("E1", "E2"), project.read(name)));
    project
}

#[test]
fn renaming_a_feature_in_a_buffer_marks_the_other_files_until_it_is_undone() {
    let project = library();
    let mut client = Client::start(&project);
    let features = client.open(&project, FEATURES);
    let (scenarios, plan) = (client.open(&project, SCENARIOS), project.uri(PLAN));
    client.expect(&features, &[]);

    client.replace(&features, "id: F3", "id: F9");
    client.expect(&features, &["design/V6"]);
    client.expect(&scenarios, &["design/V5", UNRESOLVED]);
    client.expect(&plan, &[UNRESOLVED, UNRESOLVED]);
    let marked = &client.shown(&scenarios)[0];
    assert_eq!(client.slice(&scenarios, &marked["range"]), "F3");
    assert!(project.read(FEATURES).contains("id: F3"));

    client.replace(&features, "id: F9", "id: F3");
    [features, scenarios, plan].iter().for_each(|uri| client.expect(uri, &[]));
}

#[test]
fn editing_a_shared_architecture_rechecks_its_sets() {
    let project = library();
    let epics = [FEATURES.to_owned(), FEATURES.replace("E1", "E2")];
    epics.iter().for_each(|name| project.write(name, project.read(name).replace("by title", "using quuxify by title")));
    let mut client = Client::start(&project);
    let architecture = client.open(&project, ARCHITECTURE);
    client.expect(&architecture, &[]);

    client.replace(&architecture, "PostgreSQL", "Quuxify");
    epics.iter().for_each(|name| client.expect(&project.uri(name), &["design/V1"]));
    client.replace(&architecture, "Quuxify 17", "TBD");
    epics.iter().for_each(|name| client.expect(&project.uri(name), &[]));
    client.expect(&architecture, &["design/V2"]);
}

#[test]
fn the_ids_of_features_and_scenarios_have_hovers() {
    let project = library();
    let mut client = Client::start(&project);
    let plan = client.open(&project, PLAN);
    let hovers = [
        ("F2", ["Loans", "SC-LOAN-001", "Its gate", "step 2 of 3"]),
        ("SC-LOAN-002", ["A reader who renews", "It tests", "F3", "held by the gate of step"]),
    ];
    for (id, parts) in hovers {
        let hover = client.hover(&plan, id);
        assert_eq!(client.slice(&plan, &hover["range"]), id);
        let text = hover["contents"]["value"].as_str().unwrap();
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    }
}

#[test]
fn a_feature_is_added_with_quick_fixes_and_the_authors_sentences() {
    let project = Project::copy_of("library-design");
    let mut client = Client::start(&project);
    let [features, scenarios, plan] = [FEATURES, SCENARIOS, PLAN].map(|name| client.open(&project, name));
    let fines = "  - id: F4\n    name: Fines\n    behaviors:\n      - { id: F4-B1 }\n      - { id: F4-B2 }\n";
    let end = client.text(&features).len();
    client.edit(&features, end..end, fines);

    let steps = [
        (&features, "F4", "Add `blast_radius: null`", None),
        (&features, "F4", "Add a scenario for `F4-B1`", Some((&scenarios, "A late book costs ten pence a day."))),
        (&features, "F4", "Add a gate for `F4`", None),
        (&features, "F4", "Add a step for `F4`", Some((&plan, "An overdue loan shows its fine."))),
        (&features, "F4-B2", "Add a scenario for `F4-B2`", Some((&scenarios, "A paid fine is gone."))),
        (&scenarios, "SC-FINES-002", "Add `SC-FINES-002` to the gate of step `4`", None),
    ];
    for (uri, place, title, sentence) in steps {
        let action = client.action(uri, place, title);
        client.apply(&action);
        sentence.inspect(|(uri, sentence)| client.replace(uri, "\"\"", sentence));
    }
    [&features, &scenarios, &plan].iter().for_each(|uri| client.expect(uri, &[]));
    assert!(client.text(&scenarios).contains("required_scenarios: [SC-FINES-001, SC-FINES-002]"));
    let row = "- { sequence: 4, feature_ref: F4, scenario_count: 2, cumulative_scenarios: 6 }";
    assert!(client.text(&plan).contains(row), "{}", client.text(&plan));
}

#[test]
fn completion_offers_the_behaviours_of_the_scenarios_feature_first() {
    let project = Project::copy_of("library-design");
    let mut client = Client::start(&project);
    let scenarios = client.open(&project, SCENARIOS);
    let answer = client.request("textDocument/completion", client.at(&scenarios, "F3-B1"));
    let mut items = answer.as_array().or(answer["items"].as_array()).unwrap().clone();
    items.sort_by_key(|item| item["sortText"].to_string());
    assert_eq!(items.iter().map(|item| &item["label"]).collect::<Vec<_>>(), ["F3-B1", "F1-B1", "F2-B1"]);
}
