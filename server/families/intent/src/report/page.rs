//! A mapping's report, for people.

use kleene_lint::Severity;
use kleene_lint::page::Page;
use kleene_syntax::wording::count;

use super::{Count, Coverage, Dimension, DimensionRow, Issue, MappingReport, Note, Status};

/// How many notes of one check the page lists. JSON and YAML have them all.
const MOST_NOTES: usize = 10;

pub(super) fn page(report: &MappingReport) -> Page {
    let mut page = Page::default();
    page.heading(1, format!("Intent mapping {}: {}", report.path, word(report.status)));
    page.table(&["Dimension", "Status", "Errors", "Warnings", "Info"], report.dimensions.iter().map(cells));
    if let Some(analysis) = &report.analysis {
        page.paragraph(&analysis.engine_in_words);
        coverage(&mut page, &analysis.coverage);
        page.heading(2, Dimension::Collisions.title()).list(analysis.collisions.0.iter().map(count_line));
        page.heading(2, Dimension::Semantics.title()).list(analysis.semantics.0.iter().map(count_line));
    }
    let titles = ["Errors (must fix)", "Warnings (should fix)", "Info (observations)"];
    for (severity, title) in Severity::ALL.into_iter().zip(titles) {
        let items: Vec<String> =
            report.issues.iter().filter(|issue| issue.finding.severity == severity).map(issue_line).collect();
        if !items.is_empty() {
            page.heading(2, title).list(items);
        }
    }
    notes(&mut page, &report.notes);
    page
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Pass => "PASS",
        Status::Warn => "WARN",
        Status::Fail => "FAIL",
        Status::Skip => "SKIP",
    }
}

fn cells(row: &DimensionRow) -> Vec<String> {
    let counts = [row.errors, row.warnings, row.info].map(|count| count.to_string());
    [row.dimension.title(), word(row.status)].map(str::to_owned).into_iter().chain(counts).collect()
}

fn coverage(page: &mut Page, coverage: &Coverage) {
    let score = match coverage.score {
        Some(score) => format!("{score}%"),
        None => "no score, since the skills are not known".to_owned(),
    };
    page.heading(2, format!("Coverage: {score}")).list([
        format!("Skills with a rule: {} of {}", coverage.skills_with_rules, coverage.total_skills),
        format!("Fallback: {}", if coverage.fallback_present { "present" } else { "MISSING" }),
    ]);
}

fn count_line(Count { label, reported, noted, .. }: &Count) -> String {
    match noted {
        0 => format!("{label}: {reported}"),
        _ => format!("{label}: {reported}, and {noted} only under `strict`"),
    }
}

fn issue_line(Issue { finding, dimension, check }: &Issue) -> String {
    let fixes = finding.fixes.iter().enumerate();
    let fixes: String =
        fixes.map(|(index, fix)| format!(" {}: {}.", if index == 0 { "Fix" } else { "Or" }, fix.title)).collect();
    let place = format!("{}:{}:{}", finding.path, finding.start.line, finding.start.column);
    format!("{} ({}, {place}): {}{fixes}", dimension.title(), check.name(), finding.message)
}

fn notes(page: &mut Page, notes: &[Note]) {
    if !notes.is_empty() {
        page.heading(2, "Notes (reported only under `strict`)");
    }
    for group in notes.chunk_by(|a, b| a.code == b.code) {
        let more = (group.len() > MOST_NOTES)
            .then(|| format!("And {}, which `--format json` lists.", count(group.len() - MOST_NOTES, "other")));
        page.heading(3, group[0].check.name())
            .list(group.iter().take(MOST_NOTES).map(|note| note.message.clone()).chain(more));
    }
}
