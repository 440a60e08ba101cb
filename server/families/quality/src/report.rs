//! A scorecard as a report and as a hover.

use std::path::Path;

use kleene_lint::page::Page;
use kleene_lint::report::Report;
use kleene_lint::{Place, Severity};
use kleene_project::paths::relative;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::count;
use serde_json::{Value, json};

use crate::scoring::scorecard::{Row, Scorecard, sum};
use crate::scoring::verdict::Defect;

const GRADES: [(&str, &str); 3] =
    [("CRITICAL", "blocks implementation"), ("MAJOR", "should fix"), ("MINOR", "nice to have")];

/// `passed` is the grade. A gate asks for more.
pub(crate) fn report(card: &Scorecard, base: &Path) -> Report {
    let mut page = Page::default();
    page.heading(
        1,
        match card.rubric {
            Rubric::Api => "ResearchPack Validation Report",
            Rubric::Philosophy => "ResearchPack Validation Report (Philosophy Research)",
            Rubric::Pattern => "ResearchPack Validation Report (Pattern Research)",
            Rubric::Plan => "Implementation Plan Validation Report",
        },
    );
    let pack = card.pack.as_ref().map(|pack| relative(pack, base));
    page.list([
        format!("File: {}", relative(&card.path, base)),
        format!("Overall Score: {}/100", card.score()),
        format!("Grade: {} (threshold {})", card.grade(), crate::threshold(card.rubric)),
        match card.rubric {
            Rubric::Plan => format!("Research pack: {}", pack.as_deref().unwrap_or("none")),
            _ => format!("Research Type: {}, since {}", card.rubric.name(), card.reason),
        },
    ]);

    page.heading(2, "Breakdown");
    let mut categories = Vec::new();
    for rows in categories_of(card) {
        let (name, score, points) = totals(rows);
        page.heading(3, format!("{name}: {score}/{points}"));
        page.table(
            &["Criterion", "Points", "Evidence"],
            rows.iter().map(|row| {
                vec![name_of(row), format!("{}/{}", row.earned(), row.criterion.points), row.verdict.evidence.clone()]
            }),
        );
        let criterion = |row: &Row| {
            json!({
                "code": row.criterion.check.code,
                "name": row.criterion.name,
                "score": number(row.earned()),
                "max": number(row.criterion.points),
                "evidence": row.verdict.evidence,
                "evidence_only": row.criterion.is_evidence_only,
            })
        };
        categories.push(json!({"name": name, "score": number(score), "max": number(points), "criteria": rows.iter().map(criterion).collect::<Value>()}));
    }

    page.heading(2, format!("Defects Found ({})", card.defects().count()));
    let mut defects = Vec::new();
    for (severity, (grade, meaning)) in Severity::ALL.into_iter().zip(GRADES) {
        let place =
            |defect: &Defect| Place { path: card.path.clone(), text: card.text.clone(), span: defect.span }.label(base);
        let own: Vec<(&Row, &Defect)> = card.defects().filter(|(_, defect)| defect.severity == severity).collect();
        if !own.is_empty() {
            page.heading(3, format!("{grade} ({meaning})"))
                .list(own.iter().map(|(_, defect)| format!("{}: {}", place(defect), defect.message())));
        }
        defects.extend(own.iter().map(|(row, defect)| json!({"severity": grade, "code": row.criterion.check.code, "message": defect.message(), "location": place(defect)})));
    }
    if let Some(row) = card.rows.iter().find(|row| row.criterion.check.name() == "api_mismatch") {
        page.heading(2, "API Alignment Check").paragraph(format!("{}.", row.verdict.evidence));
    }
    page.heading(2, "Recommendations").append(advice(card));
    let data = json!({
        "version": 1,
        "family": "quality",
        "path": relative(&card.path, base),
        "kind": card.rubric.name(),
        "pack": pack,
        "score": number(card.score()),
        "threshold": number(crate::threshold(card.rubric)),
        "grade": card.grade(),
        "passes_gate": card.passes_gate(),
        "categories": categories,
        "defects": defects,
        "recommendations": recommendations(card),
    });
    Report { passed: card.reaches_threshold(), page, data }
}

pub(crate) fn headline(card: &Scorecard) -> String {
    let stop = if card.reaches_threshold() && !card.passes_gate() { ", but blocked" } else { "" };
    format!(
        "{}/100 {}{stop} ({}, needs {})",
        card.score(),
        card.grade(),
        card.rubric.name(),
        crate::threshold(card.rubric)
    )
}

pub(crate) fn hover(card: &Scorecard) -> Page {
    let mut page = Page::default();
    let row = |rows: &[Row]| {
        let (name, score, points) = totals(rows);
        let short: Vec<String> = rows.iter().filter(|row| row.lost() > 0.0).map(name_of).collect();
        vec![name.to_owned(), format!("{score}/{points}"), short.join(", ")]
    };
    page.heading(3, headline(card))
        .table(&["Category", "Points", "Falls short"], categories_of(card).map(row))
        .append(advice(card));
    let unsettled: Vec<&str> =
        card.rows.iter().filter(|row| row.criterion.is_evidence_only).map(|row| row.criterion.name).collect();
    page.paragraph(format!("Scored on evidence only: {}.", unsettled.join("; ")));
    page
}

fn advice(card: &Scorecard) -> Page {
    let mut page = Page::default();
    if card.passes_gate() {
        page.paragraph(if card.rubric == Rubric::Plan {
            "APPROVED: ready to implement."
        } else {
            "APPROVED: ready for planning."
        });
    } else {
        page.paragraph("BLOCKED. The cheapest way to a pass:").list(recommendations(card));
    }
    page
}

fn recommendations(card: &Scorecard) -> Vec<String> {
    let advise = |row: &Row| match &row.verdict.defects[..] {
        [] => format!("+{} {}: {}.", row.lost(), name_of(row), row.verdict.evidence),
        [only] => format!("+{} {}: {}.", row.lost(), name_of(row), only.remedy),
        all => format!("+{} {} ({}): {}.", row.lost(), name_of(row), count(all.len(), "place"), all[0].remedy),
    };
    card.cheapest_way().into_iter().map(advise).collect()
}

fn categories_of(card: &Scorecard) -> impl Iterator<Item = &[Row]> {
    card.rows.chunk_by(|a, b| a.criterion.category == b.criterion.category)
}

fn totals(rows: &[Row]) -> (&'static str, f64, f64) {
    (rows[0].criterion.category, sum(rows.iter().map(Row::earned)), sum(rows.iter().map(|row| row.criterion.points)))
}

fn name_of(row: &Row) -> String {
    format!("{}{}", row.criterion.name, if row.criterion.is_evidence_only { " (evidence only)" } else { "" })
}

/// Whole points are written without a decimal place.
fn number(points: f64) -> Value {
    if points.fract() == 0.0 { json!(points as u64) } else { json!(points) }
}
