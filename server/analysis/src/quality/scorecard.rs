//! A document's score, criterion by criterion.

use std::path::{Path, PathBuf};

use kleene_syntax::{Span, Text};

use super::pack::Pack;
use super::pairing::{self, Research};
use super::plan::Plan;
use super::rubrics::{self, Criterion};
use super::verdict::{CRITICAL, Defect, Verdict};
use super::{Role, Rubric};
use crate::db::Snapshot;

pub(super) struct Scorecard {
    pub(super) path: PathBuf,
    pub(super) text: Text,
    pub(super) title: Span,
    pub(super) rubric: Rubric,
    /// Why it has that rubric.
    pub(super) reason: &'static str,
    /// A plan's pack.
    pub(super) pack: Option<PathBuf>,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) criterion: &'static Criterion,
    pub(super) verdict: Verdict,
}

impl Row {
    pub(super) fn earned(&self) -> f64 {
        // Rounded down, so that what has a defect never shows full points.
        (self.criterion.points * self.verdict.share * 10.0 + 1e-6).floor() / 10.0
    }

    pub(super) fn lost(&self) -> f64 {
        sum([self.criterion.points, -self.earned()])
    }

    fn is_critical(&self) -> bool {
        self.verdict.defects.iter().any(|defect| defect.severity == CRITICAL)
    }
}

/// Points have one decimal place.
pub(super) fn sum(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().fold(0.0, |total, points| total + points) * 10.0).round() / 10.0
}

impl Scorecard {
    /// `pack` stands in for the one that a plan names. `None` if a file cannot be read.
    pub(super) fn new(snapshot: &Snapshot, path: &Path, role: Role, pack: Option<&Path>) -> Option<Scorecard> {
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
            let chosen = snapshot.settings(path).options.rubric.filter(|rubric| rubric.role() == role);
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

    pub(super) fn score(&self) -> f64 {
        sum(self.rows.iter().map(Row::earned))
    }

    pub(super) fn grade(&self) -> &'static str {
        if self.reaches_threshold() { "PASS" } else { "FAIL" }
    }

    pub(super) fn reaches_threshold(&self) -> bool {
        self.score() >= self.rubric.threshold()
    }

    pub(super) fn passes_gate(&self) -> bool {
        self.reaches_threshold() && !self.rows.iter().any(Row::is_critical)
    }

    pub(super) fn defects(&self) -> impl Iterator<Item = (&Row, &Defect)> {
        self.rows.iter().flat_map(|row| row.verdict.defects.iter().map(move |defect| (row, defect)))
    }

    /// The fewest criteria to mend for the gate to open: the critical ones, and then those that lost the most.
    pub(super) fn cheapest_way(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().filter(|row| row.lost() > 0.0).collect();
        rows.sort_by_key(|row| (!row.is_critical(), -(row.lost() * 10.0) as i64, row.verdict.defects.len()));
        let mut score = self.score();
        rows.retain(|row| {
            let is_needed = row.is_critical() || score < self.rubric.threshold();
            score = sum([score, row.lost()]);
            is_needed
        });
        rows
    }
}
