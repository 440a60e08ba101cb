//! A scorecard as a report.

mod data;

use std::path::Path;

use data::{DefectData, DefectGrade, ReportData};
use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::count;

use crate::scoring::scorecard::{Scorecard, ScoredCriterion};

/// `passed` is the grade. A gate asks for more.
pub(crate) fn report(card: &Scorecard, base: &Path) -> Report {
    let data = ReportData::new(card, base);
    let mut page = Page::default();
    add_summary(&mut page, card, &data);
    add_breakdown(&mut page, card);
    add_defects(&mut page, &data.defects);
    if !data.doubts.is_empty() {
        page.heading(2, format!("Unsure ({})", data.doubts.len()));
        page.list(data.doubts.iter().map(|doubt| format!("{}: {}", doubt.location, doubt.message)));
    }
    for (heading, row) in card.rows.iter().filter_map(|row| Some((row.criterion.section?, row))) {
        page.heading(2, heading).paragraph(format!("{}.", row.assessment.evidence));
    }
    page.heading(2, "Recommendations").append(advice(card));
    Report::new(card.reaches_threshold(), page, &data)
}

/// `9/10`, or `9/10 (3 unsure)`.
pub(crate) fn points(earned: f64, all: f64, unsure: f64) -> String {
    if unsure > 0.0 { format!("{earned}/{all} ({unsure} unsure)") } else { format!("{earned}/{all}") }
}

fn add_summary(page: &mut Page, card: &Scorecard, data: &ReportData<'_>) {
    let title = match card.rubric {
        Rubric::Api => "ResearchPack Validation Report",
        Rubric::Philosophy => "ResearchPack Validation Report (Philosophy Research)",
        Rubric::Pattern => "ResearchPack Validation Report (Pattern Research)",
        Rubric::Plan => "Implementation Plan Validation Report",
    };
    page.heading(1, title).list([
        format!("File: {}", data.path),
        format!("Overall Score: {}", points(card.score(), 100.0, card.unsure())),
        format!("Grade: {} (threshold {})", card.grade(), card.threshold()),
        match card.rubric {
            Rubric::Plan => format!("Research pack: {}", data.pack.as_deref().unwrap_or("none")),
            _ => format!("Research Type: {}, since {}", card.rubric.name(), card.reason),
        },
    ]);
}

fn add_breakdown(page: &mut Page, card: &Scorecard) {
    let cells = |row: &ScoredCriterion| {
        vec![row.title(), points(row.earned(), row.criterion.points, row.unsure()), row.assessment.evidence.clone()]
    };
    page.heading(2, "Breakdown");
    for category in card.categories() {
        page.heading(3, format!("{}: {}/{}", category.name, category.earned, category.points));
        page.table(&["Criterion", "Points", "Evidence"], category.rows.iter().map(cells));
    }
}

fn add_defects(page: &mut Page, defects: &[DefectData]) {
    page.heading(2, format!("Defects Found ({})", defects.len()));
    for alike in defects.chunk_by(|a, b| a.severity == b.severity) {
        let heading = match alike[0].severity {
            DefectGrade::Critical => "CRITICAL (blocks implementation)",
            DefectGrade::Major => "MAJOR (should fix)",
            DefectGrade::Minor => "MINOR (nice to have)",
        };
        page.heading(3, heading).list(alike.iter().map(|defect| format!("{}: {}", defect.location, defect.message)));
    }
}

pub(crate) fn advice(card: &Scorecard) -> Page {
    let mut page = Page::default();
    match (card.passes_gate(), card.rubric) {
        (true, Rubric::Plan) => page.paragraph("APPROVED: ready to implement."),
        (true, _) => page.paragraph("APPROVED: ready for planning."),
        (false, _) => page.paragraph("BLOCKED. The cheapest way to a pass:").list(recommendations(card)),
    };
    page
}

fn recommendations(card: &Scorecard) -> Vec<String> {
    let advise = |row: &ScoredCriterion| match &row.assessment.defects[..] {
        [] => format!("+{} {}: {}.", row.lost(), row.title(), row.assessment.evidence),
        [only] => format!("+{} {}: {}.", row.lost(), row.title(), only.remedy),
        all => format!("+{} {} ({}): {}.", row.lost(), row.title(), count(all.len(), "place"), all[0].remedy),
    };
    card.cheapest_way().into_iter().map(advise).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{CACHE_PLAN, changed, report};

    #[test]
    fn a_plan_without_a_rollback_is_graded_pass_and_still_stopped() {
        let report = report(CACHE_PLAN, &changed(CACHE_PLAN, "## 🔄…## 📊", ""));
        assert_eq!(
            (&report["score"], &report["grade"], &report["passes_gate"]),
            (&85.into(), &"PASS".into(), &false.into())
        );
        assert_eq!(report["recommendations"].as_array().unwrap().len(), 1);
    }
}
