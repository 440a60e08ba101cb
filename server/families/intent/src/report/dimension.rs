//! Where the findings of a check stand in the report.

use kleene_lint::{Check, Diagnostic};
use serde::{Serialize, Serializer};

use crate::checks;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Structure,
    Coverage,
    Collisions,
    Gaps,
    Semantics,
}

impl Dimension {
    pub(super) const ALL: [Dimension; 5] =
        [Dimension::Structure, Dimension::Coverage, Dimension::Collisions, Dimension::Gaps, Dimension::Semantics];

    /// A finding of another family, such as a YAML error, is one of structure.
    pub(super) fn of(found: &Diagnostic) -> Dimension {
        let own = checks::ALL.iter().find(|check| check.code == found.code());
        own.map_or(Dimension::Structure, |check| check.traits.dimension)
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Dimension::Structure => "Structure",
            Dimension::Coverage => "Coverage",
            Dimension::Collisions => "Collisions",
            Dimension::Gaps => "Gaps",
            Dimension::Semantics => "3VL Semantics",
        }
    }

    /// The checks that its summary counts, each with its label.
    pub(super) fn counted_checks(self) -> impl Iterator<Item = (&'static Check, &'static str)> {
        let own = checks::ALL.iter().filter(move |check| check.traits.dimension == self);
        own.filter_map(|check| Some((&check.check, check.traits.label?)))
    }
}

impl Serialize for Dimension {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.title())
    }
}

/// How the report counts a check's findings.
pub(crate) struct Tally {
    dimension: Dimension,
    label: Option<&'static str>,
}

impl Tally {
    pub(crate) const fn under(dimension: Dimension) -> Tally {
        Tally { dimension, label: None }
    }

    /// With a line of its own in the summary of its dimension.
    pub(crate) const fn counted(dimension: Dimension, label: &'static str) -> Tally {
        Tally { dimension, label: Some(label) }
    }
}
