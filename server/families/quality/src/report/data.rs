//! A report for programs, which depend on these fields.

use std::path::Path;

use kleene_lint::{Place, Severity};
use kleene_project::paths::relative;
use kleene_syntax::Span;
use serde::{Serialize, Serializer};

use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Defect, Doubt};
use crate::scoring::scorecard::{Scorecard, ScoredCategory, ScoredCriterion};

#[derive(Serialize)]
pub(super) struct ReportData<'a> {
    version: u32,
    family: &'static str,
    pub(super) path: String,
    kind: &'static str,
    pub(super) pack: Option<String>,
    score: Points,
    /// Those of the score's points that rest on a doubt.
    unsure: Points,
    threshold: Points,
    grade: &'static str,
    passes_gate: bool,
    categories: Vec<CategoryData<'a>>,
    /// The gravest first.
    pub(super) defects: Vec<DefectData>,
    pub(super) doubts: Vec<DoubtData>,
    recommendations: Vec<String>,
}

impl<'a> ReportData<'a> {
    pub(super) fn new(card: &'a Scorecard, base: &Path) -> ReportData<'a> {
        let location = |span: Span| Place { path: card.path.clone(), text: card.text.clone(), span }.label(base);
        let doubt = |(row, doubt): (&ScoredCriterion, &Doubt)| DoubtData {
            code: row.check.code,
            message: doubt.message(&card.text),
            location: location(doubt.span),
        };
        let defect = |(row, defect): (&ScoredCriterion, &Defect)| DefectData {
            severity: defect.severity.into(),
            code: row.check.code,
            message: defect.message(),
            location: location(defect.span),
        };
        let mut defects: Vec<DefectData> = card.defects().map(defect).collect();
        defects.sort_by_key(|defect| defect.severity);
        ReportData {
            version: 1,
            family: "quality",
            path: relative(&card.path, base),
            kind: card.rubric.name(),
            pack: card.pack.as_ref().map(|pack| relative(pack, base)),
            score: Points(card.score()),
            unsure: Points(card.unsure()),
            threshold: Points(card.threshold()),
            grade: card.grade(),
            passes_gate: card.passes_gate(),
            categories: card.categories().map(CategoryData::new).collect(),
            defects,
            doubts: card.doubts().map(doubt).collect(),
            recommendations: super::recommendations(card),
        }
    }
}

#[derive(Serialize)]
struct CategoryData<'a> {
    name: &'static str,
    score: Points,
    max: Points,
    criteria: Vec<CriterionData<'a>>,
}

impl<'a> CategoryData<'a> {
    fn new(category: ScoredCategory<'a>) -> CategoryData<'a> {
        let criteria = category.rows.iter().map(CriterionData::new).collect();
        CategoryData { name: category.name, score: Points(category.earned), max: Points(category.points), criteria }
    }
}

#[derive(Serialize)]
struct CriterionData<'a> {
    code: &'static str,
    name: &'static str,
    score: Points,
    max: Points,
    unsure: Points,
    verdict: Verdict,
    evidence: &'a str,
    evidence_only: bool,
}

impl<'a> CriterionData<'a> {
    fn new(row: &'a ScoredCriterion) -> CriterionData<'a> {
        CriterionData {
            code: row.check.code,
            name: row.criterion.name,
            score: Points(row.earned()),
            max: Points(row.criterion.points),
            unsure: Points(row.unsure()),
            verdict: row.verdict(),
            evidence: &row.assessment.evidence,
            evidence_only: row.criterion.is_evidence_only,
        }
    }
}

#[derive(Serialize)]
pub(super) struct DefectData {
    pub(super) severity: DefectGrade,
    code: &'static str,
    pub(super) message: String,
    pub(super) location: String,
}

#[derive(Serialize)]
pub(super) struct DoubtData {
    code: &'static str,
    pub(super) message: String,
    pub(super) location: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum DefectGrade {
    Critical,
    Major,
    Minor,
}

impl From<Severity> for DefectGrade {
    fn from(severity: Severity) -> DefectGrade {
        match severity {
            Severity::Error => DefectGrade::Critical,
            Severity::Warning => DefectGrade::Major,
            Severity::Info => DefectGrade::Minor,
        }
    }
}

/// Whole points are written without a decimal place.
struct Points(f64);

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_u64(self.0 as u64) } else { serializer.serialize_f64(self.0) }
    }
}
