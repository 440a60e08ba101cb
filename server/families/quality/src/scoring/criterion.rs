//! What a check is worth in a rubric.

use kleene_project::settings::Rubric;

use crate::model::topic::Topic;

/// In the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Category {
    Completeness,
    Accuracy,
    Citation,
    Actionability,
    ThematicOrganization,
    SourceQuality,
    ActionableInsights,
    DepthAndCoverage,
    Safety,
    Clarity,
    Alignment,
}

impl Category {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Category::Completeness => "Completeness",
            Category::Accuracy => "Accuracy",
            Category::Citation => "Citation",
            Category::Actionability => "Actionability",
            Category::ThematicOrganization => "Thematic Organization",
            Category::SourceQuality => "Source Quality",
            Category::ActionableInsights => "Actionable Insights",
            Category::DepthAndCoverage => "Depth & Coverage",
            Category::Safety => "Safety",
            Category::Clarity => "Clarity",
            Category::Alignment => "Alignment",
        }
    }
}

/// What a check tells its family.
pub(crate) struct Traits {
    /// A place that a directive calls the check's evidence is read as if its heading hinted at this.
    pub(crate) topic: Option<Topic>,
    pub(crate) criteria: &'static [Criterion],
}

impl Traits {
    pub(crate) const fn new(criteria: &'static [Criterion]) -> Traits {
        Traits { topic: None, criteria }
    }

    pub(crate) const fn about(topic: Topic, criteria: &'static [Criterion]) -> Traits {
        Traits { topic: Some(topic), criteria }
    }
}

/// A check has one for each rubric that it is in.
pub(crate) struct Criterion {
    rubric: Rubric,
    pub(crate) category: Category,
    pub(crate) points: f64,
    pub(crate) name: &'static str,
    /// Whether it cannot be settled offline, so that only its visible evidence is scored.
    pub(crate) is_evidence_only: bool,
    /// The heading under which a report repeats its evidence.
    pub(crate) section: Option<&'static str>,
}

impl Criterion {
    pub(crate) const fn new(rubric: Rubric, category: Category, points: u8, name: &'static str) -> Criterion {
        Criterion { rubric, category, points: points as f64, name, is_evidence_only: false, section: None }
    }

    pub(crate) const fn evidence_only(self) -> Criterion {
        Criterion { is_evidence_only: true, ..self }
    }

    pub(crate) const fn with_section(self, heading: &'static str) -> Criterion {
        Criterion { section: Some(heading), ..self }
    }

    /// Pattern research has the criteria of philosophy research.
    pub(crate) fn is_in(&self, rubric: Rubric) -> bool {
        self.rubric == if rubric == Rubric::Pattern { Rubric::Philosophy } else { rubric }
    }
}

/// The score that passes.
pub(crate) fn threshold(rubric: Rubric) -> f64 {
    match rubric {
        Rubric::Api => 80.0,
        Rubric::Philosophy | Rubric::Pattern => 70.0,
        Rubric::Plan => 85.0,
    }
}
