//! A document's score, criterion by criterion.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::{Check, Declaration, Input};
use kleene_project::directives::{Directives, Pointer};
use kleene_project::settings::{Rubric, Settings};
use kleene_syntax::{Span, Text};

use super::assessment::{Assessment, CRITICAL, Defect, Doubt};
use super::criterion::{Criterion, Traits, threshold};
use crate::model::outline::Outline;
use crate::model::pack::Pack;
use crate::model::pairing;
use crate::model::pairing::Research;
use crate::model::plan::Plan;
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::{DocumentRole, checks};

pub(crate) const UNREADABLE: &str =
    "the document or its pack is too long or cannot be read as text; `kleene check` says why";

pub(crate) struct Scorecard {
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
    pub(crate) title: Span,
    pub(crate) rubric: Rubric,
    /// Why it has that rubric.
    pub(crate) reason: &'static str,
    /// A plan's pack.
    pub(crate) pack: Option<PathBuf>,
    /// By category.
    pub(crate) rows: Vec<ScoredCriterion>,
}

pub(crate) struct ScoredCategory<'a> {
    pub(crate) name: &'static str,
    pub(crate) earned: f64,
    pub(crate) points: f64,
    pub(crate) rows: &'a [ScoredCriterion],
}

pub(crate) struct ScoredCriterion {
    pub(crate) check: &'static Check,
    pub(crate) criterion: &'static Criterion,
    pub(crate) assessment: Assessment,
}

impl ScoredCriterion {
    pub(crate) fn title(&self) -> String {
        format!("{}{}", self.criterion.name, if self.criterion.is_evidence_only { " (evidence only)" } else { "" })
    }

    pub(crate) fn earned(&self) -> f64 {
        // Rounded down, so that what has a defect never shows full points.
        (self.criterion.points * self.assessment.share * 10.0 + 1e-6).floor() / 10.0
    }

    /// Those of the points that it earned which rest on a doubt.
    pub(crate) fn unsure(&self) -> f64 {
        sum(self.assessment.doubts.iter().map(|doubt| self.criterion.points * doubt.share)).min(self.earned())
    }

    pub(crate) fn verdict(&self) -> Verdict {
        if self.lost() > 0.0 { Verdict::Unmet } else { Verdict::sure_if(self.assessment.doubts.is_empty()) }
    }

    pub(crate) fn lost(&self) -> f64 {
        sum([self.criterion.points, -self.earned()])
    }

    /// Drops the doubts about what the author calls the evidence.
    fn settle(&mut self, outline: &Outline) {
        self.assessment.doubts.retain(|doubt| !outline.is_pointed_at(self.check.code, doubt.span));
    }

    fn is_critical(&self) -> bool {
        self.assessment.defects.iter().any(|defect| defect.severity == CRITICAL)
    }
}

/// Points have one decimal place.
fn sum(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().fold(0.0, |total, points| total + points) * 10.0).round() / 10.0
}

/// Runs the checks that are in a rubric. None is skipped, since each has points to give.
fn assess<'a, I>(
    input: &I::Borrowed<'a>,
    outline: &Outline,
    checks: &[&'static Declaration<I>],
    rubric: Rubric,
) -> Vec<ScoredCriterion>
where
    I: Input<Traits = Traits>,
    I::Run: Fn(&I::Borrowed<'a>) -> Assessment,
{
    let score = |&check: &&'static Declaration<I>| {
        let criterion = check.traits.criteria.iter().find(|criterion| criterion.is_in(rubric))?;
        let mut row = ScoredCriterion { check, criterion, assessment: (check.run)(input) };
        row.settle(outline);
        Some(row)
    };
    let mut rows: Vec<ScoredCriterion> = checks.iter().filter_map(score).collect();
    rows.sort_by_key(|row| row.criterion.category);
    rows
}

/// The least is the rubric that fits a pack best: one that it passes, by the most points that are sure. Rubrics are
/// equal if it fails them, or passes mostly on doubts.
fn misfit(rubric: Rubric, rows: &[ScoredCriterion]) -> i64 {
    let (score, unsure) =
        (sum(rows.iter().map(ScoredCriterion::earned)), sum(rows.iter().map(ScoredCriterion::unsure)));
    if score < threshold(rubric) || 2.0 * unsure > score || rows.iter().any(ScoredCriterion::is_critical) {
        return i64::MAX;
    }
    (10.0 * (threshold(rubric) - (score - unsure))) as i64
}

impl Scorecard {
    /// `pack` stands in for the one that a plan names. `None` if a file cannot be read.
    pub(crate) fn new(snapshot: &Snapshot, path: &Path, role: DocumentRole, pack: Option<&Path>) -> Option<Scorecard> {
        let pointers = &snapshot.get::<Directives>(path).pointers;
        let card = Scorecard::read(snapshot, path, role, pack, pointers)?;
        if pointers.is_empty() {
            return Some(card);
        }
        // A passage may serve two criteria, and a directive for one must not take it from the other.
        let mut unaided = Scorecard::read(snapshot, path, role, pack, &[])?;
        let outline = pairing::read(snapshot, path, |_| true)?;
        unaided.rows.iter_mut().for_each(|row| row.settle(&outline));
        Some(if unaided.score() > card.score() { unaided } else { card })
    }

