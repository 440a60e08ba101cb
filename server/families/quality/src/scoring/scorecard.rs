//! A document's score, criterion by criterion.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::settings::{Rubric, Settings};
use kleene_syntax::{Span, Text};

use super::rubrics;
use super::rubrics::Criterion;
use super::verdict::{CRITICAL, Defect, Verdict};
use crate::Role;
use crate::model::pack::Pack;
use crate::model::pairing;
use crate::model::pairing::Research;
use crate::model::plan::Plan;

pub(crate) struct Scorecard {
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
    pub(crate) title: Span,
    pub(crate) rubric: Rubric,
    /// Why it has that rubric.
    pub(crate) reason: &'static str,
    /// A plan's pack.
    pub(crate) pack: Option<PathBuf>,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) criterion: &'static Criterion,
    pub(crate) verdict: Verdict,
}

impl Row {
    pub(crate) fn earned(&self) -> f64 {
        // Rounded down, so that what has a defect never shows full points.
        (self.criterion.points * self.verdict.share * 10.0 + 1e-6).floor() / 10.0
    }

    pub(crate) fn lost(&self) -> f64 {
        sum([self.criterion.points, -self.earned()])
    }

    fn is_critical(&self) -> bool {
        self.verdict.defects.iter().any(|defect| defect.severity == CRITICAL)
    }
}

/// Points have one decimal place.
pub(crate) fn sum(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().fold(0.0, |total, points| total + points) * 10.0).round() / 10.0
}

impl Scorecard {
    /// `pack` stands in for the one that a plan names. `None` if a file cannot be read.
    pub(crate) fn new(snapshot: &Snapshot, path: &Path, role: Role, pack: Option<&Path>) -> Option<Scorecard> {
        let mut outline = pairing::read(snapshot, path, |_| true)?;
        let mut card = Scorecard {
            path: path.to_owned(),
            text: outline.text.clone(),
            title: outline.anchor(),
            rubric: Rubric::Plan,
            reason: "it is a plan",
            pack: None,
            rows: Vec::new(),
        };
        if role == Role::Pack {
            let pack = Pack::new(snapshot, path, &outline);
            let chosen = Settings::of(snapshot, path).options.rubric.filter(|&rubric| Role::scored_by(rubric) == role);
            (card.rubric, card.reason) =
                chosen.map_or_else(|| pack.detect(), |rubric| (rubric, "a directive or setting says so"));
            let rubric = if card.rubric == Rubric::Api { rubrics::API } else { rubrics::PHILOSOPHY };
            card.rows = rubric.iter().map(|(criterion, judge)| Row { criterion, verdict: judge(&pack) }).collect();
            return Some(card);
        }
        let research = match pack {
            Some(pack) => Research::Pack(pack.to_owned(), pairing::read(snapshot, pack, |_| true)?),
            None => pairing::research_for(snapshot, path, &outline),
        };
        if let Some(section) = pairing::embedded(&outline) {
            outline = pairing::read(snapshot, path, |at| !section.touches(at))?;
        }
        if let Research::Pack(pack, _) = &research {
            card.pack = Some(pack.clone());
        }
        let plan = Plan::new(&outline, &research);
        card.rows = rubrics::PLAN.iter().map(|(criterion, judge)| Row { criterion, verdict: judge(&plan) }).collect();
        Some(card)
    }

    pub(crate) fn score(&self) -> f64 {
        sum(self.rows.iter().map(Row::earned))
    }

    pub(crate) fn grade(&self) -> &'static str {
        if self.reaches_threshold() { "PASS" } else { "FAIL" }
    }

    pub(crate) fn reaches_threshold(&self) -> bool {
        self.score() >= crate::threshold(self.rubric)
    }

    pub(crate) fn passes_gate(&self) -> bool {
        self.reaches_threshold() && !self.rows.iter().any(Row::is_critical)
    }

    pub(crate) fn defects(&self) -> impl Iterator<Item = (&Row, &Defect)> {
        self.rows.iter().flat_map(|row| row.verdict.defects.iter().map(move |defect| (row, defect)))
    }

    /// The fewest criteria to mend for the gate to open: the critical ones, and then those that lost the most.
    pub(crate) fn cheapest_way(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().filter(|row| row.lost() > 0.0).collect();
        rows.sort_by_key(|row| (!row.is_critical(), -(row.lost() * 10.0) as i64, row.verdict.defects.len()));
        let mut score = self.score();
        rows.retain(|row| {
            let is_needed = row.is_critical() || score < crate::threshold(self.rubric);
            score = sum([score, row.lost()]);
            is_needed
        });
        rows
    }
}
