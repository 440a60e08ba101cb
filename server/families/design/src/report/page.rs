//! A set's report for people.

use std::fmt::Display;

use kleene_lint::page::Page;
use kleene_syntax::wording::and;

use super::{CheckResult, CheckStatus, FeatureCoverage, IssueSeverity, SetReport, SetResult, Validation};

const NOTHING: &str = "-";

pub(super) fn page(report: &SetReport<'_>) -> Page {
    let state = match &report.outcome {
        Some(SetResult::Whole(validation)) if validation.ready_for_lock => "ready for lock",
        Some(SetResult::Whole(_)) => "not ready for lock",
        Some(SetResult::Partial(_)) | None => "not validated",
    };
    let mut page = Page::default();
    page.heading(1, format!("Design set {}: {state}", report.path));
    if let Some(failure) = &report.failure {
        page.paragraph(&failure.message);
    }
    if let Some(SetResult::Whole(validation) | SetResult::Partial(validation)) = &report.outcome {
        add_validation(&mut page, validation);
    }
    if let Some(features) = report.features.as_ref().filter(|features| !features.is_empty()) {
        let header = ["Feature", "Name", "Scenarios", "Feature gate", "Plan steps", "In no gate"];
        page.heading(2, "Features").table(&header, features.iter().map(feature_cells));
    }
    page
}

fn add_validation(page: &mut Page, validation: &Validation) {
    page.table(&["Check", "Status", "Demands", "Details"], validation.checks.iter().map(check_cells));
    for issues in validation.issues.chunk_by(|one, next| one.severity == next.severity) {
        let title = match issues[0].severity {
            IssueSeverity::Blocker => "Blockers",
            IssueSeverity::Warning => "Warnings",
            IssueSeverity::Suggestion => "Suggestions",
        };
        let lines = issues.iter().map(|issue| format!("{} ({}): {}", issue.check_id, issue.location, issue.message));
        page.heading(2, title).list(lines);
    }
}

fn check_cells(result: &CheckResult) -> Vec<String> {
    let status = match result.status {
        CheckStatus::Pass => "PASS",
        CheckStatus::Fail => "FAIL",
        CheckStatus::Skip => "SKIP",
    };
    [result.check_id, status, result.name, &result.details].map(str::to_owned).into()
}

fn feature_cells(feature: &FeatureCoverage<'_>) -> Vec<String> {
    vec![
        feature.id.to_owned(),
        feature.name.unwrap_or(NOTHING).to_owned(),
        list_cell(&feature.scenarios),
        list_cell(feature.gate.as_deref().unwrap_or_default()),
        list_cell(&feature.plan_steps),
        list_cell(&feature.in_no_gate),
    ]
}

fn list_cell(items: &[impl Display]) -> String {
    if items.is_empty() { NOTHING.to_owned() } else { and(items) }
}