    fn read(
        snapshot: &Snapshot,
        path: &Path,
        role: DocumentRole,
        pack: Option<&Path>,
        pointers: &[Pointer],
    ) -> Option<Scorecard> {
        let mut outline = pairing::read_with(snapshot, path, pointers, |_| true)?;
        let mut card = Scorecard {
            path: path.to_owned(),
            text: outline.text.clone(),
            title: outline.anchor(),
            rubric: Rubric::Plan,
            reason: "it is a plan",
            pack: None,
            rows: Vec::new(),
        };
        if role == DocumentRole::Pack {
            let pack = Pack::new(snapshot, path, &outline);
            let chosen =
                Settings::of(snapshot, path).options.rubric.filter(|&rubric| DocumentRole::scored_by(rubric) == role);
            let (rubrics, reason) = match (chosen, pack.stated_type()) {
                (Some(rubric), _) => (vec![rubric], "a directive or setting says so"),
                (None, Some(rubric)) => (vec![rubric], "it says so"),
                (None, None) => (pack.possible_types(), "that rubric fits it best"),
            };
            let scored = rubrics.into_iter().map(|rubric| (rubric, assess(&pack, &outline, checks::OF_PACKS, rubric)));
            (card.rubric, card.rows) = scored.min_by_key(|(rubric, rows)| misfit(*rubric, rows))?;
            card.reason = reason;
            return Some(card);
        }
        let research = match pack {
            Some(pack) => Research::Pack(pack.to_owned(), pairing::read(snapshot, pack, |_| true)?),
            None => pairing::research_for(snapshot, path, &outline),
        };
        if let Some(section) = pairing::embedded(&outline) {
            // Its list of files serves both.
            let files: Vec<Span> =
                outline.sections(Topic::Files).iter().filter(|it| it.is_heading()).map(|it| it.extent()).collect();
            outline = pairing::read_with(snapshot, path, pointers, |at| {
                !section.touches(at) || files.iter().any(|it| it.touches(at))
            })?;
        }
        if let Research::Pack(pack, _) = &research {
            card.pack = Some(pack.clone());
        }
        card.rows = assess(&Plan::new(&outline, &research), &outline, checks::OF_PLANS, card.rubric);
        Some(card)
    }

    pub(crate) fn score(&self) -> f64 {
        sum(self.rows.iter().map(ScoredCriterion::earned))
    }

    pub(crate) fn unsure(&self) -> f64 {
        sum(self.rows.iter().map(ScoredCriterion::unsure))
    }

    pub(crate) fn threshold(&self) -> f64 {
        threshold(self.rubric)
    }

    pub(crate) fn categories(&self) -> impl Iterator<Item = ScoredCategory<'_>> {
        self.rows.chunk_by(|a, b| a.criterion.category == b.criterion.category).map(|rows| ScoredCategory {
            name: rows[0].criterion.category.name(),
            earned: sum(rows.iter().map(ScoredCriterion::earned)),
            points: sum(rows.iter().map(|row| row.criterion.points)),
            rows,
        })
    }

    pub(crate) fn grade(&self) -> &'static str {
        if self.reaches_threshold() { "PASS" } else { "FAIL" }
    }

    pub(crate) fn reaches_threshold(&self) -> bool {
        self.score() >= self.threshold()
    }

    pub(crate) fn passes_gate(&self) -> bool {
        self.reaches_threshold() && !self.rows.iter().any(ScoredCriterion::is_critical)
    }

    pub(crate) fn defects(&self) -> impl Iterator<Item = (&ScoredCriterion, &Defect)> {
        self.rows.iter().flat_map(|row| row.assessment.defects.iter().map(move |defect| (row, defect)))
    }

    pub(crate) fn doubts(&self) -> impl Iterator<Item = (&ScoredCriterion, &Doubt)> {
        self.rows.iter().flat_map(|row| row.assessment.doubts.iter().map(move |doubt| (row, doubt)))
    }

    /// The fewest criteria to mend for the gate to open: the critical ones, and then those that lost the most.
    pub(crate) fn cheapest_way(&self) -> Vec<&ScoredCriterion> {
        let mut rows: Vec<&ScoredCriterion> = self.rows.iter().filter(|row| row.lost() > 0.0).collect();
        rows.sort_by_key(|row| (!row.is_critical(), -(row.lost() * 10.0) as i64, row.assessment.defects.len()));
        let mut score = self.score();
        rows.retain(|row| {
            let is_needed = row.is_critical() || score < self.threshold();
            score = sum([score, row.lost()]);
            is_needed
        });
        rows
    }
}
