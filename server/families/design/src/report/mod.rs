//! A set's report: the result of all 14 numbered checks, or why there can be none. Programs depend on its fields.

mod page;

use kleene_lint::report::Report;
use kleene_lint::{Check, Diagnose, Diagnostic, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::Config;
use kleene_syntax::wording::{and, count};
use serde::Serialize;

use crate::checks::{self, ReportRow};
use crate::model::Feature;
use crate::model::gates::holdings;
use crate::model::members::Artifact;
use crate::model::set::Set;

#[derive(Serialize)]
struct SetReport<'a> {
    version: u32,
    family: &'static str,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Failure>,
    /// A locked set has none.
    #[serde(flatten)]
    outcome: Option<SetResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<Vec<FeatureCoverage<'a>>>,
}

/// Why a set was not validated.
#[derive(Serialize)]
struct Failure {
    reason: FailureReason,
    message: String,
    missing: Vec<String>,
    unusable: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum FailureReason {
    Locked,
    MissingArtifact,
    UnusableArtifact,
}

#[derive(Serialize)]
enum SetResult {
    #[serde(rename = "validation_result")]
    Whole(Validation),
    /// Without all five files there is no verdict, but the checks that could run are still worth seeing.
    #[serde(rename = "partial_result")]
    Partial(Validation),
}

#[derive(Serialize)]
struct Validation {
    ready_for_lock: bool,
    checks: Vec<CheckResult>,
    issues: Vec<Issue>,
}

#[derive(Serialize)]
struct CheckResult {
    check_id: &'static str,
    name: &'static str,
    status: CheckStatus,
    details: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "UPPERCASE")]
enum CheckStatus {
    Pass,
    Fail,
    Skip,
}

#[derive(Serialize)]
struct Issue {
    message: String,
    check_id: &'static str,
    severity: IssueSeverity,
    location: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum IssueSeverity {
    Blocker,
    Warning,
    Suggestion,
}

/// A feature against its scenarios and gates.
#[derive(Serialize)]
struct FeatureCoverage<'a> {
    id: &'a str,
    name: Option<&'a str>,
    scenarios: Vec<&'a str>,
    gate: Option<Vec<&'a str>>,
    plan_steps: Vec<usize>,
    in_no_gate: Vec<&'a str>,
}

pub(crate) fn report(set: &Set<'_>, diagnose: Diagnose) -> Report {
    let findings = findings(set, diagnose);
    let failure = failure(set);
    let passed = failure.is_none() && findings.iter().all(|found| found.severity() != Severity::Error);
    let is_checked = !set.is_skipped();
    let outcome = is_checked.then(|| {
        let validation = Validation {
            ready_for_lock: passed,
            checks: check_results(set, &findings),
            issues: issues(set, &findings),
        };
        if failure.is_some() { SetResult::Partial(validation) } else { SetResult::Whole(validation) }
    });
    let report = SetReport {
        version: 1,
        family: "design",
        path: relative(&set.files.members.folder, Config::of(set.snapshot).base()),
        failure,
        outcome,
        features: is_checked.then(|| features(set)),
    };
    Report::new(passed, page::page(&report), &report)
}

/// This set's findings. A file that it shares may have more, for other sets.
fn findings(set: &Set<'_>, diagnose: Diagnose) -> Vec<Diagnostic> {
    let members = &set.files.members;
    let is_about_it =
        |found: &Diagnostic| found.related.iter().all(|(place, _)| members.paths().any(|path| path == place.path));
    members.paths().flat_map(|path| diagnose(set.snapshot, path).diagnostics).filter(is_about_it).collect()
}

fn failure(set: &Set<'_>) -> Option<Failure> {
    if set.is_skipped() {
        let message = "All five artifacts are already LOCKED, so there is nothing to validate. `--include-locked` checks them anyway.";
        return Some(Failure {
            reason: FailureReason::Locked,
            message: message.to_owned(),
            missing: Vec::new(),
            unusable: Vec::new(),
        });
    }
    if set.is_complete() {
        return None;
    }
    let (mut missing, mut unusable) = (Vec::new(), Vec::new());
    for artifact in Artifact::ALL.into_iter().filter(|&artifact| !set.is_usable(artifact)) {
        let names = if set.files.members.path(artifact).is_some() { &mut unusable } else { &mut missing };
        names.push(set.file_name(artifact));
    }
    let mut message = "Validation needs all five artifacts.".to_owned();
    for (label, names) in [("Missing", &missing), ("Empty or unreadable", &unusable)] {
        if !names.is_empty() {
            message += &format!(" {label}: {}.", and(names));
        }
    }
    let reason = if missing.is_empty() { FailureReason::UnusableArtifact } else { FailureReason::MissingArtifact };
    Some(Failure { reason, message, missing, unusable })
}

fn check_results(set: &Set<'_>, findings: &[Diagnostic]) -> Vec<CheckResult> {
    checks::ALL.iter().filter_map(|check| Some(check_result(set, check, check.traits.as_ref()?, findings))).collect()
}

