use std::collections::BTreeSet;

use serde_json::Value;

use crate::{shared, with_code};

fn places<'a>(findings: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    findings
        .into_iter()
        .map(|found| format!("{}:{}", found["path"].as_str().unwrap(), found["start"]["line"]))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn the_known_answers_of_the_preset() {
    let findings = shared("corpus/components/idumb").findings(&["--select", "component"]);
    let with = |key: &str, value: &str| places(findings.iter().filter(|found| found["data"][key] == value));
    let mentions: Vec<String> = with("name", "idumb-executor")
        .into_iter()
        .filter(|place| place.starts_with("src/agents") || place.starts_with("src/commands"))
        .collect();
    assert_eq!(
        (mentions.len(), mentions.iter().map(|place| place.split(':').next()).collect::<BTreeSet<_>>().len()),
        (15, 9)
    );
    assert_eq!(
        with("name", "idumb:setup")[..2],
        ["src/commands/idumb/plan-phase.md:78", "src/commands/idumb/plan-phase.md:566"]
    );
    assert_eq!(places(with_code(&findings, "component/broad_deny")), ["src/agents/idumb-builder.md:10"]);
    assert_eq!(
        [with("field", "permission.edit"), with("field", "permission.write")].concat(),
        ["src/agents/idumb-atomic-explorer.md:8"; 2]
    );
    assert_eq!(with("field", "agent"), ["src/commands/idumb/config.md:1", "src/commands/idumb/resume.md:1"]);
    assert_eq!(with_code(&findings, "component/delegation").len(), 4);
}

#[test]
#[ignore = "needs the corpus"]
fn ordinary_projects_get_only_their_real_faults() {
    let codes = |folder: &str| shared(folder).codes(&["--select", "component"]);
    assert_eq!(codes("corpus/components/opencode"), ["component/permissions_key"; 15]);
    assert_eq!(codes("corpus/components/claude-plugins"), ["component/front_matter"]);
    // One command has a variable without braces, one manifest lists a folder under `agents`, and one command takes `$1`
    // for its only argument. Three have a `$1` in their sample code, which a second word would replace.
    let (in_samples, others): (Vec<_>, Vec<_>) =
        codes("corpus/skills/wshobson").into_iter().partition(|code| code == "component/false_argument");
    assert_eq!(others, ["component/bare_variable", "component/manifest", "component/argument_number"]);
    assert_eq!(in_samples.len(), 3);
}
