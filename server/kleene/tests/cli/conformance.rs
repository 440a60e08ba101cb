//! Kleene against the record of what real hosts did: an error exactly where a host in force loses something.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::harness::Workspace;
use crate::record::{Case, Outcome, Seen, lay_out};

/// A finding that names no host is about a file that only one reads.
fn is_about(finding: &Value, host: &str) -> bool {
    finding["data"]["hosts"].as_array().is_none_or(|hosts| hosts.iter().any(|it| it == host))
}

fn agrees(case: &Case, seen: &Seen, host: &str, findings: &[Value]) -> bool {
    let has = |severity: &str| findings.iter().any(|it| it["severity"] == severity && is_about(it, host));
    let is_about_the_cases_key =
        |finding: &Value| finding["data"]["field"].as_str().is_some_and(|key| case.id.contains(&format!("{key}: ")));
    // A slip in a skill that every host loads names none of them.
    let has_slip = || findings.iter().any(|it| is_about_the_cases_key(it) && it["data"]["hosts"] == json!([]));
    match seen.outcome {
        Outcome::Whole => !has("error"),
        Outcome::Ignored if has_slip() => !has("error"),
        Outcome::Ignored | Outcome::Rewritten | Outcome::Runs => !has("error") && (has("warning") || has("info")),
        // It was run with descriptions on. By default it sends none, and so cuts none.
        Outcome::Cut if host == "codex" && case.id.contains("/length/") => !has("error") && has("warning"),
        Outcome::Dangling => !has("error") && has("warning"),
        Outcome::Cut | Outcome::Undescribed | Outcome::Partial | Outcome::Refused | Outcome::Gone | Outcome::Stops => {
            has("error")
        }
        // The hover is held to this.
        Outcome::Unseen => true,
    }
}

/// With one host named, by the index of the case.
fn findings_by_case(workspace: &Workspace, host: &str) -> BTreeMap<usize, Vec<Value>> {
    let mut by_case: BTreeMap<usize, Vec<Value>> = BTreeMap::new();
    for finding in workspace.findings(&["--host", host]) {
        let index = finding["path"].as_str().unwrap().split('/').next().unwrap().parse().unwrap();
        by_case.entry(index).or_default().push(finding);
    }
    by_case
}

/// The host lost the first because another plugin was not installed, which no file of a repository can tell. In the
/// next two, the hook that fired is sound, and Kleene reports the one beside it that the host drops. In the last two, a
/// part is lost under a key that Kleene does not know, which is only a warning.
const EXCEPTIONS: [&str; 5] = [
    "plugin/type/dependencies/list",
    "settings/Stop/sound-beside-flat",
    "plugin/Stop/sound-beside-flat",
    "plugin/other/commands-in-singular",
    "plugin/other/agents-with-capital",
];

fn disagreement(case: &Case, host: &str, findings: &[Value]) -> Option<String> {
    let seen = case
        .hosts
        .get(host)
        .filter(|seen| agrees(case, seen, host, findings) == EXCEPTIONS.contains(&case.id.as_str()))?;
    let said: Vec<String> = findings.iter().map(|it| format!("{} {}", it["severity"], it["message"])).collect();
    Some(format!("{} ({}) in {host}: {seen}, but {}", case.id, case.subject, said.join(" ")))
}

fn hold_to(suite: &str) {
    let workspace = Workspace::new(&[]);
    let cases = lay_out(suite, &workspace.path(""));
    let hosts: BTreeSet<&str> = cases.iter().flat_map(|case| case.hosts.keys()).map(String::as_str).collect();
    assert!(!hosts.is_empty());
    let mut disagreements = Vec::new();
    for host in hosts {
        let mut findings = findings_by_case(&workspace, host);
        let each = cases.iter().enumerate();
        disagreements.extend(
            each.filter_map(|(index, case)| disagreement(case, host, &findings.remove(&index).unwrap_or_default())),
        );
    }
    assert!(disagreements.is_empty(), "{} disagreements:\n{}", disagreements.len(), disagreements.join("\n"));
}

macro_rules! suites {
    ($($suite:ident),*) => {$(
        #[test]
        fn $suite() {
            hold_to(stringify!($suite));
        }
    )*};
}

suites!(
    skills,
    agents,
    commands,
    bodies,
    starts,
    preloads,
    models,
    modes,
    fields,
    plugin_tools,
    tool_limits,
    hook_commands,
    hook_forms,
    plugin_servers,
    extensions,
    toml_files,
    settings,
    settings_keys,
    settings_paths,
    variables,
    servers,
    server_starts,
    imports,
    arguments,
    instructions,
    namesakes,
    listing_budget,
    plugins,
    marketplaces,
    opencode_slips,
    opencode_values
);

/// Each recorded decision becomes an expectation in the case's `.kleene.yaml`.
#[test]
fn decisions() {
    let workspace = Workspace::new(&[]);
    let cases = lay_out("decisions", &workspace.path(""));
    let mut expected: BTreeMap<String, Vec<(&str, &str, &str)>> = BTreeMap::new();
    for (index, case) in cases.iter().enumerate() {
        let (host, seen) = case.hosts.first_key_value().unwrap();
        let project = if host == "opencode" { case.subject.trim_end_matches("opencode.json") } else { "" };
        let mut text = "config:\n  expect:\n".to_owned();
        for (call, decision) in &seen.decisions {
            let (tool, argument) = call.split_once(' ').unwrap();
            let mut item = json!({"host": host, "tool": tool, "argument": argument, "decision": decision});
            if host == "opencode" {
                item["agent"] = "a".into();
            }
            text += &format!("    - {item}\n");
            expected.entry(format!("{index}/{project}.kleene.yaml")).or_default().push((&case.id, call, decision));
        }
        workspace.write(&format!("{index}/{project}.kleene.yaml"), text);
    }
    let disagreement = |finding: &Value| {
        let line = finding["start"]["line"].as_u64().unwrap() as usize;
        let (id, call, decision) = expected[finding["path"].as_str().unwrap()][line - 3];
        // The host reads a file of the project unless a rule is against it.
        let is_alike = call.starts_with("Read ") && decision == "allow" && finding["data"]["decision"] == "unset";
        (!is_alike).then(|| format!("{id}: {decision}, but {}", finding["message"]))
    };
    let found: Vec<String> =
        workspace.findings(&["--select", "config/expectation"]).iter().filter_map(disagreement).collect();
    let total: usize = expected.values().map(Vec::len).sum();
    assert!(total > 2000 && found.is_empty(), "{} of {total} differ:\n{}", found.len(), found.join("\n"));
}
