//! What one criterion makes of a document.

use std::path::PathBuf;

use kleene_lint::Severity;
use kleene_syntax::wording::{excerpt, quoted};
use kleene_syntax::{Span, pattern};

use crate::model::outline::{Outline, Statement, plain};
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};

/// The rubrics' names for the severities.
pub(crate) const CRITICAL: Severity = Severity::Error;
pub(crate) const MAJOR: Severity = Severity::Warning;
pub(crate) const MINOR: Severity = Severity::Info;

pub(crate) struct Assessment {
    /// Of the criterion's points, from 0 to 1. It includes what is in doubt.
    pub(crate) share: f64,
    pub(crate) evidence: String,
    pub(crate) defects: Vec<Defect>,
    pub(crate) doubts: Vec<Doubt>,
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

/// A place that may be the evidence. It gets the benefit of the doubt.
pub(crate) struct Doubt {
    pub(crate) span: Span,
    /// What it may be or do, as in "be the test plan".
    pub(crate) may: String,
    /// Of the criterion's points.
    pub(crate) share: f64,
}

impl Doubt {
    pub(crate) fn new(span: Span, may: impl Into<String>) -> Doubt {
        Doubt { span, may: may.into(), share: 1.0 }
    }

    pub(crate) fn message(&self, text: &str) -> String {
        let (place, may) = (quote(&text[self.span.range()]), &self.may);
        format!("Unsure: {place} may {may}, so it gets the points. Say so more plainly, or mark it as the evidence.")
    }

    /// `None` unless the evidence is unsure.
    pub(crate) fn about(evidence: Evidence, may: &str) -> Option<Doubt> {
        (evidence.verdict == Verdict::Unsure).then(|| Doubt::new(evidence.span, may))
    }
}

/// What is found of one of several things, such as the steps.
pub(crate) enum Outcome {
    Met,
    Unsure(Doubt),
    Unmet(Defect),
    /// Unmet, for a cause that another criterion reports.
    Moot,
}

impl Outcome {
    pub(crate) fn of(found: Option<Evidence>, may: &str, defect: impl FnOnce() -> Defect) -> Outcome {
        match found.filter(|it| it.verdict.is_possible()) {
            Some(evidence) => Doubt::about(evidence, may).map_or(Outcome::Met, Outcome::Unsure),
            None => Outcome::Unmet(defect()),
        }
    }
}

/// Something that a document needs once, in any place.
pub(crate) struct Wanted {
    pub(crate) topic: Topic,
    pub(crate) severity: Severity,
    pub(crate) fault: &'static str,
    pub(crate) remedy: &'static str,
    /// What an unsure place may be or do.
    pub(crate) may: &'static str,
    pub(crate) heading: &'static str,
    /// All placeholders, so that it earns nothing until it is filled in.
    pub(crate) skeleton: &'static str,
}

impl Wanted {
    /// Whether the author has a section for it, and wrote nothing there. Then no other place is taken for it.
    pub(crate) fn is_left_blank(&self, outline: &Outline) -> bool {
        let sections = outline.sections(self.topic);
        let mut headed = sections.iter().filter(|section| section.is_heading()).peekable();
        headed.peek().is_some() && headed.all(|section| section.statements().iter().all(Statement::is_heading))
    }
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
        let (share, defects) = (share.clamp(0.0, 1.0), defects.into_iter().collect());
        Assessment { share, evidence: evidence.into(), defects, doubts: Vec::new() }
    }

    /// Nothing earned, for want of something that another criterion reports.
    pub(crate) fn moot(evidence: &str) -> Assessment {
        Assessment::partly(0.0, evidence, [])
    }

    pub(crate) fn failed(defect: Defect) -> Assessment {
        Assessment::partly(0.0, defect.fault.clone(), [defect])
    }

    /// Each thing has an equal part of the points.
    pub(crate) fn each(that: &str, outcomes: impl IntoIterator<Item = Outcome>) -> Assessment {
        let outcomes: Vec<Outcome> = outcomes.into_iter().collect();
        let (all, part) = (outcomes.len(), 1.0 / outcomes.len().max(1) as f64);
        let sound = outcomes.iter().filter(|it| matches!(it, Outcome::Met | Outcome::Unsure(_))).count();
        let mut assessment = Assessment::partly(sound as f64 * part, format!("{sound} of {all} {that}"), []);
        for outcome in outcomes {
            match outcome {
                Outcome::Unsure(doubt) => assessment.doubts.push(Doubt { share: part, ..doubt }),
                Outcome::Unmet(defect) => assessment.defects.push(defect),
                Outcome::Met | Outcome::Moot => {}
            }
        }
        assessment
    }

    /// Earns in proportion up to `least` things.
    pub(crate) fn at_least(least: usize, found: usize, evidence: String, too_few: Defect) -> Assessment {
        Assessment::partly(found as f64 / least as f64, evidence, (found < least).then_some(too_few))
    }

    /// A search of the whole document found nothing. If a section is meant for it, the defect stands there.
    pub(crate) fn lacking(outline: &Outline, wanted: &Wanted) -> Assessment {
        let meant = outline
            .sections(wanted.topic)
            .into_iter()
            .filter(|section| !section.is_item())
            .min_by_key(|section| section.level());
        let span = meant.map_or(outline.anchor(), |section| section.span());
        let skeleton = meant.is_none().then_some((wanted.heading, wanted.skeleton));
        let said = meant.and_then(|section| section.statements().iter().find(|it| !it.is_heading()));
        let fault = match said {
            Some(said) => format!("{}: {} gives nothing of the kind to act on", wanted.fault, quote(&said.text)),
            None => wanted.fault.to_owned(),
        };
        Assessment::failed(Defect { skeleton, ..Defect::new(wanted.severity, span, fault, wanted.remedy) })
    }

    /// Goes by the best of all that may be the evidence.
    pub(crate) fn by_best(outline: &Outline, wanted: &Wanted, found: impl IntoIterator<Item = Evidence>) -> Assessment {
        match Evidence::best(found).filter(|best| best.verdict == Verdict::Met || !wanted.is_left_blank(outline)) {
            Some(best) => Assessment::met(cite(outline, best.span)).doubting(Doubt::about(best, wanted.may)),
            None => Assessment::lacking(outline, wanted),
        }
    }

    /// Puts up to all that it has earned in doubt.
    pub(crate) fn doubting(mut self, doubt: Option<Doubt>) -> Assessment {
        let sure = self.share - self.doubts.iter().map(|doubt| doubt.share).sum::<f64>();
        self.doubts.extend(doubt.map(|doubt| Doubt { share: doubt.share.min(sure).max(0.0), ..doubt }));
        self
    }
}

pub(crate) fn quote(text: &str) -> String {
    quoted(excerpt(&pattern!(r"^[#|*+ -]*(\[[ x]\] )?").replace(&plain(text), ""), 60))
}

/// `"Run the tests" at line 12`.
pub(crate) fn cite(outline: &Outline, place: Span) -> String {
    format!("{} at line {}", quote(&outline.text[place]), outline.text.line_of(place.start()) + 1)
}
