//! A set's report: the result of all 14 checks, or why there can be none.

use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_lint::{Diagnose, Diagnostic, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::Config;
use kleene_syntax::wording::{and, count};
use serde_json::{Map, Value, json};

use crate::checks::v13;
use crate::model::Feature;
use crate::model::gates::holdings;
use crate::model::members::Artifact;
use crate::model::members::Artifact::*;
use crate::model::set::Set;

/// Each check, with what it demands and the files without which it cannot run.
const CHECKS: [(&str, &str, &[Artifact]); 14] = [
    ("V1", "Features name no technology", &[Features]),
    ("V2", "The architecture names concrete technologies", &[Architecture]),
    ("V3", "The tech file has a project structure with paths", &[Tech]),
    ("V4", "Libraries have versions", &[Tech]),
    ("V5", "Every scenario links to a feature", &[Features, Scenarios]),
    ("V6", "Every feature has a gate", &[Features, Scenarios]),
    ("V7", "Scenario gates hold only ids", &[Plan]),
    ("V8", "Each file keeps to its audience", &[]),
    ("V9", "The plan's scenario counts add up", &[Plan]),
    ("V10", "Every step has an observable exit gate", &[Plan]),
    ("V11", "Every scenario is in exactly one gate", &[Scenarios, Plan]),
    ("V12", "The plan has at least two steps", &[Plan]),
    ("V13", "An agentic product describes perception, cognition, action and memory", &[Architecture]),
    ("V14", "Every feature has a blast radius", &[Features]),
];

pub(crate) fn report(set: &Set<'_>, diagnose: Diagnose) -> Report {
    let folder = relative(&set.files.members.folder, Config::of(set.snapshot).base());
    let mut data = Map::new();
    data.extend(
        [("version", json!(1)), ("family", json!("design")), ("path", json!(folder))]
            .map(|(key, value)| (key.to_owned(), value)),
    );
    let mut page = Page::default();
    let findings = findings(set, diagnose);
    let failure = failure(set);
    let passed = failure.is_none() && findings.iter().all(|found| found.severity() != Severity::Error);
    page.heading(
        1,
        format!(
            "Design set {folder}: {}",
            if passed {
                "ready for lock"
            } else if failure.is_some() {
                "not validated"
            } else {
                "not ready for lock"
            }
        ),
    );
    if let Some(failure) = &failure {
        page.paragraph(failure["message"].as_str().unwrap_or_default());
        data.insert("failure".into(), failure.clone());
    }
    if !set.is_skipped() {
        let result = json!({"ready_for_lock": passed, "checks": checks(set, &findings, &mut page), "issues": issues(set, &findings, &mut page)});
        // Without all five files there is no verdict, but the checks that could run are still worth seeing.
        data.insert(if failure.is_some() { "partial_result" } else { "validation_result" }.into(), result);
        data.insert("features".into(), features(set, &mut page));
    }
    Report { passed, page, data: data.into() }
}

/// This set's findings. A file that it shares may have more, for other sets.
fn findings(set: &Set<'_>, diagnose: Diagnose) -> Vec<Diagnostic> {
    let members = &set.files.members;
    let is_about_it =
        |found: &Diagnostic| found.related.iter().all(|(place, _)| members.paths().any(|path| path == place.path));
    members.paths().flat_map(|path| diagnose(set.snapshot, path).diagnostics).filter(is_about_it).collect()
}

fn failure(set: &Set<'_>) -> Option<Value> {
    if set.is_skipped() {
        let message = "All five artifacts are already LOCKED, so there is nothing to validate. `--include-locked` checks them anyway.";
        return Some(json!({"reason": "locked", "message": message, "missing": [], "unusable": []}));
    }
    let (unusable, missing): (Vec<Artifact>, Vec<Artifact>) = Artifact::ALL
        .into_iter()
        .filter(|&artifact| !set.is_usable(artifact))
        .partition(|&artifact| set.files.members.path(artifact).is_some());
    let [missing, unusable] = [missing, unusable]
        .map(|artifacts| artifacts.into_iter().map(|artifact| set.file_name(artifact)).collect::<Vec<_>>());
    let parts =
        [("Missing", &missing), ("Empty or unreadable", &unusable)].into_iter().filter(|(_, names)| !names.is_empty());
    let causes: String = parts.map(|(label, names)| format!(" {label}: {}.", and(names))).collect();
    let reason = if missing.is_empty() { "unusable_artifact" } else { "missing_artifact" };
    (!causes.is_empty()).then(|| json!({"reason": reason, "message": format!("Validation needs all five artifacts.{causes}"), "missing": missing, "unusable": unusable}))
}

fn checks(set: &Set<'_>, findings: &[Diagnostic], page: &mut Page) -> Value {
    let rows = CHECKS.map(|(id, name, needs)| {
        let own: Vec<&Diagnostic> = findings.iter().filter(|found| found.check().name() == id).collect();
        let blockers = own.iter().filter(|found| found.severity() == Severity::Error).count();
        let absent: Vec<String> = needs
            .iter()
            .filter(|&&artifact| !set.is_usable(artifact))
            .map(|&artifact| set.file_name(artifact))
            .collect();
        let is_off = crate::checks::ALL.iter().any(|check| check.name() == id && !check.is_on(&set.settings));
        let (status, details) = match (blockers, own.len() - blockers) {
            (0, _) if !absent.is_empty() => ("SKIP", format!("Needs {}", and(absent))),
            (0, 0) if is_off => ("SKIP", "Turned off".to_owned()),
            (0, 0) if id == "V13" && !v13::applies(set) => {
                ("PASS", "Non-agentic product — check not applicable".to_owned())
            }
            (0, 0) => ("PASS", "No violation".to_owned()),
            (0, others) => ("PASS", format!("No violation, and {} to look at", count(others, "issue"))),
            (_, _) => ("FAIL", count(blockers, "violation")),
        };
        (id, name, status, details)
    });
    page.table(
        &["Check", "Status", "Demands", "Details"],
        rows.iter()
            .map(|(id, name, status, details)| [id, status, name, &&**details].map(|cell| cell.to_string()).into()),
    );
    rows.into_iter()
        .map(|(id, name, status, details)| json!({"check_id": id, "name": name, "status": status, "details": details}))
        .collect()
}

fn issues(set: &Set<'_>, findings: &[Diagnostic], page: &mut Page) -> Value {
    let base = Config::of(set.snapshot).base();
    let mut issues = Vec::new();
    for (severity, (name, title)) in
        Severity::ALL.into_iter().zip([("blocker", "Blockers"), ("warning", "Warnings"), ("suggestion", "Suggestions")])
    {
        let own: Vec<&Diagnostic> = findings.iter().filter(|found| found.severity() == severity).collect();
        if !own.is_empty() {
            page.heading(2, title).list(
                own.iter().map(|found| {
                    format!("{} ({}): {}", found.check().name(), found.place.label(base), found.message())
                }),
            );
        }
        let issue = |found: &&Diagnostic| json!({"message": found.message(), "check_id": found.check().name(), "severity": name, "location": found.place.label(base)});
        issues.extend(own.iter().map(issue));
    }
    issues.into()
}

/// Each feature against its scenarios and gates.
fn features(set: &Set<'_>, page: &mut Page) -> Value {
    let (scenarios, plan, holdings) = (set.scenarios.as_ref(), set.plan.as_ref(), holdings(set));
    let row = |feature: &Feature<'_>| {
        let id = feature.id.text;
        let own: Vec<&str> =
            scenarios.into_iter().flat_map(|all| all.of_feature(id)).map(|scenario| scenario.id.text).collect();
        let is_ungated = |scenario: &&str| holdings.as_ref().is_some_and(|holdings| holdings.of(scenario).is_empty());
        json!({
            "id": id,
            "name": feature.node.get("name").and_then(|name| name.text()),
            "scenarios": own,
            "gate": scenarios.and_then(|all| all.gate_of(id)).map(|gate| gate.ids().map(|id| id.text).collect::<Vec<_>>()),
            "plan_steps": plan.map_or(&[][..], |plan| plan.places_of(id)).iter().map(|place| place + 1).collect::<Vec<_>>(),
            "in_no_gate": own.iter().copied().filter(is_ungated).collect::<Vec<_>>(),
        })
    };
    let rows: Vec<Value> = set.features.iter().flat_map(|features| &features.all).map(row).collect();
    let cell = |value: &Value| match value {
        Value::Array(items) if !items.is_empty() => {
            and(items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)))
        }
        other => other.as_str().unwrap_or("-").to_owned(),
    };
    if !rows.is_empty() {
        let cells = rows.iter().map(|row| row.as_object().into_iter().flat_map(Map::values).map(cell).collect());
        page.heading(2, "Features")
            .table(&["Feature", "Name", "Scenarios", "Feature gate", "Plan steps", "In no gate"], cells);
    }
    rows.into()
}
