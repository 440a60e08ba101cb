//! The three rubrics: each criterion with its points, and the check that judges it.

use kleene_lint::Check;

use super::verdict::Verdict;
use crate::checks::*;
use crate::model::pack::Pack;
use crate::model::plan::Plan;

pub(crate) struct Criterion {
    pub(crate) category: &'static str,
    pub(crate) name: &'static str,
    pub(crate) points: f64,
    /// Whether it cannot be settled offline, so that only its visible evidence is scored.
    pub(crate) is_evidence_only: bool,
    pub(crate) check: &'static Check,
}

macro_rules! rubric {
    ($($category:literal { $($module:ident $points:literal $name:literal $($evidence_only:ident)?,)+ })+) => {
        &[$($((
            Criterion { category: $category, name: $name, points: $points as f64, is_evidence_only: false $(|| $evidence_only)?, check: &$module::CHECK.check },
            $module::CHECK.run,
        ),)+)+]
    };
}

const EVIDENCE_ONLY: bool = true;

type ForPack = (Criterion, fn(&Pack<'_>) -> Verdict);
type ForPlan = (Criterion, fn(&Plan<'_>) -> Verdict);

pub(crate) static API: &[ForPack] = rubric! {
    "Completeness" {
        library 10 "Library and version",
        key_apis 10 "Three key APIs",
        setup 10 "Setup steps",
        example 10 "A complete example",
    }
    "Accuracy" {
        signatures 15 "Exact signatures" EVIDENCE_ONLY,
        version_mismatch 5 "Consistent versions",
        urls 10 "Valid, official URLs" EVIDENCE_ONLY,
    }
    "Citation" {
        api_sources 10 "A source for every API",
        source_references 5 "Version and section references",
        confidence 5 "Justified confidence",
    }
    "Actionability" {
        checklist 5 "Implementation checklist",
        open_questions 5 "Open questions",
    }
};

/// Pattern research is scored by this one too.
pub(crate) static PHILOSOPHY: &[ForPack] = rubric! {
    "Thematic Organization" {
        themes 10 "Clear themes",
        theme_detail 10 "Theme documentation",
        synthesis 10 "Cross-synthesis",
    }
    "Source Quality" {
        urls 10 "Official sources" EVIDENCE_ONLY,
        theme_sources 5 "Multiple sources per theme",
        dates 5 "Date/version info",
    }
    "Actionable Insights" {
        checklist 15 "Implementation checklist",
        patterns 10 "Patterns extracted",
        open_questions 5 "Open questions",
    }
    "Depth & Coverage" {
        coverage 10 "Comprehensive coverage",
        detail 10 "Sufficient detail",
    }
};

pub(crate) static PLAN: &[ForPlan] = rubric! {
    "Completeness" {
        file_changes 10 "File changes with purposes",
        steps 10 "Step-by-step sequence",
        verification 10 "Verification of each step",
        test_plan 5 "Test plan",
    }
    "Safety" {
        rollback 15 "Rollback plan",
        risks 10 "Risk assessment",
        minimal_changes 5 "Minimal changes" EVIDENCE_ONLY,
    }
    "Clarity" {
        vague_step 10 "Actionable steps",
        success_criteria 5 "Success criteria",
        time_estimates 5 "Time estimates",
    }
    "Alignment" {
        api_mismatch 10 "APIs match the pack",
        requirements 5 "Requirements addressed" EVIDENCE_ONLY,
    }
};

/// Every check once.
pub(crate) fn checks() -> Vec<&'static Check> {
    let criteria = API.iter().chain(PHILOSOPHY).map(|row| &row.0).chain(PLAN.iter().map(|row| &row.0));
    let mut checks: Vec<&Check> = criteria.map(|criterion| criterion.check).collect();
    checks.sort_by_key(|check| check.code);
    checks.dedup_by_key(|check| check.code);
    checks
}
