//! What one criterion makes of a document.

use std::path::PathBuf;

use kleene_lint::Severity;
use kleene_syntax::Span;

use crate::model::outline::{Outline, Part};

/// The rubrics' names for the severities.
pub(crate) const CRITICAL: Severity = Severity::Error;
pub(crate) const MAJOR: Severity = Severity::Warning;
pub(crate) const MINOR: Severity = Severity::Info;

pub(crate) struct Assessment {
    /// Of the criterion's points, from 0 to 1.
    pub(crate) share: f64,
    pub(crate) evidence: String,
    pub(crate) defects: Vec<Defect>,
}

pub(crate) struct Defect {
    pub(crate) severity: Severity,
    pub(crate) span: Span,
    pub(crate) fault: String,
    pub(crate) remedy: String,
    pub(crate) related: Option<(PathBuf, Span, &'static str)>,
    /// The heading and body of a section to insert.
    pub(crate) skeleton: Option<(&'static str, &'static str)>,
}

impl Defect {
    pub(crate) fn new(severity: Severity, span: Span, fault: impl Into<String>, remedy: impl Into<String>) -> Defect {
        Defect { severity, span, fault: fault.into(), remedy: remedy.into(), related: None, skeleton: None }
    }

    pub(crate) fn message(&self) -> String {
        format!("{}. {}.", self.fault, self.remedy)
    }
}

/// A section that a criterion needs.
pub(crate) struct WantedSection {
    pub(crate) severity: Severity,
    pub(crate) fault: &'static str,
    pub(crate) remedy: &'static str,
    pub(crate) heading: &'static str,
    /// All placeholders, so that it earns nothing until it is filled in.
    pub(crate) skeleton: &'static str,
}

impl Assessment {
    pub(crate) fn met(evidence: impl Into<String>) -> Assessment {
        Assessment::partly(1.0, evidence, [])
    }

    pub(crate) fn partly(
        share: f64,
        evidence: impl Into<String>,
        defects: impl IntoIterator<Item = Defect>,
    ) -> Assessment {
        Assessment { share: share.clamp(0.0, 1.0), evidence: evidence.into(), defects: defects.into_iter().collect() }
    }

    /// Nothing earned, for want of something that another criterion reports.
    pub(crate) fn moot(evidence: &str) -> Assessment {
        Assessment::partly(0.0, evidence, [])
    }

    pub(crate) fn failed(defect: Defect) -> Assessment {
        Assessment::partly(0.0, defect.fault.clone(), [defect])
    }

    /// Each defect is one of `all` things, and costs its part.
    pub(crate) fn each_of(all: usize, that: &str, defects: impl IntoIterator<Item = Defect>) -> Assessment {
        let defects: Vec<Defect> = defects.into_iter().collect();
        let sound = all.saturating_sub(defects.len());
        Assessment::partly(sound as f64 / all.max(1) as f64, format!("{sound} of {all} {that}"), defects)
    }

    /// Earns in proportion up to `least` things.
    pub(crate) fn at_least(least: usize, found: usize, evidence: String, too_few: Defect) -> Assessment {
        Assessment::partly(found as f64 / least as f64, evidence, (found < least).then_some(too_few))
    }

    /// A section is missing, or the ones in `found` lack what it is for.
    pub(crate) fn lacking(outline: &Outline, found: &[Part<'_>], wanted: &WantedSection) -> Assessment {
        let span = found.first().map_or(outline.anchor(), |section| section.span());
        let skeleton = found.is_empty().then_some((wanted.heading, wanted.skeleton));
        Assessment::failed(Defect { skeleton, ..Defect::new(wanted.severity, span, wanted.fault, wanted.remedy) })
    }

    /// Met by the first of some sections that passes a test.
    pub(crate) fn any_of(
        outline: &Outline,
        found: &[Part<'_>],
        wanted: &WantedSection,
        is_sound: impl Fn(Part<'_>) -> bool,
    ) -> Assessment {
        match found.iter().find(|&&section| is_sound(section)) {
            Some(section) => Assessment::met(cite(outline, *section)),
            None => Assessment::lacking(outline, found, wanted),
        }
    }
}

/// `"Rollback" at line 12`.
pub(crate) fn cite(outline: &Outline, part: Part<'_>) -> String {
    format!("{} at line {}", crate::model::plan::label(part), outline.text.line_of(part.span().start()) + 1)
}