fn check_result(set: &Set<'_>, check: &Check, row: &ReportRow, findings: &[Diagnostic]) -> CheckResult {
    let own: Vec<&Diagnostic> = findings.iter().filter(|found| std::ptr::eq(found.check(), check)).collect();
    let blockers = own.iter().filter(|found| found.severity() == Severity::Error).count();
    let absent: Vec<String> = row
        .needs
        .iter()
        .filter(|&&artifact| !set.is_usable(artifact))
        .map(|&artifact| set.file_name(artifact))
        .collect();
    let (status, details) = match (blockers, own.len() - blockers) {
        (0, _) if !absent.is_empty() => (CheckStatus::Skip, format!("Needs {}", and(absent))),
        (0, 0) if !check.is_on(&set.settings) => (CheckStatus::Skip, "Turned off".to_owned()),
        (0, 0) => (CheckStatus::Pass, (row.exemption)(set).unwrap_or("No violation").to_owned()),
        (0, others) => (CheckStatus::Pass, format!("No violation, and {} to look at", count(others, "issue"))),
        (_, _) => (CheckStatus::Fail, count(blockers, "violation")),
    };
    CheckResult { check_id: check.name(), name: row.demands, status, details }
}

/// The gravest first.
fn issues(set: &Set<'_>, findings: &[Diagnostic]) -> Vec<Issue> {
    let base = Config::of(set.snapshot).base();
    let issue = |found: &Diagnostic| Issue {
        message: found.message().to_owned(),
        check_id: found.check().name(),
        severity: match found.severity() {
            Severity::Error => IssueSeverity::Blocker,
            Severity::Warning => IssueSeverity::Warning,
            Severity::Info => IssueSeverity::Suggestion,
        },
        location: found.place.label(base),
    };
    let mut issues: Vec<Issue> = findings.iter().map(issue).collect();
    issues.sort_by_key(|issue| issue.severity);
    issues
}

fn features<'a>(set: &Set<'a>) -> Vec<FeatureCoverage<'a>> {
    let (scenarios, plan, holdings) = (set.scenarios.as_ref(), set.plan.as_ref(), holdings(set));
    let is_ungated = |scenario: &&str| holdings.as_ref().is_some_and(|holdings| holdings.of(scenario).is_empty());
    let coverage = |feature: &Feature<'a>| {
        let id = feature.id.text;
        let own: Vec<&str> =
            scenarios.into_iter().flat_map(|all| all.of_feature(id)).map(|scenario| scenario.id.text).collect();
        FeatureCoverage {
            id,
            name: feature.node.get("name").and_then(|name| name.text()),
            gate: scenarios.and_then(|all| all.gate_of(id)).map(|gate| gate.ids().map(|id| id.text).collect()),
            plan_steps: plan.into_iter().flat_map(|plan| plan.places_of(id)).map(|place| place + 1).collect(),
            in_no_gate: own.iter().copied().filter(is_ungated).collect(),
            scenarios: own,
        }
    };
    set.features.iter().flat_map(|features| &features.all).map(coverage).collect()
}

#[cfg(test)]
mod tests {
    use kleene_lint::Family;
    use kleene_lint::testing::Analysis;

    use super::Report;
    use crate::Design;
    use crate::model::members::Artifact::*;
    use crate::testing::{Fixture, clean, edited};

    fn report(files: &str) -> Report {
        Design.report(&Fixture::new(files).snapshot(), &Fixture::root(), Design::diagnostics).unwrap()
    }

    fn fields(report: &Report) -> Vec<&str> {
        report.data.as_object().unwrap().keys().map(String::as_str).collect()
    }

    #[test]
    fn each_numbered_check_has_its_row_in_order() {
        let fault = (Features, "    blast_radius: null\n", "");
        let report = report(&(edited(&[fault]) + "//- .kleene.yaml\nchecks: { design/V2: off }\n"));
        assert!(!report.passed);
        assert_eq!(fields(&report), ["version", "family", "path", "validation_result", "features"]);
        let rows = report.data["validation_result"]["checks"].as_array().unwrap();
        let ids: Vec<&str> = rows.iter().map(|row| row["check_id"].as_str().unwrap()).collect();
        assert_eq!(ids, (1..=14).map(|number| format!("V{number}")).collect::<Vec<_>>());
        let result = |number: usize| ["status", "details"].map(|field| rows[number - 1][field].as_str().unwrap());
        assert_eq!(result(1), ["PASS", "No violation"]);
        assert_eq!(result(2), ["SKIP", "Turned off"]);
        assert_eq!(result(13), ["PASS", "Non-agentic product — check not applicable"]);
        assert_eq!(result(14), ["FAIL", "1 violation"]);
    }

    #[test]
    fn a_set_with_an_empty_file_has_a_partial_result() {
        let report = report(&edited(&[]).replace(&clean(Tech), "# To do.\n"));
        assert_eq!(fields(&report), ["version", "family", "path", "failure", "partial_result", "features"]);
        assert_eq!(report.data["failure"]["reason"], "unusable_artifact");
        assert_eq!(report.data["partial_result"]["checks"][2]["details"], "Needs tech.yaml");
    }

    #[test]
    fn a_locked_set_has_only_its_failure() {
        let report = report(&edited(&[]).replace("DRAFT", "LOCKED"));
        assert_eq!(fields(&report), ["version", "family", "path", "failure"]);
        assert_eq!(report.data["failure"]["reason"], "locked");
    }
}
